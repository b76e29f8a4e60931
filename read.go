package dpcli

import (
	"context"
	"errors"

	"github.com/dpcli/dpcli/project"
)

// ReadRequest says what to read. The zero value is the start of the main content.
type ReadRequest struct {
	Ref    Ref    `json:"ref,omitzero" help:"Read only this part."`
	Budget *int   `json:"budget,omitzero" help:"Tokens to spend (text 3000, JSON 8000); 0 is no limit."`
	Offset int    `json:"offset,omitzero" help:"Where to go on from."`
	Grep   string `json:"grep,omitzero" help:"Keep only the passages with this text."`
}

func (r *ReadRequest) check(*caller) error {
	return errors.Join(notNegative("offset", r.Offset), notNegative("budget", or(r.Budget, 0)))
}

// ReadResult is content as Markdown.
type ReadResult struct {
	Page     Page   `json:"page"`
	Markdown string `json:"markdown"`
	// NextOffset is where to go on from, or 0 at the end.
	NextOffset int `json:"next_offset"`
	Reply
}

// Read returns the page's main content as Markdown, with its tables, code and links.
func (s *Session) Read(ctx context.Context, req ReadRequest) (*ReadResult, error) {
	return invoke[ReadResult](ctx, s, "read", &req)
}

func (c *call) read(req *ReadRequest) (*ReadResult, error) {
	v, root, err := c.lookAt(req.Ref, anyKind)
	if err != nil {
		return nil, err
	}
	c.noteCapture(v)
	budget := textBudget
	if !c.wantsText() {
		budget = jsonBudget
	}
	res := &ReadResult{Page: c.page()}
	res.Markdown, res.NextOffset = project.Markdown(v.Tree, project.Reading{Root: root, Budget: or(req.Budget, budget), Offset: req.Offset, Grep: req.Grep})
	res.add(res.Page.line())
	if res.add(res.Markdown); res.Markdown == "" {
		res.add("no text found")
	}
	if res.NextOffset > 0 {
		res.say("… more: read with --offset %d", res.NextOffset)
	}
	return res, nil
}
