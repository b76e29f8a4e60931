package browser

import (
	"context"
	"slices"

	"github.com/chromedp/cdproto/dom"

	"github.com/dpcli/dpcli/semantic"
)

// affine maps the points of one viewport to those of another.
type affine struct{ origin, x, y Point }

func shift(dx, dy float64) affine { return affine{Point{dx, dy}, Point{1, 0}, Point{0, 1}} }

func (m affine) apply(p Point) Point {
	return Point{m.origin.X + p.X*m.x.X + p.Y*m.y.X, m.origin.Y + p.X*m.x.Y + p.Y*m.y.Y}
}

func (m affine) undo(p Point) Point {
	dx, dy, det := p.X-m.origin.X, p.Y-m.origin.Y, m.x.X*m.y.Y-m.y.X*m.x.Y
	return Point{(dx*m.y.Y - dy*m.y.X) / det, (dy*m.x.X - dx*m.x.Y) / det}
}

// onto returns the map from a viewport of the given size to a quad, whose own points m maps further.
func (m affine) onto(quad dom.Quad, size semantic.Bounds) (affine, bool) {
	if len(quad) < 8 || size.Width <= 0 || size.Height <= 0 {
		return m, false
	}
	o, right, down := m.apply(Point{quad[0], quad[1]}), m.apply(Point{quad[2], quad[3]}), m.apply(Point{quad[6], quad[7]})
	m = affine{o, Point{(right.X - o.X) / size.Width, (right.Y - o.Y) / size.Width}, Point{(down.X - o.X) / size.Height, (down.Y - o.Y) / size.Height}}
	return m, m.x.X*m.y.Y != m.y.X*m.x.Y
}

// findThrough takes the first of a frame's points that no document around it hides.
func (a *Aim) findThrough(ctx context.Context, seen sighting, nodes []*semantic.Node) error {
	owners := make([]*Element, len(nodes))
	for i, n := range nodes {
		var err error
		if owners[i], err = a.tab.Element(ctx, n); err != nil {
			return err
		}
		a.path = append(a.path, owners[i].frame)
	}
	maps, err := a.frameMaps(ctx, owners, seen.View)
	if err != nil {
		return err
	}
	a.toTab = maps[len(owners)]
	points := seen.Points
	for i, owner := range slices.Backward(owners) {
		there := make([]*Point, len(points))
		for j, p := range points {
			if p != nil {
				there[j] = new(maps[i].undo(a.toTab.apply(*p)))
			}
		}
		passed, err := owner.sight(ctx, "aimThrough", there)
		if err != nil {
			return err
		}
		for j, p := range passed.Points {
			if p == nil {
				points[j] = nil
			}
		}
		if i == 0 {
			a.toTab.origin = shift(-passed.View.X, -passed.View.Y).apply(a.toTab.origin)
		}
	}
	a.local = *points[slices.IndexFunc(points, func(p *Point) bool { return p != nil })]
	return nil
}

// frameMaps returns the map to the tab's viewport from the document of each owner, and last from the aim's own.
func (a *Aim) frameMaps(ctx context.Context, owners []*Element, innermost semantic.Bounds) ([]affine, error) {
	maps := []affine{shift(0, 0)}
	root := maps[0] // a renderer measures from the outermost frame that it holds
	for i, owner := range owners {
		if i > 0 && owner.session() != owners[i-1].session() {
			root = maps[i]
		}
		size := innermost
		if i+1 < len(owners) {
			if err := a.tab.run(ctx, owners[i+1].frame, "viewSize", &size); err != nil {
				return nil, err
			}
		}
		// A scroll in a cross-site frame reaches the documents around it a little later.
		if err := a.tab.run(ctx, owner.frame, "afterFrame", nil); err != nil {
			return nil, err
		}
		box, err := call(ctx, owner.session(), dom.GetBoxModel, dom.GetBoxModelParams{ObjectID: owner.object})
		if err != nil {
			return nil, detached(err)
		}
		m, ok := root.onto(box.Model.Content, size)
		if !ok {
			return nil, &Obstacle{Kind: Hidden}
		}
		maps = append(maps, m)
	}
	return maps, nil
}
