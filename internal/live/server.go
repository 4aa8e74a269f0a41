// Package live shows a page in the user's browser, and serves one that changes.
//
// The server speaks only the HTTP that a browser needs for that: GET, with one answer to each
// connection. Every hook call starts this same binary, and would pay for net/http and its TLS.
package live

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/textproto"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	maxRequest     = 64 << 10 // other programs on this machine can make the cookies long
	maxConnections = 64
	patience       = 30 * time.Second // with a browser that neither sends nor reads
	pollPause      = 100 * time.Millisecond
)

// A Site is a page, and the changes to it.
type Site interface {
	io.WriterTo
	// Changes returns those from a number on as one line, or nil, and the number to ask for next.
	Changes(from int) (line []byte, next int)
}

// A Server serves a Site to this machine, and only to whoever has its URL. The page is at
// the URL itself, and the changes from N on are server-sent events at URL + "N".
type Server struct {
	listener *net.TCPListener
	token    string
}

// Listen takes a free port on the loopback address.
func Listen() (*Server, error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	return &Server{listener, rand.Text()}, err
}

// URL returns the page's address.
func (s *Server) URL() string { return "http://" + s.listener.Addr().String() + "/" + s.token + "/" }

// Serve answers requests until ctx ends, and then hangs up.
func (s *Server) Serve(ctx context.Context, site Site) {
	context.AfterFunc(ctx, func() { _ = s.listener.Close() })
	slots := make(chan struct{}, maxConnections)
	for ctx.Err() == nil {
		conn, err := s.listener.AcceptTCP()
		if err != nil {
			time.Sleep(pollPause) // the process may be out of files for now
			continue
		}
		slots <- struct{}{}
		go func() {
			stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
			_ = s.answer(conn, site) // a browser that has gone needs no word of it
			stop()
			_ = conn.Close()
			<-slots
		}()
	}
}

func (s *Server) answer(conn *net.TCPConn, site Site) error {
	_ = conn.SetDeadline(time.Now().Add(patience))
	r, err := readRequest(conn)
	_, port, _ := strings.Cut(s.listener.Addr().String(), ":")
	token, rest, slash := strings.Cut(strings.TrimPrefix(r.path, "/"), "/")
	from, notNumber := strconv.Atoi(rest)
	switch {
	case err != nil:
		return refuse(conn, "400 Bad Request")
	case r.host != "127.0.0.1:"+port && r.host != "localhost:"+port:
		// A site can point its own name at this machine, and the browser would let it read the answer.
		return refuse(conn, "403 Forbidden")
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1 || !slash || rest != "" && notNumber != nil:
		return refuse(conn, "404 Not Found")
	case r.method != "GET":
		return refuse(conn, "405 Method Not Allowed")
	case rest != "":
		return stream(conn, site, from)
	}
	if err := begin(conn, "200 OK", "text/html"); err != nil {
		return err
	}
	_, err = site.WriteTo(conn)
	return err
}

func stream(conn *net.TCPConn, site Site, from int) error {
	err := begin(conn, "200 OK", "text/event-stream")
	for err == nil {
		// A browser sends no more, so this read is both the pause and the way to see it leave.
		_ = conn.SetReadDeadline(time.Now().Add(pollPause))
		if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) {
			return err
		}
		var line []byte
		if line, from = site.Changes(from); line != nil {
			_ = conn.SetWriteDeadline(time.Time{}) // a tab in the background may not read for long
			_, err = fmt.Fprintf(conn, "data: %s\n\n", line)
		}
	}
	return err
}

func begin(w io.Writer, status, kind string) error {
	_, err := fmt.Fprintf(w, "HTTP/1.1 %s\r\nContent-Type: %s; charset=utf-8\r\nConnection: close\r\nAllow: GET\r\nCache-Control: no-store\r\n"+
		"Content-Security-Policy: frame-ancestors 'none'\r\nCross-Origin-Resource-Policy: same-origin\r\nX-Content-Type-Options: nosniff\r\n\r\n", status, kind)
	return err
}

func refuse(w io.Writer, status string) error {
	if err := begin(w, status, "text/plain"); err != nil {
		return err
	}
	_, err := io.WriteString(w, status+". Open the address that hookcap view --follow printed.\n")
	return err
}

type request struct{ method, path, host string }

var errMalformed = errors.New("malformed request")

// readRequest reads the head of a request, which must name its host once.
func readRequest(in io.Reader) (request, error) {
	head := textproto.NewReader(bufio.NewReader(io.LimitReader(in, maxRequest)))
	line, _ := head.ReadLine() // a line that is cut has no header after it
	words := strings.Split(line, " ")
	if len(words) != 3 || !strings.HasPrefix(words[1], "/") || !strings.HasPrefix(words[2], "HTTP/1.") {
		return request{}, errMalformed
	}
	header, err := head.ReadMIMEHeader()
	if err != nil || len(header["Host"]) != 1 {
		return request{}, errMalformed
	}
	return request{words[0], words[1], header.Get("Host")}, nil
}
