package live

import (
	"os"
	"os/exec"
	"runtime"
	"time"
)

// Open shows a file in the program that BROWSER names, or else in the system's own browser.
func Open(path string) error {
	var cmd *exec.Cmd
	switch browser := os.Getenv("BROWSER"); {
	case browser != "":
		cmd = exec.Command(browser, path)
	case runtime.GOOS == "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", path)
	case runtime.GOOS == "darwin":
		cmd = exec.Command("open", path)
	default:
		cmd = exec.Command("xdg-open", path)
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	// The program may be the browser itself, which stays. One that cannot open a window ends at once.
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err := <-ended:
		return err
	case <-time.After(time.Second):
		return nil
	}
}

// Doorway returns a page that leads to the server. A browser is started on that, in a private
// file, since other users can read a program's arguments and the URL is the key to the captures.
func (s *Server) Doorway() []byte {
	return []byte(`<!doctype html><meta http-equiv="refresh" content="0; url=` + s.URL() + `"><title>hookcap</title>`)
}
