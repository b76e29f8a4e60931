// Package table says which cell covers each row and column of a table.
package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/dpcli/dpcli/semantic"
)

// MaxColumns bounds what a colspan can cost.
const MaxColumns = 256

// Is reports whether n is a table by its tag or its role.
func Is(n *semantic.Node) bool {
	return n.Tag == "table" || n.Role == "table" || n.Role == "grid" || n.Role == "treegrid"
}

func isRow(n *semantic.Node) bool { return n.Tag == "tr" || n.Role == "row" }

// IsCell reports whether n is a cell by its tag or its role.
func IsCell(n *semantic.Node) bool {
	switch n.Role {
	case "cell", "gridcell", "columnheader", "rowheader":
		return true
	}
	return n.Tag == "td" || n.Tag == "th"
}

// Row is a row with the cell that covers each column. A cell that spans stands in each place that it covers.
type Row struct {
	Node  *semantic.Node
	Cells []*semantic.Node
	// Own counts the cells that start in this row, and Inherited the columns that are covered from above.
	Own, Inherited int
}

// Rows lays out the visible rows of a table.
func Rows(t *semantic.Node) []Row {
	nodes := collect(nil, t, isRow)
	rows := make([]Row, len(nodes))
	var above, cells []*semantic.Node
	var left []int // how many more rows the cell above each column covers
	for i, n := range nodes {
		if i > 0 && n.Parent != nodes[i-1].Parent {
			clear(left) // a span ends with its section
		}
		cells = collect(cells[:0], n, IsCell)
		row := Row{Node: n, Cells: make([]*semantic.Node, 0, max(len(above), len(cells))), Own: len(cells)}
		inherit := func() {
			for at := len(row.Cells); at < len(left) && left[at] > 0; at++ {
				row.Cells, row.Inherited = append(row.Cells, above[at]), row.Inherited+1
				left[at]--
			}
		}
		for _, c := range cells {
			inherit()
			down := span(c, "rowspan", "aria-rowspan") - 1
			for range min(span(c, "colspan", "aria-colspan"), MaxColumns-len(row.Cells)) {
				if len(row.Cells) == len(left) {
					left = append(left, 0)
				}
				left[len(row.Cells)], row.Cells = down, append(row.Cells, c)
			}
		}
		for inherit(); slices.ContainsFunc(left[len(row.Cells):], func(n int) bool { return n > 0 }); inherit() {
			row.Cells = append(row.Cells, nil)
		}
		rows[i], above = row, row.Cells
	}
	return rows
}

// collect appends the outermost displayed descendants of n that match, and does not enter other tables.
func collect(found []*semantic.Node, n *semantic.Node, match func(*semantic.Node) bool) []*semantic.Node {
	for _, c := range n.Children {
		switch {
		case c.IsText() || !c.Visibility.Visible && c.Style.Display == "" || Is(c):
		case match(c):
			found = append(found, c)
		default:
			found = collect(found, c, match)
		}
	}
	return found
}

func span(cell *semantic.Node, attr, ariaAttr string) int {
	if len(cell.Attrs) == 0 {
		return 1
	}
	v := cmp.Or(cell.Attr(attr), cell.Attr(ariaAttr))
	if v == "" {
		return 1
	}
	n, _ := strconv.Atoi(v) // the browser takes anything else for 1 too
	return max(n, 1)
}

// Spread returns the cells of a record that is not marked up as a row: its displayed children, or those of its
// wrapper. Of a record that is a table, they are those of the first row, and below holds the other rows.
func Spread(n *semantic.Node) (cells, below []*semantic.Node) {
	if Is(n) {
		if rows := collect(nil, n, isRow); len(rows) > 0 {
			return collect(nil, rows[0], IsCell), rows[1:]
		}
	}
	kids := slices.DeleteFunc(slices.Clone(n.Children), func(c *semantic.Node) bool {
		return c.Generated || c.IsText() && strings.TrimSpace(c.Text) == "" || !c.Visibility.Visible && c.Style.Display == ""
	})
	if len(kids) == 1 && !kids[0].IsText() {
		return Spread(kids[0])
	}
	return kids, nil
}
