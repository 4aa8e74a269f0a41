"""Blocks rm -rf. Fixed by reading bytes."""
import json
import re
import sys

event = json.loads(sys.stdin.buffer.read().decode("utf-8"))
if re.search(r"\brm\s+-rf", event.get("tool_input", {}).get("command", "")):
    print("rm -rf is not allowed", file=sys.stderr)
    sys.exit(2)
