package dpcli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"time"

	"github.com/dpcli/dpcli/group"
	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/refs"
	"github.com/dpcli/dpcli/internal/store"
	"github.com/dpcli/dpcli/semantic"
)

// call is one command while it has the engine's turn.
type call struct {
	*engine
	order
	progress func(string)

	// parent is the caller's context. ctx also ends at the timeout and, unless the command is unguarded, when the tab
	// dies or a dialog blocks it.
	parent, ctx context.Context
	release     func()
	tab         *browser.Tab
	overran     bool
	// batched is true for a step of a batch, which reports the changes of all its steps once.
	batched   bool
	unsettled bool // the last action did not settle
}

// tabState is what the engine remembers of one tab.
type tabState struct {
	refs *refs.Page
	last *view
	// shown is the page as the caller last saw it, which changes are measured from.
	shown *view
	used  time.Time
	// secrets counts those that are masked in last and shown.
	secrets int
}

// view is a capture with its refs.
type view struct {
	*browser.View
	refs  *refs.Page
	found []*group.Group
	known bool
}

func (v *view) groups() []*group.Group {
	if !v.known {
		v.found, v.known = group.Find(v.Tree), true
	}
	return v.found
}

func (c *call) wantsData() bool { return c.Format != FormatText }
func (c *call) wantsText() bool { return c.Format != FormatJSON }

func (c *call) timeout() time.Duration { return cmp.Or(c.Timeout, defaultTimeout) }

func (c *call) serve(cmd *Command, req any) (res result, err error) {
	defer func() {
		// A fault on one odd page must not cost the session its browser.
		if r := recover(); r != nil {
			err = newError(ErrUnexpected, "internal fault: %v", r).with(Details{Exception: string(debug.Stack())})
		}
	}()
	if err := context.Cause(c.parent); err != nil {
		return nil, err
	}
	if err := c.checkIssued(req); err != nil {
		return nil, err
	}
	if err := c.provideBrowser(c.parent, c.Launch, c.Timeout); err != nil {
		return nil, err
	}
	res, err = c.step(cmd, req)
	// No reply may use a number that a later run could give out again.
	if err := c.keeper.reserve(c.book.Counter); err != nil {
		return nil, fmt.Errorf("%s ran, but the session could not be saved: %w", cmd.Name, err)
	}
	c.finish(res, err == nil)
	return res, err
}

func (c *call) checkIssued(req any) error {
	for _, ref := range refsOf(req) {
		if !c.book.Counter.Issued(*ref) {
			return &refs.Error{Ref: *ref, Unknown: true}
		}
	}
	return nil
}

// step runs a command on the active tab, with a timeout of its own.
func (c *call) step(cmd *Command, req any) (res result, err error) {
	finding, cancel := context.WithTimeout(c.parent, max(c.timeout(), 5*time.Second))
	tab, err := c.provideTab(finding, cmd)
	if cancel(); err != nil {
		return nil, err
	}
	c.begin(tab, cmd.traits&unguarded == 0)
	defer func() { c.release() }()
	if err = context.Cause(c.ctx); err == nil && cmd.traits&(anyTab|unguarded) == 0 {
		err = c.admitDocument(tab.Info().URL)
	}
	if err == nil {
		res, err = cmd.run(c, req)
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) || errors.Is(err, ErrTimeout) {
		c.overran = true
		_, stopped := errors.AsType[*browser.StoppedError](err)
		if _, coded := errors.AsType[*Error](err); !coded && !stopped && errors.Is(err, context.DeadlineExceeded) && c.parent.Err() == nil {
			err = newError(ErrTimeout, "%s did not finish in %s", cmd.Name, c.timeout())
		}
	}
	return res, err
}

// begin gives the call a tab and a full timeout. A command that works in rounds may call it again.
func (c *call) begin(tab *browser.Tab, guarded bool) {
	if c.release != nil {
		c.release()
	}
	ctx, cancel := context.WithTimeout(c.parent, c.timeout())
	unguard := func() {}
	if guarded {
		ctx, unguard = tab.Guard(ctx)
	}
	c.tab, c.ctx, c.release = tab, ctx, func() {
		unguard()
		cancel()
	}
	c.state().used = time.Now()
}

// finish hands over the warnings, and notes where the session is for Inspect.
func (c *call) finish(res result, ok bool) {
	c.mu.Lock()
	if ok {
		res.reply().Warnings, c.warnings = append(res.reply().Warnings, c.warnings...), nil
	}
	c.counts = semantic.Counter{}
	if state := c.tabs[c.active]; state != nil && state.refs != nil && state.refs.ID == c.active.Info().PageID {
		c.counts = state.refs.Count()
	}
	c.mu.Unlock()
	if c.active == nil {
		return
	}
	info := c.active.Info()
	c.keeper.update(func(r *store.Record) {
		p := &r.State.Page
		p.TabID, p.URL, p.Title, p.PageID = c.active.ID, c.secrets.Text(storable(info.URL)), c.secrets.Text(info.Title), info.PageID
		r.Meta.LastSeenAt = time.Now()
	})
}

func (c *call) state() *tabState {
	if c.tabs[c.tab] == nil {
		c.tabs[c.tab] = &tabState{}
	}
	return c.tabs[c.tab]
}

// masked is state, with any new secret masked in the captures that it holds. A password that is also a word of the page
// would otherwise read as a change to the page.
func (c *call) masked() *tabState {
	state := c.state()
	if known := c.secrets.Len(); state.secrets != known {
		state.secrets = known
		c.keeper.writeSnapshot() // it would read a capture while that is being masked
		for _, v := range []*view{state.last, state.shown} {
			if v != nil && v != unseen {
				c.secrets.Tree(v.Tree)
				v.refs.Reread()
			}
		}
	}
	return state
}

// look waits for a page that is loading, captures it and carries the refs over.
func (c *call) look() (*view, error) {
	if _, err := c.tab.AwaitDocument(c.ctx); err != nil {
		return nil, err
	}
	captured, err := c.tab.Capture(c.ctx)
	if err != nil {
		return nil, err
	}
	if err := c.admitTree(captured.Tree); err != nil {
		return nil, err
	}
	c.secrets.Saw(captured.Passwords)
	c.secrets.Tree(captured.Tree)
	state := c.masked()
	if state.refs == nil || state.refs.ID != captured.PageID {
		state.refs = c.book.NewPage(captured.PageID)
	}
	state.refs.Update(captured.Tree)
	state.last = &view{View: captured, refs: state.refs}
	if state.shown == nil {
		state.shown = state.last
	}
	return state.last, nil
}

// recall is look for a caller that needs only what things are, not where they are or what fields hold: it returns the
// last capture if the DOM is provably the same.
func (c *call) recall() (*view, error) {
	if last := c.masked().last; last != nil && !c.tab.Info().Loading && c.tab.Unchanged(c.ctx, last.View) {
		return last, nil
	}
	return c.look()
}

// report tells the caller how a long command is going.
func (c *call) report(format string, args ...any) {
	if c.progress != nil {
		c.progress(printable(c.secrets.Text(fmt.Sprintf(format, args...))))
	}
}

// relative shortens a path that lies under the caller's working directory.
func relative(workDir, path string) string {
	if rel, err := filepath.Rel(workDir, path); err == nil && workDir != "" && filepath.IsLocal(rel) {
		return rel
	}
	return path
}
