package compress_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dpcli/dpcli/compress"
	"github.com/dpcli/dpcli/semantic"
)

// paragraphs returns a page of 100 lines, of which those from first to last are in the viewport.
func paragraphs(first, last int) *compress.Page {
	root := &semantic.Node{Tag: "html", Role: "generic", Visibility: semantic.Visibility{Visible: true}}
	for i := range 100 {
		seen := semantic.Visibility{Visible: true, InViewport: i >= first && i <= last}
		root.Children = append(root.Children, &semantic.Node{Tag: "p", Role: "paragraph", Style: semantic.Style{Display: "block"}, Visibility: seen,
			Children: []*semantic.Node{{Text: "text", Visibility: seen}}})
	}
	return compress.Flatten(semantic.NewTree(root), nil, nil, -1)
}

func TestFit(t *testing.T) {
	for _, c := range []struct {
		name                  string
		first, budget, offset int
		want                  string
	}{
		{"no limit", 0, 0, 0, "0-100"},
		{"just enough", 0, 1000, 0, "0-100"},
		{"from the top", 0, 215, 0, "0-20 (20-100)"},
		{"from the viewport on", 50, 240, 0, "0-1 (1-50) 50-70 (70-100)"},
		{"back from the end", 95, 125, 0, "0-6 (6-95) 95-100"},
		{"the first line at any price", 50, 1, 0, "0-1 (1-100)"},
		{"an offset ignores the viewport", 50, 115, 20, "20-30 (30-100)"},
		{"past the end", 0, 100, 100, ""},
	} {
		var got []string
		limits := compress.Limits{Budget: c.budget, Offset: c.offset, FoldCost: 15, Cost: func(*compress.Line) int { return 10 }}
		for _, p := range paragraphs(c.first, c.first+4).Fit(limits) {
			text := fmt.Sprintf("%d-%d", p.Start, p.End)
			if p.Folded {
				text = "(" + text + ")"
			}
			got = append(got, text)
		}
		if text := strings.Join(got, " "); text != c.want {
			t.Errorf("%s: %s, want %s", c.name, text, c.want)
		}
	}
}
