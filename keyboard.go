package dpcli

import (
	"context"
	"strings"

	"github.com/dpcli/dpcli/internal/act"
	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/semantic"
)

// TypeRequest names a field and its new text. With neither Text nor TextEnv the field is cleared.
type TypeRequest struct {
	Target
	Text      string `json:"text" cmd:"arg" unless:"text_env" help:"Text; empty clears the field. Dates and times are ISO."`
	TextEnv   string `json:"text_env,omitzero" help:"Environment variable that holds a secret text, in place of text."`
	Append    bool   `json:"append,omitzero" help:"Keep what the field holds."`
	Submit    bool   `json:"submit,omitzero" help:"Press Enter afterwards."`
	NoChanges bool   `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

func (r *TypeRequest) check(from *caller) error {
	if err := r.require(); err != nil || r.TextEnv == "" {
		return err
	}
	if r.Text != "" {
		return invalid("give text or text_env, not both")
	}
	return from.secret(r.TextEnv)
}

// TypeResult is the field that was typed in, and what followed. A secret is masked in both texts.
type TypeResult struct {
	Acted
	TypedText string `json:"typed_text"`
	// Value is what the field holds now, or held before Enter. It is nil if the field went before it could be read.
	Value *string `json:"value"`
	// Submitted is true if Enter was pressed.
	Submitted bool `json:"submitted,omitzero"`
	Effect
	Reply
}

// Type replaces a field's content with real key events and reads it back. A text that the page rejects or loses part of
// is ErrNotInteractable; one that it reformats, or cuts at the field's maxlength, is a success with a warning. In a
// one-line field a final newline presses Enter; in a multi-line field no newline does.
func (s *Session) Type(ctx context.Context, req TypeRequest) (*TypeResult, error) {
	return invoke[TypeResult](ctx, s, "type", &req)
}

func (c *call) typeText(req *TypeRequest) (res *TypeResult, err error) {
	text := act.Text{Text: req.Text, Append: req.Append, Submit: req.Submit, Secret: req.TextEnv != "", Conceal: c.secrets.Add}
	if text.Secret {
		text.Text = c.Secrets[req.TextEnv]
	}
	res = &TypeResult{TypedText: text.Text}
	var typed act.Typed
	res.Acted, res.Effect, err = c.drive(req.Target, elementKind, req.NoChanges, func(a aimed) (err error) {
		typed, err = a.Type(c.ctx, a.target, text)
		return err
	})
	if err != nil {
		return nil, err
	}
	if res.Value = typed.Value; typed.Secret {
		if res.TypedText = semantic.Masked; res.Value != nil && *res.Value != "" {
			res.Value = new(semantic.Masked)
		}
	}
	line := "typed into " + res.Target.String()
	if res.Value != nil && *res.Value != strings.TrimSuffix(res.TypedText, "\n") && *res.Value != res.TypedText {
		line += ", which holds " + quote(semantic.Clip(*res.Value, 200))
	}
	if res.Submitted = typed.Submitted; res.Submitted {
		line += ", and pressed Enter"
	}
	res.add(line)
	res.add(res.lines())
	return res, nil
}

// PressRequest is a key, for a control or for whatever has the focus.
type PressRequest struct {
	Target
	Key       string `json:"key" cmd:"required,arg" help:"Key or chord, such as Enter, Escape, ArrowDown or Control+a."`
	NoChanges bool   `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

func (r *PressRequest) check(*caller) error {
	if _, err := browser.ParseChord(r.Key); err != nil {
		return invalid("%v", err).hint("Join modifiers with +, as in Control+a. Text goes in with type.")
	}
	return r.allow()
}

// PressResult is the key that was pressed, and what followed.
type PressResult struct {
	Key string `json:"key"`
	Acted
	Effect
	Reply
}

// Press presses a key. A target gets the focus first.
func (s *Session) Press(ctx context.Context, req PressRequest) (*PressResult, error) {
	return invoke[PressResult](ctx, s, "press", &req)
}

func (c *call) press(req *PressRequest) (*PressResult, error) {
	chord, err := browser.ParseChord(req.Key)
	if err != nil {
		return nil, invalid("%v", err)
	}
	res := &PressResult{Key: chord.String()}
	res.Acted, res.Effect, err = c.drive(req.Target, elementKind, req.NoChanges, func(a aimed) error { return a.Press(c.ctx, a.target, chord) })
	if err != nil {
		return nil, err
	}
	if res.Target.Ref == "" {
		res.say("pressed %s", res.Key)
	} else {
		res.say("pressed %s on %s", res.Key, res.Target)
	}
	res.add(res.lines())
	return res, nil
}
