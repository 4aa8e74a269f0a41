package live

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

type counter struct{}

func (counter) WriteTo(w io.Writer) (int64, error) {
	return io.Copy(w, strings.NewReader("secret page"))
}

func (counter) Changes(from int) ([]byte, int) { return fmt.Append(nil, "secret ", from), from + 1 }

func TestOnlyItsOwnAddressGetsThePage(t *testing.T) {
	s, err := Listen()
	if err != nil {
		t.Fatal(err)
	}
	go s.Serve(t.Context(), counter{})
	own, _ := url.Parse(s.URL())
	if own.Hostname() != "127.0.0.1" || len(own.Path) < 26 {
		t.Errorf("it listens at %s", own)
	}
	fill := strings.NewReplacer("PATH", own.Path, "HOST", own.Host, "PORT", own.Port(), "\n", "\r\n")
	for request, want := range map[string]string{
		"GET PATH HTTP/1.1\nHost: HOST\n\n":                  "200 secret page",
		"GET PATH HTTP/1.1\nhost: localhost:PORT\n\n":        "200 secret page",
		"GET PATH7 HTTP/1.1\nHost: HOST\n\n":                 "200 data: secret 7\n\ndata: secret 8\n\n",
		"GET PATH HTTP/1.1\nHost: rebound.example:PORT\n\n":  "403 403",
		"GET PATH7 HTTP/1.1\nHost: 127.0.0.1\n\n":            "403 403",
		"GET / HTTP/1.1\nHost: HOST\n\n":                     "404 404",
		"GET //7 HTTP/1.1\nHost: HOST\n\n":                   "404 404",
		"GET /xPATH HTTP/1.1\nHost: HOST\n\n":                "404 404",
		"GET PATH../log.bin HTTP/1.1\nHost: HOST\n\n":        "404 404",
		"POST PATH HTTP/1.1\nHost: HOST\n\n":                 "405 405",
		"GET PATH HTTP/1.0\n\n":                              "400 400",
		"GET PATH HTTP/1.1\nHost: a.example\nHost: HOST\n\n": "400 400",
		"GET http://a.examplePATH HTTP/1.1\nHost: HOST\n\n":  "400 400",
	} {
		conn, err := net.Dial("tcp", own.Host)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(conn, fill.Replace(request))
		answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			t.Fatalf("%q: %v", request, err)
		}
		body, _ := io.ReadAll(io.LimitReader(answer.Body, int64(len(want)-len("200 "))))
		if got := fmt.Sprintf("%d %s", answer.StatusCode, body); got != want {
			t.Errorf("%q gave %q, want %q", request, got, want)
		}
		_ = conn.Close()
	}
}

func TestEndlessRequestIsRefused(t *testing.T) {
	in := strings.NewReader("GET / HTTP/1.1\r\nHost: a\r\n" + strings.Repeat("A: b\r\n", maxRequest) + "\r\n")
	if _, err := readRequest(in); err == nil || in.Len() == 0 {
		t.Errorf("error %v, with %d bytes unread", err, in.Len())
	}
}

// Where net/http reads a request too, both find the same host.
func FuzzRequest(f *testing.F) {
	f.Add("GET /a/1 HTTP/1.1\r\nHost: 127.0.0.1:1\r\nCookie: a=b\r\n\r\n")
	f.Add("GET / HTTP/1.1\nHost: a\n b:\n\n")
	f.Fuzz(func(t *testing.T, text string) {
		ours, err := readRequest(strings.NewReader(text))
		theirs, refused := http.ReadRequest(bufio.NewReader(strings.NewReader(text)))
		if err == nil && refused == nil && ours != (request{theirs.Method, theirs.RequestURI, theirs.Host}) {
			t.Errorf("%q is %+v, but net/http reads the host %q", text, ours, theirs.Host)
		}
	})
}
