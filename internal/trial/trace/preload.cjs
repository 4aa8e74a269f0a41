// Traces a Node hook, through a debugger session in its own process.
"use strict";
const fs = require("fs");
const path = require("path");
const { fileURLToPath } = require("url");

const VISITS = 3; // of one line, after which a loop shows nothing new
const { openSync, writeSync } = fs;
const isOwn = (file) => path.isAbsolute(file) && !file.includes("node_modules") && file !== __filename;
const fileOf = (url) => (url.startsWith("file:") ? fileURLToPath(url) : url);

let records;
let latest = { file: "", line: 0 };

function record(kind, at, name = "", status = "", text = "") {
  const fields = [kind, process.pid, at.file, at.line, Date.now() / 1000, name, status, text];
  writeSync(records, "\x1e" + fields.map((field) => String(field).slice(0, 4000).replace(/[\x1e\x1f]/g, " ")).join("\x1f") + "\n");
}

// caller returns the place in the hook that has called in here, or null if a library or Node itself has.
function caller(throughNode) {
  const { prepareStackTrace } = Error;
  Error.prepareStackTrace = (_, sites) => sites;
  const sites = new Error().stack;
  Error.prepareStackTrace = prepareStackTrace;
  const skipped = (file) => !file || file === __filename || (throughNode && file.startsWith("node:") && !file.includes("modules/"));
  const site = sites.find((site) => !skipped(site.getFileName()));
  return site && isOwn(fileOf(site.getFileName())) ? { file: fileOf(site.getFileName()), line: site.getLineNumber() } : null;
}

// around has a method tell what it was given, and what it gave or threw, when the hook calls it.
function around(object, name, tell) {
  object[name] = new Proxy(object[name], {
    apply(method, self, args) {
      const at = caller(false);
      let result, thrown;
      try {
        return (result = Reflect.apply(method, self, args));
      } catch (error) {
        throw (thrown = error);
      } finally {
        if (at) tell(at, args, result, thrown);
      }
    },
  });
}

function traceLines() {
  const session = new (require("inspector").Session)();
  const post = (method, params) => {
    let reply;
    session.post(method, params, (_, result) => (reply = result)); // in the same thread, it is answered at once
    return reply || {};
  };
  const scripts = new Map(), visits = new Map(), values = new Map(), errors = new Set();
  const placeOf = ({ scriptId, lineNumber }) => ({ file: scripts.get(scriptId), line: lineNumber + 1 });

  session.on("Debugger.scriptParsed", ({ params: { scriptId, url } }) => {
    scripts.set(scriptId, fileOf(url));
    if (!isOwn(fileOf(url))) return;
    const { locations = [] } = post("Debugger.getPossibleBreakpoints", { start: { scriptId, lineNumber: 0 } });
    for (const [i, location] of locations.entries()) {
      if (location.type !== "return" && locations[i - 1]?.lineNumber !== location.lineNumber) post("Debugger.setBreakpoint", { location });
    }
  });

  function noteValues(frame) {
    for (const scope of frame.scopeChain.filter((scope) => scope.type !== "global")) {
      for (const { name, value } of post("Runtime.getProperties", { objectId: scope.object.objectId, ownProperties: true }).result || []) {
        const plain = value && (["string", "boolean", "number"].includes(value.type) || ["null", "promise"].includes(value.subtype));
        const text = plain && String(value.subtype === "promise" ? "[object Promise]" : value.value);
        if (plain && !name.startsWith("__") && values.get(name) !== text) {
          values.set(name, text);
          record("value", latest, name, Number(value.type !== "string"), text);
        }
      }
    }
  }

  function noteError(frames, { className, description = "", value }) {
    // Node throws and catches errors of its own all the time. One from a system call or a child's start is passed on to the hook.
    const frame = frames.find((frame) => !scripts.get(frame.location.scriptId)?.startsWith("node:") && scripts.get(frame.location.scriptId) !== __filename);
    const text = String(value ?? description).split("\n    at ")[0].replace(/^\w*Error: /, "");
    const own = frame && isOwn(scripts.get(frame.location.scriptId) || "");
    if (!errors.has(text) && (frame === frames[0] ? own : (own || !frame) && /^E[A-Z]+: |^spawn|^Cannot find|JSON|^fetch failed/.test(text))) {
      errors.add(text);
      record("error", own ? placeOf(frame.location) : latest, className || "Error", "", text);
    }
  }

  session.on("Debugger.paused", ({ params: { callFrames, hitBreakpoints: [breakpointId] = [], data } }) => {
    if (breakpointId) {
      noteValues(callFrames[0]);
      record("step", (latest = placeOf(callFrames[0].location)));
      visits.set(breakpointId, (visits.get(breakpointId) || 0) + 1);
      if (visits.get(breakpointId) === VISITS) post("Debugger.removeBreakpoint", { breakpointId });
    } else if (data) {
      noteError(callFrames, data);
    }
  });
  session.connect();
  post("Debugger.enable");
  post("Debugger.setPauseOnExceptions", { state: "all" });
}

const isObject = (value) => value && typeof value === "object" && !Array.isArray(value);

// watch has an object tell of each key that the hook looks for in vain.
function watch(value, tell) {
  Object.setPrototypeOf(value, new Proxy({}, {
    get(plain, key, self) {
      const at = typeof key === "string" && !(key in plain) && !["toJSON", "then", "length"].includes(key) && caller(false);
      if (at) tell(at, key);
      return Reflect.get(plain, key, self);
    },
  }));
}

function watchPayload(value, prefix) {
  if (!isObject(value)) return;
  for (const key of Object.keys(value)) watchPayload(value[key], `${prefix}${key}.`);
  watch(value, (at, key) => record("missing", at, prefix + key));
}

function watchOther(value) {
  watch(value, (at, key) => {
    const outer = Object.keys(value).find((outer) => isObject(value[outer]) && key in value[outer]);
    if (outer) record("nested", at, key, "", `${outer}.${key}`);
  });
}

function traceCalls() {
  around(JSON, "parse", (at, [text], value) => {
    if (!isObject(value)) return;
    if (!value[process.env.HOOKCAP_TRACE_KEY]) return watchOther(value);
    record("parsed", at);
    watchPayload(value, "");
    const broken = String(text).indexOf("\uFFFD");
    if (broken >= 0) record("value", at, "the parsed text", 0, String(text).slice(Math.max(0, broken - 10), broken + 10));
  });
  for (const [name, kind] of [["readFile", "read"], ["writeFile", "write"], ["appendFile", "append"]]) {
    const tell = (at, [file]) => typeof file === "string" && !file.startsWith("/dev/") && record(kind, at, path.resolve(file));
    around(fs, name, tell), around(fs, name + "Sync", tell), around(fs.promises, name, tell);
  }
  around(fs, "existsSync", (at, [file], found) => {
    if (!found && /^~\//.test(file) && fs.existsSync(require("os").homedir() + file.slice(1))) record("error", at, "", "", `${file}: No such file`);
  });
  const children = require("child_process");
  const program = (at, command, status, stderr) => record("program", at, String(command).split(" ")[0], status, stderr ?? "");
  around(children, "spawnSync", (at, [command], child) => {
    if (child?.error) record("error", at, "", "", child.error.message);
    else if (child) program(at, command, child.status ?? 1, child.stderr);
  });
  for (const name of ["execSync", "execFileSync"]) {
    around(children, name, (at, [command], _, thrown) => (!thrown || thrown.status) && program(at, command, thrown?.status ?? 0, thrown?.stderr));
  }
  for (const name of ["spawn", "exec", "execFile"]) {
    around(children, name, (at, [command], child) => {
      let stderr = "";
      if (name !== "spawn") child?.stderr?.on("data", (text) => (stderr += text)); // reading a stream of spawn's would take it from the hook
      child?.on("exit", (status) => program(at, command, status ?? 1, stderr));
    });
  }
  require("module").syncBuiltinESMExports();
}

// traceExit notes how the hook ends, and what it leaves undone by that.
function traceExit() {
  const started = new WeakMap();
  require("async_hooks").createHook({
    init(_, type, __, resource) {
      if (/^(FSREQ|GETADDRINFO|TCPCONNECT)/.test(type)) started.set(resource, caller(true) || latest);
    },
  }).enable();
  process.on("exit", (status) => {
    for (const request of process._getActiveRequests()) {
      if (started.has(request)) record("pending", started.get(request), "request");
    }
    if (process._getActiveHandles().some((handle) => handle.fd === 1 && handle.writableLength)) {
      record("pending", latest, "stdout", process.stdout.writableLength);
    }
    record("exit", latest, "", status);
  });
}

let main = "";
try {
  main = fs.realpathSync(process.argv[1]);
} catch {} // the source is given with -e, or its script is missing
if (isOwn(main) && fs.existsSync(path.join(__dirname, "records")) && require("worker_threads").isMainThread) {
  records = openSync(path.join(__dirname, "records"), "a");
  traceCalls();
  traceExit();
  traceLines();
}
