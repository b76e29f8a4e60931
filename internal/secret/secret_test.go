package secret

import (
	"strings"
	"testing"

	"github.com/dpcli/dpcli/semantic"
)

func TestText(t *testing.T) {
	var s Set
	for _, secret := range []string{`p@ss w"rd*&é`, "4821", "abcd", "abcdefgh", "no"} {
		s.Add(secret)
	}
	for text, want := range map[string]string{
		`typed p@ss w"rd*&é.`:             "typed #.",
		`?pw=p%40ss+w%22rd*%26%C3%A9`:     "?pw=#",
		`?pw=p%40ss%20w%22rd*%26%C3%A9`:   "?pw=#",
		`{"pw":"p@ss w\"rd*&é"}`:          `{"pw":"#"}`,
		"abcdefgh abcd":                   "# #",
		"PIN 4821, code4821, e4821 r4821": "PIN #, code#, e4821 r4821",
		"page_00482100aabb":               "page_00482100aabb",
		"nothing":                         "nothing",
	} {
		if got := strings.ReplaceAll(s.Text(text), semantic.Masked, "#"); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestJSONKeepsItsShape(t *testing.T) {
	var s Set
	for _, secret := range []string{"true", "value", `a"b\c`} {
		s.Add(secret)
	}
	got := s.JSON([]byte(`{"value":"a value","ok":true,"list":["x a\"b\\c y","\u0074rue","\\"]}`))
	if want := `{"value":"a ********","ok":true,"list":["x ******** y","********","\\"]}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTree(t *testing.T) {
	var s Set
	s.Add("password")
	s.Add("77")
	field := &semantic.Node{Tag: "input", Role: "textbox", Value: "77", Attrs: []semantic.Attr{{Name: "type", Value: "password"}, {Name: "value", Value: "password"}}}
	text := &semantic.Node{Text: "your password, 77"}
	s.Tree(semantic.NewTree(&semantic.Node{Tag: "html", Children: []*semantic.Node{field, text}}))
	if field.Value != semantic.Masked || field.Attr("value") != "" || field.Attr("type") != "password" || text.Text != "your ********, 77" {
		t.Errorf("%+v %q", field, text.Text)
	}
}
