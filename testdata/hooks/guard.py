"""Blocks rm -rf. Broken on Windows: it reads stdin in the ANSI code page."""
import json
import re
import sys

event = json.load(sys.stdin)
if re.search(r"\brm\s+-rf", event.get("tool_input", {}).get("command", "")):
    print("rm -rf is not allowed", file=sys.stderr)
    sys.exit(2)
