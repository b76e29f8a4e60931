package dpcli

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dpcli/dpcli/internal/browser"
)

// SelectRequest names a dropdown and what to choose from it.
type SelectRequest struct {
	Target
	Values    []string `json:"value" cmd:"required,arg" help:"Label or value of an option; repeat it for several."`
	NoChanges bool     `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

func (r *SelectRequest) check(*caller) error {
	if len(r.Values) == 0 {
		return invalid("value is missing")
	}
	return r.require()
}

// SelectResult is what was chosen, and what followed.
type SelectResult struct {
	Acted
	Selected []Option `json:"selected"`
	Effect
	Reply
}

// Option is one choice of a dropdown.
type Option struct {
	Label string `json:"label"`
	Value string `json:"value"`
}

// Select chooses by label, or failing that by value, and checks that the choice holds. It opens, filters and scrolls a
// custom dropdown as need be. An option that is not there is ErrElementNotFound, whose message lists some that are.
func (s *Session) Select(ctx context.Context, req SelectRequest) (*SelectResult, error) {
	return invoke[SelectResult](ctx, s, "select", &req)
}

func (c *call) selectOption(req *SelectRequest) (res *SelectResult, err error) {
	res = &SelectResult{}
	var chosen []browser.Option
	res.Acted, res.Effect, err = c.drive(req.Target, elementKind, req.NoChanges, func(a aimed) (err error) {
		chosen, err = a.Select(c.ctx, a.target, req.Values)
		return err
	})
	if err != nil {
		return nil, err
	}
	var labels []string
	for _, o := range chosen {
		res.Selected, labels = append(res.Selected, Option{o.Label, o.Value}), append(labels, quote(o.Label))
	}
	res.say("selected %s in %s", strings.Join(labels, ", "), res.Target)
	res.add(res.lines())
	return res, nil
}

// CheckRequest names a checkbox, a switch or a radio button.
type CheckRequest struct {
	Target
	NoChanges bool `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

func (r *CheckRequest) check(*caller) error { return r.require() }

// CheckResult is the state of the control, and what followed.
type CheckResult struct {
	Acted
	// Checked is nil if the control was clicked and then went away, or opened a dialog.
	Checked *bool `json:"checked"`
	Effect
	Reply
}

// Check clicks a control unless it is checked. One that stays unchecked is ErrNotInteractable.
func (s *Session) Check(ctx context.Context, req CheckRequest) (*CheckResult, error) {
	return invoke[CheckResult](ctx, s, "check", &req)
}

func (c *call) checkOn(req *CheckRequest) (*CheckResult, error) {
	return c.toggle(req, true, "checked")
}

// UncheckRequest names a checkbox or a switch.
type UncheckRequest CheckRequest

func (r *UncheckRequest) check(*caller) error { return r.require() }

// UncheckResult is the state of the control, and what followed.
type UncheckResult CheckResult

// Uncheck clicks a control unless it is unchecked. One that stays checked is ErrNotInteractable.
func (s *Session) Uncheck(ctx context.Context, req UncheckRequest) (*UncheckResult, error) {
	return invoke[UncheckResult](ctx, s, "uncheck", &req)
}

func (c *call) checkOff(req *UncheckRequest) (*UncheckResult, error) {
	res, err := c.toggle((*CheckRequest)(req), false, "unchecked")
	return (*UncheckResult)(res), err
}

func (c *call) toggle(req *CheckRequest, want bool, verb string) (res *CheckResult, err error) {
	res = &CheckResult{}
	res.Acted, res.Effect, err = c.drive(req.Target, elementKind, req.NoChanges, func(a aimed) (err error) {
		res.Checked, err = a.Check(c.ctx, a.target, want)
		return err
	})
	if err != nil {
		return nil, err
	}
	if res.Checked == nil {
		verb = "clicked"
	}
	res.say("%s %s", verb, res.Target)
	res.add(res.lines())
	return res, nil
}

// UploadRequest names files and what takes them, which may be a container.
type UploadRequest struct {
	Target
	Files     []string `json:"file" cmd:"required,arg" help:"Path of a file; repeat it for several."`
	NoChanges bool     `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

func (r *UploadRequest) check(from *caller) error {
	if err := r.require(); err != nil {
		return err
	}
	if len(r.Files) == 0 {
		return invalid("file is missing")
	}
	r.Files = slices.Clone(r.Files)
	for i := range r.Files {
		if err := from.path(&r.Files[i]); err != nil {
			return err
		}
	}
	return nil
}

// readable checks what the browser would not: it hands the page an empty file for a path that it cannot read.
func readable(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		return invalid("%s is not a plain file", path).with(Details{Path: path})
	}
	var f *os.File
	if err == nil {
		f, err = os.Open(path)
	}
	if err != nil {
		return invalid("the file cannot be read: %v", err).with(Details{Path: path})
	}
	return f.Close()
}

// UploadResult is what took the files, and what followed.
type UploadResult struct {
	Acted
	Files []string `json:"files"`
	// Via is "input", "chooser" or "drop".
	Via string `json:"via"`
	Effect
	Reply
}

// Upload gives files to the file input that the target is, labels or holds. Any other control is clicked and its file
// chooser answered; failing that, the files are dropped on the target. It needs a browser on this machine.
func (s *Session) Upload(ctx context.Context, req UploadRequest) (*UploadResult, error) {
	return invoke[UploadResult](ctx, s, "upload", &req)
}

func (c *call) upload(req *UploadRequest) (res *UploadResult, err error) {
	res = &UploadResult{}
	for _, path := range req.Files {
		if err := readable(path); err != nil {
			return nil, err
		}
		res.Files = append(res.Files, filepath.Base(path))
	}
	res.Acted, res.Effect, err = c.drive(req.Target, anyKind, req.NoChanges, func(a aimed) (err error) {
		res.Via, err = a.Upload(c.ctx, a.target, req.Files)
		return err
	})
	if err != nil {
		return nil, err
	}
	res.say("gave %s to %s", printable(strings.Join(res.Files, ", ")), res.Target)
	res.add(res.lines())
	return res, nil
}
