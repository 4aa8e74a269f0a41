"""The same wrapper in Python."""
import json
import subprocess
import sys

payload = sys.stdin.buffer.read()
run = subprocess.run(sys.argv[1:], input=payload, capture_output=True)
with open("calls.log", "a", encoding="utf-8") as log:
    streams = [data.decode("utf-8", "replace") for data in (payload, run.stdout, run.stderr)]
    log.write(json.dumps([streams, run.returncode], ensure_ascii=False) + "\n")
sys.stdout.buffer.write(run.stdout)
sys.stderr.buffer.write(run.stderr)
sys.exit(run.returncode)
