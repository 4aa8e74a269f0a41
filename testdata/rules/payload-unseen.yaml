about: A script ends without a look at its payload. From `why`.
bad:
  - why: true
    runs: 1
    says: first argument
    script: |
      #!/bin/bash
      cmd=$1
      case $cmd in *"deploy prod"*) echo "Production is released by CI only." >&2; exit 2 ;; esac
  - why: true
    runs: 1
    as: h.py
    says: never calls it
    script: |
      import json, sys
      def main():
          call = json.loads(sys.stdin.buffer.read())
          if "deploy prod" in call["tool_input"]["command"]:
              print("CI only.", file=sys.stderr)
              sys.exit(2)
  - why: true
    runs: 1
    as: h.js
    needs: node
    says: later events
    script: |
      const fs = require("fs");
      let text = "";
      process.stdin.on("data", (chunk) => (text += chunk));
      if (text && JSON.parse(text).tool_name) process.exit(2);
  - why: true
    runs: 1
    as: h.mjs
    needs: node
    project: my project
    says: main program
    script: |
      import fs from "node:fs";
      if (import.meta.url === `file://${process.argv[1]}`) process.exit(2);
good:
  - why: true
    runs: 1
    after: ' open'
    script: |
      #!/bin/bash
      mode=$1
      [ "$mode" != frozen ] || exit 2
  - why: true
    runs: 1
    as: h.py
    script: |
      import json, sys
      def main():
          call = json.loads(sys.stdin.buffer.read())
          if "deploy prod" in call["tool_input"]["command"]:
              print("CI only.", file=sys.stderr)
              sys.exit(2)
      if __name__ == "__main__":
          main()
