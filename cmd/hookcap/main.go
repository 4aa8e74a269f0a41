// Every hook call starts this program, and neither of these serves a short-lived one.
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0

// Hookcap records, explains and replays the hooks of coding agents.
package main

import (
	"os"

	"hookcap/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
