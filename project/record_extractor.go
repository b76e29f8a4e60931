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

// Extractor reads the records of one list, page after page.
type Extractor struct {
	schema []string
	root   *semantic.Node
}

// NewExtractor returns an extractor for the fields that schema names, or for every field if it is empty.
func NewExtractor(schema []string) *Extractor {
	if len(schema) == 0 {
		schema = []string{"title", "url", "text"}
	}
	return &Extractor{schema: schema}
}

// Read returns a record for each item of g, in order.
func (e *Extractor) Read(t *semantic.Tree, g *group.Group) []Record {
	e.root = g.Root
	records := make([]Record, len(g.Items))
	for i, it := range g.Items {
		found := map[string]string{"text": it.Nodes[0].VisibleText(0)}
		for _, n := range t.Subtree(it.Nodes[0]) {
			if n.Role == "link" && len(n.Name) > len(found["title"]) {
				found["title"], found["url"] = n.Name, n.AbsoluteURL(n.Attr("href"))
			}
		}
		values := make([]string, len(e.schema))
		for k, name := range e.schema {
			values[k] = found[fields.Fold(name)]
		}
		records[i] = NewRecord(e.schema, values)
	}
	return records
}

// Fields returns the columns of the records.
func (e *Extractor) Fields() []Field {
	var list []Field
	for _, name := range e.schema {
		list = append(list, Field{name, "text"})
	}
	return list
}

// Available returns every field that the list has.
func (e *Extractor) Available() []Field {
	return []Field{{"title", "text"}, {"url", "url"}, {"text", "text"}}
}

// Unmatched returns the names in the schema that match no field.
func (e *Extractor) Unmatched() []string {
	return slices.DeleteFunc(slices.Clone(e.schema), func(name string) bool {
		return slices.ContainsFunc(e.Available(), func(f Field) bool { return f.Name == fields.Fold(name) })
	})
}

// Follow returns the group that continues the list last read, or nil.
func (e *Extractor) Follow(t *semantic.Tree, groups []*group.Group) *group.Group {
	for _, g := range groups {
		if e.root != nil && g.Root.Tag == e.root.Tag && g.Root.Depth == e.root.Depth {
			return g
		}
	}
	return group.Main(t, groups, nil)
}
