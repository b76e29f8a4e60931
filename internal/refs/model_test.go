package refs_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/dpcli/dpcli/semantic"
)

// record is one row of a generated list. Only the test can see its ID.
type record struct {
	ID         int
	Title      string
	Votes, Age int
}

// How a page turns records into nodes.
const (
	keyed    = "keyed"    // a record keeps its nodes
	rebuilt  = "rebuilt"  // every node is new
	recycled = "recycled" // a position keeps its nodes
)

var (
	drawings = []string{keyed, rebuilt, recycled}
	layouts  = []string{"list", "table", "cards", "plain", "flat"}
	words    = []string{"Amber", "Birch", "Cedar", "Dune", "Elm", "Fern", "Gorse", "Heath", "Iris", "Juniper", "Kelp", "Larch"}
)

// list is a page that changes at random.
type list struct {
	*rand.Rand
	layout  string
	naming  int
	records []record
	lastID  int
	titles  map[string]bool
}

func newList(seed uint64) *list {
	l := &list{Rand: rand.New(rand.NewPCG(seed, 1)), titles: map[string]bool{}}
	l.layout, l.naming = layouts[seed%uint64(len(layouts))], l.IntN(4)
	for range 1 + l.IntN(9) {
		l.insert(l.fresh())
	}
	return l
}

// fresh returns a record whose title is new, and often differs from another in one word or digit.
func (l *list) fresh() record {
	for {
		a, b := words[l.IntN(len(words))], words[l.IntN(len(words))]
		title := [...]string{a + " " + b, fmt.Sprint("Parcel ", 1+l.IntN(150)), fmt.Sprintf("Order #%d %s", 1+l.IntN(20), a), a + "@" + b + ".test"}[l.naming]
		if !l.titles[title] {
			l.titles[title] = true
			return record{Title: title, Votes: l.IntN(4), Age: 1 + l.IntN(3)}
		}
	}
}

func (l *list) insert(r record) {
	l.lastID++
	r.ID = l.lastID
	l.records = slices.Insert(l.records, l.IntN(len(l.records)+1), r)
}

// mutate changes the list and returns how the page draws that. It leaves out one change that no observer could notice:
// namesakes that trade places on recycled nodes, and end up reading as the other one did.
func (l *list) mutate() (drawing string) {
	before := slices.Clone(l.records)
	drawing = l.change()
	for i, r := range l.records[:min(len(before), len(l.records))] {
		traded := r.ID != before[i].ID && slices.ContainsFunc(l.records, func(o record) bool { return o.ID == before[i].ID })
		if r.ID = before[i].ID; drawing == recycled && traded && r == before[i] && len(l.namesakes(r.Title)) == countTitle(before, r.Title) {
			return keyed
		}
	}
	return drawing
}

func countTitle(records []record, title string) int {
	return len((&list{records: records}).namesakes(title))
}

// change makes up to three changes. A row is duplicated in a round of its own: a copy that comes as its original goes
// is, to any observer, the original.
func (l *list) change() (drawing string) {
	if len(l.records) > 0 && l.IntN(10) == 0 {
		l.insert(l.records[l.IntN(len(l.records))])
		return drawings[l.IntN(len(drawings))]
	}
	for range 1 + l.IntN(3) {
		n := len(l.records)
		switch kind := l.IntN(6); {
		case kind == 0 || n == 0:
			l.insert(l.fresh())
		case kind == 1:
			at := l.IntN(n)
			l.records = slices.Delete(l.records, at, at+1)
		case kind == 2:
			l.Shuffle(n, func(i, j int) { l.records[i], l.records[j] = l.records[j], l.records[i] })
		case kind == 3:
			l.records[l.IntN(n)].Votes += 1 + l.IntN(2)
		case kind == 4:
			for i := range l.records {
				l.records[i].Age++
			}
		default: // a window moves over a longer list
			l.records = slices.Delete(l.records, 0, 1)
			l.insert(l.fresh())
		}
	}
	return drawings[l.IntN(len(drawings))]
}

// namesakes returns the records with a title.
func (l *list) namesakes(title string) []record {
	return slices.DeleteFunc(slices.Clone(l.records), func(r record) bool { return r.Title != title })
}

// element is markup that both the pure test and the browser can draw.
type element struct {
	Tag, Role, Class, Text string
	// Truth names the record and the part of it that a control stands for.
	Truth    string
	Children []element
}

// row returns the elements of a record: one, or several in a flat list.
func (l *list) row(r record) []element {
	truth := func(part string) string { return strconv.Itoa(r.ID) + " " + part }
	title, age := element{Tag: "b", Text: r.Title}, element{Tag: "span", Text: fmt.Sprint(r.Age, " min ago")}
	vote := element{Tag: "button", Role: "button", Text: fmt.Sprint("Votes ", r.Votes), Truth: truth("vote")}
	remove := element{Tag: "button", Role: "button", Text: "Delete", Truth: truth("delete")}
	cell := func(inner ...element) element { return element{Tag: "td", Role: "cell", Children: inner} }
	switch l.layout {
	case "list":
		return []element{{Tag: "li", Role: "listitem", Children: []element{title, age, vote, remove}}}
	case "table":
		return []element{{Tag: "tr", Role: "row", Children: []element{cell(title), cell(age), cell(vote, remove)}}}
	case "cards":
		title.Tag, title.Role = "h3", "heading"
		return []element{{Tag: "div", Class: "card", Children: []element{title, age, {Tag: "div", Children: []element{vote, remove}}}}}
	case "plain":
		return []element{{Tag: "div", Children: []element{{Tag: "div", Children: []element{remove, vote}}, {Tag: "div", Children: []element{title, age}}}}}
	}
	title.Tag = "p"
	return []element{title, age, vote, remove}
}

func (l *list) holder() element {
	switch l.layout {
	case "list":
		return element{Tag: "ul", Role: "list"}
	case "table":
		return element{Tag: "table", Role: "table"}
	}
	return element{Tag: "div"}
}

// painter draws a list as a capture would have it.
type painter struct {
	lastBase   int64
	byRecord   map[int]int64 // the first node id of each row
	byPosition []int64
	line       float64
}

const idsPerRow = 32

func (p *painter) paint(l *list, drawing string) *semantic.Tree {
	var id int64 = 1
	p.line = 0
	holder := p.node(l.holder(), &id)
	body := p.node(element{Tag: "body", Children: []element{{Tag: "h1", Role: "heading", Text: "Things"}}}, &id)
	root := p.node(element{Tag: "html"}, &id)
	root.Children, body.Children = []*semantic.Node{body}, append(body.Children, holder)
	byRecord, byPosition := map[int]int64{}, []int64{}
	for i, r := range l.records {
		switch {
		case drawing == keyed && p.byRecord[r.ID] != 0:
			id = p.byRecord[r.ID]
		case drawing == recycled && i < len(p.byPosition):
			id = p.byPosition[i]
		default:
			p.lastBase += idsPerRow
			id = p.lastBase
		}
		byRecord[r.ID], byPosition = id, append(byPosition, id)
		for _, e := range l.row(r) {
			holder.Children = append(holder.Children, p.node(e, &id))
		}
	}
	p.byRecord, p.byPosition = byRecord, byPosition
	return semantic.NewTree(root)
}

func (p *painter) node(e element, id *int64) *semantic.Node {
	*id += 2
	p.line += 20
	n := &semantic.Node{ID: *id, Tag: e.Tag, Role: e.Role, Control: e.Truth != "", Visibility: semantic.Visibility{Visible: true},
		Style: semantic.Style{Display: "block"}, Bounds: semantic.Bounds{Y: p.line, Width: 100, Height: 18},
		Attrs: []semantic.Attr{{Name: "class", Value: e.Class}, {Name: "truth", Value: e.Truth}}}
	if e.Role == "" {
		n.Role = "generic"
	}
	if n.Control || e.Role == "heading" {
		n.Name, n.NameFrom = e.Text, semantic.NameContent
	}
	if e.Text != "" {
		n.Children = []*semantic.Node{{ID: *id + 1, Text: e.Text, Visibility: n.Visibility, Bounds: n.Bounds}}
	}
	for _, child := range e.Children {
		n.Children = append(n.Children, p.node(child, id))
	}
	return n
}
