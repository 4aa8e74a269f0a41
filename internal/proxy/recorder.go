package proxy

import (
	"bytes"
	"io"
	"sync"
	"time"
	"unicode/utf8"

	"hookcap/capture"
)

const (
	// Lines wait this long, or until there are this many bytes of them, so that a
	// quick call takes the log's lock only twice.
	flushAfter = 20 * time.Millisecond
	flushBytes = 120 << 10

	// The search for the hook's entry has this long from the start of the call,
	// and a quarter of it from the end.
	definitionWait = time.Second

	payloadHead = 4 << 10 // holds the event and the tool
)

// A recorder writes one call to the log, from any goroutine. Nothing that goes
// wrong in it reaches its caller.
type recorder struct {
	mu             sync.Mutex
	call           *capture.Call
	w              *capture.Writer
	spare          *capture.Writer // is being flushed until spareFree is closed
	spareFree      chan struct{}
	timer          *time.Timer
	carry          map[capture.StreamName][]byte // the start of a character whose end has not come
	inputUnwritten bool
	closed         bool

	define     func(stdin []byte) *capture.Definition
	defineOnce sync.Once
	defined    chan struct{}
	look       func(stdin []byte) *capture.World
	observed   <-chan struct{}
}

func newRecorder(log io.Writer, call *capture.Call) *recorder {
	r := &recorder{call: call, carry: map[capture.StreamName][]byte{}, defined: make(chan struct{})}
	r.w, r.spare = capture.NewWriter(log), capture.NewWriter(log)
	return r
}

func startRecording(job Job, call *capture.Call, log *boundedLog) *recorder {
	r := newRecorder(log, call)
	r.do(func() {
		log.to = job.Open()
		r.define = log.to.Define
		call.Context = observe(job, log.to.Project)
		r.look = lookAround(job, call.Context, log.to.Path)
		r.w.Start(call)
	})
	return r
}

// do runs one step of recording. After a panic there are no more.
func (r *recorder) do(step func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	defer func() {
		if recover() != nil {
			r.closed = true
		}
	}()
	if r.closed {
		return
	}
	if step(); r.w.Buffered() >= flushBytes {
		r.flushBehind()
	}
	if r.w.Buffered() > 0 && r.timer == nil {
		r.timer = time.AfterFunc(flushAfter, func() { r.do(func() { r.timer = nil; r.flush() }) })
	}
}

// flush returns once all lines so far are in the log. It ignores failure: the log
// notes its own losses, and later lines may get through.
func (r *recorder) flush() {
	r.awaitSpare()
	_ = r.w.Flush()
}

// flushBehind lets the next lines of a long stream be prepared while these are written.
func (r *recorder) flushBehind() {
	r.awaitSpare()
	full, free := r.w, make(chan struct{})
	r.w, r.spare, r.spareFree = r.spare, full, free
	go func() {
		defer close(free)
		defer func() { _ = recover() }()
		_ = full.Flush()
	}()
}

func (r *recorder) awaitSpare() {
	if r.spareFree != nil {
		<-r.spareFree
	}
}

// input puts stdin on disk before the hook has the last of it: the hook may hang,
// and then be killed along with us. While more is coming, lines are collected.
func (r *recorder) input(data []byte, more bool) {
	r.do(func() {
		r.chunk(capture.Stdin, data)
		if r.inputUnwritten = more; !more {
			r.flush()
		}
	})
	r.findDefinition(data)
}

func (r *recorder) output(name capture.StreamName, data []byte) {
	r.do(func() { r.chunk(name, data) })
}

func (r *recorder) chunk(name capture.StreamName, data []byte) {
	stream := r.call.Stream(name)
	offset := stream.Size
	if stream.Size += int64(len(data)); offset >= capture.StreamLimit {
		return
	}
	data = data[:min(int64(len(data)), capture.StreamLimit-offset)]
	if carried := r.carry[name]; len(carried) > 0 {
		// The character gets a line of its own, which saves copying the rest.
		start := offset - int64(len(carried))
		for len(data) > 0 && !utf8.FullRune(carried) {
			carried, data, offset = append(carried, data[0]), data[1:], offset+1
		}
		r.w.Chunk(r.call, name, start, carried)
	}
	whole := len(data)
	if stream.Size < capture.StreamLimit {
		whole = wholeCharacters(data)
	}
	r.w.Chunk(r.call, name, offset, data[:whole])
	r.carry[name] = bytes.Clone(data[whole:])
}

// wholeCharacters returns how much of data to write now. Text that a long read
// has cut in mid-character would otherwise be stored as base64.
func wholeCharacters(data []byte) int {
	const sample = 256
	for cut := len(data) - 1; cut > len(data)-utf8.UTFMax && cut > sample; cut-- {
		if utf8.RuneStart(data[cut]) {
			// Binary data is written at once. The sample may itself start in mid-character.
			if !utf8.FullRune(data[cut:]) && len(bytes.ToValidUTF8(data[cut-sample:cut], nil)) > sample-utf8.UTFMax {
				return cut
			}
			break
		}
	}
	return len(data)
}

func (r *recorder) writeCarried() {
	for name, carried := range r.carry {
		r.w.Chunk(r.call, name, r.call.Stream(name).Size-int64(len(carried)), carried)
	}
	clear(r.carry)
}

func (r *recorder) inputClosed() {
	r.do(func() {
		r.call.Result.StdinClosed, r.call.Result.StdinClosedAfter = true, time.Since(r.call.Time)
		if len(r.carry[capture.Stdin]) > 0 {
			r.writeCarried()
		}
		if r.update(); r.inputUnwritten {
			r.flush()
		}
	})
}

// interrupted records a signal from outside. SIGKILL may be next.
func (r *recorder) interrupted(signal string) {
	r.do(func() {
		if r.call.Result.Interrupted == "" {
			r.call.Result.Interrupted = signal
			r.writeCarried()
			r.update()
			r.flush()
		}
	})
}

func (r *recorder) update() {
	r.call.Result.Duration = time.Since(r.call.Time)
	r.w.Update(r.call)
}

func (r *recorder) held(name capture.StreamName) {
	r.do(func() { r.call.Stream(name).Held = true })
}

// taken records how many bytes of stdin the hook has read.
func (r *recorder) taken(n int64) {
	r.do(func() { r.call.Result.StdinUnread = r.call.Stdin.Size - n })
}

func (r *recorder) findDefinition(stdin []byte) {
	r.defineOnce.Do(func() {
		head := bytes.Clone(stdin[:min(len(stdin), payloadHead)])
		r.observed = r.observeWorld(head)
		go func() {
			defer close(r.defined)
			defer func() { _ = recover() }()
			if r.define != nil {
				definition := r.define(head)
				r.do(func() {
					r.call.Hook = definition
					r.w.Define(r.call)
				})
			}
		}()
	})
}

func (r *recorder) end(set func(*capture.Result)) {
	r.findDefinition(nil)
	select {
	case <-r.defined:
	case <-time.After(max(definitionWait-time.Since(r.call.Time), definitionWait/4)):
	}
	<-r.observed
	r.close(func() {
		set(&r.call.Result)
		r.w.End(r.call)
	})
}

func (r *recorder) close(lastLine func()) {
	r.do(func() {
		r.closed = true
		r.writeCarried()
		lastLine()
		r.flush()
	})
}
