package agenttest

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"hookcap/internal/testkit/sandbox"
)

// modelAddress is where the mock listens. Each client has a loopback of its own, so it is free.
const modelAddress = "127.0.0.1:8787"

// A Step is one move of the scripted model.
type Step struct {
	tool, text string
	input      Input
	shell      bool
	do         func(*Terminal)
}

// Input is a tool's input.
type Input = map[string]any

// Tool makes the model call a tool. For Codex's apply_patch, give {"input": patch}.
func Tool(name string, input Input) Step { return Step{tool: name, input: input} }

// Shell makes the model run a command with the client's shell tool.
func Shell(command string) Step { return Step{shell: true, text: command} }

// Say makes the model end its turn.
func Say(text string) Step { return Step{text: text} }

// Do runs f on the test's goroutine while the client waits for the model.
func Do(f func()) Step { return Step{do: func(*Terminal) { f() }} }

// AtTerminal is Do for an interactive session.
func AtTerminal(f func(*Terminal)) Step { return Step{do: f} }

// An api is how one kind of client is launched and spoken to.
type api interface {
	launch(t testing.TB, box *sandbox.Box, s Session) launch
	endpoint() string
	shell(command string) Step
	// read returns what a request adds to the conversation.
	read(request gjson.Result) (text []string, results map[string]ToolResult)
	// reply returns the server-sent events that play a step.
	reply(step Step, id string) []object
}

type launch struct {
	args, env, prompts []string
}

type object = map[string]any

// A model plays the steps and records what the client sends.
type model struct {
	Result
	api      api
	steps    []Step
	terminal *Terminal
	requests chan exchange
	replies  int
}

// An exchange carries a request to the test's goroutine, and the reply back.
type exchange struct {
	request gjson.Result
	reply   chan<- []object
	sent    <-chan struct{}
}

func (m *model) serve(ctx context.Context, listener net.Listener) (stop func()) {
	mux := http.NewServeMux()
	mux.HandleFunc("POST "+m.api.endpoint(), func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		reply, sent := make(chan []object, 1), make(chan struct{})
		defer close(sent)
		select {
		case m.requests <- exchange{gjson.ParseBytes(body), reply, sent}:
		case <-ctx.Done():
			return
		}
		select {
		case events := <-reply:
			if !gjson.GetBytes(body, "stream").Bool() && !strings.Contains(r.URL.Path, ":stream") {
				// Claude Code checks a model's name this way, and reads only the usage.
				w.Header().Set("Content-Type", "application/json")
				_, _ = io.WriteString(w, encode(events[0]["message"]))
				return
			}
			w.Header().Set("Content-Type", "text/event-stream")
			for _, event := range events {
				if kind, named := event["type"]; named {
					_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, encode(event))
				} else if _, _ = fmt.Fprintf(w, "data: %s\n\n", encode(event)); event["choices"] != nil {
					_, _ = io.WriteString(w, "data: [DONE]\n\n")
				}
			}
			_ = http.NewResponseController(w).Flush()
		case <-ctx.Done():
		}
	})
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }
}

// play answers requests until the client ends or, at a terminal, the script does.
func (m *model) play(ctx context.Context, ended <-chan error) error {
	for {
		select {
		case err := <-ended:
			return err
		case <-ctx.Done():
			return ctx.Err()
		case e := <-m.requests:
			step, id, last := m.next(e.request)
			e.reply <- m.api.reply(step, id)
			<-e.sent
			if last && m.terminal != nil {
				return nil
			}
		}
	}
}

// LastWords is what the model says after the last step.
const LastWords = "END-OF-SCRIPT"

const callPrefix = "toolu_"

func (m *model) next(request gjson.Result) (step Step, id string, last bool) {
	m.replies++
	id = "msg_" + strconv.Itoa(m.replies)
	if len(request.Get("tools").Array()) == 0 {
		return Say("ok"), id, false // a side request, such as for the session's title
	}
	m.record(request)
	for len(m.steps) > 0 {
		step, m.steps = m.steps[0], m.steps[1:]
		if step.do != nil {
			step.do(m.terminal)
			continue
		}
		if step.shell {
			step = m.api.shell(step.text)
		}
		if step.tool != "" {
			id = callPrefix + strconv.Itoa(len(m.Tools))
			m.Tools = append(m.Tools, ToolResult{Tool: step.tool})
		}
		return step, id, false
	}
	return Say(LastWords), id, true
}

func (m *model) record(request gjson.Result) {
	if m.Offered == nil {
		for _, name := range request.Get("tools.#.name").Array() {
			m.Offered = append(m.Offered, name.Str)
		}
	}
	texts, results := m.api.read(request)
	text := strings.Join(texts, "\n")
	m.Requests = append(m.Requests, text)
	for id, result := range results {
		_, number, _ := strings.Cut(id, callPrefix)
		if i, err := strconv.Atoi(number); err == nil && i < len(m.Tools) && !m.Tools[i].Answered {
			result.Tool, result.Answered, result.Beside = m.Tools[i].Tool, true, text
			m.Tools[i] = result
		}
	}
}

// textOf returns the text of content that is a string or a list of blocks.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.String()
	}
	var texts []string
	for _, text := range content.Get("#.text").Array() {
		texts = append(texts, text.Str)
	}
	return strings.Join(texts, "\n")
}

func encode(value any) string {
	text, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return string(text)
}
