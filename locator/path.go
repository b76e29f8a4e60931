package locator

import (
	"strconv"
	"strings"

	"github.com/dpcli/dpcli/internal/lazy"
	"github.com/dpcli/dpcli/semantic"
)

// Paths writes the absolute paths of the nodes of one tree. It remembers what it has written, so that the paths of all
// nodes cost no more than their length.
type Paths struct {
	known map[*semantic.Node]string
}

// Of returns "xpath:" and the path of n. Inside a frame or a shadow root it is a chain, whose later steps follow the
// tree as it is rendered.
func (p *Paths) Of(n *semantic.Node) string {
	if path, ok := p.known[n]; ok {
		return path
	}
	if n.Parent == nil {
		return "xpath:/" + step(n.Tag)
	}
	if p.known == nil {
		p.known = map[*semantic.Node]string{}
	}
	base := p.Of(n.Parent)
	total, seen := map[string]int{}, map[string]int{}
	for _, c := range n.Parent.Children {
		total[c.Tag]++
	}
	for _, c := range n.Parent.Children {
		if c.IsText() {
			continue
		}
		path := base + "/"
		if entersRoot(c) {
			path = base + Separator + "xpath:/"
		}
		if foreign(c) {
			path += "*[local-name()='" + svgCase(c.Tag) + "']"
		} else {
			path += step(c.Tag)
		}
		if seen[c.Tag]++; total[c.Tag] > 1 {
			path += "[" + strconv.Itoa(seen[c.Tag]) + "]"
		}
		p.known[c] = path
	}
	return p.known[n]
}

func entersRoot(n *semantic.Node) bool {
	return n.Parent != nil && (n.Doc != n.Parent.Doc || n.Shadow && !n.Parent.Shadow)
}

var plainName = lazy.Regexp(`^[a-z][a-z0-9_.-]*$`)

func step(tag string) string {
	if plainName().MatchString(tag) {
		return tag
	}
	return "*[local-name()=" + xpathString(tag) + "]"
}

// foreign reports whether n is SVG or MathML, which a bare name does not select in an HTML document.
func foreign(n *semantic.Node) bool {
	if !plainName().MatchString(n.Tag) {
		return false
	}
	switch n.Tag {
	case "div", "span", "p", "li", "ul", "td", "tr", "button", "input", "body":
		return false
	}
	for a, up := n, 0; a != nil && a.Tag != "div" && up < 32; a, up = a.Parent, up+1 {
		if a.Tag == "svg" || a.Tag == "math" {
			return true
		}
		if a.Tag == "foreignobject" && a != n {
			break
		}
	}
	return false
}

// svgCase restores the capitals of the SVG elements that can hold something to see.
func svgCase(tag string) string {
	switch tag {
	case "foreignobject":
		return "foreignObject"
	case "textpath":
		return "textPath"
	}
	return tag
}

func xpathString(s string) string {
	if !strings.Contains(s, "'") {
		return "'" + s + "'"
	}
	return "concat('" + strings.ReplaceAll(s, "'", `', "'", '`) + "', '')"
}

// Follow returns the node whose path is locator, or nil. It reaches into closed shadow roots, where no query can.
func Follow(t *semantic.Tree, locator string) *semantic.Node {
	var paths Paths
	for n := t.Root(); n != nil; {
		if paths.Of(n) == locator {
			return n
		}
		var next *semantic.Node
		for _, c := range n.Children {
			if c.IsText() {
				continue
			}
			if rest, ok := strings.CutPrefix(locator, paths.Of(c)); ok && (rest == "" || rest[0] == '/' || rest[0] == ' ') {
				next = c
				break
			}
		}
		n = next
	}
	return nil
}
