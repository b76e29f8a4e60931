package refs_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dpcli/dpcli/internal/refs"
	"github.com/dpcli/dpcli/semantic"
)

// ledger remembers what each ref was given out for, and judges what it names later.
type ledger struct {
	*list
	*tally
	claims  map[semantic.Ref]*claim
	order   []semantic.Ref
	history []string
}

type claim struct {
	truth string
	title string
	// twinned is true once its record has had a namesake, from which no observer can be sure to tell it.
	twinned bool
}

type tally struct{ used, due, found int }

func (t *tally) check(tb testing.TB) {
	tb.Helper()
	tb.Logf("%d refs used; %d of %d found again (%.2f%%)", t.used, t.found, t.due, 100*float64(t.found)/float64(t.due))
	if t.due == 0 || t.found*100 < t.due*99 {
		tb.Error("want at least 99% found again")
	}
}

func (l *ledger) recordOf(truth string) (record, bool) {
	number, _, _ := strings.Cut(truth, " ")
	i := slices.IndexFunc(l.records, func(r record) bool { return strconv.Itoa(r.ID) == number })
	if i < 0 {
		return record{}, false
	}
	return l.records[i], true
}

// note takes down the refs of a capture that are new.
func (l *ledger) note(tree *semantic.Tree, drawing string) {
	l.history = append(l.history, fmt.Sprint(drawing, l.records))
	for _, n := range tree.Nodes {
		if r, ok := l.recordOf(n.Attr("truth")); ok && l.claims[n.Ref] == nil {
			l.claims[n.Ref], l.order = &claim{truth: n.Attr("truth"), title: r.Title}, append(l.order, n.Ref)
		}
	}
	for _, c := range l.claims {
		c.twinned = c.twinned || len(l.namesakes(c.title)) > 1
	}
}

// judge takes the truth of what a ref led to, or "" for a refusal.
func (l *ledger) judge(tb testing.TB, ref semantic.Ref, got string) {
	tb.Helper()
	c := l.claims[ref]
	l.used++
	if _, exists := l.recordOf(c.truth); exists && !c.twinned {
		if l.due++; got != "" {
			l.found++
		}
	}
	if got != "" && got != c.truth {
		tb.Errorf("%s layout: %s was %q and led to %q after\n%s", l.layout, ref, c.truth, got, strings.Join(l.history, "\n"))
	}
}

func TestOldRefsNeverNameAnotherRecord(t *testing.T) {
	const lists, rounds = 1250, 8
	var total tally
	for seed := range uint64(lists) {
		l := &ledger{list: newList(seed), tally: &total, claims: map[semantic.Ref]*claim{}}
		var book refs.Book
		var p painter
		page := book.NewPage("page")
		drawing := rebuilt
		for range rounds + 1 {
			tree := p.paint(l.list, drawing)
			page.Update(tree)
			old := l.order
			l.note(tree, drawing)
			for _, ref := range old {
				got := ""
				if found, err := page.Find(ref); err == nil {
					got = found.Node.Attr("truth")
				}
				l.judge(t, ref, got)
			}
			drawing = l.mutate()
		}
	}
	total.check(t)
}
