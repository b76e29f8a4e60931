package act

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/semantic"
)

// Text is what to type.
type Text struct {
	Text           string
	Append, Submit bool
	// Secret keeps the text and the field's value out of every message.
	Secret bool
	// Conceal, if not nil, is told the text before it goes into a password field.
	Conceal func(string)
}

// Typed is the result of typing.
type Typed struct {
	// Value is what the field holds, or nil if it could not be read again.
	Value *string
	// Secret is true for a password field too.
	Secret bool
	// Submitted is true if Enter was pressed.
	Submitted bool
}

// typist is the progress of one Type, which may take several attempts if the page takes the focus away.
type typist struct {
	*Actor
	Text
	Typed
	field           *browser.Field
	hit             Hit
	before, residue string
	begun, picked   bool
	done            int // bytes of the text that have arrived
}

// Type puts text into the target and reads it back.
func (a *Actor) Type(ctx context.Context, t Target, text Text) (Typed, error) {
	ty := &typist{Actor: a, Text: text, Typed: Typed{Secret: text.Secret}}
	ty.Text.Text = browser.NormalizeText(text.Text)
	defer func() {
		if ty.field != nil {
			ty.field.Release(ctx)
		}
	}()
	if err := ty.enter(ctx, t); err != nil {
		return ty.Typed, err
	}
	if err := a.settle(ctx); err != nil || ty.Submit {
		return ty.Typed, err
	}
	return ty.Typed, ty.readBack(ctx, false)
}

func (ty *typist) enter(ctx context.Context, t Target) error {
	for {
		// Patience starts anew whenever the text has come further.
		before, paused := ty.done, false
		err := ty.deliver(ctx, t, browser.Need{Enabled: true}, func(aim *browser.Aim) error {
			err := ty.attempt(ctx, aim)
			if _, blocked := errors.AsType[*browser.Obstacle](err); blocked && ty.done > before {
				paused = true
				return nil
			}
			return err
		})
		if err != nil || !paused {
			return ty.partial(ctx, err)
		}
		t = Target{Ref: ty.hit.Ref}
	}
}

// partial says how far the text came before err.
func (ty *typist) partial(ctx context.Context, err error) error {
	r, refused := errors.AsType[*Refusal](err)
	if err == nil || ty.done == 0 || refused && r.Fault != nil || ctx.Err() != nil && !ty.interrupted(ctx) {
		return err
	}
	then := fmt.Sprint(context.Cause(ctx))
	if refused {
		then = "it " + r.Error()
	} else if ctx.Err() == nil {
		then = "it went away"
	}
	if ty.done == len(ty.Text.Text) {
		return fault(ty.hit, seeWhy, "got the text but not the Enter: %s", then)
	}
	return fault(ty.hit, seeWhy, "got only %d of %d characters: %s", len([]rune(ty.Text.Text[:ty.done])), len([]rune(ty.Text.Text)), then)
}

func (ty *typist) attempt(ctx context.Context, aim *browser.Aim) error {
	ty.hit = ty.Hit
	if err := typable(ty.hit.Node); err != nil {
		return err
	}
	field, err := aim.Focus(ctx, ty.Text.Text)
	if err != nil {
		return err
	}
	if ty.field = field; !ty.begun {
		ty.begin(field)
	}
	if err := ty.write(ctx); err != nil || !ty.Submit {
		return err
	}
	// A form must not go off with a value that the page has refused.
	if err := ty.readBack(ctx, true); err != nil {
		return err
	}
	if ty.Value == nil && (ty.interrupted(ctx) || ty.Tab.Info().PageID != ty.hit.View.PageID) {
		ty.note("the page went on by itself, so Enter was not pressed")
		return nil
	}
	err = field.Submit(ctx)
	ty.Submitted = err == nil
	return err
}

func typable(n *semantic.Node) error {
	switch {
	case n.Tag == "select":
		return unfit("is a dropdown: use select")
	case n.InputType() == "file":
		return unfit("is a file input: use upload")
	case n.IsToggle():
		return unfit("is not a text field: use check")
	}
	return nil
}

func (ty *typist) begin(field *browser.Field) {
	ty.begun, ty.before = true, field.Before
	ty.Typed.Secret = ty.Typed.Secret || field.Secret
	if field.Secret && ty.Conceal != nil {
		ty.Conceal(ty.Text.Text)
	}
	if line, ends := strings.CutSuffix(ty.Text.Text, "\n"); ends && !field.Multiline {
		ty.Text.Text, ty.Submit = line, true
	}
	if ty.Append && !field.Picked {
		ty.residue = field.Before
	}
}

func (ty *typist) write(ctx context.Context) (err error) {
	switch {
	case ty.field.Picked && ty.picked:
		return nil
	case ty.field.Picked:
		if err = ty.field.Pick(ctx, ty.Text.Text); err == nil {
			ty.done, ty.picked = len(ty.Text.Text), true
		}
		return err
	case ty.done > 0 || ty.Append:
		err = ty.field.ToEnd(ctx)
	case ty.field.Before != "":
		ty.residue, err = ty.field.Clear(ctx)
	}
	if err != nil {
		return err
	}
	n, err := ty.field.Type(ctx, ty.Text.Text[ty.done:])
	ty.done += n
	return err
}

func (ty *typist) readBack(ctx context.Context, wait bool) error {
	value, err := ty.field.Value(ctx, wait)
	if errors.Is(err, browser.ErrDetached) {
		value, err = ty.readAnew(ctx)
	}
	switch {
	case errors.Is(err, browser.ErrDetached) || err != nil && ty.interrupted(ctx):
		ty.note("the field could not be read back")
		return nil
	case err != nil:
		return err
	}
	ty.Value = &value
	want := ty.Text.Text
	if ty.Append && !ty.field.Picked {
		want = ty.before + want
	}
	verdict := compare(want, value, ty.before, ty.residue)
	if verdict == rejected && value == "" && strings.ContainsAny(want[max(len(want)-1, 0):], ",; ") && ty.field.Emitted(ctx, strings.TrimRight(want, ",; ")) {
		verdict = taken
	}
	switch {
	case verdict == rejected && ty.Typed.Secret:
		return fault(ty.hit, seeWhy, "rejected the text")
	case verdict == rejected:
		return fault(ty.hit, seeWhy, "rejected the text and holds %q", short(value))
	case verdict != same:
		ty.note(string(verdict))
	}
	return nil
}

func (ty *typist) readAnew(ctx context.Context) (string, error) {
	now, err := ty.again(ctx, ty.hit)
	if err != nil {
		return "", err
	}
	if now.Node == nil {
		return "", browser.ErrDetached
	}
	el, err := ty.Tab.Element(ctx, now.Node)
	if err != nil {
		return "", err
	}
	return el.Content(ctx)
}

// verdict is what the page made of a text, as a note for the reply.
type verdict string

const (
	same        verdict = ""
	reformatted verdict = "the page reformatted the text"
	truncated   verdict = "the field kept only the start of the text"
	altered     verdict = "the field holds something other than what was typed"
	taken       verdict = "the page took the text out of the field and shows it beside it"
	rejected    verdict = "rejected"
)

// compare judges the value of a field that held before, then residue once it was cleared, and should now hold want.
func compare(want, value, before, residue string) verdict {
	w, v := essence(want), essence(value)
	switch {
	case value == want, strings.TrimRight(value, "\n") == strings.TrimRight(want, "\n"):
		return same
	case v != "" && w == v && lines(value) < lines(want):
		return altered
	case want == "" && value == before && v != "":
		return rejected
	case want == "" || value != "" && (w == v && signed(want) == signed(value) && sameAmount(want, value) || equalNumbers(want, value)):
		return reformatted
	case v == "", value == residue:
		return rejected
	case strings.HasPrefix(w, v) && len(v) < len(w):
		return truncated
	case value == before && !strings.HasSuffix(v, w):
		return rejected
	}
	return altered
}

// essence is the letters and digits of s, in lower case.
func essence(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

func lines(s string) int { return len(strings.FieldsFunc(s, func(r rune) bool { return r == '\n' })) }

func signed(s string) bool { return strings.HasPrefix(s, "-") }

func amount(s string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.ReplaceAll(strings.Trim(s, " $€£¥%"), ",", ""), 64)
	return n, err == nil
}

func equalNumbers(a, b string) bool {
	x, okX := amount(a)
	y, okY := amount(b)
	return okX && okY && x == y
}

// sameAmount is false for two numbers that differ, as "1.5" and "15" do in nothing but a sign.
func sameAmount(a, b string) bool {
	x, okX := amount(a)
	y, okY := amount(b)
	return !okX || !okY || x == y
}
