package fingerprint

import (
	"github.com/dpcli/dpcli/internal/lazy"
	"github.com/dpcli/dpcli/semantic"
)

// descend gives each node the headings, labels and enclosing records that stand above it.
func (p *Page) descend(n *semantic.Node, above [2]uint64) {
	p.facts[n.Order].above = above
	with := func(h [2]uint64, s span) [2]uint64 {
		return [2]uint64{mix(h[0], p.sum(s, loose)), mix(h[1], p.sum(s, firm))}
	}
	if text := p.nameOf(n); text != "" && !n.Control && n.Role != "heading" {
		name := p.reading(text)
		above = [2]uint64{mix(above[0], name.hashes[loose]), mix(above[1], name.hashes[firm])}
	}
	var caption *piece // of a record, for the records inside it
	if p.facts[n.Order].item {
		if caption = p.lead(p.span(n)); caption != nil && p.nested(caption.node, n) {
			caption = nil
		}
	}
	var byLevel [8]span
	current := above
	for _, c := range n.Children {
		if c.IsText() || !c.Visibility.Visible {
			continue
		}
		heading := p.headingOf(c)
		level := 0
		if heading != nil {
			level = levelOf(heading)
			clear(byLevel[level:])
			current = above
			for _, s := range byLevel[:level] {
				if s.to > s.from {
					current = with(current, s)
				}
			}
		}
		inherited := current
		if caption != nil && caption.last.Order < c.Order && c.End-c.Order > 3 {
			inherited = [2]uint64{mix(current[0], caption.hashes[loose]), mix(current[1], caption.hashes[firm])}
		}
		p.descend(c, inherited)
		if heading != nil {
			byLevel[level] = p.span(heading)
			current = with(current, byLevel[level])
		}
	}
}

// nested reports whether a list or another record stands between n and the record around it.
func (p *Page) nested(n, record *semantic.Node) bool {
	for a := n.Parent; a != nil && a != record && a.Depth > record.Depth; a = a.Parent {
		if p.facts[a.Order].item || a.IsCollection() {
			return true
		}
	}
	return false
}

// headingOf returns the heading with which c heads the siblings after it: c itself, or the one in a title bar.
func (p *Page) headingOf(c *semantic.Node) *semantic.Node {
	if c.Role == "heading" || c.Tag == "legend" || c.Tag == "caption" || p.titlesList(c) {
		return c
	}
	const maxBar = 30
	if c.End-c.Order > maxBar || p.facts[c.Order].item || c.IsCollection() || c.IsDialog() || c.Tag == "section" ||
		p.facts[c.Order].piece != p.facts[c.Parent.Order].piece && c.Tag != "header" {
		return nil
	}
	heading := p.openingHeading(c)
	if heading == nil || c.Tag == "header" {
		return heading
	}
	// The first of several cards heads nothing but itself.
	if next := neighbour(c, 1); next != nil && next.Tag == c.Tag {
		if other := p.openingHeading(next); other != nil && other.Tag == heading.Tag {
			return nil
		}
	}
	return heading
}

func (p *Page) openingHeading(c *semantic.Node) *semantic.Node {
	if first := p.lead(p.span(c)); first != nil {
		for a := first.node.Parent; a != nil && a.Depth > c.Depth; a = a.Parent {
			if a.Role == "heading" && !p.nested(a, c) {
				return a
			}
		}
	}
	return nil
}

func levelOf(heading *semantic.Node) int {
	if len(heading.Tag) == 2 && heading.Tag[0] == 'h' && heading.Tag[1] >= '1' && heading.Tag[1] <= '6' {
		return int(heading.Tag[1] - '0')
	}
	return 7
}

var titleWords = lazy.Words(`title heading header head label caption`)

// titlesList reports whether c is a line that is made to look like the heading of the list after it. A plain line
// there is as often a status.
func (p *Page) titlesList(c *semantic.Node) bool {
	s := p.span(c)
	if s.to-s.from != 1 || p.worded(s) == 0 || !c.Block() || c.Control || p.facts[c.Order].item || p.facts[c.Order+1].stop < int32(c.End) {
		return false
	}
	if next := neighbour(c, 1); next == nil || !next.IsCollection() {
		return false
	}
	return p.pieces[s.from].node.Style.Bold || titleWords.HasAny(semantic.Words(c.Attr("class")))
}

// nameOf returns the name of a container. A panel that has none, and may serve all its tabs, takes the selected one's.
func (p *Page) nameOf(n *semantic.Node) string {
	if n.Name != "" || n.Role != "tabpanel" {
		return n.Name
	}
	const reach = 300 // nodes
	for i := n.Order - 1; i >= max(0, n.Order-reach); i-- {
		switch tab := p.tree.Nodes[i]; {
		case tab.Role == "tablist":
			return ""
		case tab.Role == "tab" && tab.States.Selected && tab.Visibility.Visible:
			return tab.Name
		}
	}
	return ""
}
