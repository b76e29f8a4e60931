package dpcli

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/dpcli/dpcli/internal/address"
	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/project"
	"github.com/dpcli/dpcli/semantic"
)

// The default budgets, in tokens.
const (
	textBudget    = 3000
	jsonBudget    = 8000
	changesBudget = 1500
)

// Effect is what followed from an action.
type Effect struct {
	Page Page `json:"page"`
	// Settled is false if the page was still busy when the wait for it ended.
	Settled bool `json:"settled"`
	// Changes is nil if it was not asked for, or if the page could not be read, as behind a dialog.
	Changes *Changes `json:"changes,omitzero"`
	Events  []Event  `json:"events"`

	moved bool // the page's line is news
}

// Changes is how the page differs from when a reply last showed it.
type Changes struct {
	project.Changes
	// Outline takes the place of the rest after a navigation.
	Outline string `json:"outline,omitzero"`
	// Summary is "no change so far" if there is nothing else.
	Summary string `json:"summary,omitzero"`
}

// Event is something that happened beside the page's content.
type Event struct {
	// Type is dialog, tab_opened, tab_closed, download, file_chooser, page_error or request_failed.
	Type  string `json:"type"`
	TabID string `json:"tab_id,omitzero"`
	// Kind is the type of a dialog or the state of a download.
	Kind    string `json:"kind,omitzero"`
	Message string `json:"message,omitzero"`
	URL     string `json:"url,omitzero"`
	// Path is where a download was saved.
	Path string `json:"path,omitzero"`
}

// unseen as a tab's shown view makes the next reply give the whole outline.
var unseen = &view{}

// act sends input, waits for what it sets off and reports that.
func (c *call) act(noChanges bool, input func() error) (Effect, error) {
	watch := c.tab.Watch()
	defer watch.Stop()
	if err := input(); err != nil {
		return Effect{}, err
	}
	return c.effect(watch, noChanges)
}

// effect is the end of act, for input that has been delivered under watch.
func (c *call) effect(watch *browser.Watch, noChanges bool) (e Effect, err error) {
	if e.Settled, err = watch.Settle(c.ctx); err == nil {
		err = watch.Failure()
	}
	if err != nil && !c.endsInEvent(err) {
		return e, err
	}
	return c.observe(e.Settled, noChanges || err != nil && !c.tab.Closed())
}

// endsInEvent reports whether an error that followed the input is only its effect: a dialog, or a tab closing itself.
func (c *call) endsInEvent(err error) bool {
	if _, dialog := errors.AsType[*browser.Dialog](err); dialog {
		return true
	}
	if !errors.Is(err, browser.ErrGone) || c.tab.Crashed() {
		return false
	}
	// The tabs of a browser that is dying go first.
	ctx, cancel := context.WithTimeout(c.parent, time.Second)
	defer cancel()
	return len(c.run.Tabs()) > 0 && c.run.Responds(ctx)
}

// observe reports the page as it is now.
func (c *call) observe(settled, noChanges bool) (Effect, error) {
	return c.observeAs(nil, settled, noChanges)
}

// observeAs is observe for a caller that may have captured the page already.
func (c *call) observeAs(after *view, settled, noChanges bool) (e Effect, err error) {
	e = Effect{Settled: settled, moved: !c.batched, Events: []Event{}}
	c.unsettled = !settled
	if c.tab.Closed() && c.tab == c.active {
		// This reply says that the tab has closed itself, so the next call need not be refused for that.
		next, err := c.provideTab(c.parent, &Command{traits: anyTab})
		if err != nil {
			return e, err
		}
		c.begin(next, true)
		defer func() { e.moved = !c.batched }()
	}
	if before := c.state().shown; !noChanges && !c.batched {
		e.Changes, err = c.changes(before, after)
		switch {
		case err == nil:
			e.moved = before == unseen || before == nil || before.URL() != c.state().shown.URL() || e.Changes.Outline != ""
		case errors.Is(err, ErrNotAllowed):
			return e, err
		case !c.endsInEvent(err):
			// The input was delivered. An error now would invite the caller to send it again.
			c.overran, e.Settled = c.overran || errors.Is(err, context.DeadlineExceeded), false
			c.warn("the page could not be read afterwards: " + classify(err).Message)
		}
	}
	if e.Page = c.page(); e.Changes == nil {
		e.Page = c.freshPage()
	}
	if !c.batched {
		e.Events = c.events()
	}
	return e, nil
}

func (c *call) events() []Event {
	events := []Event{}
	for _, event := range c.run.TakeEvents() {
		events = append(events, Event{Type: event.Type, TabID: event.TabID, Kind: event.Kind, Message: event.Message,
			URL: address.WithoutPassword(event.URL), Path: event.Path})
	}
	return events
}

func (c *call) changes(before, after *view) (_ *Changes, err error) {
	if after == nil {
		if after, err = c.look(); err != nil {
			return nil, err
		}
	}
	c.state().shown = after
	c.noteCapture(after)
	changes := &Changes{}
	switch {
	case before == nil || before == unseen:
		changes.Outline = project.Outline(after.Tree, after.groups(), project.View{Depth: -1, Budget: textBudget})
	case before.PageID != after.PageID:
		changes.Outline = project.Revisit(before.Tree, after.Tree, after.groups(), textBudget)
	default:
		if changes.Changes = project.Diff(before.Tree, after.Tree, after.groups(), changesBudget); changes.Empty() {
			changes.Summary = "no change so far"
		}
	}
	return changes, nil
}

// noteCapture warns of what a capture had to leave out.
func (c *call) noteCapture(v *view) {
	for _, note := range v.Notes {
		c.warn(note)
	}
}

// lines returns the text form of an effect.
func (e *Effect) lines() string {
	var r Reply
	for _, event := range e.Events {
		r.add(event.line())
	}
	if e.moved || e.Page.Loading {
		r.add(e.Page.line())
	}
	if e.Changes != nil {
		r.add(e.Changes.Outline)
		r.add(e.Changes.Summary)
		if !e.Changes.Empty() {
			r.add(e.Changes.Text())
		}
	}
	if !e.Settled && e.Changes != nil && !e.Page.Loading {
		r.add("warning: the page is still busy")
	}
	return r.text
}

func (e Event) line() string {
	parts := []string{e.Kind, printable(e.Path)}
	if e.Message != "" || e.Type == browser.EventDialog {
		parts = append(parts, quote(e.Message))
	}
	switch e.Type {
	case browser.EventDialog:
		parts = append(parts, "(answer with dialog accept or dialog dismiss)")
	case browser.EventTabOpened:
		parts = append(parts, printable(semantic.Clip(e.URL, 300)), "(tab select "+e.TabID+")")
	case browser.EventTabClosed:
		parts = append(parts, e.TabID)
	case browser.EventLoadFailed:
		parts = append(parts, printable(semantic.Clip(e.URL, 200)))
	}
	line := e.Type + ":"
	for _, part := range parts {
		if part != "" {
			line += " " + part
		}
	}
	return strings.TrimSuffix(line, ":")
}
