package dpcli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dpcli/dpcli/internal/act"
	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/semantic"
)

// ClickRequest names a control to click, or with At alone a point.
type ClickRequest struct {
	Target
	Double    bool     `json:"double,omitzero" help:"Click twice."`
	Button    string   `json:"button,omitzero" choices:"left,right,middle" help:"Mouse button."`
	Modifiers []string `json:"modifier,omitzero" help:"Key to hold: Control, Alt, Meta or Shift."`
	At        string   `json:"at,omitzero" help:"X,Y in pixels from the target's top left, or with no target from the viewport's."`
	NoChanges bool     `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

func (r *ClickRequest) check(*caller) error {
	if _, _, err := r.parse(); err != nil {
		return err
	}
	if r.At != "" {
		return r.allow()
	}
	return r.require()
}

func (r *ClickRequest) parse() (click browser.Click, at *browser.Point, err error) {
	click = browser.Click{Button: r.Button, Double: r.Double}
	if click.Modifiers, err = browser.ParseModifiers(r.Modifiers); err != nil {
		return click, nil, invalid("%v", err)
	}
	if r.At == "" {
		return click, nil, nil
	}
	left, top, _ := strings.Cut(r.At, ",")
	x, errX := strconv.ParseFloat(strings.TrimSpace(left), 64)
	y, errY := strconv.ParseFloat(strings.TrimSpace(top), 64)
	if errX != nil || errY != nil || math.IsNaN(x+y) || math.IsInf(x+y, 0) || min(x, y) < 0 {
		return click, nil, invalid("at takes two numbers that are not negative, such as 120,40, not %q", r.At)
	}
	return click, &browser.Point{X: x, Y: y}, nil
}

// ClickResult is the element that was clicked, and what followed.
type ClickResult struct {
	Acted
	Effect
	Reply
}

// Click clicks a control once it is visible, enabled, still and not covered; otherwise it is ErrNotInteractable. With
// At, the target may be a container, such as a canvas.
func (s *Session) Click(ctx context.Context, req ClickRequest) (*ClickResult, error) {
	return invoke[ClickResult](ctx, s, "click", &req)
}

func (c *call) click(req *ClickRequest) (*ClickResult, error) {
	click, at, err := req.parse()
	if err != nil {
		return nil, err
	}
	kind, res := elementKind, &ClickResult{}
	if at != nil {
		kind = anyKind
	}
	res.Acted, res.Effect, err = c.drive(req.Target, kind, req.NoChanges, func(a aimed) error {
		if req.Target != (Target{}) {
			return a.Click(c.ctx, a.target, click, at)
		}
		v, err := c.recall()
		if err != nil {
			return err
		}
		if at.X >= v.Viewport.Width || at.Y >= v.Viewport.Height {
			return invalid("%s is outside the viewport, which is %.0f by %.0f", req.At, v.Viewport.Width, v.Viewport.Height)
		}
		return a.Run(c.ctx, func() error { return c.tab.ClickAt(c.ctx, *at, click) })
	})
	if err != nil {
		return nil, err
	}
	res.say("clicked %s", cmp.Or(res.Target.String(), printable(req.At)))
	res.add(res.lines())
	return res, nil
}

// HoverRequest names what to move the pointer onto. It may be a container.
type HoverRequest struct {
	Target
	NoChanges bool `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

func (r *HoverRequest) check(*caller) error { return r.require() }

// HoverResult is the element under the pointer, and what that showed.
type HoverResult struct {
	Acted
	Effect
	Reply
}

// Hover moves the pointer onto an element and leaves it there.
func (s *Session) Hover(ctx context.Context, req HoverRequest) (*HoverResult, error) {
	return invoke[HoverResult](ctx, s, "hover", &req)
}

func (c *call) hover(req *HoverRequest) (res *HoverResult, err error) {
	res = &HoverResult{}
	res.Acted, res.Effect, err = c.drive(req.Target, anyKind, req.NoChanges, func(a aimed) error { return a.Hover(c.ctx, a.target) })
	if err != nil {
		return nil, err
	}
	res.say("hovering over %s", res.Target)
	res.add(res.lines())
	return res, nil
}

// DragRequest names what to drag and where to. Both may be containers.
type DragRequest struct {
	Target
	To        Ref    `json:"to,omitzero" cmd:"arg" help:"Ref to drop it on."`
	ToLocator string `json:"to_locator,omitzero" help:"Locator to drop it on, in place of to."`
	NoChanges bool   `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

func (r *DragRequest) check(*caller) error {
	if (r.To == "") == (r.ToLocator == "") {
		return invalid("give one of to and to_locator")
	}
	return cmp.Or(r.require(), checkLocator(r.ToLocator))
}

// DragResult is what was dragged, where to, and what followed.
type DragResult struct {
	Acted
	To ActedTarget `json:"to"`
	Effect
	Reply
}

// Drag drags with the mouse, whether the page uses native drag and drop or follows the pointer. A native drag that the
// destination does not take is cancelled, and is ErrNotInteractable.
func (s *Session) Drag(ctx context.Context, req DragRequest) (*DragResult, error) {
	return invoke[DragResult](ctx, s, "drag", &req)
}

func (c *call) drag(req *DragRequest) (res *DragResult, err error) {
	res, to := &DragResult{}, Target{Ref: req.To, Locator: req.ToLocator}
	var dest act.Hit
	res.Acted, res.Effect, err = c.drive(req.Target, anyKind, req.NoChanges, func(a aimed) (err error) {
		dest, err = a.Drag(c.ctx, a.target, act.Target(to))
		return err
	})
	if err != nil {
		return nil, err
	}
	res.To = actedTarget(dest, to)
	res.say("dragged %s to %s", res.Target, res.To)
	res.add(res.lines())
	return res, nil
}

// ScrollRequest says what to scroll. A target alone is brought into view. With a direction, the box that scrolls is the
// target, the main one in it, or the nearest around it. With no target it is the page's main one.
type ScrollRequest struct {
	Target
	Direction string `json:"direction,omitzero" cmd:"arg" choices:"down,up,right,left,bottom,top" help:"Way to scroll; without a target the default is down."`
	Pixels    int    `json:"pixels,omitzero" help:"Distance; the default is most of a screen."`
	NoChanges bool   `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

func (r *ScrollRequest) check(*caller) error {
	return cmp.Or(r.allow(), notNegative("pixels", r.Pixels))
}

func (r *ScrollRequest) distance() browser.Distance {
	// What was at the edge stays in view, clear of a sticky bar.
	const step, whole = 0.85, 1e5
	by := browser.Distance{Axis: "y", Pixels: float64(r.Pixels)}
	if r.Direction == "top" || r.Direction == "bottom" {
		by.Screens = whole
	} else if r.Pixels == 0 {
		by.Screens = step
	}
	if r.Direction == "left" || r.Direction == "right" {
		by.Axis = "x"
	}
	if r.Direction == "left" || r.Direction == "up" || r.Direction == "top" {
		by.Pixels, by.Screens = -by.Pixels, -by.Screens
	}
	return by
}

// ScrollResult says how far a box scrolled, and what that brought.
type ScrollResult struct {
	Acted
	// Scrolled is nil if the target was only brought into view.
	Scrolled *Scrolled `json:"scrolled,omitzero"`
	Effect
	Reply
}

// Scrolled is in pixels. Position runs from 0 to Range, which is 0 if nothing scrolls that way.
type Scrolled struct {
	Moved    int `json:"moved"`
	Position int `json:"position"`
	Range    int `json:"range"`
}

func (s *Scrolled) String() string {
	switch {
	case s.Range == 0:
		return "no box scrolls that way"
	case s.Moved == 0:
		return fmt.Sprintf("did not move: already at %d of %d px", s.Position, s.Range)
	}
	return fmt.Sprintf("scrolled %d px, now at %d of %d", s.Moved, s.Position, s.Range)
}

// Scroll scrolls at once, and waits for what the page loads in answer. Other actions scroll by themselves.
func (s *Session) Scroll(ctx context.Context, req ScrollRequest) (*ScrollResult, error) {
	return invoke[ScrollResult](ctx, s, "scroll", &req)
}

func (c *call) scroll(req *ScrollRequest) (res *ScrollResult, err error) {
	res = &ScrollResult{}
	var moved browser.Scrolled
	reveal := req.Target != (Target{}) && req.Direction == "" && req.Pixels == 0
	res.Acted, res.Effect, err = c.drive(req.Target, anyKind, req.NoChanges, func(a aimed) (err error) {
		if reveal {
			return a.Reveal(c.ctx, a.target)
		}
		moved, err = a.Scroll(c.ctx, a.target, req.distance())
		return err
	})
	if err != nil {
		return nil, err
	}
	if reveal {
		res.say("%s is in view", res.Target)
	} else {
		res.Scrolled, res.TargetState = new(Scrolled(moved)), semantic.Visibility{}
		res.add(res.Scrolled.String())
	}
	res.add(res.lines())
	return res, nil
}
