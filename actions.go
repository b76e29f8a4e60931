package dpcli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/dpcli/dpcli/internal/act"
	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/locator"
	"github.com/dpcli/dpcli/semantic"
)

func actionCommands() []Command {
	return []Command{
		define("click", "Click a control.", acts, (*call).click),
		define("type", "Replace the text of a field.", acts, (*call).typeText),
		define("press", "Press a key, on a control or on whatever has the focus.", acts, (*call).press),
		define("select", "Choose from a dropdown, native or custom.", acts, (*call).selectOption),
		define("check", "Turn a checkbox, switch or radio button on.", acts, (*call).checkOn),
		define("uncheck", "Turn a checkbox or switch off.", acts, (*call).checkOff),
		define("hover", "Move the pointer onto something.", acts, (*call).hover),
		define("upload", "Give files to a file input, a button that asks for them, or a drop zone.", acts, (*call).upload),
		define("drag", "Drag one thing onto another.", acts, (*call).drag),
		define("scroll", "Scroll the page or a box, or bring something into view.", acts, (*call).scroll),
		define("back", "Go to the previous page.", acts, (*call).back),
		define("forward", "Go to the next page.", acts, (*call).forward),
		define("reload", "Load the page again.", acts, (*call).reload),
		define("wait", "Wait until a text, an element, an address or a script says so.", reads, (*call).wait),
	}
}

// Acted says which element got the input. It is zero for an action that was given no target.
type Acted struct {
	Target ActedTarget `json:"target,omitzero"`
	// TargetState is how the element stood when it got the input.
	TargetState semantic.Visibility `json:"target_state,omitzero"`
}

// ActedTarget is an element as an action found it.
type ActedTarget struct {
	Ref Ref `json:"ref"`
	// Locator is the one that was given, or else the element's path.
	Locator string `json:"locator"`
	Role    string `json:"role"`
	Name    string `json:"name"`
	// Healed is true if the page had replaced the ref's node, and the same thing was found in another.
	Healed bool `json:"healed,omitzero"`
	// MatchCount is how many visible elements a locator matched. The first got the input.
	MatchCount int `json:"match_count,omitzero"`
}

func (t ActedTarget) String() string {
	line := label(t.Ref, t.Role, t.Name)
	if t.Healed {
		line += " (healed: the page had redrawn it)"
	}
	if t.MatchCount > 1 {
		line += fmt.Sprintf(" (first of %d matches)", t.MatchCount)
	}
	return line
}

func label(ref Ref, role, name string) string {
	line := string(ref)
	if role != "generic" && role != "none" && role != "" {
		line += " " + role
	}
	if name != "" {
		line += " " + quote(name)
	}
	return line
}

func nameOf(n *semantic.Node) string {
	const most = 60
	if n.IsField() {
		return semantic.Clip(n.Name, most)
	}
	return semantic.Clip(cmp.Or(n.Name, n.VisibleText(4*most)), most)
}

func actedTarget(h act.Hit, given Target) ActedTarget {
	if h.Healed {
		h.View.Refs.Told(h.Ref)
	}
	return ActedTarget{Ref: h.Ref, Locator: cmp.Or(given.Locator, new(locator.Paths).Of(h.Node)), Role: h.Node.Role, Name: nameOf(h.Node),
		Healed: h.Healed, MatchCount: h.Matches}
}

// aimed is an action on its way through the loop.
type aimed struct {
	*act.Actor
	target act.Target
}

// drive runs an action of the loop and reports it. The target may be zero.
func (c *call) drive(t Target, kind refKind, noChanges bool, do func(aimed) error) (acted Acted, effect Effect, err error) {
	if t.Ref != "" {
		if err := c.vet(t.Ref, kind); err != nil {
			return acted, effect, err
		}
	}
	a := &act.Actor{Tab: c.tab, Look: c.lookFor, Patience: cmp.Or(c.Timeout, act.Patience)}
	defer a.Close()
	if err = do(aimed{a, act.Target(t)}); err == nil && c.tab.Info().Gone && !c.endsInEvent(browser.ErrGone) {
		err = browser.ErrGone
	}
	if err != nil {
		return acted, effect, actionError(err, t, a.Delivered)
	}
	if a.Hit.Node != nil {
		acted = Acted{actedTarget(a.Hit, t), semantic.Visibility{Visible: true, InViewport: true, InteractableNow: a.Hit.Node.Control && !a.Hit.Node.States.Disabled}}
	}
	for _, note := range a.Notes {
		c.warn(note)
	}
	var after *view
	if a.Seen {
		after = c.state().last
	}
	effect, err = c.observeAs(after, a.Settled, noChanges || c.ctx.Err() != nil && !c.tab.Closed())
	return acted, effect, err
}

func (c *call) lookFor(fresh bool) (act.View, error) {
	look := c.recall
	if fresh {
		look = c.look
	}
	v, err := look()
	if err != nil {
		return act.View{}, err
	}
	return act.View{View: v.View, Refs: v.refs}, nil
}

// actionError gives a failure of the loop its code.
func actionError(err error, t Target, delivered bool) error {
	if r, ok := errors.AsType[*act.Refusal](err); ok {
		return refusalError(r, t)
	}
	if e, ok := errors.AsType[*act.NoMatchError](err); ok {
		if e.Hidden > 0 {
			return newError(ErrNotInteractable, "%v", e).with(Details{Locator: e.Locator, Reason: string(browser.Hidden), Visible: new(false),
				InViewport: new(false), InteractableNow: new(false), Hint: obstacleHints[browser.Hidden]})
		}
		return newError(ErrElementNotFound, "%v", e).with(Details{Locator: e.Locator})
	}
	e := *classify(err)
	if delivered {
		e.Details.Delivered, e.Details.Hint = true, "The input was delivered, so do not simply repeat it. "+e.Details.Hint
	}
	return &e
}

var obstacleHints = map[browser.ObstacleKind]string{
	browser.Changed:     "Wait until the page is calm, and try again.",
	browser.Disabled:    "Do first what enables it, such as filling in the form, or raise --timeout.",
	browser.Inert:       "Finish or close what the page has put in front.",
	browser.Hidden:      "Open or hover over whatever shows it.",
	browser.Moving:      "Try again, or raise --timeout.",
	browser.Untouchable: "The page has turned it off: do first what enables it.",
	browser.Unfocused:   "Click it, and see what the page opens.",
	browser.ReadOnly:    "Click it: a picker may open.",
	browser.Unfit:       "Use the command that fits, or another element.",
	browser.Mismatch:    "Correct the value and call again.",
	browser.NoOption:    "Give an option's label or value.",
}

func refusalError(r *act.Refusal, t Target) *Error {
	n := r.Node
	e := newError(ErrNotInteractable, "%s %v", label(r.Ref, n.Role, nameOf(n)), r).with(Details{Ref: r.Ref, Locator: t.Locator})
	d := &e.Details
	if r.Fault != nil {
		d.Reason, d.Delivered, d.Hint = "rejected", true, r.Fault.Hint
		return e
	}
	kind := r.Obstacle.Kind
	d.Reason, d.Hint = string(kind), obstacleHints[kind]
	d.Visible, d.InViewport, d.InteractableNow = new(kind != browser.Hidden), new(n.Visibility.InViewport), new(false)
	d.Enabled = new(kind != browser.Disabled && !n.States.Disabled)
	switch {
	case kind == browser.Mismatch:
		e.Code = ErrInvalidInput
	case kind == browser.NoOption:
		e.Code = ErrElementNotFound
	case r.Cover != nil:
		d.Reason, d.CoveredBy = string(browser.Covered), r.View.Ref(r.Cover)
		e.Message += " by " + label(d.CoveredBy, r.Cover.Role, nameOf(r.Cover))
		d.Hint = fmt.Sprintf("Close %s or act on it first; snapshot %[1]s shows its controls.", d.CoveredBy)
	}
	return e
}
