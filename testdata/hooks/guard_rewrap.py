"""Blocks rm -rf. Fixed by wrapping stdin anew."""
import io
import json
import re
import sys

event = json.load(io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8"))
if re.search(r"\brm\s+-rf", event.get("tool_input", {}).get("command", "")):
    print("rm -rf is not allowed", file=sys.stderr)
    sys.exit(2)
