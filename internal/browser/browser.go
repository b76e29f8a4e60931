// Package browser is the only package that talks to Chromium: its process, tabs and frames, captures, input and events.
package browser

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Config says which browser to start or join, and how to set it up.
type Config struct {
	// Path is the executable, Profile its user data, and Scratch a short path for its temporary files.
	Path, Profile, Scratch string
	// Downloads is the folder for downloaded files.
	Downloads string
	Headless  bool
	Screen    Screen
	UserAgent string
	Args      []string
	DebugPort int
	// ProxyLogin answers a proxy's request for credentials.
	ProxyLogin *url.Userinfo
	// Endpoint, if set, is the websocket of a running browser to join.
	Endpoint string
	// Local is true if a joined browser sees this machine's files.
	Local bool
}

// Screen is the viewport. Unless Emulated, a visible window has about that size and a person may resize it.
type Screen struct {
	Width, Height    int64
	Scale            float64
	Mobile, Emulated bool
}

// Browser is one running browser. Its methods are safe for concurrent use.
type Browser struct {
	config  Config
	root    session
	process *process // nil for a joined browser

	mu        sync.Mutex
	changed   chan struct{} // closed and replaced at each event
	gone      bool
	tabs      []*Tab // oldest first
	sessions  map[target.SessionID]*Tab
	worlds    pageWorlds
	events    []Event
	downloads map[string]*download

	lastChallenge fetch.RequestID
}

// Start launches or joins a browser.
func Start(ctx context.Context, c Config) (*Browser, error) {
	b := &Browser{config: c, changed: make(chan struct{}), sessions: map[target.SessionID]*Tab{}, worlds: pageWorlds{}, downloads: map[string]*download{}}
	var transport chromedp.Transport
	var err error
	if c.Endpoint != "" {
		transport, err = dial(ctx, c.Endpoint)
	} else {
		b.process, transport, err = startProcess(ctx, &c)
	}
	if err != nil {
		return nil, err
	}
	b.root = session{conn: newConn(transport)}
	b.root.conn.start(b.onEvent, b.onClose)
	if err := b.setUp(ctx); err != nil {
		b.end(0)
		if errors.Is(err, ErrGone) && b.process != nil {
			return nil, &LaunchError{"the browser exited as it started: " + b.process.lastWords(), "Run dp_cli doctor."}
		}
		return nil, err
	}
	return b, nil
}

func (b *Browser) setUp(ctx context.Context) error {
	if b.config.Downloads != "" {
		send(b.root, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
			Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllowAndName, DownloadPath: b.config.Downloads, EventsEnabled: new(true)})
	}
	b.answerProxy()
	// New tabs wait until they are set up, so that not even their first script can open a dialog unseen.
	err := do(ctx, b.root, target.SetAutoAttach, autoAttach("page"))
	if err != nil || b.process == nil {
		return err
	}
	var first *Tab
	if err := b.await(ctx, func() bool {
		if len(b.tabs) > 0 {
			first = b.tabs[0]
		}
		return first != nil
	}); err != nil {
		return err
	}
	return first.ready(ctx)
}

// ready waits until a new tab has been set up. A navigation that overtakes the set-up crashes the next renderer.
func (t *Tab) ready(ctx context.Context) error {
	if err := do(ctx, t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}); !refused(err) {
		return err
	}
	return nil
}

func autoAttach(kind string) target.SetAutoAttachParams {
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: target.Filter{{Type: kind}}}
}

func (b *Browser) onClose() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.gone = true
	for _, t := range b.tabs {
		t.die()
	}
	b.tabs = nil
	b.notify()
}

// notify wakes every await. The caller holds mu.
func (b *Browser) notify() {
	close(b.changed)
	b.changed = make(chan struct{})
}

// await returns once holds, which runs under mu, is true.
func (b *Browser) await(ctx context.Context, holds func() bool) error {
	for {
		b.mu.Lock()
		ok, gone, changed := holds(), b.gone, b.changed
		b.mu.Unlock()
		if ok {
			return nil
		}
		if gone {
			return ErrGone
		}
		select {
		case <-changed:
		case <-time.After(50 * time.Millisecond): // some conditions turn on the clock
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// awaitFor is await with a time limit of its own, whose passing is no error.
func (b *Browser) awaitFor(ctx context.Context, limit time.Duration, holds func() bool) (bool, error) {
	bounded, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := b.await(bounded, holds)
	if ctx.Err() == nil && errors.Is(err, context.DeadlineExceeded) {
		return false, nil
	}
	return err == nil, err
}

// Gone reports whether the browser has exited or the connection to it was lost.
func (b *Browser) Gone() bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.gone
}

// Responds reports whether the browser's main process still answers.
func (b *Browser) Responds(ctx context.Context) bool {
	_, err := b.Version(ctx)
	return err == nil
}

// Version returns the browser's name and version.
func (b *Browser) Version(ctx context.Context) (string, error) {
	v, err := call(ctx, b.root, cdpbrowser.GetVersion, none)
	return v.Product, err
}

// PID returns the browser's process id, or 0 for a joined browser.
func (b *Browser) PID() int {
	if b.process == nil {
		return 0
	}
	return b.process.cmd.Process.Pid
}

// Tabs returns the open tabs, oldest first.
func (b *Browser) Tabs() []*Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.tabs)
}

// NewTab opens a blank tab.
func (b *Browser) NewTab(ctx context.Context) (*Tab, error) {
	created, err := call(ctx, b.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank"})
	if err != nil {
		return nil, err
	}
	var tab *Tab
	err = b.await(ctx, func() bool {
		if tab = b.tabOf(created.TargetID); tab != nil {
			tab.foreign, tab.announced = false, true
			tab.wake()
		}
		return tab != nil
	})
	if err != nil {
		return nil, err
	}
	return tab, tab.ready(ctx)
}

func (b *Browser) tabOf(id target.ID) *Tab {
	if i := slices.IndexFunc(b.tabs, func(t *Tab) bool { return t.target == id }); i >= 0 {
		return b.tabs[i]
	}
	return nil
}

// Close ends a browser that we started, in the orderly way that saves fresh cookies and storage. Of a joined browser it
// closes only the tabs that are ours.
func (b *Browser) Close() {
	const grace = 5 * time.Second
	if b.process != nil {
		send(b.root, cdpbrowser.Close, none)
		b.end(grace)
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), grace)
	defer cancel()
	for _, t := range b.Tabs() {
		if !t.Foreign() {
			_ = t.Close(ctx) // leaving goes on whether or not each tab went
		}
	}
	b.end(0)
}

// Kill ends the browser at once, or drops the connection to a joined one.
func (b *Browser) Kill() { b.end(0) }

func (b *Browser) end(grace time.Duration) {
	if b.process != nil {
		b.process.stop(grace)
	}
	b.root.conn.close()
}
