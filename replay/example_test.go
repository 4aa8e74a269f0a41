//go:build unix

package replay_test

import (
	"context"
	"fmt"
	"log"

	"hookcap/capture"
	"hookcap/replay"
)

// Two versions of a guard get the same payload, and their answers are compared.
func Example() {
	call := &capture.Call{ID: "a1", Stdin: capture.Stream{Data: []byte(`{"tool_input":{"command":"rm -fr build"}}`)}}
	run := func(guard string) *capture.Call {
		got, err := replay.Run(context.Background(), call, replay.Target{
			Command: capture.Command{Args: []string{"sh", "-c", guard}},
			Env:     []string{"PATH=/usr/bin:/bin"},
		})
		if err != nil {
			log.Fatal(err)
		}
		return got
	}
	before, after := run("if grep -q 'rm -rf'; then exit 2; fi"), run("if grep -qE 'rm -(rf|fr)'; then exit 2; fi")
	fmt.Printf("%d %d %+v\n", before.Result.ExitCode, after.Result.ExitCode, replay.Compare(before, after))
	// Output: 0 2 {Result:true Stdout:false Stderr:false}
}
