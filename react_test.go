//go:build react

package dpcli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/dpcli/dpcli"
	"github.com/dpcli/dpcli/internal/browsertest"
)

// reader drives an application as a model does: by the refs in the text of the replies, and nothing else.
type reader struct {
	*testing.T
	s    *dpcli.Session
	read string
}

func openApp(t *testing.T, name, query string) *reader {
	built := os.Getenv("DPCLI_TEST_REACT")
	if built == "" {
		t.Fatal("run scripts/test-react, which builds the applications")
	}
	r := &reader{T: t, s: newSession(t, dpcli.Options{})}
	r.do("open", "url", browsertest.Page(t, `<meta charset=utf-8><div id=app></div><script src="`+browsertest.Files(t, built, false)+name+`.js"></script>`)+query)
	return r
}

func (r *reader) do(action string, args ...any) {
	r.Helper()
	text := do(r, r.s, action, args...).Text
	r.Log(text)
	r.read += "\n" + regexp.MustCompile(`(?m)^- .*`).ReplaceAllString(text, "")
}

// ref returns the ref that was last shown just before a pattern.
func (r *reader) ref(pattern string) string {
	r.Helper()
	found := regexp.MustCompile(`\[([er]\d+)[^\[\]]*?`+pattern).FindAllStringSubmatch(r.read, -1)
	if len(found) == 0 {
		r.Fatalf("no reply has shown %s", pattern)
	}
	return found[len(found)-1][1]
}

func TestReactTodo(t *testing.T) {
	for _, keys := range []string{"id", "index"} {
		t.Run("keys by "+keys, func(t *testing.T) {
			r := openApp(t, "todo", "?keys="+keys)
			field, box, title := r.ref("What is next"), map[string]string{}, map[string]string{}
			for _, item := range []string{"Buy milk", "Buy milk 2", "Call Ana", "Mend gate"} {
				r.do("type", "ref", field, "text", item, "submit", true)
				box[item], title[item] = r.ref(`checkbox[^\[]*\[e\d+[^\]]*`+item), r.ref(item+`"?\]`)
			}
			r.do("check", "ref", box["Buy milk"])
			r.do("click", "ref", title["Call Ana"], "double", true)
			r.do("type", "ref", r.ref("Edit item"), "text", "Call Bo\n")
			r.do("click", "ref", r.ref("Active"))
			if env := try(t, r.s, "uncheck", "ref", box["Buy milk"]); env.OK {
				t.Fatalf("a row that is filtered out took a click: %s", env.Text)
			}
			r.do("check", "ref", box["Mend gate"])
			r.do("hover", "ref", r.ref(`Buy milk 2"?\]`))
			remove := r.ref("Delete")
			r.do("click", "ref", remove)
			if env := try(t, r.s, "click", "ref", remove); env.OK {
				t.Fatalf("a deleted row took a click: %s", env.Text)
			}
			r.do("click", "ref", r.ref("All"))
			r.do("uncheck", "ref", r.ref(`checkbox[^\[]*\[e\d+[^\]]*Mend gate`))
			wantValue(t, r.s, "state", `["Mend gate","Call Bo","Buy milk done"]`)
			r.do("click", "ref", r.ref("Clear completed"))
			wantValue(t, r.s, "state", `["Mend gate","Call Bo"]`)
		})
	}
}

func TestReactWidgets(t *testing.T) {
	r := openApp(t, "widgets", "")
	r.do("select", "ref", r.ref("Searched fruit"), "value", "Fig")
	r.do("select", "ref", r.ref("Several fruits"), "value", []string{"Pear", "Apple"})
	r.do("select", "ref", r.ref("Picked fruit"), "value", "Cherry")
	r.do("click", "ref", r.ref("Picked fruit"))
	r.do("click", "ref", r.ref(`option "Pear`))
	r.do("check", "ref", r.ref("Ripe"))
	r.do("type", "ref", r.ref("Phone"), "text", "5550100199")
	r.do("type", "ref", r.ref("Story"), "text", "Once\nTwice é")
	r.do("upload", "ref", refOf(t, r.s, "text:Drop a file"), "file", filepath.Join("testdata", "react", "package.json"))
	r.do("drag", "ref", r.ref("Ace"), "to", r.ref("Queen"))
	r.do("drag", "ref", refOf(t, r.s, "text:Wash"), "to", refOf(t, r.s, "text:Slice"))
	r.do("click", "ref", r.ref("Finish"))
	r.do("click", "ref", r.ref("Yes"))
	wantValue(t, r.s, "Object.keys(state).sort().map(key => state[key])",
		`["King,Queen,Ace","package.json",true,"(555) 010-0199","Pear",true,"Fig","Pear,Apple","Peel,Slice,Wash","Once\nTwice é\n"]`)
}
