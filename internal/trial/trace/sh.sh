#!/bin/sh
# This stands in for sh, which has no way to be traced. Its echo reads backslashes if the real one does.
case $(echo '\t') in *t) ;; *) set -- -O xpg_echo "$@" ;; esac
exec "$HOOKCAP_TRACE_BASH" --norc "$@"
