package browser

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/input"
)

// Drag presses the mark, carries it to another and lets go there. That one is aimed at once the drag has begun, since
// pages make room or show their drop zones only then.
func (a *Aim) Drag(ctx context.Context, aimAtTarget func() (*Aim, error)) error {
	t := a.tab
	t.locked(func() { t.dragged = nil })
	// The browser would hand a native drag to the system, where our input cannot follow.
	send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	defer send(t.session, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	var before int
	if err := t.run(ctx, a.frame, "version", &before); err != nil {
		return err
	}
	at, data, err := a.lift(ctx)
	if err != nil {
		return err
	}
	to, err := aimAtTarget()
	if err != nil {
		if data != nil {
			t.dragEvent(ctx, input.DispatchDragEventTypeDragCancel, at, data)
		}
		t.mouse(mouseUp, a.point(), Click{}, 1)
		return err
	}
	if data != nil {
		defer t.mouse(mouseUp, to.point(), Click{}, 1)
		return to.drop(ctx, data)
	}
	err = t.carry(ctx, at, to.point(), 6)
	if err == nil { // sortable lists decide on a move that comes after they have made room
		err = t.carry(ctx, to.point(), to.point(), 1)
	}
	_, upErr := t.mouse(mouseUp, to.point(), Click{}, 1).wait(ctx)
	if err != nil || upErr != nil {
		return cmp.Or(err, unlessDialog(upErr))
	}
	if a.ignoredDrag(ctx, before) {
		return &Fault{"cannot be dragged: the page did not follow the pointer", "Drag its handle, or the element around it."}
	}
	return nil
}

// ignoredDrag reports whether nothing has changed since a version of the DOM, and nothing listens for a press on the mark.
func (a *Aim) ignoredDrag(ctx context.Context, before int) bool {
	var now int
	if n := a.mark.Node; n.Tag == "input" || n.Tag == "canvas" || n.Shadow || a.tab.run(ctx, a.frame, "version", &now) != nil || now != before {
		return false
	}
	heard, _ := a.listeners(ctx)
	return !heard
}

// lift presses the mark and moves it far enough to begin a drag. The data is nil unless the browser runs that drag.
func (a *Aim) lift(ctx context.Context) (at Point, data *input.DragData, err error) {
	t := a.tab
	defer a.disarm(ctx)
	if err := errors.Join(a.arm(ctx, 1, true), a.approach(ctx, Click{})); err != nil {
		return at, nil, err
	}
	_, err = t.mouse(mouseDown, a.point(), Click{}, 1).wait(ctx)
	if a.hear(ctx); t.told("pressed") == 0 {
		_, _ = t.mouse(mouseUp, a.point(), Click{}, 1).wait(ctx) // the guard must be there to swallow it
		return at, nil, a.judge(ctx, Click{}, err)
	}
	const threshold = 12 // the browser's is 4 pixels, and libraries go up to 10
	at = a.point()
	at.X += math.Copysign(threshold, a.mark.View.Viewport.Width/2-at.X)
	var native bool
	if err = t.carry(ctx, a.point(), at, 2); err == nil {
		err = t.run(ctx, a.frame, "dragging", &native)
	}
	if err == nil && native {
		_, err = t.browser.awaitFor(ctx, time.Second, func() bool { data = t.dragged; return data != nil })
	}
	if err != nil {
		t.mouse(mouseUp, at, Click{}, 1)
	}
	if d := DialogOf(ctx); d != nil && err != nil {
		err = d.Fault("got the press, but was not dragged")
	} else if errors.Is(err, ErrDetached) {
		err = &Fault{"got the press, and then its page went away", lookFirst}
	}
	return at, data, err
}

// carry moves the pointer with the button held.
func (t *Tab) carry(ctx context.Context, from, to Point, steps float64) error {
	for i := 1.0; i <= steps; i++ {
		at := Point{from.X + (to.X-from.X)*i/steps, from.Y + (to.Y-from.Y)*i/steps}
		if _, err := t.mouse(mouseMove, at, Click{}, 1).wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// dragEvent leaves it to the guard to say whether the event arrived.
func (t *Tab) dragEvent(ctx context.Context, kind input.DispatchDragEventType, at Point, data *input.DragData) {
	_ = do(ctx, t.session, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data})
}

// The ways in which a drop fails.
var (
	// ErrNoDrop means that an element does not take what was dragged onto it, and has had no drop.
	ErrNoDrop = errors.New("does not take the drop")
	// ErrDropUnanswered means that the drop was made on a page that takes one anywhere, and nothing has come of it.
	ErrDropUnanswered = errors.New("got the drop, but shows no sign of taking it")
)

func (a *Aim) drop(ctx context.Context, data *input.DragData) error {
	t := a.tab
	t.forgetReports()
	var welcome bool
	err := t.run(ctx, a.frame, "expectDrop", nil)
	// The first pass may only enter the target, and a page may answer a frame later.
	t.dragEvent(ctx, input.DispatchDragEventTypeDragEnter, a.point(), data)
	for try := 0; try < 4 && err == nil && (!welcome || try < 2); try++ {
		t.dragEvent(ctx, input.DispatchDragEventTypeDragOver, a.point(), data)
		err = errors.Join(t.run(ctx, a.frame, "afterFrame", nil), t.run(ctx, a.frame, "welcomes", &welcome))
	}
	kind := input.DispatchDragEventTypeDrop
	if !welcome { // the browser would open a dropped file or link in place of the page
		kind = input.DispatchDragEventTypeDragCancel
	}
	t.dragEvent(ctx, kind, a.point(), data)
	var fate string
	err = t.run(ctx, a.frame, "dropped", &fate)
	awaitLastWords(ctx)
	switch {
	case fate == "taken", err != nil && t.told("dropped") > 0, fate == "unanswered" && a.listensForDrop(ctx):
		return nil
	case fate == "unanswered":
		return ErrDropUnanswered
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	return ErrNoDrop
}

func (a *Aim) listensForDrop(ctx context.Context) bool {
	element, err := pageHandle(ctx, a.session(), a.object, objectGroup)
	if err != nil {
		return false
	}
	own, err := call(ctx, a.session(), domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: element})
	return err == nil && listensFor(own.Listeners, "drop")
}

// DropFiles drops files on the mark, as if from a file manager.
func (a *Aim) DropFiles(ctx context.Context, files []string) error {
	const copyOperation = 1
	return a.drop(ctx, &input.DragData{Items: []*input.DragDataItem{}, Files: files, DragOperationsMask: copyOperation})
}
