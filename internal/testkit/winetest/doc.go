// Package winetest holds the tests that run the Windows build under Wine, beside
// Windows CPython with real code pages. .ci/wine-setup builds what they need.
package winetest
