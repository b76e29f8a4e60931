package browser

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"

	"github.com/dpcli/dpcli/semantic"
)

const lookFirst = "Take a snapshot to see what happened before you try again."

// judge says what became of a click, from the verdicts of the guards.
func (a *Aim) judge(ctx context.Context, c Click, sendErr error) error {
	t := a.tab
	pressed, clicked := t.told("pressed"), int64(t.told("clicked"))
	_, dialog := errors.AsType[*Dialog](context.Cause(ctx))
	switch {
	case clicked >= c.count(), pressed > 0 && (dialog || t.Closed()):
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case sendErr != nil:
		return sendErr
	case pressed == 0 && t.told("missed") > 0:
		return &Obstacle{Kind: Missed}
	case pressed == 0:
		return &Fault{"did not get the press: the page changed under the pointer, and another frame may have got it", lookFirst}
	case clicked > 0:
		return &Fault{"got one click and was gone before the second, which was held back", lookFirst}
	}
	return a.judgePress(ctx)
}

// judgePress decides on a press that arrived and became no click. Lists and their buttons often act on the press alone.
func (a *Aim) judgePress(ctx context.Context) error {
	n := a.mark.Node
	if _, err := a.tab.frameOf(n.Doc); err != nil {
		return nil // the press took the page away
	}
	heard, awaited := a.listeners(ctx)
	switch {
	case !heard:
		return &Obstacle{Kind: Changed}
	case n.HasAttr("aria-haspopup") || n.HasAttr("aria-expanded") || n.Role == "combobox",
		(n.Role == "option" || strings.HasPrefix(n.Role, "menuitem")) && a.tab.told("answered") > 0:
		if a.withdrawn(ctx) {
			return nil
		}
	case !awaited && !actsOnClick(n):
		if a.PressOnly = a.withdrawn(ctx); a.PressOnly {
			return nil
		}
	}
	return &Fault{"got the press, but the page moved, covered or replaced it before the release, so there was no click", lookFirst}
}

func (a *Aim) withdrawn(ctx context.Context) (gone bool) {
	return a.tab.run(ctx, a.frame, "withdrawn", &gone, a.local) == nil && gone
}

// actsOnClick reports whether the browser itself does something for a click on n.
func actsOnClick(n *semantic.Node) bool {
	href := n.Attr("href")
	return n.Tag == "input" || n.Tag == "summary" || n.Tag == "button" && n.Role == "button" ||
		href != "" && href != "#" && !strings.HasPrefix(href, "javascript:")
}

// listeners reports whether the page may have heard a press on the mark, and whether the mark itself listens for a
// click. A press that nothing heard has done nothing.
func (a *Aim) listeners(ctx context.Context) (heard, awaited bool) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	s, document, err := a.tab.documentOf(ctx, a.frame)
	element, elementErr := pageHandle(ctx, a.session(), a.object, objectGroup)
	if err != nil || elementErr != nil {
		return true, true
	}
	described := send(s, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: document})
	own := send(s, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: element, Depth: new(int64(-1)), Pierce: new(true)})
	all, err := call(ctx, s, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: document, Depth: new(int64(-1)), Pierce: new(true)})
	root, rootErr := described.wait(ctx)
	inside, ownErr := own.wait(ctx)
	if errors.Join(err, rootErr, ownErr) != nil {
		return true, true
	}
	above := []cdp.BackendNodeID{root.Node.BackendNodeID}
	for n := range a.mark.Node.Ancestors() {
		above = append(above, cdp.BackendNodeID(n.ID))
	}
	all.Listeners = slices.DeleteFunc(all.Listeners, func(l *domdebugger.EventListener) bool { return !slices.Contains(above, l.BackendNodeID) })
	// What changed while the press was being handled shows a listener that may have gone with its node, or is on the window.
	heard = a.tab.told("answered") > 0 || listensFor(slices.Concat(inside.Listeners, all.Listeners), "pointerdown", "mousedown", "pointerup", "mouseup")
	return heard, listensFor(inside.Listeners, "click", "dblclick")
}

func listensFor(listeners []*domdebugger.EventListener, types ...string) bool {
	return slices.ContainsFunc(listeners, func(l *domdebugger.EventListener) bool { return slices.Contains(types, l.Type) })
}
