package refs_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/dpcli/dpcli/internal/act"
	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/browsertest"
	"github.com/dpcli/dpcli/internal/refs"
	"github.com/dpcli/dpcli/semantic"
)

// drawer is a page that draws rows in each of the three ways, and keeps the truth of the last click.
const drawer = `<h1>Things</h1><script>
let holder, drawn = [], clicked = '';
onclick = event => clicked = event.target.getAttribute('truth');
function fill(node, e) {
  node ??= document.createElement(e.Tag);
  node.className = e.Class;
  node.setAttribute('truth', e.Truth);
  if (e.Text) node.textContent === e.Text || (node.textContent = e.Text);
  else (e.Children ?? []).forEach((child, i) => node.children[i] ? fill(node.children[i], child) : node.append(fill(null, child)));
  return node;
}
function draw(box, rows, drawing) {
  holder ??= document.body.appendChild(fill(null, box));
  drawn = rows.map(({ID, Elements}, i) => {
    const old = drawing === 'keyed' ? drawn.find(row => row.ID === ID) : drawing === 'recycled' ? drawn[i] : null;
    return {ID, nodes: Elements.map((e, j) => fill(old?.nodes[j], e))};
  });
  holder.replaceChildren(...drawn.flatMap(row => row.nodes));
  clicked = '';
}
</script>`

func draw(ctx context.Context, tb testing.TB, tab *browser.Tab, l *list, drawing string) {
	tb.Helper()
	type row struct {
		ID       int
		Elements []element
	}
	rows := []row{}
	for _, r := range l.records {
		rows = append(rows, row{r.ID, l.row(r)})
	}
	args, err := json.Marshal([]any{l.holder(), rows, drawing})
	if err == nil {
		_, err = tab.Eval(ctx, fmt.Sprintf("draw(...%s)", args), nil)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

func TestClicksOnOldRefsNeverReachAnotherRecord(t *testing.T) {
	const lists, rounds = 25, 10
	b, url := browsertest.Start(t), browsertest.Page(t, drawer)
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	defer cancel()
	var total tally
	for seed := range uint64(lists) {
		b.Open(t, url)
		l := &ledger{list: newList(seed), tally: &total, claims: map[semantic.Ref]*claim{}}
		page, drawing := new(refs.Book).NewPage("page"), rebuilt
		look := func(bool) (act.View, error) {
			v, err := b.Tab.Capture(ctx)
			if err == nil {
				page.Update(v.Tree)
				l.note(v.Tree, drawing)
			}
			return act.View{View: v, Refs: page}, err
		}
		draw(ctx, t, b.Tab, l.list, drawing)
		for range rounds {
			if _, err := look(true); err != nil {
				t.Fatal(err)
			}
			ref := l.order[len(l.order)-1-l.IntN(min(len(l.order), 16))]
			drawing = l.mutate()
			draw(ctx, t, b.Tab, l.list, drawing)
			actor := &act.Actor{Tab: b.Tab, Look: look}
			err := actor.Click(ctx, act.Target{Ref: ref}, browser.Click{}, nil)
			actor.Close()
			if _, stale := errors.AsType[*refs.Error](err); err != nil && !stale {
				t.Fatal(err)
			}
			clicked, evalErr := b.Tab.Eval(ctx, "clicked", nil)
			if got := strings.Trim(string(clicked), `"`); evalErr != nil || (got == "") != (err != nil) {
				t.Fatalf("the click answered %v, and the page saw %s (%v)", err, clicked, evalErr)
			} else {
				l.judge(t, ref, got)
			}
		}
	}
	total.check(t)
}

// BenchmarkUpdate carries the refs of every control from one real capture to the next.
func BenchmarkUpdate(b *testing.B) {
	br := browsertest.Start(b)
	for _, size := range browsertest.Sizes {
		br.Tree(b, browsertest.Shop(size))
		capture := func(script string) *semantic.Tree {
			_, err := br.Tab.Eval(b.Context(), script, nil)
			v, captureErr := br.Tab.Capture(b.Context())
			if err = errors.Join(err, captureErr); err != nil {
				b.Fatal(err)
			}
			return v.Tree
		}
		first := capture("0")
		for _, next := range []struct{ name, script string }{
			{"unchanged", "0"},
			{"one_text", "out.textContent = 'Pressed 1 times'"},
			{"rebuilt", "document.querySelector('ul').innerHTML += ''"},
		} {
			trees := [2]*semantic.Tree{first, capture(next.script)}
			b.Run(fmt.Sprintf("%s/%d", next.name, size), func(b *testing.B) {
				page, turn := new(refs.Book).NewPage("page"), 0
				update := func() {
					for _, n := range trees[turn].Nodes {
						n.Ref = ""
					}
					page.Update(trees[turn])
					turn = 1 - turn
				}
				for update(); b.Loop(); {
					update()
				}
			})
		}
	}
}
