package dpcli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dpcli/dpcli/internal/annotate"
	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/project"
	"github.com/dpcli/dpcli/semantic"
)

// ScreenshotRequest says what to take a picture of. The default is the viewport.
type ScreenshotRequest struct {
	Target
	Out      string `json:"out,omitzero" cmd:"arg" help:"File to write, .png or .jpg."`
	Full     bool   `json:"full,omitzero" help:"The full page."`
	Annotate bool   `json:"annotate,omitzero" help:"Draw the refs of the controls."`
}

func (r *ScreenshotRequest) check(from *caller) error {
	if r.Full && r.Target != (Target{}) {
		return invalid("give full or an element, not both")
	}
	if ext := strings.ToLower(filepath.Ext(r.Out)); !slices.Contains([]string{"", ".png", ".jpg", ".jpeg"}, ext) {
		return invalid("a screenshot cannot be written as %s", ext).hint("Name a .png or .jpg file.")
	}
	if err := r.allow(); err != nil {
		return err
	}
	return from.destination(&r.Out)
}

// ScreenshotResult is a picture and where it was saved.
type ScreenshotResult struct {
	// Path is among the session's downloads if no Out was given. Those of an unnamed session go with Close.
	Path string `json:"path"`
	// Width and Height are in pixels of the image.
	Width  int `json:"width"`
	Height int `json:"height"`
	// Cut is true if the size limit left out the bottom or the right.
	Cut bool `json:"cut,omitzero"`
	// Refs are those that Annotate drew.
	Refs []Ref `json:"refs,omitzero"`
	Page Page  `json:"page"`
	Reply
}

// Image returns the picture, as PNG unless Out named a JPEG file.
func (r *ScreenshotResult) Image() []byte { return r.image }

// Screenshot takes a picture. It scrolls an element into view first. A picture has at most 16,384 pixels a side and 40
// million in all; a larger page is cut, with a warning.
func (s *Session) Screenshot(ctx context.Context, req ScreenshotRequest) (*ScreenshotResult, error) {
	return invoke[ScreenshotResult](ctx, s, "screenshot", &req)
}

// modelPictureSide is the longest side of a picture for a model, some of whose providers refuse any longer.
const modelPictureSide = 8000

func (c *call) screenshot(req *ScreenshotRequest) (*ScreenshotResult, error) {
	element, err := c.pictured(req.Target)
	if err != nil {
		return nil, err
	}
	shot := browser.Shot{Element: element, Full: req.Full, JPEG: strings.HasPrefix(strings.ToLower(filepath.Ext(req.Out)), ".jp")}
	if c.Guards != nil {
		shot.MaxSide = modelPictureSide
	}
	picture, err := c.tab.Screenshot(c.ctx, shot)
	if errors.Is(err, browser.ErrNotDrawn) {
		return nil, newError(ErrNotInteractable, "%v", err).with(Details{Ref: req.Ref, Locator: req.Locator, Reason: "hidden",
			Hint: "Take the picture of a region around it, or of the viewport."})
	} else if err != nil {
		return nil, err
	}
	res := &ScreenshotResult{Width: picture.Width, Height: picture.Height, Cut: picture.Cut, Page: c.freshPage(), Reply: Reply{image: picture.Data}}
	if res.Cut {
		res.Warnings = []string{fmt.Sprintf("the picture was cut at its size limit, to %dx%d pixels; scroll and take more for the rest", res.Width, res.Height)}
	}
	if picture.Gaps {
		res.Warnings = append(res.Warnings, "some frames that were off screen are blank; scroll to one and take its picture")
	}
	var legend string
	if req.Annotate {
		if legend, err = c.annotate(res, picture.Area); err != nil {
			return nil, err
		}
	}
	res.say("screenshot %dx%d", res.Width, res.Height)
	// A model is shown the picture, and has no use for a file that it did not ask for.
	if c.Guards == nil || req.Out != "" || c.batched {
		if res.Path, err = c.saveFile(req.Out, "screenshot.png", res.image); err != nil {
			return nil, err
		}
		res.text += " saved to " + printable(relative(c.WorkDir, res.Path))
	}
	res.add(legend)
	return res, nil
}

// pictured waits for the page, and returns the element that a target names, if it names one.
func (c *call) pictured(t Target) (*semantic.Node, error) {
	// A model must not see a local file in a frame that it may not read, and only a capture finds those.
	if t == (Target{}) && (c.Guards == nil || !strings.HasPrefix(c.tab.Info().URL, "file:")) {
		_, err := c.tab.AwaitDocument(c.ctx)
		return nil, err
	}
	v, n, err := c.lookAt(t.Ref, anyKind)
	if err != nil || t.Locator == "" {
		return n, err
	}
	matches, err := c.locate(v, t.Locator)
	if err != nil {
		return nil, err
	}
	if len(matches) == 0 {
		return nil, newError(ErrElementNotFound, "nothing visible matches %q", t.Locator).with(Details{Locator: t.Locator})
	}
	return matches[0], nil
}

// annotate draws the refs on a picture of an area, and returns the lines that say what each names.
func (c *call) annotate(res *ScreenshotResult, area semantic.Bounds) (legend string, err error) {
	const maxLines = 100
	v, err := c.look()
	if err != nil {
		return "", err
	}
	var marks []annotate.Mark
	var lines []string
	for i, n := range annotate.Controls(v.Tree, area) {
		res.Refs = append(res.Refs, v.Ref(n))
		if marks = append(marks, annotate.Mark{Label: string(n.Ref), Box: annotate.Box(n)}); i < maxLines {
			lines = append(lines, project.Line(v.Tree, n))
		}
	}
	if len(marks) > maxLines {
		lines = append(lines, fmt.Sprintf("… %d more; snapshot names them", len(marks)-maxLines))
	}
	res.image, err = annotate.Apply(res.image, area, marks)
	return strings.Join(lines, "\n"), err
}

// PDFRequest names the file to write.
type PDFRequest struct {
	Out string `json:"out,omitzero" cmd:"arg" help:"File to write."`
}

func (r *PDFRequest) check(from *caller) error { return from.destination(&r.Out) }

// PDFResult says where the PDF was saved.
type PDFResult struct {
	// Path is among the session's downloads if no Out was given. Those of an unnamed session go with Close.
	Path  string `json:"path"`
	Bytes int    `json:"bytes"`
	Page  Page   `json:"page"`
	Reply
}

// PDF prints the page with its backgrounds, on the paper that its styles ask for or else on Letter.
func (s *Session) PDF(ctx context.Context, req PDFRequest) (*PDFResult, error) {
	return invoke[PDFResult](ctx, s, "pdf", &req)
}

func (c *call) pdf(req *PDFRequest) (res *PDFResult, err error) {
	if _, err := c.pictured(Target{}); err != nil {
		return nil, err
	}
	var printed bytes.Buffer
	if err := c.tab.PDF(c.ctx, &printed); err != nil {
		return nil, err
	}
	res = &PDFResult{Bytes: printed.Len(), Page: c.freshPage()}
	if res.Path, err = c.saveFile(req.Out, "page.pdf", printed.Bytes()); err != nil {
		return nil, err
	}
	res.say("pdf saved to %s", printable(relative(c.WorkDir, res.Path)))
	return res, nil
}
