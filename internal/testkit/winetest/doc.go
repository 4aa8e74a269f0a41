// Package winetest holds the tests that run the Windows build under Wine, beside Windows
// CPython with real code pages and the agents' own Windows builds. .ci/wine-setup builds
// what they need, and agenttest.Windows gives each test a machine.
package winetest
