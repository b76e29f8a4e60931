package dpcli

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/dpcli/dpcli/fingerprint"
	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/refs"
	"github.com/dpcli/dpcli/locator"
	"github.com/dpcli/dpcli/semantic"
)

// Ref names a thing on a page: "e12" a control, "r3" anything else.
type Ref = semantic.Ref

// Target says what an action is aimed at. Set one of the two.
type Target struct {
	Ref     Ref    `json:"ref,omitzero" help:"Ref from a snapshot, such as e12."`
	Locator string `json:"locator,omitzero" help:"CSS, xpath:… or text:…, in place of a ref."`
}

// ByRef aims at a ref.
func ByRef(ref Ref) Target { return Target{Ref: ref} }

// ByLocator aims at the first visible match of a locator.
func ByLocator(locator string) Target { return Target{Locator: locator} }

// require checks that a target is given, and in one way only.
func (t Target) require() error {
	if t == (Target{}) {
		return invalid("give a ref or a locator").hint("Take a snapshot, and pass a ref such as e12.")
	}
	return t.allow()
}

// allow is require for a target that may be left out.
func (t Target) allow() error {
	if t.Ref != "" && t.Locator != "" {
		return invalid("give a ref or a locator, not both")
	}
	return checkLocator(t.Locator)
}

// checkLocator finds what can be found without a browser.
func checkLocator(loc string) error {
	if _, err := locator.Parse(loc); err != nil && loc != "" {
		return invalid("%v", err).with(Details{Locator: loc, Hint: locatorHint})
	}
	return nil
}

const locatorHint = "A locator is CSS, xpath:…, text:…, tag:… or @attribute=value."

// refKind is the kind of ref that a command takes, as the JSON names it.
type refKind string

const (
	anyKind       refKind = ""
	elementKind   refKind = "element"
	containerKind refKind = "container"
)

func kindOf(ref Ref) refKind {
	if ref.IsElement() {
		return elementKind
	}
	return containerKind
}

// vet refuses a ref that is stale or of the wrong kind, without looking at the page.
func (c *call) vet(ref Ref, want refKind) error {
	if err := c.book.Check(c.state().refs, c.tab.Info().PageID, ref); err != nil {
		return err
	}
	if want == anyKind || kindOf(ref) == want {
		return nil
	}
	d := Details{Ref: ref, Expected: string(want), Actual: string(kindOf(ref))}
	if want == elementKind {
		return newError(ErrInvalidRefType, "%s is a container, and this command needs a control", ref).with(d).
			hint("Use an e ref inside it: snapshot %s lists them.", ref)
	}
	return newError(ErrInvalidRefType, "%s is a control, and this command needs a container", ref).with(d).hint("Use an r ref around it.")
}

// lookAt captures the page and finds a ref in it. An empty ref gives a nil node.
func (c *call) lookAt(ref Ref, want refKind) (*view, *semantic.Node, error) {
	if ref != "" {
		if err := c.vet(ref, want); err != nil {
			return nil, nil, err
		}
	}
	v, err := c.look()
	if err != nil || ref == "" {
		return v, nil, err
	}
	found, err := v.refs.Find(ref)
	return v, found.Node, err
}

// locate returns the visible matches of a locator, in page order.
func (c *call) locate(v *view, loc string) ([]*semantic.Node, error) {
	found, err := c.tab.Query(c.ctx, v.View, loc)
	if _, bad := errors.AsType[*browser.LocatorError](err); bad {
		return nil, invalid("%v", err).with(Details{Locator: loc, Hint: locatorHint})
	}
	return slices.DeleteFunc(found, func(n *semantic.Node) bool { return !n.Visibility.Visible }), err
}

// ResolveLocatorRequest names the ref to look for again.
type ResolveLocatorRequest struct {
	Ref Ref `json:"ref" cmd:"required" help:"Ref of either kind."`
}

func (r *ResolveLocatorRequest) check(*caller) error { return needRef(r.Ref) }

func needRef(ref Ref) error {
	if ref == "" {
		return invalid("ref is missing")
	}
	return nil
}

// ResolveLocatorResult says where a ref's thing is now.
type ResolveLocatorResult struct {
	Ref         Ref    `json:"ref"`
	Fingerprint string `json:"fingerprint"`
	// Confidence is from 0 to 1.
	Confidence float64 `json:"confidence"`
	// Candidates each select just that node, the most durable first.
	Candidates []string `json:"locator_candidates"`
	// Outcome is "matched", "healed", "ambiguous" or "missing".
	Outcome string `json:"re_resolve_result"`
	Reply
}

// ResolveLocator looks for a ref's thing again and writes locators for it. A ref of another page is ErrRefStale.
func (s *Session) ResolveLocator(ctx context.Context, req ResolveLocatorRequest) (*ResolveLocatorResult, error) {
	return invoke[ResolveLocatorResult](ctx, s, "resolve-locator", &req)
}

func (c *call) resolveLocator(req *ResolveLocatorRequest) (*ResolveLocatorResult, error) {
	res := &ResolveLocatorResult{Ref: req.Ref, Candidates: []string{}}
	if last := c.state().last; last != nil {
		if was, err := last.refs.Find(req.Ref); err == nil {
			res.Fingerprint = last.refs.Index().ID(was.Node)
		}
	}
	v, n, err := c.lookAt(req.Ref, anyKind)
	if lost, ok := errors.AsType[*refs.Error](err); ok && lost.Outcome != "" {
		res.Outcome = string(lost.Outcome)
		res.say("%s %s", req.Ref, res.Outcome)
		return res, nil
	} else if err != nil {
		return nil, err
	}
	found, err := v.refs.Find(req.Ref)
	if err != nil {
		return nil, err
	}
	res.Fingerprint, res.Outcome, res.Confidence = v.refs.Index().ID(n), string(found.Outcome), math.Round(found.Confidence*100)/100
	if found.Outcome == fingerprint.Healed {
		v.refs.Told(req.Ref)
	}
	res.say("%s %s, confidence %g", req.Ref, res.Outcome, res.Confidence)
	for _, candidate := range locator.Candidates(n) {
		matches, err := c.locate(v, candidate)
		if err != nil && !errors.Is(err, ErrInvalidInput) {
			return nil, err
		}
		if len(matches) == 1 && matches[0] == n && !strings.Contains(candidate, semantic.Masked) {
			res.Candidates = append(res.Candidates, candidate)
			res.add(printable(candidate))
		}
	}
	return res, nil
}
