package dpcli

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dpcli/dpcli/internal/search"
	"github.com/dpcli/dpcli/project"
	"github.com/dpcli/dpcli/semantic"
)

// FindRequest is a search. Give Text or Locator, or Role alone.
type FindRequest struct {
	Text    string `json:"text,omitzero" cmd:"arg" help:"Text or name to look for, in any case. Controls rank first."`
	Locator string `json:"locator,omitzero" help:"CSS, xpath:… or text:…, in place of text."`
	Role    string `json:"role,omitzero" help:"Keep only this role, such as button."`
	Offset  int    `json:"offset,omitzero" help:"Matches to skip."`
	Limit   int    `json:"limit,omitzero" help:"Most matches to give; 0 is all."`
}

func (r *FindRequest) check(*caller) error {
	r.Role = strings.ToLower(strings.TrimSpace(r.Role))
	switch text := strings.TrimSpace(r.Text); {
	case text == "" && r.Locator == "" && r.Role == "":
		return invalid("give a text, a locator or a role to look for")
	case text != "" && r.Locator != "":
		return invalid("give a text or a locator, not both")
	}
	return errors.Join(checkLocator(r.Locator), notNegative("offset", r.Offset), notNegative("limit", r.Limit))
}

// FindResult lists the matches. None is no error.
type FindResult struct {
	Page         Page         `json:"page"`
	PageIdentity PageIdentity `json:"page_identity"`
	// Count is the number of Nodes, and Total the number of matches before Offset and Limit.
	Count int    `json:"count"`
	Total int    `json:"total"`
	Nodes []Node `json:"nodes"`
	Query Query  `json:"query"`
	Reply
}

// Query repeats what was looked for.
type Query struct {
	Locator *string `json:"locator"`
	Text    *string `json:"text"`
	Role    string  `json:"role,omitzero"`
}

// Find searches the whole page, past any folding, for visible nodes.
func (s *Session) Find(ctx context.Context, req FindRequest) (*FindResult, error) {
	return invoke[FindResult](ctx, s, "find", &req)
}

func (c *call) find(req *FindRequest) (*FindResult, error) {
	v, err := c.look()
	if err != nil {
		return nil, err
	}
	c.noteCapture(v)
	res := &FindResult{Page: c.page(), PageIdentity: c.identify(v), Query: Query{Role: req.Role}}
	var found []*semantic.Node
	switch {
	case req.Locator != "":
		res.Query.Locator = &req.Locator
		if found, err = c.locate(v, req.Locator); err != nil {
			return nil, err
		}
	case strings.TrimSpace(req.Text) != "":
		res.Query.Text, found = &req.Text, search.Text(v.Tree, req.Text)
	default:
		found = slices.Clone(v.Nodes)
	}
	if req.Role != "" {
		found = slices.DeleteFunc(found, func(n *semantic.Node) bool { return n.Role != req.Role || n.IsText() || !n.Visibility.Visible })
	}
	res.Total, found = len(found), found[min(req.Offset, len(found)):]
	if req.Limit > 0 {
		found = found[:min(req.Limit, len(found))]
	}
	if res.Count = len(found); c.wantsText() {
		res.list(v.Tree, found, req)
	}
	if c.wantsData() {
		res.Nodes = describeNodes(v.Tree, found, refsFor(v.Tree, found))
	}
	return res, nil
}

func (r *FindResult) list(t *semantic.Tree, found []*semantic.Node, req *FindRequest) {
	r.say("%d found", r.Total)
	spent, offset := 0, req.Offset
	for _, n := range found {
		line := project.Line(t, n)
		if passage := passage(n, req.Text, line); passage != "" {
			line += " | at: " + quote(passage)
		} else if around := surroundings(n); around != "" {
			line += " | in: " + quote(around)
		}
		if spent += project.Tokens(line); spent > textBudget && n != found[0] {
			break
		}
		r.add(line)
		offset++
	}
	if offset < r.Total {
		r.say("… %d more: find with --offset %d", r.Total-offset, offset)
	}
}

// surroundings returns the text of the row, card or line that a short match stands in, which tells it from its like.
func surroundings(n *semantic.Node) string {
	const length, reach = 80, 6
	own := len(n.VisibleText(length))
	if own > length/2 {
		return ""
	}
	for a := range n.Ancestors() {
		if n.Depth-a.Depth > reach || a.Tag == "body" || a.IsLandmark() {
			break
		}
		if text := a.VisibleText(4 * length); len(text) > own+2 && (a.Role != "cell" && a.Role != "gridcell") {
			return semantic.Clip(text, length)
		}
	}
	return ""
}

// passage returns the words around a match that lies too deep in a long text for its line to show it.
func passage(n *semantic.Node, query, line string) string {
	const before, after, searched = 80, 120, 1 << 16
	if query = strings.ToLower(semantic.Squash(query)); query == "" || strings.Contains(strings.ToLower(line), query) {
		return ""
	}
	text := n.VisibleText(searched)
	lower := strings.ToLower(text) // it has as many characters, but maybe not as many bytes
	i := strings.Index(lower, query)
	if i < 0 {
		return ""
	}
	letters, at := []rune(text), utf8.RuneCountInString(lower[:i])
	start := max(at-before, 0)
	shown := semantic.Clip(string(letters[start:]), at-start+utf8.RuneCountInString(query)+after)
	if start > 0 {
		return "…" + shown
	}
	return shown
}
