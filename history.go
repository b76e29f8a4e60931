package dpcli

import "context"

// HistoryRequest is the request of Back, Forward and Reload.
type HistoryRequest struct {
	NoChanges bool `json:"no_changes,omitzero" help:"Leave the page's outline out of the reply."`
}

// HistoryResult is the page that a step through the history led to.
type HistoryResult struct {
	Effect
	Reply
}

// Back goes to the previous page. With none it is ErrNavigationFailed.
func (s *Session) Back(ctx context.Context, req HistoryRequest) (*HistoryResult, error) {
	return invoke[HistoryResult](ctx, s, "back", &req)
}

// Forward goes to the next page. With none it is ErrNavigationFailed.
func (s *Session) Forward(ctx context.Context, req HistoryRequest) (*HistoryResult, error) {
	return invoke[HistoryResult](ctx, s, "forward", &req)
}

// Reload loads the page again. Its refs become stale.
func (s *Session) Reload(ctx context.Context, req HistoryRequest) (*HistoryResult, error) {
	return invoke[HistoryResult](ctx, s, "reload", &req)
}

func (c *call) back(req *HistoryRequest) (*HistoryResult, error) {
	return c.travel(req, func() error { return c.tab.Travel(c.ctx, -1) })
}

func (c *call) forward(req *HistoryRequest) (*HistoryResult, error) {
	return c.travel(req, func() error { return c.tab.Travel(c.ctx, 1) })
}

func (c *call) reload(req *HistoryRequest) (*HistoryResult, error) {
	return c.travel(req, func() error { return c.tab.Reload(c.ctx) })
}

func (c *call) travel(req *HistoryRequest, step func() error) (res *HistoryResult, err error) {
	res = &HistoryResult{}
	if _, res.Effect, err = c.drive(Target{}, anyKind, req.NoChanges, func(a aimed) error { return a.Run(c.ctx, step) }); err != nil {
		return nil, err
	}
	res.moved = true
	res.add(res.lines())
	return res, nil
}
