about: A settings file cannot be read or parsed.
bad:
  - settings: "{\"hooks\": {\n  \"Stop\": [],\n}}"
  - settings: "// mine\n{}"
  - settings: '{"hooks": {'
  - {host: codex, settings: "{}", files: {.codex/config.toml: "[[hooks"}, trust: project}
good:
  - settings: "\ufeff{\r\n\t\"hooks\": {}\r\n}"
