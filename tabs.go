package dpcli

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/dpcli/dpcli/internal/address"
	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/semantic"
)

func tabCommands() []Command {
	return []Command{
		define("dialog.accept", "Accept the open dialog.", unguarded|anyTab, (*call).acceptDialog),
		define("dialog.dismiss", "Dismiss the open dialog.", unguarded|anyTab, (*call).dismissDialog),
		define("tab.list", "List the tabs, oldest first.", reads|unguarded, (*call).listTabs),
		define("tab.new", "Open a tab and make it active.", unguarded|anyTab, (*call).newTab),
		define("tab.select", "Make a tab active.", unguarded|anyTab, (*call).selectTab),
		define("tab.close", "Close a tab.", unguarded, (*call).closeTab),
	}
}

// Tab is one tab or pop-up window.
type Tab struct {
	TabID  string `json:"tab_id"`
	URL    string `json:"url"`
	Title  string `json:"title"`
	Active bool   `json:"active"`
}

// tabList lists the tabs in a reply and in its text.
func (c *call) tabList(r *Reply) []Tab {
	tabs := []Tab{}
	for _, t := range c.run.Tabs() {
		info := t.Refresh(c.parent)
		tab := Tab{t.ID, address.WithoutPassword(info.URL), info.Title, t == c.active}
		mark := ""
		if tabs = append(tabs, tab); tab.Active {
			mark = " (active)"
		}
		r.add(strings.TrimSuffix(tab.TabID+mark+" "+printable(semantic.Clip(tab.URL, 200))+" | "+quote(semantic.Clip(tab.Title, 100)), " | "))
	}
	return tabs
}

// tabNamed takes a tab's id, or its place in the list from 1.
func (c *call) tabNamed(name string) (*browser.Tab, error) {
	tabs, name := c.run.Tabs(), strings.ToLower(strings.TrimSpace(name))
	if i := slices.IndexFunc(tabs, func(t *browser.Tab) bool { return t.ID == name }); i >= 0 {
		return tabs[i], nil
	}
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(tabs) {
		return tabs[n-1], nil
	}
	return nil, invalid("there is no tab %q", name).with(Details{TabID: name, Hint: "Use an id from tab list."})
}

func (c *call) switchTo(tab *browser.Tab) error {
	if err := tab.Activate(c.ctx); err != nil {
		return err
	}
	c.setActive(tab)
	c.begin(tab, true)
	return nil
}

// ListTabsRequest asks for the tabs.
type ListTabsRequest struct{}

// ListTabsResult lists the tabs, oldest first.
type ListTabsResult struct {
	Tabs []Tab `json:"tabs"`
	Reply
}

// ListTabs lists the tabs.
func (s *Session) ListTabs(ctx context.Context, req ListTabsRequest) (*ListTabsResult, error) {
	return invoke[ListTabsResult](ctx, s, "tab.list", &req)
}

func (c *call) listTabs(*ListTabsRequest) (*ListTabsResult, error) {
	res := &ListTabsResult{}
	res.Tabs = c.tabList(&res.Reply)
	return res, nil
}

// NewTabRequest says what a new tab shows.
type NewTabRequest struct {
	URL       string `json:"url,omitzero" cmd:"arg" help:"Address to open in it."`
	NoChanges bool   `json:"no_changes,omitzero" help:"Leave the page's outline out of the reply."`
}

func (r *NewTabRequest) check(from *caller) error {
	if r.URL == "" {
		return nil
	}
	return from.address(&r.URL)
}

// NewTabResult is the new tab's page, and all the tabs.
type NewTabResult struct {
	Effect
	Tabs []Tab `json:"tabs"`
	Reply
}

// NewTab opens a tab and makes it active. If its page does not load, the tab is closed again.
func (s *Session) NewTab(ctx context.Context, req NewTabRequest) (*NewTabResult, error) {
	return invoke[NewTabResult](ctx, s, "tab.new", &req)
}

func (c *call) newTab(req *NewTabRequest) (*NewTabResult, error) {
	before := c.tab
	tab, err := c.run.NewTab(c.ctx)
	if err == nil {
		err = c.switchTo(tab)
	}
	if err != nil {
		return nil, err
	}
	res := &NewTabResult{Effect: Effect{Page: c.page(), Settled: true, Events: []Event{}}}
	if req.URL != "" {
		opened, err := c.open(&OpenRequest{URL: req.URL, NoChanges: req.NoChanges})
		if err != nil {
			c.setActive(before)
			c.begin(before, false)
			return nil, errors.Join(err, tab.Close(c.ctx))
		}
		res.Effect = opened.Effect
	}
	res.Tabs = c.tabList(&res.Reply)
	res.add(res.lines())
	return res, nil
}

// SelectTabRequest names a tab.
type SelectTabRequest struct {
	TabID     string `json:"tab_id" cmd:"required,arg" help:"The tab's id, or its place in the list from 1."`
	NoChanges bool   `json:"no_changes,omitzero" help:"Leave the page's outline or changes out of the reply."`
}

// SelectTabResult is the selected tab's page, and all the tabs. Changes is measured from when it was last shown.
type SelectTabResult struct {
	Effect
	Tabs []Tab `json:"tabs"`
	Reply
}

// SelectTab makes a tab active. Each tab keeps its own refs.
func (s *Session) SelectTab(ctx context.Context, req SelectTabRequest) (*SelectTabResult, error) {
	return invoke[SelectTabResult](ctx, s, "tab.select", &req)
}

func (c *call) selectTab(req *SelectTabRequest) (*SelectTabResult, error) {
	tab, err := c.tabNamed(req.TabID)
	if err == nil {
		err = c.switchTo(tab)
	}
	if err != nil {
		return nil, err
	}
	res := &SelectTabResult{}
	if res.Effect, err = c.observe(true, req.NoChanges); err != nil {
		return nil, err
	}
	res.moved, res.Tabs = true, c.tabList(&Reply{})
	res.add(res.lines())
	return res, nil
}

// CloseTabRequest names a tab.
type CloseTabRequest struct {
	TabID string `json:"tab_id,omitzero" cmd:"arg" help:"The tab's id, or its place in the list from 1; the default is the active tab."`
}

// CloseTabResult lists the tabs that are left.
type CloseTabResult struct {
	Tabs []Tab `json:"tabs"`
	Reply
}

// CloseTab closes a tab. If that was the active one, the one that was active before it takes over; a blank tab takes
// the place of the last.
func (s *Session) CloseTab(ctx context.Context, req CloseTabRequest) (*CloseTabResult, error) {
	return invoke[CloseTabResult](ctx, s, "tab.close", &req)
}

func (c *call) closeTab(req *CloseTabRequest) (res *CloseTabResult, err error) {
	tab := c.tab
	if req.TabID != "" {
		if tab, err = c.tabNamed(req.TabID); err != nil {
			return nil, err
		}
	}
	// A browser exits with its last window.
	if !slices.ContainsFunc(c.run.Tabs(), func(t *browser.Tab) bool { return t != tab && !t.Foreign() }) {
		if _, err := c.run.NewTab(c.ctx); err != nil {
			return nil, err
		}
	}
	if err := tab.Close(c.ctx); err != nil {
		return nil, err
	}
	if next, _ := c.spareTab(); tab == c.tab && next != nil {
		if err := c.switchTo(next); err != nil {
			return nil, err
		}
	}
	res = &CloseTabResult{}
	res.Tabs = c.tabList(&res.Reply)
	return res, nil
}
