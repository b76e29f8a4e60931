package compress

import (
	"strconv"

	"github.com/dpcli/dpcli/group"
	"github.com/dpcli/dpcli/semantic"
)

// maxColumns bounds what a colspan can cost.
const maxColumns = 64

// table is the state of the table whose rows are being written.
type table struct {
	// data is true if the columns mean something, so that empty cells must be kept.
	data bool
	// reach says for how many more rows a cell above covers each column.
	reach []int
}

func isTable(n *semantic.Node) bool {
	return n.Role == "table" || n.Role == "grid" || n.Role == "treegrid"
}

func isCell(n *semantic.Node) bool {
	switch n.Role {
	case "cell", "gridcell", "columnheader", "rowheader":
		return n.Visibility.Visible || n.Style.Display == "table-cell"
	}
	return false
}

func (f *flattener) newTable(n *semantic.Node) *table {
	const lookAhead = 60
	g := f.lists[n]
	t := &table{data: g != nil && g.Kind == group.Table && (len(g.Header) > 0 || isRegular(g)) || n.Tag != "table"}
	for _, d := range f.tree.Nodes[n.Order+1 : min(n.End, n.Order+lookAhead)] {
		if isTable(d) {
			break
		}
		t.data = t.data || d.Tag == "th"
	}
	return t
}

// isRegular reports whether the first rows have as many cells as each other.
func isRegular(g *group.Group) bool {
	width := func(it group.Item) (cells int) {
		for _, c := range it.Nodes[0].Children {
			if isCell(c) {
				cells++
			}
		}
		return cells
	}
	return len(g.Items) > 1 && len(g.Items[0].Nodes) == 1 && width(g.Items[0]) == width(g.Items[1])
}

// isDataRow tells a row of values from one that only lays out a page.
func (f *flattener) isDataRow(row *semantic.Node) bool {
	const maxCell = 400 // nodes
	if f.table == nil && row.Tag == "tr" && row != f.root && row.Parent != f.root || f.table != nil && !f.table.data {
		return false
	}
	cells := 0
	for _, c := range row.Children {
		switch {
		case isCell(c) && c.End-c.Order <= maxCell:
			cells++
		case c.Visibility.Visible && !c.IsText():
			return false
		}
	}
	return cells > 0
}

func (f *flattener) cells(row *semantic.Node) {
	t, column := f.table, 0
	if t == nil {
		t = &table{}
	}
	next := func() {
		if column > 0 {
			f.add(Span{Kind: Cell, Node: row})
		}
		if column++; column > len(t.reach) {
			t.reach = append(t.reach, 0)
		}
	}
	f.inCell = true
	for _, c := range row.Children {
		if !isCell(c) {
			f.node(c)
			continue
		}
		for column < len(t.reach) && t.reach[column] > 0 {
			next()
			f.add(Span{Kind: Merged, Node: row})
		}
		for i := range min(spanOf(c, "colspan"), maxColumns) {
			if next(); i == 0 {
				f.node(c)
			}
			f.apart, t.reach[column-1] = touching, spanOf(c, "rowspan")
		}
	}
	f.inCell = false
	for i := range t.reach {
		t.reach[i] = max(t.reach[i]-1, 0)
	}
	for len(f.run) == 0 && len(f.spans) > f.start && f.spans[len(f.spans)-1].Kind == Cell {
		f.spans = f.spans[:len(f.spans)-1]
	}
}

func spanOf(cell *semantic.Node, attr string) int {
	value := cell.Attr(attr)
	if value == "" {
		return 1
	}
	n, _ := strconv.Atoi(value) // anything else means 1
	return max(n, 1)
}
