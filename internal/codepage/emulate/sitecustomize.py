"""Makes this Python treat text as it would on Windows with a legacy code page.

hookcap puts this file first on PYTHONPATH for one run of a hook, and reads the
notes that it leaves beside itself. The syntax suits any Python, so that one too
old to emulate starts as usual.
"""
import io
import os
import sys

PAGE = "@PAGE@"
HERE = os.path.dirname(os.path.abspath(__file__))
# Tells a child which feed of its parent's it is reading.
FEED = "HOOKCAP_CODEPAGE_FEED"
# Stands in for an inherited PYTHONUTF8=0.
UTF8 = "HOOKCAP_CODEPAGE_UTF8"
STDIN = (0, "/dev/stdin", "/dev/fd/0")

noted = set()


def note(kind, subject, detail=""):
    """Tells hookcap one fact, at once: the hook may be killed or call os._exit."""
    line = " ".join([kind, subject] + detail.split()) + "\n"
    if line in noted:
        return
    noted.add(line)
    try:
        with io.FileIO(os.path.join(HERE, "%d.notes" % os.getpid()), "a") as notes:
            notes.write(line.encode("utf-8", "replace"))
    except OSError:
        pass  # a background child has outlived the run


def windows_mode():
    """Returns the mode that this interpreter, started like this, has on Windows.

    sys.flags cannot tell, because the C locale turns UTF-8 mode on too.
    """
    asked = sys._xoptions.get("utf8", os.environ.get("PYTHONUTF8") or os.environ.get(UTF8))
    if asked:
        return "page" if asked == "0" else "utf8"
    return "default-utf8" if sys.version_info >= (3, 15) else "page"


def stand_in(module, real, function):
    """Returns function in a form that, like a builtin, takes no self in a class."""

    class StandIn:
        __call__ = staticmethod(function)
        __module__ = module

        def __getattr__(self, name):
            return getattr(real, name)

        def __reduce__(self):
            return real.__name__

    return StandIn()


def page_if_default(encoding):
    return PAGE if encoding in (None, "locale") else encoding


def emulate_streams(mode, saw_input):
    class Stdin(io.FileIO):
        def read(self, size=-1):
            return saw_input(super().read(size))

        def readall(self):
            return saw_input(super().readall())

        def readinto(self, buffer):
            return saw_input(super().readinto(buffer))

    class Text(io.TextIOWrapper):
        def decoded(self, text):
            if text and self.encoding == PAGE:
                note("decoded", "-")
            return text

        def read(self, size=-1):
            return self.decoded(super().read(size))

        def readline(self, size=-1):
            return self.decoded(super().readline(size))

    encoding, _, errors = os.environ.get("PYTHONIOENCODING", "").partition(":")
    errors = errors or ("strict" if encoding else "surrogateescape")
    encoding = encoding or (PAGE if mode == "page" else "utf-8")

    # A Windows console is Unicode whatever the page.
    if sys.stdin and not sys.stdin.isatty():
        raw = Stdin(0, closefd=False)
        raw.name = "<stdin>"
        sys.stdin = sys.__stdin__ = Text(io.BufferedReader(raw), encoding, errors)
        sys.stdin.mode = "r"
    for stream, handler in (sys.stdout, errors), (sys.stderr, "backslashreplace"):
        if stream and not stream.isatty():
            stream.reconfigure(encoding=encoding, errors=handler, newline="\r\n")


def emulate_files(mode, saw_input):
    import builtins

    real_open, real_read = io.open, os.read
    emulated = mode == "page"

    def open(file, mode="r", buffering=-1, encoding=None, *args, **kwargs):
        saw_input(file in STDIN)
        # "locale" means the page even in UTF-8 mode.
        if "b" not in mode and (emulated or encoding):
            encoding = page_if_default(encoding)
        return real_open(file, mode, buffering, encoding, *args, **kwargs)

    def read(fd, size):
        data = real_read(fd, size)
        saw_input(fd == 0 and data)
        return data

    builtins.open = io.open = stand_in("io", real_open, open)
    os.read = stand_in("os", real_read, read)


def emulate_locale(mode):
    import locale

    if hasattr(locale, "getencoding"):
        locale.getencoding = lambda: PAGE
    if mode != "page":
        return
    locale.getpreferredencoding = lambda do_setlocale=True: PAGE
    if hasattr(io, "text_encoding"):
        io.text_encoding = lambda encoding, stacklevel=2: PAGE if encoding is None else encoding

    real_wrapper, real_flags = io.TextIOWrapper, sys.flags

    # Fixes often ask isinstance(sys.stdout, io.TextIOWrapper) before they reconfigure.
    class SameInstances(type):
        def __instancecheck__(cls, value):
            return type.__instancecheck__(real_wrapper if cls is wrapper else cls, value)

    def init(self, buffer, encoding=None, *args, **kwargs):
        real_wrapper.__init__(self, buffer, page_if_default(encoding), *args, **kwargs)

    wrapper = SameInstances("TextIOWrapper", (real_wrapper,), {"__init__": init, "__module__": "_io"})
    io.TextIOWrapper = wrapper

    class Flags(tuple):
        utf8_mode = 0

        def __getattr__(self, name):
            return getattr(real_flags, name)

    if real_flags.utf8_mode:
        sys.flags = Flags(real_flags)


def watch_children():
    """Notes what this process starts: the real hook may be there, out of reach."""
    import subprocess

    def words(command):
        parts = command if isinstance(command, (list, tuple)) else [command]
        return " ".join(os.fsdecode(p) if isinstance(p, (bytes, os.PathLike)) else str(p) for p in parts)

    def audit(event, args):
        if event in ("subprocess.Popen", "os.exec", "os.posix_spawn"):
            note("started", "-", words(args[1]))
        elif event == "os.system":
            note("started", "-", words(args[0]))

    if hasattr(sys, "addaudithook"):
        sys.addaudithook(audit)

    real_init = subprocess.Popen.__init__

    def init(self, args, *rest, **kwargs):
        stdin = kwargs.get("stdin")
        if stdin is None or stdin == subprocess.DEVNULL:
            return real_init(self, args, *rest, **kwargs)
        feed, env = os.urandom(8).hex(), kwargs.get("env")
        kwargs["env"] = dict(os.environ if env is None else env, **{FEED: feed})
        real_init(self, args, *rest, **kwargs)
        note("fed", feed, words(args))

    subprocess.Popen.__init__ = init


def emulate():
    mode, feed = windows_mode(), os.environ.get(FEED, "-")

    def saw_input(result):
        if result:
            note("read", feed, mode)
        return result

    emulate_streams(mode, saw_input)
    emulate_files(mode, saw_input)
    emulate_locale(mode)
    watch_children()
    note("loaded", "-", mode)


def load_users_own():
    """Imports the sitecustomize that this one hides. It may hold the user's fix."""
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
    global this_module  # Python 2 empties a module that nothing refers to
    this_module = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    finally:
        # site ignores the ImportError if there is none, as it would have.
        sys.modules.setdefault(__name__, this_module)


if sys.version_info >= (3, 7):
    emulate()
load_users_own()
