about: A script has CRLF line ends that its shell or its `#!` line cannot take.
bad: [{script: "#!/bin/sh\r\nexit 0\r\n"}, {script: "#!/bin/sh\r\nexit 0\r\n", runs: 1}, {script: "#!/usr/bin/env python3\r\n", runs: 1}]
good: [{script: "pass\r\n", as: h.py, runs: 1}]
