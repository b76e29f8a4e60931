package dpcli

import (
	"context"
	"errors"
	"time"

	"github.com/dpcli/dpcli/internal/act"
)

// WaitRequest holds conditions. The wait ends when all that are given hold, or with Gone when none does.
type WaitRequest struct {
	Target
	Text      string `json:"text,omitzero" cmd:"arg" help:"Text that the page shows, in any case."`
	URL       string `json:"url,omitzero" help:"Part of the address; * stands for anything."`
	JS        string `json:"js,omitzero" help:"JavaScript whose value is truthy."`
	Gone      bool   `json:"gone,omitzero" help:"Wait for the opposite."`
	NoChanges bool   `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

func (r *WaitRequest) check(from *caller) error {
	if r.Target == (Target{}) && r.Text == "" && r.URL == "" && r.JS == "" {
		return invalid("give something to wait for: text, ref, locator, url or js").hint("Actions wait by themselves for what they set off.")
	}
	if r.JS != "" {
		if err := from.script(); err != nil {
			return err
		}
	}
	return r.allow()
}

// WaitResult says how long the wait took, and what has changed.
type WaitResult struct {
	WaitedMS int64 `json:"waited_ms"`
	Effect
	Reply
}

// Wait waits for what a page does on a timer or for a server. Past the timeout it is ErrTimeout.
func (s *Session) Wait(ctx context.Context, req WaitRequest) (*WaitResult, error) {
	return invoke[WaitResult](ctx, s, "wait", &req)
}

func (c *call) wait(req *WaitRequest) (res *WaitResult, err error) {
	res = &WaitResult{}
	began := time.Now()
	until := act.Condition{Target: act.Target(req.Target), Text: req.Text, URL: req.URL, JS: req.JS, Gone: req.Gone}
	_, res.Effect, err = c.drive(Target{}, anyKind, req.NoChanges, func(a aimed) error {
		err := a.Wait(c.ctx, until)
		if unmet, ok := errors.AsType[*act.UnmetError](err); ok {
			return newError(ErrTimeout, "after %s, %v", c.timeout(), unmet).with(Details{Ref: req.Ref, Locator: req.Locator})
		} else if err != nil {
			return err
		}
		res.WaitedMS = time.Since(began).Milliseconds()
		c.begin(c.tab, true) // the wait may have used up the time for the reply
		return a.Run(c.ctx, func() error { return nil })
	})
	if err != nil {
		return nil, err
	}
	res.say("waited %d ms", res.WaitedMS)
	res.add(res.lines())
	return res, nil
}
