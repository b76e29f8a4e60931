package group

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/dpcli/dpcli/semantic"
)

// maxColumns bounds what a colspan can cost.
const maxColumns = 256

func isTable(n *semantic.Node) bool {
	return n.Tag == "table" || n.Role == "table" || n.Role == "grid" || n.Role == "treegrid"
}

func isRow(n *semantic.Node) bool { return n.Tag == "tr" || n.Role == "row" }

func isCell(n *semantic.Node) bool {
	switch n.Role {
	case "cell", "gridcell", "columnheader", "rowheader":
		return true
	}
	return n.Tag == "td" || n.Tag == "th"
}

// gridRow is a row with the cell that covers each column. A cell that spans stands in each place that it covers.
type gridRow struct {
	node  *semantic.Node
	cells []*semantic.Node
	// own counts the cells that start in this row, and inherited the columns that are covered from above.
	own, inherited int
}

// gridOf lays out the visible rows of a table.
func gridOf(table *semantic.Node) []gridRow {
	nodes := collect(nil, table, isRow)
	rows := make([]gridRow, len(nodes))
	var above, cells []*semantic.Node
	var left []int // how many more rows the cell above each column covers
	for i, n := range nodes {
		if i > 0 && n.Parent != nodes[i-1].Parent {
			clear(left) // a span ends with its section
		}
		cells = collect(cells[:0], n, isCell)
		row := gridRow{node: n, cells: make([]*semantic.Node, 0, max(len(above), len(cells))), own: len(cells)}
		inherit := func() {
			for at := len(row.cells); at < len(left) && left[at] > 0; at++ {
				row.cells, row.inherited = append(row.cells, above[at]), row.inherited+1
				left[at]--
			}
		}
		for _, c := range cells {
			inherit()
			down := span(c, "rowspan", "aria-rowspan") - 1
			for range min(span(c, "colspan", "aria-colspan"), maxColumns-len(row.cells)) {
				if len(row.cells) == len(left) {
					left = append(left, 0)
				}
				left[len(row.cells)], row.cells = down, append(row.cells, c)
			}
		}
		for inherit(); slices.ContainsFunc(left[len(row.cells):], func(n int) bool { return n > 0 }); inherit() {
			row.cells = append(row.cells, nil)
		}
		rows[i], above = row, row.cells
	}
	return rows
}

// collect appends the outermost displayed descendants of n that match, and does not enter other tables.
func collect(found []*semantic.Node, n *semantic.Node, match func(*semantic.Node) bool) []*semantic.Node {
	for _, c := range n.Children {
		switch {
		case c.IsText() || !c.Visibility.Visible && c.Style.Display == "" || isTable(c):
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

// dataTable returns the records of a table whose rows are records and whose columns are fields. It returns nil for
// a table that only lays out a page, or whose records take turns with rows of another kind.
func (f *finder) dataTable(table *semantic.Node) *run {
	rows := gridOf(table)
	r := f.tableRun(table, rows)
	if r == nil || len(r.Items) < 2 && len(r.Header) == 0 {
		return nil
	}
	if len(r.Header) == 0 && (r.regularity < 0.6 || 3*r.total.text < 2*f.of(table).text || f.holdsCards(r)) {
		return nil
	}
	if len(r.Header) > 0 && 3*r.total.text < f.of(table).text && len(rows) > 2*len(r.Items) {
		return nil
	}
	for _, it := range r.Items {
		if w := f.of(it.first()).widest; w != nil && isCell(w.Items[0].first()) && w.Root == it.first() {
			w.absorbed = true
		}
	}
	return r
}

func (f *finder) holdsCards(r *run) bool {
	row := r.Items[0].first()
	w := f.of(row).widest
	return w != nil && w.Root == row
}

func (f *finder) tableRun(table *semantic.Node, rows []gridRow) *run {
	rows = slices.DeleteFunc(rows, func(r gridRow) bool { return f.of(r.node).empty() })
	width := usualWidth(rows)
	if width < 2 && !slices.ContainsFunc(rows, f.namesColumns) {
		return nil
	}
	var header []*semantic.Node
	var items []Item
	for _, row := range rows {
		last := len(items) - 1
		switch {
		case f.namesColumns(row):
			if last < 0 && (row.own > 1 || width == 1) {
				header = append(header, row.node)
			}
		case row.node.Parent.Tag == "tfoot" && last >= 0:
		case last >= 0 && row.continues():
			items[last].Nodes = append(items[last].Nodes, row.node)
		case !row.banner(width):
			items = append(items, Item{Nodes: []*semantic.Node{row.node}})
		}
	}
	if header == nil && len(items) > 2 && f.headsColumns(items[0], items[1:]) {
		header, items = items[0].Nodes, items[1:]
	}
	if len(items) == 0 {
		return nil
	}
	r := f.newRun(table, f.withDetails(items, rows, width))
	if kept := f.dropOddOnes(r.Items, &r.total); len(kept) > 0 && len(kept) < len(items) && r.total.links > 0 {
		r = f.newRun(table, kept)
	}
	r.Kind, r.Header = Table, header
	return r
}

// withDetails gives each record the wide row below it, if most records have one.
func (f *finder) withDetails(items []Item, rows []gridRow, width int) []Item {
	below := map[*semantic.Node]*semantic.Node{}
	for i, row := range rows[1:] {
		if row.banner(width) && !rows[i].banner(width) && !f.namesColumns(row) {
			below[rows[i].node] = row.node
		}
	}
	if len(below) < 2 || 4*len(below) < 3*len(items) {
		return items
	}
	for i, it := range items {
		if n := below[it.last()]; n != nil {
			items[i].Nodes = append(it.Nodes, n)
		}
	}
	return items
}

// usualWidth is the most common number of cells among the rows that have several.
func usualWidth(rows []gridRow) int {
	var counts [maxColumns + 1]int
	usual := 1
	for _, r := range rows {
		if w := min(r.own+r.inherited, maxColumns); w > 1 {
			if counts[w]++; counts[w] > counts[usual] || counts[w] == counts[usual] && w > usual {
				usual = w
			}
		}
	}
	return usual
}

// continues reports whether a row only adds to a few columns of the record above.
func (r gridRow) continues() bool {
	return r.inherited > 0 && r.cells[0] != nil && r.cells[0].Parent != r.node && (2*r.inherited > len(r.cells) || r.own == 1 && len(r.cells) > 2)
}

// banner reports whether a row is a notice, a subheading or a pager across the table.
func (r gridRow) banner(width int) bool {
	have := r.own + r.inherited
	return have < width && (have == 1 || have == 2 && width > 3 || 3*have <= width)
}

func (f *finder) namesColumns(r gridRow) bool {
	if r.node.Parent.Tag == "thead" {
		return true
	}
	heads := 0
	for _, c := range r.cells {
		switch {
		case c == nil:
		case c.Tag == "th" || c.Role == "columnheader":
			heads++
		case !f.of(c).empty():
			return false
		}
	}
	return heads > 0 && (heads > 1 || len(r.cells) <= 2)
}
