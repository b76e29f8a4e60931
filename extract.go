package dpcli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dpcli/dpcli/group"
	"github.com/dpcli/dpcli/internal/export"
	"github.com/dpcli/dpcli/project"
	"github.com/dpcli/dpcli/semantic"
)

func recordCommands() []Command {
	return []Command{
		define("list-items", "Describe a list: its size, its fields and a few samples.", reads, (*call).listItems),
		define("extract", "Turn a list or table into records, also over many pages.", acts, (*call).extract),
	}
}

// Record is one item of a list: fields in order, each a string or null.
type Record = project.Record

// Group describes a list of records.
type Group struct {
	GroupRef Ref `json:"group_ref"`
	// GroupKind is "list", "table", "grid" or "tree".
	GroupKind string `json:"group_kind"`
	ItemCount int    `json:"item_count"`
	// SchemaHints gives the type of each field.
	SchemaHints map[string]string `json:"schema_hints"`
	SampleItems []SampleItem      `json:"sample_items"`
	NextPageRef *Ref              `json:"next_page_ref"`

	fields []string
}

// SampleItem is one of the first items of a list.
type SampleItem struct {
	ItemRef Ref    `json:"item_ref"`
	Fields  Record `json:"fields"`
}

const usualSamples = 3

func (v *view) describeGroup(g *group.Group, samples int) Group {
	d := Group{GroupRef: v.Ref(g.Root), GroupKind: string(g.Kind), ItemCount: len(g.Items), SchemaHints: map[string]string{}, SampleItems: []SampleItem{}}
	extractor := project.NewExtractor(nil)
	records := extractor.Read(v.Tree, g)
	for i, record := range records[:min(samples, len(records))] {
		d.SampleItems = append(d.SampleItems, SampleItem{v.Ref(g.Items[i].Nodes[0]), record})
	}
	for _, f := range extractor.Fields() {
		d.SchemaHints[f.Name], d.fields = f.Type, append(d.fields, f.Name)
	}
	if next := group.Next(v.Tree, g); next != nil {
		d.NextPageRef = new(v.Ref(next))
	}
	return d
}

// describeGroups lists the best groups inside root, or on the page if root is nil.
func (v *view) describeGroups(root *semantic.Node) []Group {
	const most = 10
	groups := []Group{}
	for _, g := range v.groups() {
		if len(groups) < most && (root == nil || root.Contains(g.Root)) {
			groups = append(groups, v.describeGroup(g, usualSamples))
		}
	}
	return groups
}

func groupLines(groups []Group) string {
	var r Reply
	r.add(counted(len(groups), "list"))
	for _, g := range groups {
		g.SampleItems = g.SampleItems[:1]
		r.add(g.lines())
	}
	return r.text
}

func (g *Group) lines() string {
	var r Reply
	if r.say("%s %s of %s", g.GroupRef, g.GroupKind, counted(g.ItemCount, "item")); g.NextPageRef != nil {
		r.text += ", next page " + string(*g.NextPageRef)
	}
	records := make([]Record, len(g.SampleItems))
	for i, item := range g.SampleItems {
		records[i] = item.Fields
	}
	r.add(export.TSV(g.fields, records))
	return r.text
}

// mainList returns the list that a ref means, or the page's main list.
func (c *call) mainList(ref Ref, schema []string) (*view, *group.Group, error) {
	v, within, err := c.lookAt(ref, containerKind)
	if err != nil {
		return nil, nil, err
	}
	c.noteCapture(v)
	g := project.ListFor(v.Tree, v.groups(), within, schema)
	if g == nil {
		return nil, nil, newError(ErrElementNotFound, "no list of records was found").
			with(Details{Ref: ref, Hint: "Take a snapshot and name the list's container, or use read for running text."})
	}
	return v, g, nil
}

// ListItemsRequest names a list.
type ListItemsRequest struct {
	Ref        Ref  `json:"ref,omitzero" help:"The list or a region around it; the default is the page's main list."`
	SampleSize *int `json:"sample_size,omitzero" help:"Items to show (default 3)."`
}

func (r *ListItemsRequest) check(*caller) error {
	return notNegative("sample_size", or(r.SampleSize, 0))
}

// ListItemsResult describes a list.
type ListItemsResult struct {
	Page Page `json:"page"`
	Group
	Reply
}

// ListItems describes a list. A control's ref is ErrInvalidRefType, and a page with no list ErrElementNotFound.
func (s *Session) ListItems(ctx context.Context, req ListItemsRequest) (*ListItemsResult, error) {
	return invoke[ListItemsResult](ctx, s, "list-items", &req)
}

func (c *call) listItems(req *ListItemsRequest) (*ListItemsResult, error) {
	v, g, err := c.mainList(req.Ref, nil)
	if err != nil {
		return nil, err
	}
	c.identify(v)
	res := &ListItemsResult{Page: c.page(), Group: v.describeGroup(g, or(req.SampleSize, usualSamples))}
	res.add(res.lines())
	return res, nil
}

// ExtractRequest says which records to read. The zero value is every field of the page's main list.
type ExtractRequest struct {
	Ref        Ref      `json:"ref,omitzero" help:"The list or a region around it; the default is the page's main list."`
	Schema     []string `json:"schema,omitzero" cmd:"words" help:"Fields to give, such as title url price; the default is all."`
	Limit      int      `json:"limit,omitzero" help:"Most records to give."`
	SampleOnly bool     `json:"sample_only,omitzero" help:"Give the first 3."`
	// Pages counts each load that brings new records. At 0 the page is only read; from 1 it may be scrolled.
	Pages int    `json:"pages,omitzero" help:"Most pages to read, by next link, load more or scrolling."`
	Out   string `json:"out,omitzero" help:"Write the records to a .json, .jsonl, .csv or .tsv file."`
}

func (r *ExtractRequest) check(from *caller) error {
	var names []string
	for _, words := range r.Schema {
		for name := range strings.FieldsFuncSeq(words, func(r rune) bool { return strings.ContainsRune(",，、;", r) }) {
			if name = strings.TrimSpace(name); name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	r.Schema = names
	if r.Pages > maxPages {
		return invalid("an extraction reads at most %d pages", maxPages).
			with(Details{Limit: counted(maxPages, "page"), Hint: "Call again from the page where it stops."})
	}
	if err := cmp.Or(notNegative("limit", r.Limit), notNegative("pages", r.Pages)); err != nil || r.Out == "" {
		return err
	}
	if err := export.Check(r.Out); err != nil {
		return invalid("%v", err).with(Details{Path: r.Out})
	}
	return from.destination(&r.Out)
}

// ExtractResult holds the records.
type ExtractResult struct {
	// GroupRef is the list on the last page that was read.
	GroupRef  Ref      `json:"group_ref"`
	ItemCount int      `json:"item_count"`
	Fields    []string `json:"fields"`
	// Items holds only the first 3 records if they went to a file.
	Items []Record `json:"items"`
	// Path is that file.
	Path string `json:"path,omitzero"`
	// Unmatched holds the names in the schema that match no field. If there are any, Available lists what would.
	Unmatched []string `json:"unmatched_fields,omitzero"`
	Available []string `json:"available_fields,omitzero"`
	// NextPageRef is the control that leads on from the last page that was read.
	NextPageRef Ref `json:"next_page_ref,omitzero"`
	// Paging is nil unless pages were asked for.
	Paging *Paging `json:"paging,omitzero"`
	Reply
}

// Paging says how far an extraction got.
type Paging struct {
	Pages int `json:"pages"`
	// Complete is true if the records run from where the call began to the end of the list.
	Complete   bool       `json:"complete"`
	StopReason StopReason `json:"stop_reason"`
	// Repeats counts the records that were left out because an earlier page had them.
	Repeats int `json:"repeats,omitzero"`
	// URL is where the tab now is.
	URL string `json:"url"`
	// Error is what ended the reading early.
	Error *Error `json:"error,omitzero"`
}

// Extract turns a list into records. A control's ref is ErrInvalidRefType, and a page with no list ErrElementNotFound.
// The timeout counts for each page. Once the first page is read, a failure or the end of ctx is no error: the result
// holds the pages before it, and Paging says what happened.
func (s *Session) Extract(ctx context.Context, req ExtractRequest) (*ExtractResult, error) {
	return invoke[ExtractResult](ctx, s, "extract", &req)
}

func (c *call) extract(req *ExtractRequest) (*ExtractResult, error) {
	v, g, err := c.mainList(req.Ref, req.Schema)
	if err != nil {
		return nil, err
	}
	c.identify(v)
	h := &harvest{call: c, extractor: project.NewExtractor(req.Schema), limit: req.Limit, paged: req.Pages > 0, path: req.Out,
		records: []Record{}, seen: map[uint64]int{}}
	if req.Limit == 0 && req.SampleOnly {
		h.limit = usualSamples
	}
	res := &ExtractResult{Path: req.Out}
	if _, err = h.take(v, g); err == nil && req.Pages > 0 {
		res.Paging = h.readPages(req.Pages)
	}
	if err := errors.Join(err, h.closeFile()); err != nil {
		return nil, err
	}
	res.GroupRef, res.ItemCount, res.Fields, res.Items = h.view.Ref(h.list.Root), h.count, fieldNames(h.extractor.Fields()), h.records
	if next := group.Next(h.view.Tree, h.list); next != nil && h.view.PageID == c.tab.Info().PageID {
		res.NextPageRef = h.view.Ref(next)
	}
	if res.Unmatched = h.extractor.Unmatched(); len(res.Unmatched) > 0 {
		res.Available = fieldNames(h.extractor.Available())
		c.warn("no field matches " + strings.Join(res.Unmatched, ", ") + "; the list has " + strings.Join(res.Available, ", "))
	}
	if declared := g.Declared(); req.Pages == 0 && declared > len(g.Items) {
		c.warn(fmt.Sprintf("the page draws %d of %d records; --pages reads on", len(g.Items), declared))
	}
	res.add(res.headline(c.WorkDir))
	res.add(export.TSV(res.Fields, res.Items))
	return res, nil
}

func (h *harvest) readPages(most int) *Paging {
	p := &pager{harvest: h, pages: 1}
	reason, err := p.follow(most)
	paging := &Paging{Pages: p.pages, Complete: reason == StopEnd, StopReason: reason, Repeats: h.repeats, URL: h.page().URL}
	if err != nil {
		paging.StopReason, paging.Error = p.failure(err)
		h.warn("stopped after " + counted(p.pages, "page") + ": " + paging.Error.Error())
	}
	return paging
}

func (res *ExtractResult) headline(workDir string) string {
	line := counted(res.ItemCount, "record") + " from " + string(res.GroupRef)
	switch p := res.Paging; {
	case p != nil && p.Complete:
		line += ", " + counted(p.Pages, "page") + ", complete"
	case p != nil:
		line += ", " + counted(p.Pages, "page") + ", incomplete (" + string(p.StopReason) + ")"
	}
	if res.NextPageRef != "" {
		line += ", next page " + string(res.NextPageRef)
	}
	if res.Path != "" {
		line += ", saved to " + printable(relative(workDir, res.Path)) + ", starting"
	}
	return line
}
