about: A script is UTF-16, or has a byte order mark before `#!`.
bad: [{script: "\ufeff#!/bin/bash\ntrue\n", runs: 1}]
good: [{script: "\ufeffpass\n", as: h.py, runs: 1}]
