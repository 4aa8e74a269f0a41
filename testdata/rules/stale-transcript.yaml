about: A hook looks in the transcript for the model's last message, which was not there yet.
threads: [anthropics/claude-code#74340]
bad:
  - runs: 1
    event: Stop
    more: ',"last_assistant_message":"All done."'
    transcript: |
      {"type":"user","message":{"role":"user"}}
    later: |
      {"role":"assistant","text":"All done."}
    script: |
      #!/bin/bash
      tail -1 "$(jq -r .transcript_path)" | grep assistant >said
      exit 0
good:
  - runs: 1
    event: Stop
    more: ',"last_assistant_message":"All done."'
    transcript: |
      {"type":"user","message":{"role":"user"}}
      {"role":"assistant","text":"All done."}
    script: |
      #!/bin/bash
      tail -1 "$(jq -r .transcript_path)" | grep assistant >said
      exit 0
