package dpcli_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dpcli/dpcli"
	"github.com/dpcli/dpcli/internal/browsertest"
)

func TestBadLaunchOptionsAreRefusedAtOnce(t *testing.T) {
	for _, opts := range []dpcli.Options{
		{Viewport: "wide"}, {Viewport: "800"}, {Viewport: "0x600"}, {Viewport: "800x600x2"}, {Viewport: "99999x600"}, {Device: "iPhone 99"},
		{Proxy: "ftp://u:hush@localhost"}, {Proxy: "http://u:hush@"}, {CDP: "http://u:hush/x@localhost"}, {Grid: "ws://u:hush@localhost"},
		{AllowHosts: []string{""}}, {AllowHosts: []string{"*"}}, {AllowHosts: []string{"localhost"}, CDP: "u:hush@localhost:1"},
		{AllowHosts: []string{"localhost"}, BrowserArgs: []string{"--no-proxy-server"}}, {DebugPort: -1},
	} {
		if _, err := dpcli.New(opts); !errors.Is(err, dpcli.ErrInvalidInput) || strings.Contains(err.Error(), "hush") {
			t.Errorf("New(%+v) = %v", opts, err)
		}
	}
}

func TestScreenOptions(t *testing.T) {
	s := newSession(t, dpcli.Options{Device: "pixel 5", Viewport: "500 X 400", UserAgent: "Ours"})
	show(t, s, `<meta name=viewport content="width=device-width">`)
	if got := value(t, s, "[innerWidth, innerHeight, devicePixelRatio, navigator.userAgent]"); got != `[500,400,3,"Ours"]` {
		t.Errorf("the page sees %s", got)
	}
}

func TestAllowHosts(t *testing.T) {
	outside := browsertest.Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a request got out") }))
	away := browsertest.Serve(t, http.RedirectHandler(outside, http.StatusFound))
	page := browsertest.Page(t, fmt.Sprintf("<title>Inside</title><a href=%q>Out</a><a href=dpcli-test:x>App</a>", outside))
	s := newSession(t, dpcli.Options{AllowHosts: []string{page, away}})
	do(t, s, "open", "url", page)
	for _, address := range []string{outside, "chrome://version", "go.mod"} {
		refuse(t, s, dpcli.ErrNotAllowed, "open", "url", address)
	}
	refuse(t, s, dpcli.ErrNotAllowed, "tab new", "url", outside)
	if got := value(t, s, "document.title"); got != `"Inside"` {
		t.Errorf("a refusal left the page for %s", got)
	}
	for _, link := range []string{"Out", "App"} {
		do(t, s, "open", "url", page)
		refuse(t, s, dpcli.ErrNotAllowed, "click", "locator", link)
	}
	refuse(t, s, dpcli.ErrNotAllowed, "open", "url", away)
}

func TestCDPLeavesTheBrowserAndStoresNoCredentials(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := listener.Addr().(*net.TCPAddr).Port
	listener.Close()
	theirs := newSession(t, dpcli.Options{DebugPort: port})
	show(t, theirs, "<title>Theirs</title>")

	home := t.TempDir()
	ours, err := dpcli.New(dpcli.Options{Name: "joined", StateDir: home, BrowserPath: "none", CDP: fmt.Sprintf("ada:hush@127.0.0.1:%d?token=hush", port)})
	if err != nil {
		t.Fatal(err)
	}
	show(t, ours, "<title>Ours</title>")
	wantText(t, do(t, ours, "tab list").Text, "Theirs", "Ours")
	said := string(do(t, ours, "session inspect").Data) + do(t, ours, "doctor").Text
	err = filepath.WalkDir(home, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path) // a folder has none
		said += string(content)
		return err
	})
	if err := errors.Join(err, ours.Close()); err != nil || strings.Contains(said, "hush") {
		t.Errorf("%v in %s", err, said)
	}
	if tabs := do(t, theirs, "tab list").Text; strings.Contains(tabs, "Ours") || !strings.Contains(tabs, "Theirs") {
		t.Errorf("the browser was left with:\n%s", tabs)
	}
}
