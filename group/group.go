// Package group finds the repeated records of a page, their kind and their fields.
package group

import "github.com/dpcli/dpcli/semantic"

// Kind says how a group is laid out.
type Kind string

// The kinds of group.
const (
	List  Kind = "list"
	Table Kind = "table"
	Grid  Kind = "grid"
	Tree  Kind = "tree"
)

// Group is a run of records of one shape.
type Group struct {
	// Root is the nearest element that holds every item.
	Root  *semantic.Node
	Kind  Kind
	Items []Item
	// Menu is true for navigation, tags and other runs of bare links or words, which have no fields to speak of.
	Menu bool
}

// Item is one record. Most are one element; some span siblings, as a dt and its dd do.
type Item struct {
	Nodes []*semantic.Node
}
