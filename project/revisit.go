package project

import (
	"slices"

	"github.com/dpcli/dpcli/compress"
	"github.com/dpcli/dpcli/group"
	"github.com/dpcli/dpcli/semantic"
)

// Revisit returns the outline of the page that a navigation led to. groups are those of after. The site's header,
// navigation, side bars and footer fold where they read as they did before; their pinned controls and fields still show.
// before may be nil.
func Revisit(before, after *semantic.Tree, groups []*group.Group, budget int) string {
	o := newOutliner(after, groups, View{Depth: -1, Budget: budget})
	if before == nil {
		return o.write(nil)
	}
	old := compress.Flatten(before, group.Find(before), nil, -1)
	seen, p := map[string]bool{}, &pen{tree: before, refs: noRefs, noFocus: true}
	for i := range old.Lines {
		if isChromeLine(&old.Lines[i]) {
			p.lines(old.Lines[i : i+1])
			seen[p.take()] = true
		}
	}
	p.tree = after
	known := make([]bool, len(o.page.Lines))
	for i := range o.page.Lines {
		if line := &o.page.Lines[i]; line.Kind != compress.Header && isChromeLine(line) && !holdsField(line) {
			p.lines(o.page.Lines[i : i+1])
			known[i], p.out = seen[string(p.out)], p.out[:0]
		}
	}
	if !slices.Contains(known, true) {
		known = nil
	}
	return o.write(known)
}

// isChromeLine reports whether a line lies in the site's frame. Navigation inside the main content belongs to the page.
func isChromeLine(l *compress.Line) bool {
	return l.Within((*compress.Section).IsChrome) != nil &&
		l.Within(func(s *compress.Section) bool { return s.Node.Role == "main" || s.Node.IsDialog() }) == nil
}

func holdsField(l *compress.Line) bool {
	return slices.ContainsFunc(l.Spans, func(s compress.Span) bool { return s.Kind == compress.Control && s.Node.IsField() })
}
