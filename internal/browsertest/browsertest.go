// Package browsertest gives tests a real browser that reaches loopback only, and pages to open in it.
package browsertest

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/scratch"
	"github.com/dpcli/dpcli/semantic"
)

// Args returns the browser arguments of every test. With them no name resolves but those of loopback.
func Args() []string {
	return []string{"--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, EXCLUDE 127.0.0.1"}
}

// Browser is a headless browser with one tab.
type Browser struct {
	*browser.Browser
	Tab *browser.Tab
}

// Start launches a browser for the length of a test. A machine without one fails the test.
func Start(tb testing.TB) *Browser {
	tb.Helper()
	path, err := browser.Find(os.Getenv(browser.PathVariable))
	if err != nil {
		tb.Fatalf("%v; run make setup", err)
	}
	dir, err := scratch.New()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := dir.Remove(); err != nil {
			tb.Error(err)
		}
	})
	ctx, cancel := context.WithTimeout(tb.Context(), time.Minute)
	defer cancel()
	b, err := browser.Start(ctx, browser.Config{Path: path, Profile: filepath.Join(dir.Path, "profile"), Scratch: dir.Path,
		Headless: true, Screen: browser.Screen{Width: 1280, Height: 720, Emulated: true}, Args: Args()})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(b.Kill)
	return &Browser{b, b.Tabs()[0]}
}

// Open loads url and returns its tree.
func (b *Browser) Open(tb testing.TB, url string) *semantic.Tree {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), 2*time.Minute)
	defer cancel()
	watch := b.Tab.Watch()
	defer watch.Stop()
	if err := b.Tab.Navigate(ctx, url); err != nil {
		tb.Fatal(err)
	}
	if _, err := watch.Settle(ctx); err != nil {
		tb.Fatal(err)
	}
	view, err := b.Tab.Capture(ctx)
	if err != nil {
		tb.Fatal(err)
	}
	return view.Tree
}

// Tree loads a page with the given markup and returns its tree.
func (b *Browser) Tree(tb testing.TB, html string) *semantic.Tree {
	tb.Helper()
	return b.Open(tb, Page(tb, html))
}

// Page serves markup at every path, and returns the server's URL with a final slash.
func Page(tb testing.TB, html string) string {
	return Serve(tb, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write([]byte("<!doctype html>" + html)) // the browser may have moved on
	}))
}

// Files serves a folder. With inert, its pages may load and run nothing, which suits pages saved from the web.
func Files(tb testing.TB, dir string, inert bool) string {
	files := http.FileServer(http.Dir(dir))
	return Serve(tb, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if inert {
			w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
			w.Header().Set("Content-Type", "text/html") // the page names its own encoding
		}
		files.ServeHTTP(w, r)
	}))
}

// Serve runs a handler on loopback and returns its URL with a final slash. "?delay=MS" holds a response back.
func Serve(tb testing.TB, h http.Handler) string {
	return Listen(tb, httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ms, _ := strconv.Atoi(r.URL.Query().Get("delay")) // none is no delay
		if browser.Sleep(r.Context(), time.Duration(ms)*time.Millisecond) == nil {
			h.ServeHTTP(w, r)
		}
	})))
}

// Listen starts a server for the length of a test, and returns its URL with a final slash.
func Listen(tb testing.TB, server *httptest.Server) string {
	// A browser asks again when its connection is cut, and Close would wait for that request. So the context ends them all.
	ctx, cancel := context.WithCancel(context.Background())
	server.Config.BaseContext = func(net.Listener) context.Context { return ctx }
	server.Start()
	tb.Cleanup(func() {
		cancel()
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL + "/"
}

// Sizes are the page sizes, in elements, of every benchmark.
var Sizes = []int{500, 5_000, 50_000}

// Shop returns a page of about that many elements: a button that counts its presses, and a list of products.
func Shop(elements int) string {
	var b strings.Builder
	b.WriteString(`<title>Shop</title><button onclick="out.textContent = 'Pressed ' + ++presses + ' times'">Press me</button>` +
		`<p id=out>Not pressed</p><script>var presses = 0</script><main><ul>`)
	for i := range elements / 10 {
		fmt.Fprintf(&b, `<li><article><h3><a href="/item/%[1]d">Item %[1]d</a></h3><p>About item %[1]d. <b>$%[1]d.50</b></p>`+
			`<label><input type=checkbox> Pick</label><span>%[2]d May</span><button>Add</button></article></li>`, i, i%28+1)
	}
	return b.String() + "</ul></main>"
}
