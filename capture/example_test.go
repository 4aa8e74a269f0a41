package capture_test

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"time"

	"hookcap/capture"
)

func ExampleWriter() {
	payload := []byte(`{"hook_event_name":"Stop"}`)
	err := capture.NewWriter(os.Stdout).WriteCall(&capture.Call{
		ID: "a1", Time: time.Date(2026, time.March, 1, 9, 0, 0, 0, time.UTC), Host: "claude",
		Command: capture.Command{Args: []string{"./notify.sh"}},
		Stdin:   capture.Stream{Data: payload, Size: int64(len(payload))},
		Result:  capture.Result{Status: capture.Exited, StdinClosed: true},
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"v":1,"id":"a1","type":"start","time":"2026-03-01T09:00:00Z","host":"claude","args":["./notify.sh"]}
	// {"v":1,"id":"a1","type":"data","stream":"stdin","offset":0,"text":"{\"hook_event_name\":\"Stop\"}"}
	// {"v":1,"id":"a1","type":"end","duration_us":0,"stdin_size":26,"stdin_closed_us":0,"status":"exited","exit_code":0}
}

// A damaged line costs only itself, so reading goes on after a LineError.
func ExampleReader() {
	r := capture.NewReader(strings.NewReader(`{"v":1,"id":"a1","type":"start","command":"./guard.sh"}
oops
{"v":1,"id":"a1","type":"end","status":"exited","exit_code":2}
`))
	for {
		call, err := r.Next()
		switch {
		case errors.Is(err, io.EOF):
			return
		case errors.As(err, new(*capture.LineError)):
			fmt.Println("skipped", err)
		case err != nil:
			log.Fatal(err)
		default:
			fmt.Println(call.Command, "exited", call.Result.ExitCode)
		}
	}
	// Output:
	// skipped line 2: it is not a line of a capture
	// ./guard.sh exited 2
}
