#!/bin/bash
# The wrapper that people write by hand.
tee -a stdin.log | "$@" > >(tee -a stdout.log) 2> >(tee -a stderr.log >&2)
exit "${PIPESTATUS[1]}"
