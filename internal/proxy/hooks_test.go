package proxy_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/agent/claude"
	"hookcap/internal/proxy"
	"hookcap/internal/testkit/sandbox"
	"hookcap/logs"
)

// The test binary is also the hooks, so that the same tests run on Windows.
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "hook" {
		os.Exit(runHook(os.Args[2], os.Args[3:]))
	}
	if len(os.Args) > 2 && os.Args[1] == "relay" {
		_ = proxy.Relay(logs.Writer{Path: os.Args[2]}, os.Args[3:])
		return
	}
	sandbox.Main(m)
}

func hook(t *testing.T, name string, args ...string) []string {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return append([]string{self, "hook", name}, args...)
}

func runHook(name string, args []string) int {
	switch name {
	case "echo": // stdin to both outputs, as it comes
		_, _ = io.Copy(io.MultiWriter(os.Stdout, os.Stderr), os.Stdin)
	case "digest": // after an optional pause
		if len(args) > 0 {
			time.Sleep(time.Second)
		}
		printDigest()
	case "write-first": // more than any buffer holds, before it reads
		_, _ = os.Stdout.Write(bytes.Repeat([]byte("表\xff\x00"), 1<<20))
		printDigest()
	case "exit":
		code, _ := strconv.ParseUint(args[0], 0, 32)
		fmt.Fprint(os.Stderr, "refused")
		return int(code)
	case "first-line":
		fmt.Print(readLine(os.Stdin))
	case "context":
		dir, _ := os.Getwd()
		fmt.Printf("%q\n%q\n%s", args, slices.Sorted(slices.Values(os.Environ())), dir)
	case "count": // leaves one mark for each run
		marks, _ := os.OpenFile("runs", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		_, _ = marks.WriteString("x")
		printDigest()
		return 2
	case "announce": // says a line, then waits for a file before it goes on
		fmt.Println(args[0])
		awaitFile("go-on")
		fmt.Println("done")
	case "pid":
		fmt.Println(os.Getpid())
		awaitFile("go-on")
	case "leave": // starts another hook in the background, on the same streams
		child := exec.Command(os.Args[0], append([]string{"hook"}, args...)...)
		child.Stdin, child.Stdout, child.Stderr = os.Stdin, os.Stdout, os.Stderr
		fmt.Println("early")
		if child.Start() != nil {
			return 1
		}
	case "late":
		awaitFile("go-on")
		printDigest()
		fmt.Fprintln(os.Stderr, "late")
	case "panicking-proxy":
		return proxy.Run(proxy.Job{
			Agent: claude.Agent, Command: capture.Command{Args: args}, Env: os.Environ(),
			Open: func() proxy.Recording {
				return proxy.Recording{
					Log:    panickingLog{},
					Define: func([]byte) *capture.Definition { panic("a bug in the lookup") },
				}
			},
		})
	case "hanging-proxy": // its first argument is the log
		_, unread := io.Pipe()
		return proxy.Run(proxy.Job{
			Agent: claude.Agent, Command: capture.Command{Args: args[1:]}, Env: os.Environ(),
			Open: func() proxy.Recording { return proxy.Recording{Log: unread, RelayArgs: []string{"relay", args[0]}} },
		})
	}
	return 0
}

type panickingLog struct{}

func (panickingLog) Write([]byte) (int, error) { panic("a bug in the log") }

func printDigest() {
	sum := sha256.New()
	_, _ = io.Copy(sum, os.Stdin)
	fmt.Printf("%x\n", sum.Sum(nil))
}

func digest(data []byte) string { return fmt.Sprintf("%x\n", sha256.Sum256(data)) }

// readLine takes no byte beyond the line.
func readLine(r io.Reader) string {
	var line strings.Builder
	for b := make([]byte, 1); b[0] != '\n'; {
		if _, err := io.ReadFull(r, b); err != nil {
			break
		}
		line.Write(b)
	}
	return line.String()
}

// awaitFile gives up at last, so that a failed test leaves no process behind.
func awaitFile(name string) {
	for range 6000 {
		if _, err := os.Stat(name); err == nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	os.Exit(99)
}
