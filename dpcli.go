// Package dpcli lets a program, or the model behind it, use a real browser: open a page, read a semantic snapshot, act
// on its refs and turn its lists into records.
//
//	s, err := dpcli.New(dpcli.Options{Headless: true})
//	defer s.Close()
//	_, err = s.Open(ctx, dpcli.OpenRequest{URL: "example.com"})
//	view, err := s.Snapshot(ctx, dpcli.SnapshotRequest{})
//	fmt.Println(view.Text())
//	_, err = s.Click(ctx, dpcli.ClickRequest{Target: dpcli.ByRef("e1")})
//
// Every command is a method of [Session] with a request and a result. A result marshals to the JSON that dp_cli prints,
// and its Text method gives the compact form for a model. Every error is an [*Error]. [Session.Call] runs a command by
// name, and [Session.Tools] hands the commands to an agent framework.
//
// Write requests and options with keyed literals: later releases add fields, whose zero values keep today's behaviour.
package dpcli

import (
	"cmp"
	"os"
	"path/filepath"
	"time"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/params"
	"github.com/dpcli/dpcli/internal/store"
)

// Options configure a Session. The zero value is a throwaway session in a visible window, or headless with no display.
type Options struct {
	// Name keeps the session's profile on disk, so that logins last. Without one nothing is left after Close.
	Name string
	// KeepOpen gives a named session's browser to a background process, so that it outlives this program and can be
	// shared with dp_cli and other programs.
	KeepOpen bool
	// HostPath is the dp_cli that serves as that process. The default is the one on PATH.
	HostPath string
	// StateDir holds the named sessions. The default is $DPCLI_HOME, else .dpcli in the working directory.
	StateDir string

	// Timeout bounds each call; a context can end one sooner. The default is 30 s, of which an action waits 3 s for its
	// target. If Timeout is set, an action waits that long.
	Timeout time.Duration
	// IdleTimeout ends a KeepOpen session that has no window and gets no call. The default is $DPCLI_IDLE_TIMEOUT, else
	// an hour. A negative value is never.
	IdleTimeout time.Duration
	// Format spares the work of the form of a reply that will not be read. The default is both.
	Format Format
	// Progress, if set, gets a line now and then during a long call.
	Progress func(line string)

	// The rest count when the browser starts.

	// BrowserPath is the executable. The default is $DPCLI_BROWSER_PATH, else an installed Chrome, Chromium or Edge.
	BrowserPath string
	Headless    bool
	// Viewport is a size such as "1280x720", the default.
	Viewport string
	// Device is a phone or tablet to emulate, such as "iPhone 13".
	Device string
	// Proxy is a URL such as "http://user:password@host:8080".
	Proxy     string
	UserAgent string
	// BrowserArgs are added to the browser's command line.
	BrowserArgs []string
	// AllowHosts, if not empty, are the only hosts that the browser may reach.
	AllowHosts []string
	// DebugPort opens the DevTools protocol on loopback, where any local user can reach it.
	DebugPort int
	// CDP is the address of a running browser to attach to.
	CDP string
	// Grid is the address of a Selenium Grid to take a browser from.
	Grid string
}

// Format is a form of reply.
type Format string

// The forms of reply.
const (
	FormatJSON Format = "json"
	FormatText Format = "text"
)

// New checks the options and returns a session. It starts nothing: the first call does.
func New(opts Options) (*Session, error) {
	switch {
	case opts.KeepOpen && opts.Name == "":
		return nil, invalid("KeepOpen needs a session name")
	case opts.Timeout < 0:
		return nil, invalid("the timeout is negative")
	case opts.Format != "" && opts.Format != FormatJSON && opts.Format != FormatText:
		return nil, invalid("the format must be json or text, not %q", opts.Format)
	}
	if err := store.CheckName(opts.Name); err != nil && opts.Name != "" {
		return nil, invalid("%v", err).hint("Use letters, digits, - and _, and dots inside.")
	}
	if idle := os.Getenv("DPCLI_IDLE_TIMEOUT"); idle != "" && opts.IdleTimeout == 0 {
		d, err := params.Duration(idle)
		if err != nil {
			return nil, invalid("DPCLI_IDLE_TIMEOUT: %v", err)
		}
		opts.IdleTimeout = cmp.Or(d, -1)
	}
	opts.BrowserPath = cmp.Or(opts.BrowserPath, os.Getenv(browser.PathVariable))
	asked, err := launchOf(opts)
	if err != nil {
		return nil, err
	}
	home, err := filepath.Abs(cmp.Or(opts.StateDir, os.Getenv("DPCLI_HOME"), ".dpcli"))
	if err != nil {
		return nil, classify(err)
	}
	return &Session{opts: opts, launch: asked, dir: store.Dir{Home: home, Name: opts.Name}, own: &ownEngine{}}, nil
}

// Session is one browser with its tabs and refs. It is safe for concurrent use: calls are served in turn, and
// cancelling one never ends the browser.
type Session struct {
	opts   Options
	launch launch
	dir    store.Dir
	own    *ownEngine
	guards *ToolOptions // set for calls that a model makes
}

// WithTimeout returns the same session with another Options.Timeout.
func (s *Session) WithTimeout(d time.Duration) *Session {
	other := *s
	other.opts.Timeout = max(d, 0)
	return &other
}
