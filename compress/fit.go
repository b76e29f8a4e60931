package compress

import (
	"slices"
	"sort"

	"github.com/dpcli/dpcli/group"
	"github.com/dpcli/dpcli/semantic"
)

// Limits says how much of a page to show.
type Limits struct {
	// Budget is in the unit of Cost. 0 is no limit.
	Budget int
	// Offset is the number of lines to skip. With one, lines are taken in order and nothing is pinned.
	Offset int
	// Cost returns the price of a line, and FoldCost is that of a fold.
	Cost     func(*Line) int
	FoldCost int
	// Pins are the nodes that must show, in page order. They may take the view over its budget.
	Pins []*semantic.Node
	// Main is the list that the page is about, if any.
	Main *group.Group
	// Known marks the lines that the reader has seen before. They fold even when there is room. It may be nil.
	Known []bool
}

// Piece is a run of lines that is shown or folded.
type Piece struct {
	Start, End int
	Folded     bool
	// Section is the innermost region or list that holds the whole of a fold, or else the page's Top.
	Section *Section
	// Pins are the pinned controls of a fold, which must be shown with it.
	Pins []Span
}

// Fit divides the lines, from the offset on, into pieces that together keep to the budget. It always shows the first
// line, so following folds comes to an end.
func (p *Page) Fit(l Limits) []Piece {
	if l.Offset >= len(p.Lines) {
		return nil
	}
	f := &fitter{Page: p, Limits: l, costs: make([]int32, len(p.Lines))}
	if l.Offset > 0 {
		return f.inOrder()
	}
	if l.Known == nil && (l.Budget <= 0 || f.within(0, len(p.Lines), l.Budget)) {
		return []Piece{{End: len(p.Lines)}}
	}
	f.rank = make([]int32, len(p.Lines))
	f.findPins()
	f.rankLines()
	steps := int(f.steps)
	if l.Budget > 0 && f.total(steps) > l.Budget {
		steps = max(sort.Search(steps, func(n int) bool { return f.total(n+1) > l.Budget }), 1)
	}
	var pieces []Piece
	f.divide(steps, func(piece Piece) {
		if piece.Folded {
			for _, pin := range f.pinsIn(piece) {
				piece.Pins = append(piece.Pins, pin.span)
			}
		}
		pieces = append(pieces, piece)
	})
	return pieces
}

type fitter struct {
	*Page
	Limits
	costs []int32 // 0 until asked for
	rank  []int32 // the step at which each line is shown; 0 is never
	steps int32
	spent int
	pins  []pin
	// urgent holds the first lines of pinned alerts and dialogs.
	urgent []int
}

type pin struct {
	line, cost int
	span       Span
}

func (f *fitter) cost(i int) int {
	if f.costs[i] == 0 {
		f.costs[i] = int32(max(f.Cost(&f.Lines[i]), 1))
	}
	return int(f.costs[i])
}

func (f *fitter) within(start, end, budget int) bool {
	for i := start; i < end && budget >= 0; i++ {
		budget -= f.cost(i)
	}
	return budget >= 0
}

// inOrder takes lines from the offset until the budget is spent, and ends between two records if it can.
func (f *fitter) inOrder() []Piece {
	start, all := f.Offset, len(f.Lines)
	if f.Budget <= 0 || f.within(start, all, f.Budget) {
		return []Piece{{Start: start, End: all}}
	}
	end, left := start+1, f.Budget-f.FoldCost-f.cost(start)
	for ; end < all && f.cost(end) <= left; end++ {
		left -= f.cost(end)
	}
	if end == all {
		return []Piece{{Start: start, End: all}}
	}
	if r := f.Lines[end].Within((*Section).IsRecord); r != nil && r.Start > (start+end)/2 {
		end = r.Start
	}
	return []Piece{{Start: start, End: end}, {Start: end, End: all, Folded: true, Section: f.Top}}
}

// findPins finds the lines of the pinned nodes. Both are in page order.
func (f *fitter) findPins() {
	const alertLines = 2
	var around []*semantic.Node // the pins that are no controls
	controls := make(map[*semantic.Node]bool, len(f.Pins))
	for _, n := range f.Pins {
		if controls[n] = n.Control; !n.Control {
			around = append(around, n)
		}
	}
	taken := make([]int, len(around))
	for i := range f.Lines {
		line := &f.Lines[i]
		for j, s := range line.Spans {
			if s.Kind == Control && controls[s.Node] {
				f.pins = append(f.pins, pin{i, f.Cost(&Line{Section: f.Top, Spans: line.Spans[j : j+1]}), s})
			}
		}
		for j, n := range around {
			if taken[j] < alertLines && line.Touches(n) {
				taken[j]++
				f.urgent = append(f.urgent, i)
			}
		}
	}
}

// Touches reports whether the line shows a part of n.
func (l *Line) Touches(n *semantic.Node) bool {
	if len(l.Spans) == 0 {
		return false
	}
	return l.Spans[0].Node.Order < n.End && l.last >= n.Order
}

func (f *fitter) pinsIn(piece Piece) []pin {
	at := func(line int) int {
		i, _ := slices.BinarySearchFunc(f.pins, line, func(p pin, line int) int { return p.line - line })
		return i
	}
	return f.pins[at(piece.Start):at(piece.End)]
}

func (f *fitter) foldCost(piece Piece) int {
	sum := f.FoldCost
	for _, pin := range f.pinsIn(piece) {
		sum += pin.cost
	}
	return sum
}

// total returns the cost of the view after that many steps.
func (f *fitter) total(steps int) int {
	sum := 0
	f.divide(steps, func(piece Piece) {
		if piece.Folded {
			sum += f.foldCost(piece)
			return
		}
		for i := piece.Start; i < piece.End && sum <= f.Budget; i++ {
			sum += f.cost(i)
		}
	})
	return sum
}

// divide yields the pieces of the view after that many steps.
func (f *fitter) divide(steps int, yield func(Piece)) {
	shown := func(i int) bool { return f.rank[i] != 0 && int(f.rank[i]) <= steps }
	for start := 0; start < len(f.Lines); {
		piece := Piece{Start: start, End: start + 1, Folded: !shown(start)}
		limit := len(f.Lines)
		if piece.Folded {
			piece.Section = f.around(start)
			limit = piece.Section.End
		}
		for piece.End < limit && shown(piece.End) != piece.Folded {
			piece.End++
		}
		if piece.Folded && f.within(start, piece.End, f.foldCost(piece)) {
			piece.Folded, piece.Section = false, nil // the lines cost less than their fold
		}
		yield(piece)
		start = piece.End
	}
}

// around returns the innermost region or list whose header comes before a line.
func (f *fitter) around(line int) *Section {
	s := f.Lines[line].Section
	for s != f.Top && (s.IsRecord() || s.Start == line) {
		s = s.Parent
	}
	return s
}
