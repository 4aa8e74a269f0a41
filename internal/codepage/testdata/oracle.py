"""Answers, a line at a time, what CPython makes of bytes in a code page.

In: "decode" or "loads", the page, the bytes in hex. Out: one JSON value.
"""
import json
import re
import sys


def encodable(text):
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def loads(data, page):
    text = data.decode(page, "surrogateescape")
    answer = {"swallowed": data.count(b"\\") - text.count("\\"), "parses": True}
    try:
        value = json.loads(text)
    except json.JSONDecodeError:
        return dict(answer, parses=False)
    if isinstance(value, dict) and isinstance(value.get("text"), str):
        answer["text"] = encodable(value["text"])
    return answer


for line in sys.stdin:
    verb, page, digits = line.rstrip("\n").split(" ")
    data = bytes.fromhex(digits)
    print(json.dumps(loads(data, page) if verb == "loads" else encodable(data.decode(page, "surrogateescape"))))
