package act

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/semantic"
)

// Click clicks the target, at a point from its top left if at is not nil.
func (a *Actor) Click(ctx context.Context, t Target, c browser.Click, at *browser.Point) error {
	var option *semantic.Node
	err := a.try(ctx, t, func(h Hit) error {
		if inDropdown(h.Node) {
			option = h.Node
			return nil
		}
		if box := h.Node.Bounds; at != nil && (at.X < 0 || at.Y < 0 || at.X > box.Width || at.Y > box.Height) {
			return &browser.Obstacle{Kind: browser.Mismatch, Detail: fmt.Sprintf("is %.0f by %.0f pixels, and the point lies outside", box.Width, box.Height)}
		}
		return a.click(ctx, h, &c, browser.Need{Enabled: true, Anywhere: at != nil, At: at})
	})
	switch {
	case err != nil:
		return err
	case a.Hit.Node.Tag == "select" && !a.Hit.Node.HasAttr("size") && !a.Hit.Node.HasAttr("multiple"):
		a.note("the browser draws this list outside the page: choose with select")
	case option != nil: // the browser draws the list of a select outside the page
		_, err = a.Select(ctx, Target{Ref: a.Hit.View.Ref(selectOf(option))}, []string{optionText(option)})
		return err
	}
	return a.settle(ctx)
}

// click notes in c that the page keeps redrawing the target, for the next attempt.
func (a *Actor) click(ctx context.Context, h Hit, c *browser.Click, need browser.Need) error {
	err := explain(h, a.aimAnd(ctx, h, need, func(aim *browser.Aim) error { return aim.Click(ctx, *c) }))
	c.Hurry = changed(err)
	return err
}

func (a *Actor) plainClick(ctx context.Context, t Target) error {
	var c browser.Click
	return a.try(ctx, t, func(h Hit) error { return a.click(ctx, h, &c, browser.Need{Enabled: true}) })
}

// Hover moves the pointer onto the target. A disabled one may have a tooltip to show.
func (a *Actor) Hover(ctx context.Context, t Target) error {
	err := a.try(ctx, t, func(h Hit) error {
		a.follow()
		aim, err := a.Tab.Aim(ctx, h.mark(), browser.Need{Anywhere: true})
		if err != nil {
			return err
		}
		return aim.Hover(ctx)
	})
	if err != nil {
		return err
	}
	return a.settle(ctx)
}

// Press sends a chord to the target, or if that is zero to whatever has the focus.
func (a *Actor) Press(ctx context.Context, t Target, c browser.Chord) error {
	if t == (Target{}) {
		if _, err := a.Tab.AwaitDocument(ctx); err != nil {
			return err
		}
		return a.Run(ctx, func() error { return a.Tab.Press(ctx, c) })
	}
	if err := a.deliver(ctx, t, browser.Need{Enabled: true, Anywhere: true}, func(aim *browser.Aim) error { return aim.Press(ctx, c) }); err != nil {
		return err
	}
	return a.settle(ctx)
}

// Drag carries one target onto another, and returns the other.
func (a *Actor) Drag(ctx context.Context, from, to Target) (dest Hit, err error) {
	// Nothing is picked up that has nowhere to go.
	err = a.try(ctx, to, func(h Hit) error {
		_, err := a.Tab.Aim(ctx, h.mark(), browser.Need{Anywhere: true})
		return err
	})
	if dest = a.Hit; err != nil {
		return dest, err
	}
	err = a.deliver(ctx, from, browser.Need{Enabled: true}, func(aim *browser.Aim) error {
		source := a.Hit
		defer func() { a.Hit = source }()
		if source.Ref == dest.Ref {
			return &browser.Obstacle{Kind: browser.Mismatch, Detail: "cannot be dragged onto itself"}
		}
		err := aim.Drag(ctx, func() (*browser.Aim, error) { return a.aimMidDrag(ctx, source, dest) })
		switch {
		case errors.Is(err, browser.ErrNoDrop):
			return fault(dest, "Drag to the element that takes such things; it may be a list inside this one.", "%v, so the drag was cancelled", err)
		case errors.Is(err, browser.ErrDropUnanswered):
			return fault(dest, seeIfTaken, "%v", err)
		}
		return err
	})
	if err != nil {
		return dest, err
	}
	return dest, a.settle(ctx)
}

// aimMidDrag aims at the destination. One that is not a row among others may say something else now, such as "Drop here".
func (a *Actor) aimMidDrag(ctx context.Context, source, dest Hit) (aim *browser.Aim, err error) {
	need := browser.Need{Anywhere: true, Beneath: true}
	mark := dest.mark()
	if !hasLikeSibling(dest.Node) {
		mark.Witnesses = nil
	}
	if aim, err = a.Tab.Aim(ctx, mark, need); err == nil {
		return aim, nil
	}
	err = a.try(ctx, Target{Ref: dest.Ref}, func(h Hit) (err error) {
		aim, err = a.Tab.Aim(ctx, h.mark(), need)
		return err
	})
	if err != nil && ctx.Err() == nil {
		return nil, fault(source, seeWhy, "was picked up and put back, because %s could not be reached then", dest.Ref)
	}
	return aim, err
}

func hasLikeSibling(n *semantic.Node) bool {
	return n.Parent != nil && slices.ContainsFunc(n.Parent.Children, func(s *semantic.Node) bool {
		return s != n && s.Tag == n.Tag && s.Role == n.Role && s.Attr("class") == n.Attr("class")
	})
}

// Reveal scrolls the target into view.
func (a *Actor) Reveal(ctx context.Context, t Target) error {
	err := a.try(ctx, t, func(h Hit) error {
		a.follow()
		el, err := a.Tab.Element(ctx, h.Node)
		if err != nil {
			return err
		}
		return el.Reveal(ctx)
	})
	if err != nil {
		return err
	}
	now, err := a.after(ctx, a.Hit)
	if now.Node != nil && !now.Node.Visibility.InViewport {
		return explain(now, &browser.Obstacle{Kind: browser.Clipped})
	}
	return err
}

// Scroll scrolls the target, or the box in or around it. Where no box scrolls, it turns the wheel over the target.
// A zero target is the page.
func (a *Actor) Scroll(ctx context.Context, t Target, by browser.Distance) (s browser.Scrolled, err error) {
	if t == (Target{}) {
		if _, err = a.Tab.AwaitDocument(ctx); err == nil {
			err = a.Run(ctx, func() (err error) {
				s, err = a.Tab.Scroll(ctx, by)
				return err
			})
		}
		return s, err
	}
	err = a.try(ctx, t, func(h Hit) error {
		a.follow()
		if h.Node.Tag == "iframe" && len(h.Node.Children) > 0 {
			h.Node = h.Node.Children[0]
		}
		el, err := a.Tab.Element(ctx, h.Node)
		if err != nil {
			return err
		}
		if s, err = el.Scroll(ctx, by); err != nil || s.Range > 0 {
			return err
		}
		return a.aimAnd(ctx, h, browser.Need{Anywhere: true}, func(aim *browser.Aim) error {
			a.note("it has no scroll bar that way, so the wheel was turned over it")
			return aim.Wheel(ctx, by)
		})
	})
	if err != nil {
		return s, err
	}
	return s, a.settle(ctx)
}
