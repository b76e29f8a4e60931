package browser

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"io"
	"math"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	cdpio "github.com/chromedp/cdproto/io"
	"github.com/chromedp/cdproto/page"

	"github.com/dpcli/dpcli/internal/annotate"
	"github.com/dpcli/dpcli/semantic"
)

// The limits of a screenshot, in pixels of the image. Past the first, graphics drivers repeat or blank the content.
const (
	MaxPictureSide   = 16_384
	MaxPicturePixels = 40_000_000
)

// ErrNotDrawn is the error for a picture of an element that takes up no room on the page.
var ErrNotDrawn = errors.New("the element is not drawn")

// Shot says what to take a picture of: an element, else the full page, else the viewport.
type Shot struct {
	Element *semantic.Node
	Full    bool
	JPEG    bool
	// MaxSide, if set, takes the place of MaxPictureSide.
	MaxSide int
}

// Picture is an image of a part of the page.
type Picture struct {
	Data          []byte
	Width, Height int
	// Area is the part that it shows, measured as the bounds of nodes now are.
	Area semantic.Bounds
	// Cut is true if the limits left out the bottom or the right of what was asked for.
	Cut bool
	// Gaps is true if frames of other origins were too many or too wide to draw in full.
	Gaps bool
}

// Screenshot takes a picture, as PNG unless JPEG is asked for. It scrolls an element into view first.
func (t *Tab) Screenshot(ctx context.Context, shot Shot) (*Picture, error) {
	// A tab that has loaded behind another has no surface to copy, and the browser would wait for one without end.
	if err := do(ctx, t.session, page.BringToFront, none); err != nil {
		return nil, err
	}
	var box semantic.Bounds
	var err error
	if shot.Element != nil {
		if box, err = t.showBox(ctx, shot.Element); err != nil {
			return nil, err
		}
	}
	l, err := t.lens(ctx)
	if err != nil {
		return nil, err
	}
	p := &Picture{Area: l.viewport}
	if shot.Element != nil {
		p.Area = annotate.Overlap(box, l.whole)
	} else if shot.Full {
		p.Area = l.whole
	}
	if p.Area.Width < 1 || p.Area.Height < 1 {
		return nil, ErrNotDrawn
	}
	var density float64
	if err := t.run(ctx, t.main(), "pixelRatio", &density); err != nil {
		return nil, err
	}
	p.fit(density*l.scale, float64(cmp.Or(shot.MaxSide, MaxPictureSide)))
	if p.Data, err = t.expose(ctx, l, p.Area, shot.JPEG); err != nil {
		return nil, err
	}
	if !l.shows(p.Area) {
		if err := t.fillFrames(ctx, l, p); err != nil {
			return nil, err
		}
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(p.Data)) // annotate registers both formats
	p.Width, p.Height = size.Width, size.Height
	return p, err
}

// lens is how the page stands in its window. Its bounds count from the layout viewport, as those of nodes do.
type lens struct {
	viewport, whole semantic.Bounds
	// scale is below 1 where a phone shrinks a wide page. zoom is the browser's own.
	scale, zoom float64
}

func (t *Tab) lens(ctx context.Context) (lens, error) {
	metrics, err := call(ctx, t.session, page.GetLayoutMetrics, none)
	if err != nil {
		return lens{}, err
	}
	seen, content := metrics.CSSVisualViewport, metrics.CSSContentSize
	return lens{
		viewport: semantic.Bounds{X: seen.OffsetX, Y: seen.OffsetY, Width: seen.ClientWidth, Height: seen.ClientHeight},
		whole:    semantic.Bounds{X: seen.OffsetX - seen.PageX, Y: seen.OffsetY - seen.PageY, Width: content.Width, Height: content.Height},
		scale:    seen.Scale, zoom: cmp.Or(seen.Zoom, 1),
	}, nil
}

// shows reports whether an area is on screen, give or take the rounding.
func (l lens) shows(area semantic.Bounds) bool {
	seen := annotate.Overlap(area, l.viewport)
	return seen.Width > area.Width-1 && seen.Height > area.Height-1
}

func (t *Tab) expose(ctx context.Context, l lens, area semantic.Bounds, jpeg bool) ([]byte, error) {
	params := page.CaptureScreenshotParams{CaptureBeyondViewport: new(!l.shows(area)), Clip: &page.Viewport{
		X: (area.X - l.whole.X) * l.zoom, Y: (area.Y - l.whole.Y) * l.zoom, Width: area.Width * l.zoom, Height: area.Height * l.zoom, Scale: l.scale}}
	if jpeg {
		params.Format = page.CaptureScreenshotFormatJpeg
	}
	got, err := call(ctx, t.session, page.CaptureScreenshot, params)
	return got.Data, err
}

// fit cuts the area to the limits, at density pixels of the image to one of the page.
func (p *Picture) fit(density, side float64) {
	width := min(p.Area.Width, math.Floor(side/density))
	height := min(p.Area.Height, math.Floor(min(side, MaxPicturePixels/(width*density))/density))
	p.Cut = width < p.Area.Width || height < p.Area.Height
	p.Area.Width, p.Area.Height = width, height
}

// showBox scrolls a node into view and returns the whole pixels that it then covers.
func (t *Tab) showBox(ctx context.Context, n *semantic.Node) (box semantic.Bounds, err error) {
	if n.StandIn != nil {
		n = n.StandIn
	}
	if !n.Visibility.Visible {
		return box, ErrNotDrawn
	}
	e, err := t.Element(ctx, n)
	if err != nil {
		return box, err
	}
	// The browser refuses for an element whose children alone have boxes, and then it stays where it is.
	if err := do(ctx, e.session(), dom.ScrollIntoViewIfNeeded, dom.ScrollIntoViewIfNeededParams{BackendNodeID: cdp.BackendNodeID(n.ID)}); err != nil && !refused(err) {
		return box, err
	}
	// A cross-site frame passes the scrolling on to the page around it a moment later.
	if err := t.run(ctx, t.main(), "painted", nil); err != nil {
		return box, err
	}
	v, err := t.Capture(ctx)
	if err != nil {
		return box, err
	}
	now := v.NodeOf(n.Doc.Frame, n.ID)
	if now == nil || now.Doc.Loader != n.Doc.Loader {
		return box, ErrDetached
	}
	return wholePixels(annotate.Box(now)), nil
}

// PDF prints the page to w, with its backgrounds, on the paper that its styles ask for or else on Letter.
func (t *Tab) PDF(ctx context.Context, w io.Writer) error {
	// A stream keeps a long document from being one message.
	got, err := call(ctx, t.session, page.PrintToPDF, page.PrintToPDFParams{
		PrintBackground: new(true), PreferCSSPageSize: new(true), TransferMode: page.PrintToPDFTransferModeReturnAsStream})
	if err != nil {
		return err
	}
	defer send(t.session, cdpio.Close, cdpio.CloseParams{Handle: got.Stream})
	for {
		chunk, err := call(ctx, t.session, cdpio.Read, cdpio.ReadParams{Handle: got.Stream, Size: 1 << 20})
		if err == nil {
			_, err = w.Write(chunk.Data)
		}
		if err != nil || chunk.EOF {
			return err
		}
	}
}
