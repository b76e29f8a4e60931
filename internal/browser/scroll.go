package browser

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
)

// Distance is how far to scroll. Negative is up or left.
type Distance struct {
	// Axis is "x" or "y".
	Axis   string  `json:"axis"`
	Pixels float64 `json:"pixels"`
	// Screens counts in the size of the box that scrolls.
	Screens float64 `json:"screens"`
	// Own leaves the boxes in and around an element alone.
	Own bool `json:"own"`
}

// Scrolled says, in pixels, how far a box moved, where it stands and how far it can go. Range is 0 if nothing scrolls.
type Scrolled struct{ Moved, Position, Range int }

// Scroll scrolls the page, or the box that takes up most of it.
func (t *Tab) Scroll(ctx context.Context, by Distance) (s Scrolled, err error) {
	err = t.run(ctx, t.main(), "scroll", &s, nil, by)
	return s, err
}

// Scroll scrolls the element, or else the main box in it, or else the nearest one around it.
func (e *Element) Scroll(ctx context.Context, by Distance) (s Scrolled, err error) {
	err = e.run(ctx, "scroll", &s, by)
	return s, err
}

// Reveal scrolls the element into view.
func (e *Element) Reveal(ctx context.Context) error { return e.run(ctx, "reveal", nil) }

// Wheel turns the mouse wheel over the mark, for a box that a script scrolls.
func (a *Aim) Wheel(ctx context.Context, by Distance) error {
	view, at := a.mark.View.Viewport, a.point()
	p := wheelTurn{Type: input.DispatchMouseEventTypeMouseWheel, Point: at}
	if by.Axis == "x" {
		p.DeltaX = by.Pixels + by.Screens*min(view.Width, a.mark.Node.Bounds.Width)
	} else {
		p.DeltaY = by.Pixels + by.Screens*min(view.Height, a.mark.Node.Bounds.Height)
	}
	return unlessDialog(do(ctx, a.tab.session, cdp.Command[wheelTurn, cdp.Empty]{Method: input.CommandDispatchMouseEvent}, p))
}

// wheelTurn sends a distance of 0 too, which the protocol library would leave out and the browser requires.
type wheelTurn struct {
	Type input.DispatchMouseEventType `json:"type"`
	Point
	DeltaX float64 `json:"deltaX"`
	DeltaY float64 `json:"deltaY"`
}
