package dpcli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Envelope is the outcome of a call, as dp_cli prints it.
type Envelope struct {
	OK      bool   `json:"ok"`
	Session string `json:"session"`
	Action  string `json:"action"`
	// Data is the command's result, or null.
	Data  json.RawMessage `json:"data"`
	Error *Error          `json:"error"`

	// Text is the compact form of the result or the error.
	Text string `json:"-"`
	// Image is the picture of a screenshot.
	Image []byte `json:"-"`
}

// JSON returns the envelope on one line. It copies Data as it is, which json.Marshal would check and escape.
func (e Envelope) JSON() []byte {
	data, failure := []byte(e.Data), []byte("null")
	if data == nil {
		data = []byte("null")
	}
	if e.Error != nil {
		failure = mustMarshal(e.Error)
	}
	return fmt.Appendf(nil, `{"ok":%t,"session":%s,"action":%s,"data":%s,"error":%s}`,
		e.OK, mustMarshal(e.Session), mustMarshal(e.Action), data, failure)
}

// Reply is part of every result.
type Reply struct {
	// Warnings say what the call did otherwise than it was asked to.
	Warnings []string `json:"warnings,omitzero"`

	text  string
	image []byte
}

// Text returns the compact form of the result, for a model. It is empty if Options.Format is FormatJSON.
func (r *Reply) Text() string { return r.text }

func (r *Reply) reply() *Reply { return r }

// say adds a line to the text form.
func (r *Reply) say(format string, args ...any) { r.add(fmt.Sprintf(format, args...)) }

// add adds lines to the text form, unless there are none.
func (r *Reply) add(lines string) {
	if lines = strings.TrimRight(lines, "\n"); lines != "" && r.text != "" {
		r.text += "\n"
	}
	r.text += lines
}

// result is a pointer to a struct that embeds Reply.
type result interface{ reply() *Reply }

// marshal writes JSON without escaping HTML.
func marshal(v any) ([]byte, error) {
	var b bytes.Buffer
	e := json.NewEncoder(&b)
	e.SetEscapeHTML(false)
	err := e.Encode(v)
	return terminalSafe(bytes.TrimSuffix(b.Bytes(), []byte("\n"))), err
}

// mustMarshal is for our own types that hold only strings, integers and booleans.
func mustMarshal(v any) []byte {
	data, err := marshal(v)
	if err != nil {
		panic(err)
	}
	return data
}

// printable puts text on one line and takes out whatever a terminal would obey.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, s)
}

// terminalSafe escapes what JSON lets through and a terminal would obey.
func terminalSafe(data []byte) []byte {
	risky := func(r rune) bool { return r >= 0x7f && (r <= 0x9f || unicode.Is(unicode.Bidi_Control, r)) }
	var out []byte
	for {
		i := bytes.IndexFunc(data, risky)
		if i < 0 && out == nil {
			return data
		} else if i < 0 {
			return append(out, data...)
		}
		r, size := utf8.DecodeRune(data[i:])
		out, data = fmt.Appendf(append(out, data[:i]...), `\u%04x`, r), data[i+size:]
	}
}

// counted returns "1 item" or "2 items".
func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
