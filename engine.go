package dpcli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/host"
	"github.com/dpcli/dpcli/internal/refs"
	"github.com/dpcli/dpcli/internal/secret"
	"github.com/dpcli/dpcli/internal/store"
	"github.com/dpcli/dpcli/semantic"
)

const defaultTimeout = 30 * time.Second

var errStopped = errors.New("the session was closed during the call")

// engine runs the commands of one session, in the process that owns its browser.
type engine struct {
	keeper  *keeper
	secrets secret.Set
	life    context.Context // ends when the session is stopped
	end     context.CancelCauseFunc

	// turn is held for the length of a call, and guards book and tabs.
	turn chan struct{}
	book refs.Book
	tabs map[*browser.Tab]*tabState

	// These are written with both the turn and mu, so that either is enough to read them.
	mu       sync.Mutex
	run      *browserRun
	active   *browser.Tab
	counts   semantic.Counter
	warnings []string
}

func newEngine(dir store.Dir, used semantic.Counter) (*engine, error) {
	k, err := newKeeper(dir, used)
	if err != nil {
		return nil, err
	}
	e := &engine{keeper: k, turn: make(chan struct{}, 1), book: refs.Book{Counter: k.record.Used}}
	e.life, e.end = context.WithCancelCause(context.Background())
	for _, name := range k.record.Damaged {
		e.warn(name + " was damaged and has been rewritten; the profile is intact")
	}
	return e, nil
}

// warn queues a warning for the next reply that succeeds.
func (e *engine) warn(text string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !slices.Contains(e.warnings, text) {
		e.warnings = append(e.warnings, text)
	}
}

// status reports whether the browser runs, and whether it has a window of ours that a person may be using.
func (e *engine) status() (running, window bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	running = e.run != nil && !e.run.Gone()
	return running, running && !e.run.headless && e.run.PID() != 0
}

// handle runs one order and masks the secrets in its reply.
func (e *engine) handle(ctx context.Context, action string, o order, progress func(string)) host.Reply {
	for _, value := range o.Secrets {
		e.secrets.Add(value)
	}
	var res result
	var err error
	if action == actionInspect {
		res = e.inspect(ctx, o.WorkDir)
	} else {
		res, err = e.perform(ctx, action, o, progress)
	}
	reply := encode(res, err, o.Format)
	// An error's code comes first, and stays whole even if a password is part of it.
	if rest := bytes.IndexByte(reply.Error, ','); rest > 0 {
		reply.Error = append(reply.Error[:rest:rest], e.secrets.JSON(reply.Error[rest:])...)
	}
	reply.Data = e.secrets.JSON(reply.Data)
	reply.Text = []byte(e.secrets.Text(string(reply.Text)))
	return reply
}

func (e *engine) perform(ctx context.Context, action string, o order, progress func(string)) (result, error) {
	cmd, err := commandNamed(action)
	if err != nil || cmd.run == nil {
		return nil, invalid("the session runs under dp_cli %s, which has no command %q", Version(), action).hint("Run session close and call again.")
	}
	req, _, err := decodeArgs(cmd, o.Args)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(context.Canceled)
	defer context.AfterFunc(e.life, func() { cancel(errStopped) })()
	select {
	case e.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	c := &call{engine: e, order: o, parent: ctx, progress: progress}
	res, err := c.serve(cmd, req)
	if c.overran {
		// The caller need not wait for this, but the next call must.
		go func() {
			e.revive(c.tab)
			<-e.turn
		}()
	} else {
		<-e.turn
	}
	return res, err
}

// revive makes the next call possible after one that ran out of time, which a frozen page or browser may have caused.
func (e *engine) revive(tab *browser.Tab) {
	ctx, cancel := context.WithTimeout(e.life, 10*time.Second)
	defer cancel()
	if tab.Thaw(ctx) || e.life.Err() != nil {
		return
	}
	closing, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	fresh, err := e.run.NewTab(closing)
	if err == nil {
		err = tab.Close(closing)
	}
	if err != nil {
		e.run.Kill()
		return
	}
	e.setActive(fresh)
	e.warn(fmt.Sprintf("%s stayed frozen and was replaced by a blank tab", tab.ID))
}

func (e *engine) setActive(tab *browser.Tab) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.active = tab
}

// provideBrowser starts the browser if none runs, and otherwise compares what the call asks for with what runs.
func (e *engine) provideBrowser(ctx context.Context, asked launch, timeout time.Duration) error {
	if e.run != nil && !e.run.Gone() {
		warnings, err := e.run.launch.admit(asked)
		for _, w := range warnings {
			e.warn(w)
		}
		return err
	}
	record := e.keeper.read()
	restarted := record.Meta.Launch != nil
	chosen, warnings, err := resume(record.Meta.Launch, asked)
	if e.run != nil {
		// What is still in memory has its credentials.
		chosen = e.run.launch
		chosen.BrowserPath = asked.BrowserPath
		warnings, err = chosen.admit(asked)
	}
	if err != nil {
		return err
	}
	_ = e.dropBrowser(false) // a dead browser's scratch folder is swept later if need be
	ctx, cancel := context.WithTimeout(ctx, max(timeout, defaultTimeout))
	defer cancel()
	run, err := startRun(ctx, chosen, e.keeper)
	if err != nil {
		return err
	}
	e.mu.Lock()
	e.run, e.active, e.tabs = run, nil, map[*browser.Tab]*tabState{}
	e.mu.Unlock()
	if restarted {
		warnings = append(warnings, "the browser had stopped and was started again: its pages are closed and their refs are stale")
	}
	for _, w := range warnings {
		e.warn(w)
	}
	if err := e.keeper.started(run, e.book.Counter); err != nil {
		return errors.Join(err, e.dropBrowser(true))
	}
	return nil
}

func (e *engine) dropBrowser(orderly bool) error {
	run := e.run
	if run == nil {
		return nil
	}
	e.mu.Lock()
	e.run, e.active, e.tabs, e.counts = nil, nil, nil, semantic.Counter{}
	e.mu.Unlock()
	return run.stop(orderly)
}

// provideTab returns the active tab. If that has closed, another takes its place, and a command that would send it
// input which was meant for the closed one is refused.
func (e *engine) provideTab(ctx context.Context, cmd *Command) (*browser.Tab, error) {
	for tab := range e.tabs {
		if tab.Info().Gone {
			delete(e.tabs, tab)
		}
	}
	closed := e.active
	if closed != nil && !closed.Info().Gone {
		return closed, nil
	}
	tab, blank, err := e.nextTab(ctx, cmd.Name == "open")
	// Whatever killed one renderer may have killed the spare that the next tab was given.
	for try := 0; try < 3 && errors.Is(err, browser.ErrGone) && !e.run.Gone(); try++ {
		tab, blank, err = e.nextTab(ctx, cmd.Name == "open")
	}
	if err != nil {
		return nil, err
	}
	if e.setActive(tab); closed == nil {
		return tab, nil
	}
	news := fmt.Sprintf("%s has closed, and %s (%s) is the active tab now", closed.ID, tab.ID, cmp.Or(tab.Info().URL, "about:blank"))
	if !blank && cmd.traits&(reads|anyTab) == 0 {
		return nil, newError(ErrBrowserGone, "%s", news).hint("Nothing was done. Take a snapshot of that tab.")
	}
	e.warn(news)
	return tab, nil
}

// nextTab finds or makes a tab that answers. With wantBlank it leaves a tab that shows a page alone.
func (e *engine) nextTab(ctx context.Context, wantBlank bool) (tab *browser.Tab, blank bool, err error) {
	switch tab, blank = e.spareTab(); {
	case tab == nil || wantBlank && !blank:
		tab, err = e.run.NewTab(ctx)
		return tab, true, err
	case blank && e.active != nil:
		err = tab.Ready(ctx)
	}
	return tab, blank, err
}

// spareTab returns the tab of ours that was active most recently, or else the newest.
func (e *engine) spareTab() (tab *browser.Tab, blank bool) {
	var used time.Time
	for _, t := range e.run.Tabs() {
		if state := e.tabs[t]; state != nil && !state.used.Before(used) {
			tab, used = t, state.used
		} else if used.IsZero() && !t.Foreign() {
			tab = t
		}
	}
	return tab, tab != nil && cmp.Or(tab.Info().URL, "about:blank") == "about:blank"
}

// stop ends the calls in hand and the browser, and gives the session up. With closed, its launch options go too.
func (e *engine) stop(closed bool) error {
	e.end(errStopped)
	e.turn <- struct{}{} // never given back
	// A browser that closed in order would write its profile into a folder that was removed.
	err := e.dropBrowser(!e.keeper.lost())
	return errors.Join(err, e.keeper.release(e.book.Counter, closed))
}
