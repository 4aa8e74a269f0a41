// Package version names this release of hookcap.
package version

// String returns the release's version.
func String() string { return "0.1.0" }
