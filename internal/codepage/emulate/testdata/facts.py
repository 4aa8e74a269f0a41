"""Prints every encoding that a hook gets by default, in a form that no release changes."""
import codecs
import io
import locale
import os
import pathlib
import subprocess
import sys
import tempfile


def show(label, stream):
    print(label, codecs.lookup(stream.encoding).name, stream.errors)


for name in "stdin", "stdout", "stderr":
    show(name, getattr(sys, name))
print(ascii(sys.stdin.read()))
print("utf8_mode", sys.flags.utf8_mode)
print("preferred", codecs.lookup(locale.getpreferredencoding(False)).name)
print("getencoding", locale.getencoding() if hasattr(locale, "getencoding") else "cp932")

with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "\u8868\U0001f680.txt")
    with open(path, "w") as file:
        show("open", file)
        file.write("\u8868")
    print(ascii(os.listdir(folder)), pathlib.Path(path).read_bytes(), ascii(pathlib.Path(path).read_text()))
    with io.open(path) as file:
        show("io.open", file)
    with open(path, "r", -1, "utf-8") as file:
        show("explicit", file)
    with os.fdopen(os.open(path, os.O_RDONLY)) as file:
        show("fdopen", file)
with tempfile.TemporaryFile("w") as file:
    show("tempfile", file)
show("wrapper", io.TextIOWrapper(io.BytesIO()))
with subprocess.Popen([sys.executable, "-c", ""], stdout=subprocess.PIPE, text=True) as child:
    show("subprocess", child.stdout)

try:
    print("\U0001f680")
except UnicodeEncodeError:
    print("no emoji")
print("\u8868", flush=True)
print("\u8868\U0001f680", file=sys.stderr)
