"""Traces a Python hook. It imports no module that the hook might have a file of its own for."""
import os
import sys
import time

HERE = os.path.dirname(os.path.abspath(__file__))
LIBRARY = os.path.dirname(os.__file__)
VISITS = 3  # of one line, after which a loop shows nothing new

visits, values, raised, nested = {}, {}, [], set()


def is_own(path):
    if path.startswith("<"):
        return path in ("<string>", "<stdin>")
    return not path.startswith((LIBRARY, HERE)) and "-packages" not in path and "sitecustomize" not in path


def own_frame(frame):
    while frame and not is_traced(frame):
        frame = frame.f_back
    return frame


def is_traced(frame):
    # Libraries compile strings too, as for a dataclass.
    path = frame.f_code.co_filename
    return is_own(path) and (path[0] != "<" or frame.f_globals is vars(sys.modules["__main__"]) and sys.argv[0] in ("-c", "-", ""))


def record(kind, frame, name="", status="", text="", line=None):
    frame = own_frame(frame)
    if frame:
        path = frame.f_code.co_filename
        fields = kind, os.getpid(), "" if path[0] == "<" else path, line or frame.f_lineno, time.time(), name, status, text
        text = "\x1f".join(str(field)[:4000].replace("\x1e", " ").replace("\x1f", " ") for field in fields)
        try:
            os.write(records, ("\x1e" + text + "\n").encode("utf-8", "replace"))
        except OSError:  # the hook has closed all its files
            sys.settrace(None)


def trace_own(frame, event, arg):
    place = frame.f_code.co_filename, frame.f_lineno
    if event == "exception":
        note_exception(frame, arg[1])
    elif visits.get(place, 0) < VISITS or event == "return":
        note_values(frame, event)
        if event == "line":
            visits[place] = visits.get(place, 0) + 1
            record("step", frame)
        elif type(arg) is int and frame.f_code.co_name == "main":
            record("exit", frame, "return", arg)
    return trace_own


def note_values(frame, event):
    """Notes the plain variables that the line before has changed."""
    line, before = values.pop(id(frame), (frame.f_lineno, {}))
    now = {name: value for name, value in list(frame.f_locals.items())
           if name[:2] != "__" and (type(value) in (str, bool, int, type(None)) or type(value) in (list, dict) and not value)}
    if visits.get((frame.f_code.co_filename, line), 0) <= VISITS:
        for name, value in now.items():
            if name not in before or before[name] != value:
                record("value", frame, name, int(type(value) is not str), value, line)
    if event == "line":
        values[id(frame)] = frame.f_lineno, now


def note_exception(frame, error):
    if any(error is earlier for earlier in raised) or isinstance(error, (StopIteration, StopAsyncIteration, GeneratorExit)):
        return
    raised[:] = raised[-20:] + [error]
    if isinstance(error, SystemExit):
        record("exit", frame, "", error.code if isinstance(error.code, int) else int(error.code is not None))
    elif visits.get((frame.f_code.co_filename, frame.f_lineno), 0) < VISITS:
        record("error", frame, type(error).__name__, "", error)


def trace_call(frame, event, arg):
    if is_traced(frame):
        return trace_own
    return WATCHED.get((frame.f_globals.get("__name__"), frame.f_code.co_name))


def on_return(act):
    def trace(frame, event, arg):
        if event == "return":
            act(frame, arg)
        return trace
    return trace


def note_program(frame, result):
    child = frame.f_locals["self"]
    # communicate waits too, and knows stderr.
    if child.returncode is not None and frame.f_back.f_code.co_name not in ("communicate", "_communicate") and not hasattr(child, "hookcap"):
        child.hookcap, stderr = True, result[1] if type(result) is tuple else ""
        name = child.args.split()[0] if isinstance(child.args, str) else child.args[0] if isinstance(child.args, (list, tuple)) else child.args
        record("program", frame, name, child.returncode, stderr.decode("utf-8", "replace") if type(stderr) is bytes else stderr or "")


def note_start(frame, _):
    args = frame.f_locals.get("args")
    if frame.f_locals.get("shell") and isinstance(args, (list, tuple)) and len(args) > 1 and " " not in str(args[0]) and os.name == "posix":
        record("error", frame, "", "", "shell=True was given a list")


def note_absence(frame, found):
    path = str(frame.f_locals.get("path", frame.f_locals.get("self")))
    if not found and path.startswith("~/") and os.access(os.path.expanduser(path), os.F_OK):
        record("error", frame, "", "", path + ": No such file")


class Watched(dict):
    """A JSON object that notes the keys which are looked for in vain."""

    path = None  # from the top of the payload, if it is a part of that

    def __missing__(self, key):
        self.has(key)
        raise KeyError(key)

    def get(self, key, default=None):
        return self[key] if self.has(key) else default

    def has(self, key):
        if dict.__contains__(self, key):
            return True
        if self.path is not None:
            record("missing", sys._getframe(), self.path + str(key))
        elif key not in nested:
            for outer, inner in self.items():
                if type(inner) is dict and key in inner:
                    nested.add(key)
                    record("nested", sys._getframe(), key, "", outer + "." + key)
        return False

    __contains__ = has

    def __reduce_ex__(self, protocol):
        return dict, (dict(self),)


Watched.__name__ = Watched.__qualname__ = "dict"  # as error messages give it


def watch(value, path):
    if type(value) is not dict:
        return value
    watched = Watched((key, watch(inner, path + key + ".")) for key, inner in value.items())
    watched.path = path
    return watched


def watch_json(module):
    loads = module["loads"]

    def watching_loads(*args, **kwargs):
        value = loads(*args, **kwargs)
        if type(value) is dict and os.environ.get("HOOKCAP_TRACE_KEY") in value:
            record("parsed", sys._getframe())
            return watch(value, "")
        return Watched(value) if type(value) is dict and is_traced(sys._getframe(1)) else value

    module["loads"] = watching_loads


WATCHED = {
    ("json", "<module>"): on_return(lambda frame, _: watch_json(frame.f_globals)),
    ("subprocess", "communicate"): on_return(note_program),
    ("subprocess", "wait"): on_return(note_program),
    ("subprocess", "__init__"): on_return(note_start),
    **{(module, test): on_return(note_absence) for module in ("genericpath", "pathlib") for test in ("exists", "isfile", "is_file")},
}


def audit(event, args):
    frame = event in ("open", "sqlite3.connect") and isinstance(args[0], (str, os.PathLike)) and sys._getframe().f_back
    if frame and "importlib" not in frame.f_code.co_filename:
        path, flags = os.path.abspath(args[0]), args[2] if event == "open" else os.O_APPEND
        if is_own(path) and not path.startswith("/dev/") and args[0] != ":memory:":
            record("append" if flags & os.O_APPEND else "write" if flags & (os.O_WRONLY | os.O_RDWR) else "read", frame, path)


if sys.version_info >= (3, 6):
    records = os.open(os.path.join(HERE, "records"), os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0))
    if "json" in sys.modules:
        watch_json(vars(sys.modules["json"]))
    if hasattr(sys, "addaudithook"):
        sys.addaudithook(audit)
    sys.settrace(trace_call)

# The user's own sitecustomize, which this one hides, comes next. Python ignores the ImportError if there is none.
sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
this_module = sys.modules.pop(__name__)
try:
    __import__(__name__)
finally:
    sys.modules.setdefault(__name__, this_module)
