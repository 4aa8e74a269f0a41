"""Blocks rm -rf. Fixed by reconfiguring stdin."""
import json
import re
import sys

sys.stdin.reconfigure(encoding="utf-8")
event = json.load(sys.stdin)
if re.search(r"\brm\s+-rf", event.get("tool_input", {}).get("command", "")):
    print("rm -rf is not allowed", file=sys.stderr)
    sys.exit(2)
