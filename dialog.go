package dpcli

import "context"

// Dialog is an alert, confirm, prompt or beforeunload dialog.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// AcceptDialogRequest is the answer to a dialog.
type AcceptDialogRequest struct {
	Text      *string `json:"text,omitzero" cmd:"arg" help:"Answer to a prompt; the default is what it suggests."`
	NoChanges bool    `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

// AcceptDialogResult is the dialog that was accepted, and what followed.
type AcceptDialogResult struct {
	Dialog Dialog `json:"dialog"`
	Effect
	Reply
}

// AcceptDialog presses OK on the open dialog. With none open it is ErrInvalidInput.
func (s *Session) AcceptDialog(ctx context.Context, req AcceptDialogRequest) (*AcceptDialogResult, error) {
	return invoke[AcceptDialogResult](ctx, s, "dialog.accept", &req)
}

func (c *call) acceptDialog(req *AcceptDialogRequest) (res *AcceptDialogResult, err error) {
	res = &AcceptDialogResult{}
	if res.Dialog, res.Effect, err = c.answer(true, req.Text, req.NoChanges); err != nil {
		return nil, err
	}
	res.say("accepted the %s", res.Dialog.Type)
	res.add(res.lines())
	return res, nil
}

// DismissDialogRequest refuses a dialog.
type DismissDialogRequest struct {
	NoChanges bool `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

// DismissDialogResult is the dialog that was dismissed, and what followed.
type DismissDialogResult struct {
	Dialog Dialog `json:"dialog"`
	Effect
	Reply
}

// DismissDialog presses Cancel on the open dialog. With none open it is ErrInvalidInput.
func (s *Session) DismissDialog(ctx context.Context, req DismissDialogRequest) (*DismissDialogResult, error) {
	return invoke[DismissDialogResult](ctx, s, "dialog.dismiss", &req)
}

func (c *call) dismissDialog(req *DismissDialogRequest) (res *DismissDialogResult, err error) {
	res = &DismissDialogResult{}
	if res.Dialog, res.Effect, err = c.answer(false, nil, req.NoChanges); err != nil {
		return nil, err
	}
	res.say("dismissed the %s", res.Dialog.Type)
	res.add(res.lines())
	return res, nil
}

func (c *call) answer(accept bool, text *string, noChanges bool) (Dialog, Effect, error) {
	d := c.tab.Dialog()
	switch {
	case d == nil:
		return Dialog{}, Effect{}, invalid("no dialog is open").hint("A dialog that the page draws itself has buttons: click one.")
	case text == nil:
		text = &d.Default
	case d.Type != "prompt" && *text != "":
		return Dialog{}, Effect{}, invalid("the dialog is of type %s and takes no text", d.Type).hint("Accept it without a text.")
	}
	effect, err := c.act(noChanges, func() error {
		if err := d.Answer(c.ctx, accept, *text); err != nil {
			return err
		}
		c.begin(c.tab, true) // another dialog may follow
		return nil
	})
	return Dialog{d.Type, d.Message}, effect, err
}
