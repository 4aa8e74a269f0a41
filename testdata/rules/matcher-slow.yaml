about: A matcher backtracks without end.
bad: [{matcher: "^(a+)+$", command: "true"}, {matcher: '^(\w+_?)*$', command: "true"}]
good: [{matcher: "^a+$", command: "true"}]
