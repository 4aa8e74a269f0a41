// Package setups holds one table of hook set-ups, and the test that runs each of them bare
// and captured against the real clients. The agent must do the same in both.
//
// A new set-up is one row in rows_linux_test.go, or for Windows in windows_rows_linux_test.go.
package setups
