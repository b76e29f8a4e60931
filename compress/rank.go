package compress

// samples is how many records of a list are shown before the rest of the page gets its turn.
const samples = 3

// rankLines orders the lines by how much a reader needs them. Each step shows a line, or a whole small record.
func (f *fitter) rankLines() {
	f.steps = 1
	f.show(0)
	if f.Modal != nil {
		f.show(f.Modal.Start)
	}
	for _, i := range f.urgent {
		f.show(i)
	}
	if f.Modal != nil {
		f.take(f.Modal.Start, f.Modal.End, 70, func(*Line) bool { return true })
	}
	limit := f.spent + f.Budget/4
	for _, pin := range f.pins {
		if f.rank[pin.line] == 0 && !f.known(pin.line) && f.spent+f.cost(pin.line) <= limit {
			f.steps++
			f.show(pin.line)
		}
	}
	all, here := len(f.Lines), f.readingPosition()
	f.take(0, all, 60, func(l *Line) bool { return l.InViewport })
	f.take(0, all, 10, func(l *Line) bool {
		return l.Kind == Header && (l.Section.Parent == f.Top || l.Section.Group == f.Main && f.Main != nil)
	})
	f.take(0, all, 20, func(l *Line) bool {
		return l.Within(func(s *Section) bool { return s.IsRecord() && s.Record <= samples && s.Group == f.Main }) != nil
	})
	f.take(0, all, 15, isSignpost)
	f.take(here, all, 100, f.isContent)
	f.take(0, here, 100, f.isContent)
	f.take(0, all, 100, func(*Line) bool { return true })
}

// isSignpost reports whether a line is a heading that tells what lies in the fold after it.
func isSignpost(l *Line) bool {
	return l.Kind == Heading && l.Node.Tag <= "h2" && l.Within(func(s *Section) bool { return s.IsRecord() || s.IsChrome() }) == nil
}

// isContent reports whether a line is neither the site's chrome nor a late record of a minor list.
func (f *fitter) isContent(l *Line) bool {
	return l.Within(func(s *Section) bool { return s != f.Top && s.IsChrome() || s.Record > samples && s.Group != f.Main }) == nil
}

// readingPosition returns the first line of content in the viewport.
func (f *fitter) readingPosition() int {
	for i := range f.Lines {
		if l := &f.Lines[i]; l.InViewport && l.Kind != Header && f.isContent(l) {
			return i
		}
	}
	return 0
}

func (f *fitter) known(i int) bool { return f.Known != nil && f.Known[i] }

// take ranks the wanted lines of a range, in order, until they have used a share of the budget, in percent.
func (f *fitter) take(start, end, share int, wanted func(*Line) bool) {
	limit := f.spent + f.Budget*share/100
	for i := start; i < end && (f.Budget <= 0 || f.spent <= limit); i++ {
		if f.rank[i] != 0 || f.known(i) || !wanted(&f.Lines[i]) {
			continue
		}
		f.steps++
		if i > 0 && f.rank[i-1] == 0 && share < 100 {
			f.spent += f.FoldCost
		}
		f.show(i)
		// Half a record misleads, so a small one comes whole.
		if r := f.Lines[i].Within((*Section).IsRecord); r != nil && f.within(r.Start, r.End, f.Budget/8) {
			for j := r.Start; j < r.End; j++ {
				f.show(j)
			}
		}
	}
}

// show ranks a line, and with it the first line of each section around it.
func (f *fitter) show(i int) {
	if f.rank[i] != 0 {
		return
	}
	f.rank[i] = f.steps
	f.spent += f.cost(i)
	s := f.Lines[i].Section
	for s != nil && s.Start == i {
		s = s.Parent
	}
	if s != nil {
		f.show(s.Start)
	}
}
