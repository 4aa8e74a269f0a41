// Hookcap records, explains and replays the hooks of coding agents.
package main

import (
	"os"

	"hookcap/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:]))
}
