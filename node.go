package dpcli

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/dpcli/dpcli/locator"
	"github.com/dpcli/dpcli/semantic"
)

// Node is one element of a page, as Snapshot, Find and Expand list it.
type Node struct {
	Ref Ref `json:"ref"`
	// RefType is "element" or "container".
	RefType string `json:"ref_type"`
	// ParentRef is the nearest node of the same list that holds this one.
	ParentRef Ref    `json:"parent_ref,omitzero"`
	ID        string `json:"id"`
	Tag       string `json:"tag"`
	Role      string `json:"role"`
	Name      string `json:"name"`
	// NameGuessed is true if the name rests on a class or a file name.
	NameGuessed bool `json:"name_guessed,omitzero"`
	// Text is whole for a control and a block of text. A container gives the start of what it holds.
	Text        string `json:"text"`
	Value       string `json:"value"`
	Placeholder string `json:"placeholder"`
	// Href is the attribute as it is written.
	Href       string              `json:"href"`
	InputType  string              `json:"input_type"`
	Title      string              `json:"title"`
	AriaLabel  string              `json:"aria_label"`
	Alt        string              `json:"alt"`
	Label      string              `json:"label"`
	Locator    string              `json:"locator"`
	Depth      int                 `json:"depth"`
	Bounds     semantic.Bounds     `json:"bounds"`
	Visibility semantic.Visibility `json:"visibility"`
	Context    NodeContext         `json:"context"`
	States     semantic.States     `json:"states"`
}

// NodeContext names what a node stands in, and the last heading before it.
type NodeContext struct {
	Landmark string `json:"landmark"`
	Heading  string `json:"heading"`
	Form     string `json:"form"`
	List     string `json:"list"`
	Dialog   string `json:"dialog"`
}

// listed returns the nodes of a full list of root, down to depth DOM levels unless that is negative.
func listed(t *semantic.Tree, root *semantic.Node, depth int) (nodes []*semantic.Node) {
	for _, n := range t.Subtree(root) {
		if (depth < 0 || n.Depth-root.Depth <= depth) && (n.Listed() || n.Ref != "" && n.Visibility.Visible) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// refsFor returns the ref of each node, and issues those that are missing.
func refsFor(t *semantic.Tree, nodes []*semantic.Node) []Ref {
	refs := make([]Ref, len(nodes))
	for i, n := range nodes {
		refs[i] = t.Ref(n)
	}
	return refs
}

// describeNodes does not read the nodes' own refs, so it may run while a later call issues more.
func describeNodes(t *semantic.Tree, nodes []*semantic.Node, refs []Ref) []Node {
	var paths locator.Paths
	places := placesOf(t, nodes, refs)
	out := make([]Node, len(nodes))
	for i, n := range nodes {
		kind := containerKind
		if n.Control {
			kind = elementKind
		}
		b, place := n.Bounds, places[i]
		out[i] = Node{Ref: refs[i], RefType: string(kind), ParentRef: place.parent, ID: n.Attr("id"), Tag: n.Tag, Role: n.Role,
			Name: n.Name, NameGuessed: n.NameFrom == semantic.NameGuess, Text: textOf(n), Value: n.Value, Placeholder: n.Attr("placeholder"),
			Href: n.Attr("href"), InputType: n.InputType(), Title: n.Attr("title"), AriaLabel: n.Attr("aria-label"), Alt: n.Attr("alt"),
			Label: n.Attr("aria-label"), Locator: paths.Of(n), Depth: n.Depth, Visibility: n.Visibility, Context: place.NodeContext, States: n.States,
			Bounds: semantic.Bounds{X: tenth(b.X), Y: tenth(b.Y), Width: tenth(b.Width), Height: tenth(b.Height)}}
		if n.NameFrom == semantic.NameLabel {
			out[i].Label = n.Name
		}
	}
	return out
}

func tenth(x float64) float64 { return math.Round(x*10) / 10 }

// textOf does not repeat the whole text of a page for each container around it.
func textOf(n *semantic.Node) string {
	const start = 200
	blocks := slices.ContainsFunc(n.Children, func(c *semantic.Node) bool { return c.Visibility.Visible && c.Block() })
	if n.Control || !blocks {
		return n.VisibleText(0)
	}
	if !n.HasOwnText() {
		return semantic.Clip(n.VisibleText(4*start), start)
	}
	var own strings.Builder
	for _, c := range n.Children {
		switch {
		case c.IsText() && c.Visibility.Visible && !c.Generated:
			own.WriteString(c.Text)
		case c.Block() || c.Tag == "br":
			own.WriteByte(' ')
		default:
			own.WriteString(c.VisibleText(0))
		}
	}
	return semantic.Squash(own.String())
}

type place struct {
	NodeContext
	parent Ref
}

// placesOf finds the context of each node in one walk of the page.
func placesOf(t *semantic.Tree, nodes []*semantic.Node, refs []Ref) []place {
	index := make(map[*semantic.Node]int, len(nodes))
	for i, n := range nodes {
		index[n] = i
	}
	places := make([]place, len(nodes))
	heading := ""
	var walk func(n *semantic.Node, p place)
	walk = func(n *semantic.Node, p place) {
		if i, ok := index[n]; ok {
			p.Heading = heading
			places[i], p.parent = p, cmp.Or(refs[i], p.parent)
		}
		if n.Role == "heading" && n.Visibility.Visible {
			heading = semantic.Clip(n.Name, 100)
		}
		p.enter(n)
		for _, child := range n.Children {
			if !child.IsText() {
				walk(child, p)
			}
		}
	}
	walk(t.Root(), place{})
	return places
}

func (c *NodeContext) enter(n *semantic.Node) {
	name := func() string { return semantic.Clip(cmp.Or(n.Name, n.Attr("id"), n.Attr("name"), n.Tag), 100) }
	if n.IsLandmark() {
		c.Landmark = n.Role
	}
	switch {
	case n.Tag == "form" || n.Role == "form":
		c.Form = name()
	case n.IsCollection():
		c.List = name()
	case n.IsDialog():
		c.Dialog = name()
	}
}
