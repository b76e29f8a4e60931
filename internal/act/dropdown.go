package act

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/semantic"
)

// opensList refuses a control that select would only set off by clicking it.
func opensList(n *semantic.Node) error {
	announces := n.HasAttr("aria-haspopup") || n.HasAttr("aria-expanded") || n.Role == "combobox" || n.Role == "listbox"
	submits := n.Tag == "button" && n.Attr("type") != "button" && slices.ContainsFunc(slices.Collect(n.Ancestors()), func(a *semantic.Node) bool { return a.Tag == "form" })
	if !announces && (submits || n.Role == "link" || n.IsToggle() || isOption(n) || n.Tag == "input" && !n.IsField()) {
		return unfit("is not a dropdown: use click")
	}
	return nil
}

// dropdown is a control that the page has built to choose from a list.
type dropdown struct {
	*Actor
	Hit // the control, in the latest view
	// closed holds what could be seen before the list opened.
	closed map[nodeID]bool
	opened bool
}

type nodeID struct {
	frame string
	id    int64
}

func idOf(n *semantic.Node) nodeID { return nodeID{n.Doc.Frame, n.ID} }

func (a *Actor) selectCustom(ctx context.Context, h Hit, values []string) (chosen []browser.Option, err error) {
	defer func() { a.Hit = h }()
	d := &dropdown{Actor: a, Hit: h}
	for _, value := range values {
		option, err := d.choose(ctx, value)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, option)
	}
	return chosen, nil
}

func (d *dropdown) choose(ctx context.Context, value string) (browser.Option, error) {
	if d.Node == nil {
		return browser.Option{}, fault(d.Actor.Hit, seeWhy, "was chosen, and the dropdown went away before %q could be", short(value))
	}
	control, shown := d.Hit, shownBy(d.Node)
	node, option, err := d.search(ctx, value)
	if err != nil {
		d.dismiss(ctx)
		return option, explain(control, err)
	}
	if option.Selected && !d.opened || option.Selected && multiple(node) { // a click would take it off again
		d.dismiss(ctx)
		d.Settled = true
		return option, nil
	}
	picked := Hit{Ref: d.View.Ref(node)}
	if err := d.plainClick(ctx, Target{Ref: picked.Ref}); err != nil {
		return option, err
	}
	if found, err := d.View.Refs.Find(d.Ref); err == nil {
		d.View.Refs.Acted(found.Node) // the choice may become its name
	}
	if err := d.refresh(ctx); err != nil {
		return option, err
	}
	option.Selected = true
	return option, d.verify(control, picked.Ref, option, shown)
}

// refresh lets the page settle and finds the control again.
func (d *dropdown) refresh(ctx context.Context) error {
	was := d.Node
	now, err := d.after(ctx, d.Hit)
	if now.Node == nil && now.View.View != nil && was != nil {
		if n := now.View.NodeOf(was.Doc.Frame, was.ID); n != nil && n.Visibility.Visible && n.Doc.Loader == was.Doc.Loader {
			now.Node, now.Ref = n, now.View.Ref(n)
		}
	}
	d.Hit = now
	return err
}

// search opens the list and looks for an option: as it is, then once it has loaded, by typing, and by scrolling.
func (d *dropdown) search(ctx context.Context, value string) (*semantic.Node, browser.Option, error) {
	if len(d.options()) == 0 {
		if err := d.open(ctx); err != nil {
			return nil, browser.Option{}, err
		}
	}
	deadline := time.Now().Add(d.patience(ctx))
	var met []browser.Option
	for typed, scrolls := false, 0; d.View.View != nil; {
		nodes := d.options()
		options := describe(nodes)
		i, err := pick(options, value)
		if o, _ := errors.AsType[*browser.Obstacle](err); o == nil {
			return nodes[i], options[i], nil
		} else if o.Kind != browser.NoOption {
			return nil, browser.Option{}, err
		}
		met = append(met, slices.DeleteFunc(options, func(o browser.Option) bool { return slices.Contains(met, o) })...)
		switch field := d.filter(); {
		case field != nil && !typed:
			typed, deadline = true, time.Now().Add(d.patience(ctx))
			_, err = d.Type(ctx, Target{Ref: d.View.Ref(field)}, Text{Text: value})
		case len(nodes) > 0 && d.scrollOn(ctx, nodes[0], scrolls):
			scrolls, err = scrolls+1, nil
		case time.Now().After(deadline) || scrolls > 1:
			_, err = pick(met, value)
			return nil, browser.Option{}, err
		default:
			err = browser.Sleep(ctx, 100*time.Millisecond)
		}
		if err = cmp.Or(err, d.refresh(ctx)); err != nil {
			return nil, browser.Option{}, err
		}
	}
	return nil, browser.Option{}, context.Cause(ctx)
}

func (d *dropdown) open(ctx context.Context) error {
	d.closed = map[nodeID]bool{}
	for _, n := range d.View.Nodes {
		if n.Visibility.Visible {
			d.closed[idOf(n)] = true
		}
	}
	if err := d.plainClick(ctx, Target{Ref: d.Ref}); err != nil {
		return err
	}
	d.opened = true
	return d.refresh(ctx)
}

// dismiss closes a list that we opened and that is still there, so that it covers nothing.
func (d *dropdown) dismiss(ctx context.Context) {
	if escape, err := browser.ParseChord("Escape"); err == nil && d.opened && d.View.View != nil && len(d.options()) > 0 {
		_ = d.Press(ctx, Target{}, escape) // the caller has its answer already
	}
}

// scrollOn moves a list that draws only the options in view: to its top first, then down. It reports false at the end.
func (d *dropdown) scrollOn(ctx context.Context, option *semantic.Node, round int) bool {
	for list := range option.Ancestors() {
		if option.Depth-list.Depth > 5 || list.Tag == "body" {
			break
		}
		el, err := d.Tab.Element(ctx, list)
		if err != nil {
			return false
		}
		by := browser.Distance{Axis: "y", Screens: 0.9, Own: true}
		if round == 0 {
			by.Screens = -1e6
		}
		d.follow()
		if s, err := el.Scroll(ctx, by); err != nil || s.Range > 0 {
			return err == nil && (s.Moved > 0 || round == 0)
		}
	}
	return false
}

// filter returns the field that narrows the list: the control, one inside it, or one that the list brought along.
func (d *dropdown) filter() *semantic.Node {
	for _, n := range d.View.Nodes {
		if n.Tag == "input" && n.IsField() && n.Visibility.Visible && !n.States.ReadOnly &&
			(d.Node != nil && d.Node.Contains(n) || d.opened && !d.closed[idOf(n)] && n.States.Focused) {
			return n
		}
	}
	return nil
}

func isOption(n *semantic.Node) bool {
	return n.Role == "option" || n.Role == "treeitem" || strings.HasPrefix(n.Role, "menuitem")
}

// options returns what can be chosen now: by the control's own word, else by role among what has appeared, else any text that has.
func (d *dropdown) options() []*semantic.Node {
	var lists []*semantic.Node
	if d.Node != nil {
		lists = append(owned(d.View.Tree, d.Node), d.Node)
	}
	inList := func(n *semantic.Node) bool {
		return slices.ContainsFunc(lists, func(l *semantic.Node) bool { return l.Contains(n) })
	}
	appeared := func(n *semantic.Node) bool {
		return d.opened && !d.closed[idOf(n)] || !d.opened && d.Node != nil && d.Node.States.Expanded && len(lists) == 1 && isOption(n) && floats(n)
	}
	for _, fits := range []func(*semantic.Node) bool{
		func(n *semantic.Node) bool { return isOption(n) && inList(n) },
		func(n *semantic.Node) bool { return isOption(n) && appeared(n) },
		func(n *semantic.Node) bool { return appeared(n) && n != d.Node && !n.IsField() && plainOption(n) },
	} {
		var found []*semantic.Node
		for _, n := range d.View.Nodes {
			if n.Visibility.Visible && !n.IsText() && fits(n) {
				found = append(found, n)
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func floats(n *semantic.Node) bool {
	return slices.ContainsFunc(slices.Collect(n.Ancestors()), func(a *semantic.Node) bool { return a.Style.Floating })
}

// plainOption reports whether n is a line of a list that has no roles.
func plainOption(n *semantic.Node) bool {
	return n.Control && n.Name != "" || n.HasOwnText() && !n.Parent.Control && !n.Parent.HasOwnText()
}

// owned returns the lists that a control, or a field inside it, names as its own.
func owned(t *semantic.Tree, control *semantic.Node) (lists []*semantic.Node) {
	var ids []string
	for _, n := range t.Subtree(control) {
		ids = append(ids, strings.Fields(n.Attr("aria-controls")+" "+n.Attr("aria-owns"))...)
	}
	for _, n := range t.Nodes {
		if len(ids) > 0 && n.Doc == control.Doc && slices.Contains(ids, n.Attr("id")) {
			lists = append(lists, n)
		}
	}
	return lists
}

func describe(nodes []*semantic.Node) []browser.Option {
	options := make([]browser.Option, len(nodes))
	for i, n := range nodes {
		label := cmp.Or(n.Name, n.VisibleText(maxShownLen))
		// A single list marks the option under the cursor as selected, whether or not it was chosen.
		selected := n.States.Checked || n.States.Selected && !n.States.Guessed && multiple(n)
		options[i] = browser.Option{Label: label, Value: cmp.Or(n.Attr("data-value"), n.Attr("value"), label), Disabled: n.States.Disabled, Selected: selected}
	}
	return options
}

func multiple(option *semantic.Node) bool {
	return option.Role == "menuitemcheckbox" ||
		slices.ContainsFunc(slices.Collect(option.Ancestors()), func(a *semantic.Node) bool { return a.Attr("aria-multiselectable") == "true" })
}

// shownBy returns what a control shows of its choice. Beside a search field, that stands in the box around it.
func shownBy(control *semantic.Node) string {
	if control.Tag != "input" {
		return cmp.Or(control.Value, control.VisibleText(0))
	}
	box := control
	for box.Parent != nil && control.Depth-box.Depth < 3 && box.Parent.Bounds.Height < 3*control.Bounds.Height+20 {
		box = box.Parent
	}
	return semantic.Squash(control.Value + " " + box.VisibleText(0))
}

// verify looks for a sign that the page took the choice.
func (d *dropdown) verify(control Hit, picked semantic.Ref, option browser.Option, before string) error {
	if d.Node == nil {
		d.note("the dropdown could not be read back")
		return nil
	}
	now, _ := d.View.Refs.Find(picked) // an error leaves the node nil
	listed, shown := now.Node != nil, shownBy(d.Node)
	switch {
	case listed && (now.Node.States.Selected || now.Node.States.Checked || now.Node.States.Current):
	case shown != before && (!listed || !d.Node.Contains(now.Node)):
		if !strings.Contains(essence(shown), essence(option.Label)) {
			d.note("it shows " + short(shown))
		}
	case !listed && strings.Contains(essence(shown), essence(option.Label)):
	case !listed && d.Node.Role != "combobox":
		d.note("the option was clicked; the control does not show what is chosen")
	default:
		return fault(control, seeWhy, "does not show %q after that option was clicked", short(option.Label))
	}
	d.opened = d.opened && listed
	return nil
}
