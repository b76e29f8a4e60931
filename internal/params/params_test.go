package params

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type Inner struct {
	Ref string `json:"ref,omitzero"`
}

type request struct {
	Inner
	Text  string   `json:"text" cmd:"required"`
	Size  *int     `json:"sample_size,omitzero"`
	Modes []string `json:"modes,omitzero" choices:"Alt,Shift"`
}

func decode(t *testing.T, text string) (req request, err error) {
	var args map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &args); err != nil {
		t.Fatal(err)
	}
	if err = Decode(args, &req); err == nil {
		err = CheckChoices(&req)
	}
	return req, err
}

func TestDecode(t *testing.T) {
	got, err := decode(t, `{"ref":"e1","text":"","Sample-Size":0,"modes":"shift"}`)
	if diff := cmp.Diff(request{Inner{"e1"}, "", new(0), []string{"Shift"}}, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
	for text, want := range map[string]string{
		`{}`:                             "text is missing",
		`{"text":null}`:                  "text is missing",
		`{"text":"a","Text":"b"}`:        "text is given twice",
		`{"text":"a","txet":1}`:          `unknown argument "txet": there are ref, text`,
		`{"text":"a","sample_size":"x"}`: "sample_size must be of type integer",
		`{"text":"a","modes":["Meta"]}`:  "modes must be one of Alt, Shift",
	} {
		if _, err := decode(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{"2": 2 * time.Second, "0.5": time.Second / 2, "500 MS": time.Second / 2, "1m30s": 90 * time.Second} {
		if got, err := Duration(text); got != want || err != nil {
			t.Errorf("%q: got %v (%v)", text, got, err)
		}
	}
	for _, text := range []string{"", "-1", "soon", "NaN", "1e99"} {
		if got, err := Duration(text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
