package project

import (
	"slices"
	"strconv"
	"strings"

	"github.com/dpcli/dpcli/semantic"
)

// table writes a table of values. It reports false for one that only lays out a page.
func (w *proseWriter) table(n *semantic.Node) bool {
	rows, caption, ok := proseRows(w.tree, n)
	if !ok {
		return false
	}
	grid, width := w.cellTexts(rows)
	if len(grid) < 2 || width < 2 {
		return false
	}
	if w.endBlock(); caption != nil {
		w.node(caption)
	}
	format := func(cells []string) string {
		return "| " + strings.Join(slices.Concat(cells, make([]string, width-len(cells))), " | ") + " |"
	}
	var head []string
	if !slices.ContainsFunc(rows[0].Children, func(c *semantic.Node) bool { return c.Role == "cell" && c.VisibleText(1) != "" && !c.Style.Bold }) {
		head, grid = grid[0], grid[1:]
	}
	lead := w.prefix + format(head) + "\n" + w.prefix + strings.Repeat("|---", width) + "|"
	for i, cells := range grid {
		w.marker = ""
		w.emit(proseBlock{text: format(cells), lead: lead, tight: i > 0})
	}
	return true
}

func proseRows(t *semantic.Tree, table *semantic.Node) (rows []*semantic.Node, caption *semantic.Node, ok bool) {
	const maxRow = 1500 // nodes
	for _, n := range t.Subtree(table)[1:] {
		switch {
		case !n.Visibility.Visible:
		case n.Role == "table" || n.Tag == "pre" || n.Role == "row" && n.End-n.Order > maxRow:
			return nil, nil, false
		case n.Role == "row":
			rows = append(rows, n)
		case n.Role == "caption":
			caption = n
		}
	}
	return rows, caption, len(rows) > 0
}

// cellTexts lays cells out in columns. A cell that spans rows is repeated in each, so that every row can be read alone.
func (w *proseWriter) cellTexts(rows []*semantic.Node) (grid [][]string, width int) {
	const maxSpan = 64
	span := func(cell *semantic.Node, attr string) int {
		n, _ := strconv.Atoi(cell.Attr(attr)) // anything else means 1
		return min(max(n, 1), maxSpan)
	}
	var above []string
	until := map[int]int{} // the row at which the cell above each column ends
	for r, row := range rows {
		var cells []string
		carry := func() {
			for len(cells) < len(above) && until[len(cells)] > r {
				cells = append(cells, above[len(cells)])
			}
		}
		for _, c := range row.Children {
			if c.IsText() || !c.Visibility.Visible && c.Style.Display != "table-cell" {
				continue
			}
			carry()
			text := strings.ReplaceAll(w.inlined(c), "|", `\|`)
			for range span(c, "colspan") {
				until[len(cells)] = r + span(c, "rowspan")
				cells, text = append(cells, text), ""
			}
		}
		carry()
		if above = cells; strings.Join(cells, "") != "" {
			grid, width = append(grid, cells), max(width, len(cells))
		}
	}
	return grid, width
}
