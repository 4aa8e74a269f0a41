// Write writes one call to stdout, for a test that builds it with other tags.
package main

import (
	"log"
	"os"

	"hookcap/capture"
)

func main() {
	if err := capture.NewWriter(os.Stdout).WriteCall(&capture.Call{ID: "a"}); err != nil {
		log.Fatal(err)
	}
}
