// Package history reads the calls that a command was pointed at: the project's log,
// an export, or a file of bare payloads. It goes by content, never by extension.
package history

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"hookcap/capture"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/logs"
)

// Behind waits a while for calls that have ended to reach a slow disk, and reports whether some have not.
func Behind(log string) bool { return logs.Queued(log, 10*time.Second) }

// SlowDisk says what it means for a log to be [Behind].
const SlowDisk = "the disk is slow, so the latest calls are still being written and may be left out; try again in a minute"

// A Source is a file of calls, with its rotated parts.
type Source struct {
	// Path is the file. It need not exist if it is the project's log.
	Path string
	// Own reports that the file is in hookcap's own folder. Any other may be a stranger's.
	Own bool
	// ProjectLog reports that the file is this project's log, which commands read by default.
	ProjectLog bool
	// Thorough makes each reading of a file from elsewhere cover all of it, so that [Source.Damaged] can be relied on.
	Thorough bool
	// Warn is told of damage that reading has passed over.
	Warn func(message string)

	stream   io.Reader       // a pipe, which can be read only once
	payloads []*capture.Call // a file of bare payloads
	notes    []string        // what Warn has yet to be told
	damaged  bool            // reading has met damage
}

// Open returns the calls in a file, or in the project's log if file is "". The
// file "-" is stdin.
func Open(file string, project home.Project) (*Source, error) {
	s := &Source{Path: file, Warn: func(string) {}}
	if file == "" || file == filepath.Base(project.Log()) && !hasParts(file) {
		// The log's bare name means the log, unless there is such a file here.
		s.Path, s.Own = project.Log(), true
	}
	s.ProjectLog = s.Path == project.Log()
	if Behind(s.Path) {
		s.notes = append(s.notes, SlowDisk)
	}
	if s.Own {
		return s, nil
	}
	f := os.Stdin
	if file != "-" {
		var err error
		if f, err = os.Open(file); errors.Is(err, fs.ErrNotExist) && hasParts(file) {
			s.Own = isOwn(filepath.Dir(file))
			return s, nil
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: no such file; leave it out to read this project's log", file)
		} else if err != nil {
			return nil, err
		}
	}
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	in := bufio.NewReaderSize(f, headSize)
	if file == "-" || !info.Mode().IsRegular() && !info.IsDir() {
		s.stream = in
	} else {
		defer f.Close()
		s.Own = isOwn(file)
	}
	if info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a capture file, or leave it out to read this project's log", file)
	}
	head, _ := in.Peek(headSize) // reading reports any error
	if err := refuse(head); err != nil {
		return nil, fmt.Errorf("%s %w", file, err)
	}
	if lines := fencedCapture(head); lines != nil {
		s.stream = bytes.NewReader(lines)
	} else if holdsPayloads(head) {
		if err := s.readPayloads(in, info.Size(), info.ModTime()); err != nil {
			return nil, fmt.Errorf("%s %w", file, err)
		}
	}
	return s, nil
}

func hasParts(path string) bool {
	parts, _ := logs.Parts(path)
	return len(parts) > 0
}

func isOwn(path string) bool {
	own, err := home.Dir()
	path, _ = filepath.Abs(path)
	return err == nil && files.Within(files.FollowLinks(own), files.FollowLinks(path))
}
