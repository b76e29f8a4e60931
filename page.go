package dpcli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dpcli/dpcli/internal/address"
	"github.com/dpcli/dpcli/internal/host"
	"github.com/dpcli/dpcli/semantic"
)

// Page is what a tab shows.
type Page struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	TabID string `json:"tab_id"`
	// Status is the HTTP status of the document, where it has one.
	Status int `json:"status,omitzero"`
	// Loading is true if the document was still arriving.
	Loading bool `json:"loading,omitzero"`
}

// PageIdentity says which page of which run of the browser a reply is about.
type PageIdentity struct {
	RuntimeID   string `json:"runtime_id"`
	PageID      string `json:"page_id"`
	SnapshotID  string `json:"snapshot_id"`
	SnapshotSeq int    `json:"snapshot_seq"`
}

// page describes the active tab, with the title of its latest capture.
func (c *call) page() Page {
	info := c.tab.Info()
	return Page{URL: address.WithoutPassword(info.URL), Title: info.Title, TabID: c.tab.ID, Status: info.Status, Loading: info.Loading}
}

// freshPage is page for a command that has made no capture.
func (c *call) freshPage() Page {
	c.tab.Refresh(c.parent)
	return c.page()
}

func (p Page) line() string {
	line := "page: " + printable(semantic.Clip(cmp.Or(p.URL, "about:blank"), 300))
	if p.Title != "" {
		line += " | " + quote(semantic.Clip(p.Title, 200))
	}
	if p.Status >= 400 {
		line += fmt.Sprintf("\nwarning: the server answered HTTP %d", p.Status)
	}
	if p.Loading {
		line += "\nwarning: the page is still loading"
	}
	return line
}

// storable returns an address as it may be written to disk.
func storable(raw string) string { return semantic.Clip(address.WithoutPassword(raw), 2000) }

// OpenRequest names a page to open in the active tab.
type OpenRequest struct {
	URL       string `json:"url" cmd:"required,arg" help:"Address. example.com, localhost:3000 and a file's path work."`
	NoChanges bool   `json:"no_changes,omitzero" help:"Leave the page's outline out of the reply."`
}

func (r *OpenRequest) check(from *caller) error { return from.address(&r.URL) }

// OpenResult is the page that was opened. Changes holds its outline, unless Options.Format is FormatJSON.
type OpenResult struct {
	Effect
	Reply
}

// Open loads a page and waits until it is usable. An HTTP error status is a success, with Page.Status; no response at
// all is ErrNavigationFailed.
func (s *Session) Open(ctx context.Context, req OpenRequest) (*OpenResult, error) {
	return invoke[OpenResult](ctx, s, "open", &req)
}

func (c *call) open(req *OpenRequest) (res *OpenResult, err error) {
	if err := c.admitAddress(req.URL); err != nil {
		return nil, err
	}
	res = &OpenResult{}
	// A reader of JSON takes a snapshot next, and would pay for the page twice.
	silent := req.NoChanges || !c.wantsText()
	state := c.state()
	if state.shown = nil; !silent || c.batched {
		state.shown = unseen
	}
	if res.Effect, err = c.act(silent, func() error { return c.tab.Navigate(c.ctx, req.URL) }); err != nil {
		return nil, err
	}
	res.add(res.lines())
	return res, nil
}

// address completes an address as a person types it. A model gets web addresses only, unless more is allowed.
func (from *caller) address(raw *string) error {
	if from.absent {
		return host.ErrDeclined // it may name a file
	}
	full, err := address.Complete(*raw, from.guards == nil)
	if err != nil {
		return invalid("%v", err).hint("Give an address such as https://example.com, or the path of a file.")
	}
	if *raw = full; from.guards == nil {
		return nil
	}
	switch scheme, _, _ := strings.Cut(full, ":"); {
	case scheme == "http" || scheme == "https" || full == "about:blank":
		return nil
	case scheme == "javascript" || scheme == "data":
		return from.script()
	case scheme == "file" && from.guards.AllowFileURLs:
		_, err := from.guards.confine(address.FilePath(full))
		return err
	default:
		return newError(ErrNotAllowed, "%s: addresses are off", scheme).with(Details{URL: full, Hint: "Open an http or https address."})
	}
}

// admitDocument keeps a model from reading a local file that a link or a frame has led to.
func (c *call) admitDocument(raw string) error {
	if c.Guards == nil || !strings.HasPrefix(raw, "file:") {
		return nil
	}
	return (&caller{guards: c.Guards}).address(&raw)
}

func (c *call) admitTree(t *semantic.Tree) error {
	for _, n := range t.Nodes {
		if n.Parent == nil || n.Doc != n.Parent.Doc {
			if err := c.admitDocument(n.Doc.URL); err != nil {
				return err
			}
		}
	}
	return nil
}

// EvalRequest is a script to run in the page's own world.
type EvalRequest struct {
	JS  string `json:"js" cmd:"required,arg,stdin" help:"JavaScript. Statements, await and return work; - reads standard input."`
	Ref Ref    `json:"ref,omitzero" help:"Bind this ref's element to el."`
}

func (r *EvalRequest) check(from *caller) error {
	if strings.TrimSpace(r.JS) == "" {
		return invalid("the script is empty")
	}
	return from.script()
}

// EvalResult is the value of a script.
type EvalResult struct {
	Result json.RawMessage `json:"result"`
	Reply
}

// Decode unmarshals the value.
func (r *EvalResult) Decode(into any) error { return json.Unmarshal(r.Result, into) }

// Eval runs JavaScript and returns its last value. An exception is ErrEval.
func (s *Session) Eval(ctx context.Context, req EvalRequest) (*EvalResult, error) {
	return invoke[EvalResult](ctx, s, "eval", &req)
}

func (c *call) eval(req *EvalRequest) (res *EvalResult, err error) {
	var el *semantic.Node
	if req.Ref != "" {
		_, el, err = c.lookAt(req.Ref, anyKind)
	} else {
		_, err = c.tab.AwaitDocument(c.ctx)
	}
	if err != nil {
		return nil, err
	}
	res = &EvalResult{}
	if res.Result, err = c.tab.Eval(c.ctx, req.JS, el); err != nil {
		return nil, err
	}
	if res.Result = c.secrets.Result(res.Result); c.wantsText() {
		res.add(string(terminalSafe(res.Result)))
	}
	return res, nil
}
