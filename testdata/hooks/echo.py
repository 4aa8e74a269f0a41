"""Reads correctly, but on Windows writes its JSON in the ANSI code page."""
import json
import sys

tool_input = json.load(sys.stdin.buffer)["tool_input"]
subject = tool_input.get("command") or tool_input.get("file_path", "")
print(json.dumps({"systemMessage": "checked " + subject}, ensure_ascii=False))
