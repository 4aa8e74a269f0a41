"use strict";
// Captured text is a stranger's. It enters the document only as text nodes, through el, and
// the page's policy refuses every other way. The data's shape is in timeline_data.go.

const $ = id => document.getElementById(id);
const tones = ["failed", "warned", "blocked", "unknown", "ok"];
const [FAILED, WARNED, , UNKNOWN] = tones.keys();
const rowHeight = parseInt(getComputedStyle(document.body).getPropertyValue("--row"));

const actions = []; // in the order in which they came
const byKey = new Map();
const filter = { text: "", kind: "all", event: "", hook: "", session: "" };
let about, shown = [], chosen = null, tab = "actions", unseen = 0, stopped = false, lostLink = false;

// Pieces

// el makes an element from "tag.class.class". A child is a node, a string or a list, or else is skipped.
function el(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.className = classes.join(" ");
  for (const child of children.flat(Infinity)) {
    if (child) node.append(...typeof child == "string" ? textNodes(child) : [child]);
  }
  return node;
}

// textNodes marks what the search has found, and the place where hookcap has cut the text.
function textNodes(text) {
  const [kept, cut] = text.split("\0");
  const parts = filter.pattern ? kept.split(filter.pattern) : [kept];
  const nodes = parts.slice(0, 401).map((part, i) => i % 2 ? Object.assign(el("mark"), { textContent: part }) : part);
  nodes.push(parts.slice(401).join(""));
  return cut ? [...nodes, el("span.cut", `${cut} more, cut from this page`)] : nodes;
}

function set(node, attributes) {
  for (const name in attributes) node.setAttribute(name, attributes[name]);
  return node;
}

const styled = (node, style) => (Object.assign(node.style, style), node);
const clicked = (node, act) => (node.addEventListener("click", act), node);
const percent = (part, whole) => `${100 * part / (whole || 1)}%`;
const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n == 1 ? "" : "s"}`;
const duration = ms => ms < 999.5 ? `${Math.round(ms)} ms` : ms < 1e5 ? `${(ms / 1e3).toFixed(1)} s` : `${Math.round(ms / 1e3)} s`;
const capital = text => text.charAt(0).toUpperCase() + text.slice(1);
const pill = (tone, text) => el(`span.pill.clip.${tones[tone]}`, text);
const link = call => "#" + encodeURIComponent(call.id);
const factList = facts => facts && el("dl", facts.map(f => [el("dt", f.label), el("dd", f.text)]));
const streamText = (action, stream) => (stream.same ? action.calls[0].streams[0] : stream).text ?? "";

function clock(time) {
  if (!time) return "time not known";
  const date = new Date(time), today = date.toDateString() == new Date().toDateString();
  return (today ? "" : date.toLocaleDateString("en", { month: "short", day: "numeric" }) + " ") + date.toTimeString().slice(0, 8);
}

// Choosing actions

const kinds = {
  all: () => true,
  problems: action => action.tone <= WARNED,
  blocked: action => action.calls.some(call => call.verdict.blocked),
  unknown: action => action.calls.some(call => call.verdict.tone == UNKNOWN),
};

// searchable returns an action's text as it was written, and without two layers of JSON's escapes, as --grep does.
// A NUL marks a cut, so an escaped one becomes another character.
function searchable(action) {
  const plain = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };
  const unescape = text => text.replace(/\\(?:u([\da-f]{4})|(["\\/nrtbf]))/gi, (_, hex, c) => hex ? String.fromCharCode(parseInt(hex, 16) || 1) : plain[c] ?? c);
  const layers = [[action.subject, ...action.calls.flatMap(call => [
    call.hook, call.verdict.outcome, ...call.facts.filter(f => f.label == "command" || f.label == "call").map(f => f.text),
    ...call.streams.map(s => s.text), ...(call.findings ?? []).flatMap(f => [f.rule, f.message]),
  ])].join("\n")];
  while (layers.length < 3 && layers.at(-1).includes("\\")) layers.push(unescape(layers.at(-1)));
  return layers.join("\n").toLowerCase();
}

function passes(action) {
  return (!filter.event || action.event == filter.event) && (!filter.session || action.session == filter.session) &&
    (!filter.hook || action.calls.some(call => call.hook == filter.hook)) &&
    (!filter.text || (action.searchable ??= searchable(action)).includes(filter.text));
}

function setFilter(changes) {
  Object.assign(filter, changes);
  filter.pattern = filter.text && new RegExp(`(${filter.text.replace(/[^\w\s]/g, c => c < "\x80" ? "\\" + c : c)})`, "i");
  for (const name of ["event", "hook", "session"]) $(name).value = filter[name];
  if (!filter.text) $("search").value = "";
  refresh();
  choose(shown.includes(chosen?.action) ? chosen.action : opening(), filter.hook || !shown.includes(chosen?.action) ? null : chosen.call);
}

const clearFilters = () => setFilter({ text: "", kind: "all", event: "", hook: "", session: "" });

// opening returns the first action that went wrong, or else the first that was blocked, or else the latest.
const opening = () => shown.find(kinds.problems) ?? shown.find(kinds.blocked) ?? shown.at(-1);

// choose shows a call of an action: by default the one that the filter names, or that most needs attention.
function choose(action, call) {
  if (!action) return;
  call ??= action.calls.find(c => c.hook == filter.hook) ?? action.calls.find(c => c.tone == action.tone);
  const moved = chosen?.action != action;
  chosen = { action, call };
  const list = $("list"), top = shown.indexOf(action) * rowHeight;
  if (Math.abs(top - list.scrollTop) > 2 * list.clientHeight) list.scrollTop = top - list.clientHeight / 3;
  list.scrollTop = Math.max(top + rowHeight - list.clientHeight, Math.min(list.scrollTop, top));
  drawRows();
  drawDetail();
  if (moved) $("detail").scrollTop = 0;
  if (!lostLink) history.replaceState(null, "", link(call)); // last, since a browser may refuse many in a row
}

// followLink chooses the call that the address names, by the start of its id. A replay has the id of its original.
function followLink() {
  const wanted = location.hash, all = [chosen?.action ?? [], actions].flat().flatMap(action => action.calls.map(call => ({ action, call })));
  const found = wanted && (all.find(x => link(x.call) == wanted) ?? all.find(x => link(x.call).startsWith(wanted)));
  lostLink = Boolean(wanted && !found);
  tab = "actions";
  if (found && !shown.includes(found.action)) clearFilters();
  refresh();
  choose(found ? found.action : chosen?.action ?? opening(), found ? found.call : chosen?.call);
  lostLink = false;
}

// The list

function refresh() {
  const passing = actions.filter(passes), cut = filter.text ? actions.filter(a => a.searchable?.includes("\0")).length : 0;
  shown = passing.filter(kinds[filter.kind]);
  for (const button of $("kinds").children) {
    const kind = button.dataset.kind, n = passing.filter(kinds[kind]).length;
    set(button, { "aria-pressed": kind == filter.kind }).lastChild.textContent = n.toLocaleString("en");
    button.hidden = kind == "unknown" && n == 0 && kind != filter.kind;
  }
  for (const button of $("tabs").children) set(button, { "aria-pressed": button.dataset.tab == tab });
  const view = !actions.length && !about.filtered ? "empty" : !shown.length ? "nothing" : tab;
  for (const main of document.querySelectorAll("main")) main.hidden = main.id != view;
  $("filters").hidden = $("tabs").hidden = view == "empty";
  $("reset").hidden = !actions.length;
  $("unsearched").textContent = cut ? `Text that was cut from ${count(cut, "action")} was not searched; hookcap list --grep searches all of it.` : "";
  $("count").textContent = `${count(shown.length, "action")}, ${count(shown.reduce((n, a) => n + a.calls.length, 0), "call")}. ${$("unsearched").textContent}`;
  $("rows").style.height = `${shown.length * rowHeight}px`;
  drawNotes();
  drawRows();
  if (view == "hooks") drawHooks();
}

function drawNotes() {
  const notes = [
    stopped && "hookcap has stopped, so no more calls will arrive. Run hookcap view --follow again for a new page.",
    lostLink && "This page has no call with the id in its address.",
    about.dropped && `The first ${count(about.dropped, "call")} did not fit on this page. Choose among them with filters, as in hookcap view --failed.`,
    about.masked && "Private text is masked with filler, such as xxxx.",
    ...about.notes,
  ];
  $("notes").replaceChildren(...notes.filter(Boolean).map(text => el("p.note", text)));
  $("state").replaceChildren(!about.live ? "" : stopped ? pill(FAILED, "stopped") : el("span.pill.live", "live"));
}

let drawnRows = new Map(); // by action. A row that stays in view is kept, so that a click that has begun on it ends there.

function drawRows() {
  const list = $("list"), first = Math.max(0, Math.floor(list.scrollTop / rowHeight) - 6);
  const last = Math.min(shown.length, first + Math.ceil(list.clientHeight / rowHeight) + 12), rows = new Map();
  list.removeAttribute("aria-activedescendant");
  for (let i = first; i < last; i++) {
    const action = shown[i], old = drawnRows.get(action), selected = action == chosen?.action;
    const node = old?.searched === filter.text ? old : Object.assign(row(action), { searched: filter.text });
    set(styled(node, { top: `${i * rowHeight}px` }), { id: `row${i}`, "aria-selected": selected, "aria-posinset": i + 1, "aria-setsize": shown.length });
    if (selected) set(list, { "aria-activedescendant": node.id });
    rows.set(action, node);
  }
  for (const [action, node] of drawnRows) if (rows.get(action) != node) node.remove();
  let next = null;
  for (const node of [...rows.values()].reverse()) {
    if (!node.isConnected) $("rows").insertBefore(node, next);
    next = node;
  }
  drawnRows = rows;
  if (list.scrollTop + list.clientHeight > (shown.length - 1) * rowHeight) unseen = 0;
  Object.assign($("fresh"), { hidden: !unseen, textContent: `${unseen} new ↓` });
}

function row(action) {
  const { verdict, calls, tone } = action, worst = calls.filter(call => call.tone == tone).length;
  const aside = tone < verdict.tone && el("span.aside", " · ", [`${worst} failed`, count(worst, "warning"), `${worst} objected`, `${worst} not known`][tone]);
  // The scale is logarithmic, so that both 20 ms and 20 s can be told from their neighbours.
  const bar = styled(el("i"), { width: `${Math.min(60, 4 * Math.log2(1 + action.waited / 8))}px` });
  return clicked(set(el(`div.row.${tones[tone]}`,
    el("div.clip", el("b", action.tool || action.event || "Unknown event"), el("span.mono", action.subject)),
    pill(verdict.tone, verdict.outcome),
    el("small.clip", clock(action.time), aside, [action.tool && action.event, calls.length > 1 ? count(calls.length, "hook") : calls[0].hook].map(part => part && ` · ${part}`)),
    el("small.spent.number", !action.bare && [bar, action.unended ? "no end" : duration(action.waited)]),
  ), { role: "option" }), () => choose(action));
}

// The chosen action

function drawDetail() {
  const focused = $("detail").contains(document.activeElement) && document.activeElement.matches(".lane");
  $("detail").replaceChildren(set(el("section", actionParts()), { id: "action" }), set(el("section", callParts()), { id: "call" }));
  if (focused) $("detail").querySelector("[aria-current=true]").focus();
}

function actionParts() {
  const { action } = chosen;
  return [
    el("div", el("small", [action.event, action.tool, clock(action.time)].filter(Boolean).join(" · ")), el("h2", action.subject || action.tool || action.event)),
    action.verdict.sentence && verdictBox(action.verdict),
    !action.bare && waterfall(action),
  ];
}

const verdictBox = verdict => el(`div.verdict.${tones[verdict.tone]}`, el("p", verdict.sentence), factList(verdict.told));

// holdUps shares out an action's wait: each moment goes to the running hook that ends last.
function holdUps(action) {
  const shares = new Map(), end = call => call.start + call.took;
  let rest = Infinity;
  for (const call of action.calls.filter(c => !c.background).sort((a, b) => end(b) - end(a))) {
    shares.set(call, Math.max(0, Math.min(rest, end(call)) - call.start));
    rest = Math.min(rest, call.start);
  }
  return shares;
}

function waterfall(action) {
  const span = Math.max(...action.calls.map(call => call.start + call.took)), shares = [...holdUps(action)];
  const lanes = action.calls.map(call => {
    const bar = styled(el(call.background || call.unended ? "i.open" : "i"), { left: percent(call.start, span), width: call.unended ? `calc(100% - ${percent(call.start, span)})` : percent(call.took, span) });
    const lane = el(`a.lane.${tones[call.tone]}`, el("span.mono.clip", call.hook), el("div.track", styled(el("span"), { width: percent(action.waited, span) }), bar),
      el("small.number", call.unended ? "no end" : duration(call.took)), pill(call.tone, (call.tone == WARNED ? "⚠ " : "") + ownOutcome(action, call)));
    return set(lane, { href: link(call), title: `${call.hook}: ${ownOutcome(action, call)}`, "aria-current": call == chosen.call });
  });
  const [slowest] = shares.sort((a, b) => b[1] - a[1])[0] ?? [];
  const wait = !slowest ? "The agent did not wait: these hooks ran in the background." :
    action.unended ? "How long the agent waited is not known: a hook has no end on record." :
    `The agent waited ${duration(action.waited)}` + (action.calls.length > 1 ? `, longest for ${slowest.hook}.` : ".") +
    (shares.length < action.calls.length ? " Striped hooks ran in the background." : "");
  return el("div", el("div.waterfall", el("div.axis", el("span", "Hook"), el("div", el("span", "0"), el("span", duration(span))), el("span.number", "Took"), el("span", "Outcome")), lanes), el("p.faint", wait));
}

// ownOutcome does not say that the tool ran, where another hook stopped it.
const ownOutcome = (action, call) => call.overruled && call.verdict.tone == FAILED ? "hook failed" : call.verdict.outcome;

function callParts() {
  const { action, call } = chosen;
  return [
    el("h3", el("span.clip", call.hook || "No hook on record"), set(el("a.mono.clip", "#" + call.id), { href: link(call), title: "A link to this call" })),
    call.overruled && el("p.faint", "Another hook's answer prevailed. This is what would have come of this one alone:"),
    verdictBox(JSON.stringify(call.verdict.told) == JSON.stringify(action.verdict.told) ? { ...call.verdict, told: null } : call.verdict),
    call.findings?.map(f => el(`div.finding.${f.severity}`,
      el("p", el("span.pill", `${f.severity}: ${f.rule}`), capital(f.message)), f.evidence?.map(line => el("pre", line)), picture(f.damage), factList(f.cure))),
    call.damage && el("div", el("h4", "Code page"), el("p", call.damage.sentence), picture(call.damage), factList(call.damage.facts)),
    el("div", el("h4", action.bare ? "Run your hooks on it" : "Run it again", about.masked && el("small", "where it was recorded")), command("hookcap replay " + call.args)),
    // What the hook said is short, and matters most.
    [...call.streams.slice(1), call.streams[0]].map(stream => streamBox(call, stream, streamText(action, stream))),
    el("div", el("h4", "Where it ran"), factList(call.facts)),
  ];
}

function picture(damage) {
  return damage?.rows && el("div.picture", el("table", damage.rows.map(row =>
    el("tr", el("th", row.label), row.cells.map(cell => set(el(cell.blamed ? "td.blamed" : "td", cell.text), { colspan: cell.bytes }))))), el("p", damage.consequence));
}

function command(line) {
  const code = el("code", line), button = el("button", "Copy");
  clicked(button, async () => {
    getSelection().selectAllChildren(code); // where the browser refuses, the user can copy it
    button.textContent = await navigator.clipboard.writeText(line).then(() => "Copied", () => "Selected");
  });
  return el("div.command", code, button);
}

function streamBox(call, stream, text) {
  if (!text) return el("h4.faint", stream.name, el("small", stream.about));
  const [kept, cut] = text.split("\0");
  // The layout of a hook's output can be the fault, so only the payload is laid out.
  const body = set(el("pre", stream.name == "stdin" && kept[0] == "{" ? laidOut(kept) : kept, cut && "\0" + cut), { tabindex: 0 });
  return set(el("details.stream", el("summary", stream.name, el("small", stream.about)), body,
    cut && el("p.faint", "All of it: ", el("code", `hookcap show ${call.args} --raw ${stream.name}`))), { open: "" });
}

// laidOut indents and colours JSON by its tokens, so it works on a payload that is cut, and changes no value.
function laidOut(json) {
  const parts = [];
  let depth = 0;
  const newline = () => "\n" + "  ".repeat(Math.max(0, Math.min(depth, 20)));
  for (const [token, , colon] of json.trimEnd().matchAll(/("(?:[^"\\]|\\[^])*(?:"|\\?$))(\s*:)?|\{\}|\[\]|[{}[\],]|[^"{}[\],]+/g)) {
    if (token == "{" || token == "[") parts.push(token + (depth++, newline()));
    else if (token == "}" || token == "]") parts.push((depth--, newline()) + token);
    else if (token == ",") parts.push(token + newline());
    else if (colon) parts.push(el("span.key", token), " ");
    else parts.push(token[0] == '"' ? token : el("span.literal", token.trim()));
  }
  return parts;
}

// Time by hook

function drawHooks() {
  const hooks = new Map();
  for (const action of shown) {
    const shares = holdUps(action);
    for (const call of action.bare ? [] : action.calls) {
      const key = `${action.event}\0${call.hook}\0${call.facts.find(f => f.label == "command")?.text}`;
      if (!hooks.has(key)) hooks.set(key, { hook: call.hook, event: action.event, held: 0, calls: 0, failed: 0, times: [] });
      const h = hooks.get(key);
      h.held += shares.get(call) ?? 0;
      h.calls++;
      h.failed += call.verdict.tone == FAILED;
      if (!call.unended) h.times.push(call.took);
    }
  }
  const all = [...hooks.values()].sort((a, b) => b.held - a.held), unended = all.reduce((n, h) => n + h.calls - h.times.length, 0);
  const rank = (h, p) => h.times.length ? duration(h.times[Math.ceil(h.times.length * p / 100) - 1]) : "–";
  const rows = all.slice(0, 500).map(h => (h.times.sort((a, b) => a - b), el("tr",
    el("td", clicked(el("button.mono", h.hook), () => { tab = "actions"; setFilter({ hook: h.hook, event: h.event }); }), el("small", h.event)),
    el("td.number", duration(h.held)), el("td.share", styled(el("i"), { width: percent(h.held, all[0].held) })),
    el("td.number", h.calls.toLocaleString("en")), el("td.number.wide", h.failed ? pill(FAILED, String(h.failed)) : el("small", "0")),
    el("td.number", rank(h, 50)), el("td.number.wide", rank(h, 95)), el("td.number.wide", rank(h, 100)))));
  $("hooks").replaceChildren(
    el("h2", `The agent waited ${duration(shown.reduce((sum, action) => sum + action.waited, 0))} for hooks, over ${count(shown.length, "action")}`),
    el("p.faint", "Where hooks ran side by side, the wait counts for the one that ended last.",
      unended > 0 && ` The times leave out ${count(unended, "call")} with no end on record.`, all.length > rows.length && ` These are the first ${rows.length} of ${all.length} hooks.`),
    el("table", el("tr", el("th", "Hook"), el("th.number", "Waited for"), el("th"), el("th.number", "Calls"), el("th.number.wide", "Failed"),
      el("th.number", "Median"), el("th.number.wide", "95% within"), el("th.number.wide", "Slowest")), rows));
}

// Data, and the user

const offered = { event: new Set(), hook: new Set(), session: new Set() };

function offer(name, value) {
  if (!value || offered[name].has(value) || offered[name].size == 500) return;
  offered[name].add(value);
  $(name).append(new Option(name == "session" ? value.slice(0, 8) : value.slice(0, 60), value));
}

// take adds actions, or replaces those that have gained a call.
function take(data) {
  about = { ...data.about, dropped: about?.dropped ?? data.about.dropped }; // a page that is open loses nothing
  for (const action of data.actions) {
    if (!byKey.has(action.key)) byKey.set(action.key, actions.length);
    const at = byKey.get(action.key), earlier = actions[at];
    actions[at] = action;
    if (earlier && earlier == chosen?.action) {
      chosen = { action, call: action.calls[earlier.calls.indexOf(chosen.call)] };
      const top = $("detail").scrollTop;
      drawDetail();
      $("detail").scrollTop = top;
    }
    if (!earlier && chosen && passes(action) && kinds[filter.kind](action)) unseen++;
    offer("event", action.event);
    offer("session", action.session);
    for (const call of action.calls) offer("hook", call.hook);
  }
  $("session").hidden = offered.session.size < 2;
  refresh();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const typing = event.target == $("search"), inList = typing || event.target == $("list") || event.target == document.body;
  if (event.target.matches("select") || typing && !["ArrowDown", "ArrowUp", "Enter", "Escape"].includes(event.key)) return;
  const at = shown.indexOf(chosen?.action), page = Math.floor($("list").clientHeight / rowHeight);
  const go = to => () => choose(shown[Math.max(0, Math.min(shown.length - 1, to))]);
  const hook = step => () => chosen && choose(chosen.action, chosen.action.calls[chosen.action.calls.indexOf(chosen.call) + step] ?? chosen.call);
  const anywhere = { "/": () => $("search").select(), Escape: () => { setFilter({ text: "" }); $("list").focus(); } };
  const onActions = {
    j: go(at + 1), k: go(at - 1), ArrowRight: hook(1), ArrowLeft: hook(-1),
    n: () => choose(shown.slice(at + 1).find(kinds.problems) ?? shown.find(kinds.problems)),
    p: () => choose(shown.slice(0, at).findLast(kinds.problems) ?? shown.findLast(kinds.problems)),
    ...inList && { ArrowDown: go(at + 1), ArrowUp: go(at - 1), PageDown: go(at + page), PageUp: go(at - page), Home: go(0), End: go(Infinity), Enter: () => $("list").focus() },
  };
  const act = anywhere[event.key] ?? (tab == "actions" && onActions[event.key]);
  if (act) {
    event.preventDefault();
    act();
  }
}

function listen() {
  $("then").textContent = "Each call appears here as it ends.";
  const source = new EventSource(String(about.next));
  source.onmessage = event => {
    take(JSON.parse(event.data));
    if (!chosen || shown.length && !shown.includes(chosen.action)) choose(opening());
  };
  source.onerror = () => {
    source.close(); // another program may take the port
    stopped = true;
    drawNotes();
  };
}

take(JSON.parse($("data").textContent));
$("data").remove();
$("title").textContent = about.title;
document.title = `${about.title} – hookcap`;
followLink();
if (about.live) listen();

$("search").addEventListener("input", event => setFilter({ text: event.target.value.toLowerCase() }));
for (const name in offered) $(name).addEventListener("change", event => setFilter({ [name]: event.target.value }));
for (const button of $("kinds").children) clicked(button, () => setFilter({ kind: button.dataset.kind }));
for (const button of $("tabs").children) clicked(button, () => { tab = button.dataset.tab; setFilter({}); });
clicked($("reset"), clearFilters);
clicked($("fresh"), () => { $("list").scrollTop = $("list").scrollHeight; });
$("list").addEventListener("scroll", drawRows);
new ResizeObserver(drawRows).observe($("list"));
addEventListener("hashchange", followLink);
addEventListener("keydown", onKey);
