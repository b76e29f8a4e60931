package act

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/browsertest"
	"github.com/dpcli/dpcli/internal/refs"
)

func TestAnObstacleOutranksTheClock(t *testing.T) {
	b := browsertest.Start(t)
	b.Tree(t, `<button>Buy</button><div style="position:fixed;inset:0">Cookies</div>`)
	captured, err := b.Tab.Capture(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	buttons, err := b.Tab.Query(t.Context(), captured, "tag:button")
	if err != nil {
		t.Fatal(err)
	}
	v := View{captured, new(refs.Book).NewPage("page")}
	v.Refs.Update(captured.Tree)
	ctx, expire := context.WithCancelCause(t.Context())
	defer expire(nil)
	a := &Actor{Tab: b.Tab, Patience: time.Minute}
	defer a.Close()
	a.Look = func(bool) (View, error) {
		if a.Hit.Node != nil {
			expire(context.DeadlineExceeded) // so the time runs out during the second aim
		}
		return v, nil
	}
	err = a.Click(ctx, Target{Ref: v.Ref(buttons[0])}, browser.Click{}, nil)
	if r, ok := errors.AsType[*Refusal](err); !ok || r.Cover == nil || a.Delivered {
		t.Errorf("got %v", err)
	}
}
