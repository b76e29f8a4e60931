package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/refs"
	"github.com/dpcli/dpcli/semantic"
)

// Condition is what to wait for: all of its parts that are set, or with Gone none of them.
type Condition struct {
	Target        Target
	Text, URL, JS string
	Gone          bool
}

// UnmetError is a wait that ran out of time. It says what was last seen.
type UnmetError struct{ Seen string }

func (e *UnmetError) Error() string { return e.Seen }

// Wait returns once the condition holds.
func (a *Actor) Wait(ctx context.Context, c Condition) error {
	const poll, freshEvery = 50 * time.Millisecond, 5
	seen := "the page has not answered"
	for round := 0; ; round++ {
		began := time.Now()
		// Styles can show and hide things without any change to the DOM.
		unmet, err := a.unmet(ctx, c, round%freshEvery == 0)
		if err == nil && unmet == "" {
			return nil
		}
		if err == nil {
			// A large page gets as much time to itself as a capture takes from it.
			seen, err = unmet, browser.Sleep(ctx, max(poll, time.Since(began)))
		}
		if ranOut(err) {
			return &UnmetError{seen}
		} else if err != nil && !errors.Is(err, browser.ErrDetached) {
			return err
		}
	}
}

// unmet describes a part of the condition that does not hold, or returns "".
func (a *Actor) unmet(ctx context.Context, c Condition, fresh bool) (string, error) {
	say := func(what string) string {
		if c.Gone {
			return what + " is still there"
		}
		return what + " has not appeared"
	}
	if url := a.Tab.Info().URL; c.URL != "" && matchesURL(c.URL, url) == c.Gone {
		return fmt.Sprintf("the address is %q", short(url)), nil
	}
	if c.JS != "" {
		if seen, err := a.unmetScript(ctx, c); seen != "" || err != nil {
			return seen, err
		}
	}
	if c.Text != "" {
		v, err := a.Look(fresh)
		if fresh = false; err != nil || shows(v.Tree, c.Text) == c.Gone {
			return say(fmt.Sprintf("the text %q", short(c.Text))), err
		}
	}
	if c.Target == (Target{}) {
		return "", nil
	}
	_, err := a.find(ctx, c.Target, fresh)
	stale, _ := errors.AsType[*refs.Error](err)
	_, absent := errors.AsType[*NoMatchError](err)
	// A ref from another page has gone, and will not come back.
	if absent = absent || stale != nil && (c.Gone || stale.Outcome != ""); err != nil && !absent {
		return "", err
	}
	if absent != c.Gone {
		return say(string(c.Target.Ref) + c.Target.Locator), nil
	}
	return "", nil
}

func (a *Actor) unmetScript(ctx context.Context, c Condition) (string, error) {
	value, err := a.Tab.Eval(ctx, c.JS, nil)
	// A script may well throw until what it asks about is there.
	if thrown, ok := errors.AsType[*browser.ScriptError](err); ok && !strings.HasPrefix(thrown.Exception, "SyntaxError") {
		first, _, _ := strings.Cut(thrown.Exception, "\n")
		return "the script throws " + first, nil
	}
	falsy := slices.Contains([]string{"", "null", "false", "0", "-0", `""`, `"NaN"`}, string(value))
	if err != nil || falsy == c.Gone {
		return "", err
	}
	return "the script gives " + short(string(value)), nil
}

func shows(t *semantic.Tree, text string) bool {
	text = strings.ToLower(semantic.Squash(text))
	has := func(s string) bool { return strings.Contains(strings.ToLower(s), text) }
	return has(t.Root().VisibleText(0)) ||
		slices.ContainsFunc(t.Nodes, func(n *semantic.Node) bool {
			return n.Visibility.Visible && (has(n.Value) || n.NameFrom == semantic.NameAttr && has(n.Name))
		})
}

// matchesURL reports whether url holds the parts of pattern, between its stars, in order.
func matchesURL(pattern, url string) bool {
	for part := range strings.SplitSeq(pattern, "*") {
		var found bool
		if _, url, found = strings.Cut(url, part); !found {
			return false
		}
	}
	return true
}
