package dpcli

import "context"

// BackRequest asks for the previous page.
type BackRequest struct {
	NoChanges bool `json:"no_changes,omitzero" help:"Leave the page's outline out of the reply."`
}

// BackResult is the page that a step back led to.
type BackResult struct {
	Effect
	Reply
}

// Back goes to the previous page. With none it is ErrNavigationFailed.
func (s *Session) Back(ctx context.Context, req BackRequest) (*BackResult, error) {
	return invoke[BackResult](ctx, s, "back", &req)
}

func (c *call) back(req *BackRequest) (*BackResult, error) {
	return c.travel(req.NoChanges, func() error { return c.tab.Travel(c.ctx, -1) })
}

// ForwardRequest asks for the next page.
type ForwardRequest BackRequest

// ForwardResult is the page that a step forward led to.
type ForwardResult BackResult

// Forward goes to the next page. With none it is ErrNavigationFailed.
func (s *Session) Forward(ctx context.Context, req ForwardRequest) (*ForwardResult, error) {
	return invoke[ForwardResult](ctx, s, "forward", &req)
}

func (c *call) forward(req *ForwardRequest) (*ForwardResult, error) {
	res, err := c.travel(req.NoChanges, func() error { return c.tab.Travel(c.ctx, 1) })
	return (*ForwardResult)(res), err
}

// ReloadRequest asks to load the page again.
type ReloadRequest BackRequest

// ReloadResult is the page as it loaded.
type ReloadResult BackResult

// Reload loads the page again. Its refs become stale.
func (s *Session) Reload(ctx context.Context, req ReloadRequest) (*ReloadResult, error) {
	return invoke[ReloadResult](ctx, s, "reload", &req)
}

func (c *call) reload(req *ReloadRequest) (*ReloadResult, error) {
	res, err := c.travel(req.NoChanges, func() error { return c.tab.Reload(c.ctx) })
	return (*ReloadResult)(res), err
}

func (c *call) travel(noChanges bool, step func() error) (res *BackResult, err error) {
	res = &BackResult{}
	if _, res.Effect, err = c.drive(Target{}, anyKind, noChanges, func(a aimed) error { return a.Run(c.ctx, step) }); err != nil {
		return nil, err
	}
	res.moved = true
	res.add(res.lines())
	return res, nil
}
