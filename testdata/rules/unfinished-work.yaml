about: A hook did not wait for its own work or output. From `why`.
threads: [affaan-m/ECC#2924, anthropics/claude-code#43903]
bad:
  - why: true
    runs: 1
    as: h.js
    needs: node
    text: './deploy prod'
    says: without await
    script: |
      const fs = require("fs");
      async function isAllowed(command) {
        return !command.includes("prod");
      }
      (async () => {
        const call = JSON.parse(fs.readFileSync(0, "utf8"));
        if (isAllowed(call.tool_input.command)) process.exit(0);
        console.error("CI only.");
        process.exit(2);
      })();
  - why: true
    runs: 1
    as: h.js
    needs: node
    says: before stdout was flushed
    script: |
      const fs = require("fs");
      console.log(JSON.stringify({ systemMessage: "x".repeat(8e6) }));
      process.exit(0);
  - why: true
    runs: 1
    as: h.js
    needs: node
    event: PostToolUse
    says: still pending
    script: |
      const fs = require("fs");
      fs.appendFile("log", "x", () => {});
      process.exit(0);
  - why: true
    runs: 1
    as: h.py
    says: in the buffer
    script: |
      import json, sys
      import os
      print(json.dumps({"decision": "block", "reason": "CI only."}))
      os._exit(0)
good:
  - why: true
    runs: 1
    as: h.js
    needs: node
    text: './deploy prod'
    script: |
      const fs = require("fs");
      async function isAllowed(command) {
        return !command.includes("prod");
      }
      (async () => {
        const call = JSON.parse(fs.readFileSync(0, "utf8"));
        if (await isAllowed(call.tool_input.command)) process.exit(0);
        console.error("CI only.");
        process.exit(2);
      })();
  - why: true
    runs: 1
    as: h.js
    needs: node
    event: PostToolUse
    says: 'wrote: '
    script: |
      const fs = require("fs");
      fs.appendFileSync("log", "x");
      process.exit(0);
