package project

import (
	"slices"

	"github.com/dpcli/dpcli/group"
	"github.com/dpcli/dpcli/internal/fields"
	"github.com/dpcli/dpcli/semantic"
)

// Field is a column of records.
type Field struct {
	Name string `json:"name"`
	// Type is "text", "url", "image", "number", "price" or "date". Values are strings whatever their type.
	Type string `json:"type"`
}

// Extractor reads the records of one list, page after page. It is not safe for concurrent use.
type Extractor struct {
	reader *fields.Reader
	last   *group.Group
}

// NewExtractor returns an extractor for the fields that schema names, or for every meaningful field if it is empty.
// A name may be a field's own, a synonym in English or Chinese, a table's header or a label on the page.
func NewExtractor(schema []string) *Extractor {
	var names []string
	for _, name := range schema {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return &Extractor{reader: fields.NewReader(names)}
}

// Read returns a record for each item of g, in order. The first call settles the fields.
func (e *Extractor) Read(t *semantic.Tree, g *group.Group) []Record {
	if g == nil || len(g.Items) == 0 {
		return nil
	}
	e.last = g
	rows := e.reader.Read(t, g)
	var names []string
	for _, f := range e.reader.Columns() {
		names = append(names, f.Name)
	}
	records := make([]Record, len(rows))
	for i, values := range rows {
		records[i] = NewRecord(names, values)
	}
	return records
}

// Keys returns a key for each record of the last Read, whatever the schema. A record that this extractor meets again
// has the same key, even if its age or its votes have changed.
func (e *Extractor) Keys() []uint64 { return e.reader.Keys() }

// Fields returns the columns of the records.
func (e *Extractor) Fields() []Field { return publicFields(e.reader.Columns()) }

// Available returns every field that the list has, also those that come only when a schema names them.
func (e *Extractor) Available() []Field { return publicFields(e.reader.Available()) }

// Unmatched returns the names in the schema that match no field. They are missing from every record.
func (e *Extractor) Unmatched() []string { return e.reader.Unmatched() }

// Follow returns the list that was last read as it stands in t, a later page or the same page with more loaded.
// It is nil if t has no such list. Before the first Read it is the main list.
func (e *Extractor) Follow(t *semantic.Tree, groups []*group.Group) *group.Group {
	if e.last == nil {
		return group.Main(t, groups, nil)
	}
	return group.Same(t, groups, e.last)
}

func publicFields(list []fields.Field) []Field {
	out := make([]Field, len(list))
	for i, f := range list {
		out[i] = Field(f)
	}
	return out
}

// ListFor is [group.Main] for a caller who knows the fields: where the main list lacks some of them and a rival has
// them, as with the second table of a page, it returns the rival.
func ListFor(t *semantic.Tree, groups []*group.Group, within *semantic.Node, schema []string) *group.Group {
	const rivals, enoughItems = 24, 40
	main := group.Main(t, groups, within)
	if main == nil || len(schema) == 0 || main.Root == within || !slices.Contains(groups, main) {
		return main
	}
	worth := func(g *group.Group) float64 {
		start, e := *g, NewExtractor(schema)
		start.Items = g.Items[:min(len(g.Items), enoughItems)]
		e.Read(t, &start)
		matched := 1 - float64(len(e.Unmatched()))/float64(len(e.Fields()))
		return g.Score() * matched * matched
	}
	best, most := main, -1.0
	for _, g := range groups[:min(len(groups), rivals)] {
		if g == main || g.Menu || within != nil && !within.Contains(g.Root) || main.Root.Contains(g.Root) && g.Root != main.Root && len(g.Header) == 0 {
			continue
		}
		// A list far behind is a rival only as a table, whose headers leave no doubt.
		if len(g.Header) == 0 && g.Score() < main.Score()/8 {
			continue
		}
		if most < 0 {
			most = worth(main)
		}
		if g.Score() > most {
			if w := worth(g); w > most {
				best, most = g, w
			}
		}
	}
	return best
}
