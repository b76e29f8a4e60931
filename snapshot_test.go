package dpcli_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dpcli/dpcli"
	"github.com/dpcli/dpcli/internal/browsertest"
)

const shelf = `<title>Shelf</title><form role=search id=lookup><label>Search <input id=q value=old></label><button>Go</button></form>
<main><h1>Teas</h1><ul id=teas><li><a href=/1>Green tea</a> <button>Add</button><li><a href=/2>Black tea</a> <button>Add</button>
<li><a href=/3>Tea</a> <button>Add</button></ul><p id=note>Any <b>te</b>a keeps a year.</p><p hidden>Hidden tea</p>
<div style="margin-top:3000px"><button id=far>Far away</button></div></main>`

func TestLooking(t *testing.T) {
	t.Parallel()
	s := newSession(t, dpcli.Options{Name: "s"})
	show(t, s, shelf)
	t.Run("full", func(t *testing.T) { fullListsEveryNode(t, s) })
	t.Run("find", func(t *testing.T) { findRanksAndPages(t, s) })
	t.Run("parts", func(t *testing.T) { partsOfAPage(t, s) })
	t.Run("resolve-locator", func(t *testing.T) { resolveLocatorLooksAgain(t, s) })
	t.Run("page text stays text on a terminal", func(t *testing.T) { pageTextStaysText(t, s) })
	t.Run("logs are bounded", func(t *testing.T) { logsAreBounded(t, s) })
}

func fullListsEveryNode(t *testing.T, s *dpcli.Session) {
	full, err := s.Snapshot(t.Context(), dpcli.SnapshotRequest{Mode: "FULL"})
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]dpcli.Node{}
	for _, n := range full.Nodes {
		byID[n.ID] = n
	}
	if q := byID["q"]; q.Label != "Search" || q.Value != "old" || q.Context != (dpcli.NodeContext{Landmark: "search", Form: "lookup"}) || q.ParentRef == "" {
		t.Errorf("%+v", q)
	}
	if far, note := byID["far"], byID["note"]; far.Visibility.InViewport || far.Context.Heading != "Teas" || note.Text != "Any tea keeps a year." {
		t.Errorf("%+v\n%+v", far, note)
	}
	var file dpcli.SnapshotResult
	data, err := os.ReadFile(full.ArtifactFile)
	if err != nil || json.Unmarshal(data, &file) != nil || !strings.HasPrefix(string(data), `{"format_version":1,`) {
		t.Fatalf("%.100s (%v)", data, err)
	}
	if diff := cmp.Diff(full.Nodes, file.Nodes); diff != "" || *full.Count != len(full.Nodes) {
		t.Error(diff)
	}
}

func findRanksAndPages(t *testing.T, s *dpcli.Session) {
	for _, c := range []struct {
		req  dpcli.FindRequest
		want string
	}{
		{dpcli.FindRequest{Text: " TEA"}, "Tea|Green tea|Black tea|Teas|Any tea keeps a year."},
		{dpcli.FindRequest{Text: "tea", Offset: 1, Limit: 2}, "Green tea|Black tea"},
		{dpcli.FindRequest{Text: "tea", Role: "Heading"}, "Teas"},
		{dpcli.FindRequest{Text: "ｆａｒaway"}, "Far away"},
		{dpcli.FindRequest{Text: "Black tea Add"}, "Black tea Add"},
		{dpcli.FindRequest{Role: "link", Offset: 99}, ""},
		{dpcli.FindRequest{Locator: "main > p"}, "Any tea keeps a year."},
		{dpcli.FindRequest{Text: "coffee"}, ""},
	} {
		found, err := s.Find(t.Context(), c.req)
		if err != nil {
			t.Fatal(err)
		}
		var texts []string
		for _, n := range found.Nodes {
			texts = append(texts, n.Text)
		}
		if got := strings.Join(texts, "|"); got != c.want || found.Nodes == nil {
			t.Errorf("%+v: got %s, want %s", c.req, got, c.want)
		}
	}
	wantText(t, do(t, s, "find", "text", "Add").Text, "Black tea Add")
}

func partsOfAPage(t *testing.T, s *dpcli.Session) {
	list := refOf(t, s, "#teas")
	shallow, err := s.Expand(t.Context(), dpcli.ExpandRequest{Ref: list, Depth: new(1)})
	if err != nil || shallow.Count != 4 || shallow.Deeper != 6 {
		t.Errorf("%+v (%v)", shallow, err)
	}
	part := do(t, s, "snapshot", "ref", list)
	if wantText(t, string(part.Data), `"scope":"subtree"`, `"depth":6`); strings.Contains(part.Text, "Far away") {
		t.Error(part.Text)
	}
	refuse(t, s, dpcli.ErrInvalidRefType, "expand", "ref", refOf(t, s, "#far"))
}

func resolveLocatorLooksAgain(t *testing.T, s *dpcli.Session) {
	ref := refOf(t, s, "#teas li:nth-child(2) button")
	for _, c := range [][2]string{{"0", "matched"}, {"teas.innerHTML = '<li>New' + teas.innerHTML", "healed"}, {"teas.children[2].remove()", "missing"}} {
		value(t, s, c[0])
		got, err := s.ResolveLocator(t.Context(), dpcli.ResolveLocatorRequest{Ref: ref})
		if err != nil || got.Outcome != c[1] || (len(got.Candidates) == 0) != (c[1] == "missing") || !strings.HasPrefix(got.Fingerprint, "fp_") {
			t.Fatalf("after %s: %+v (%v)", c[0], got, err)
		}
		for _, candidate := range got.Candidates {
			if refOf(t, s, candidate) != ref {
				t.Errorf("%s selects another node", candidate)
			}
		}
	}
}

func pageTextStaysText(t *testing.T, s *dpcli.Session) {
	all := show(t, s, `<p id=p></p><script>const s = 'a\x1b[2Jb\x9b2Jc\u202ed\x07'; console.log(s); document.title = p.textContent = s</script>`).Text
	for _, call := range [][]any{{"snapshot", "mode", "full"}, {"read"}, {"console"}, {"tab.list"}, {"eval", "js", "s"}, {"eval", "js", "throw s"}, {"find", "locator", "p"}} {
		env := try(t, s, call[0].(string), call[1:]...)
		all += env.Text + string(env.JSON())
	}
	if i := strings.IndexAny(all, "\x1b\u009b\u202e\x07"); i >= 0 {
		t.Errorf("%q", all[max(0, i-100):i+3])
	}
}

func logsAreBounded(t *testing.T, s *dpcli.Session) {
	show(t, s, `<script>for (let i = 0; i < 1100; i++) console.log('line ' + i); console.error('broken')</script>`)
	logs, err := s.Console(t.Context(), dpcli.ConsoleRequest{})
	if err != nil || logs.Count != 1000 || logs.Messages[999].Text != "broken" {
		t.Fatalf("%d messages (%v)", logs.Count, err)
	}
	wantText(t, logs.Text(), "earlier: --offset", "broken")
	wantText(t, do(t, s, "console", "errors", true).Text, "1 message\n")
	value(t, s, "await fetch('http://unknown.test/').catch(() => {})")
	wantText(t, do(t, s, "network", "errors", true).Text, "ERR_NAME_NOT_RESOLVED GET fetch http://unknown.test/")
}

func TestTabs(t *testing.T) {
	t.Parallel()
	s := newSession(t, dpcli.Options{})
	first := browsertest.Page(t, "<title>First</title><button>One</button>")
	do(t, s, "open", "url", first)
	one := refOf(t, s, "button")
	made, err := s.NewTab(t.Context(), dpcli.NewTabRequest{URL: browsertest.Page(t, "<title>Second</title><button>One</button>")})
	if err != nil || len(made.Tabs) != 2 || !made.Tabs[1].Active || made.Tabs[0].Title != "First" {
		t.Fatalf("%+v (%v)", made, err)
	}
	refuse(t, s, dpcli.ErrRefStale, "resolve-locator", "ref", one)
	refuse(t, s, dpcli.ErrNavigationFailed, "tab.new", "url", "http://unknown.test/")
	refuse(t, s, dpcli.ErrInvalidInput, "tab.select", "tab_id", "3")
	wantText(t, do(t, s, "tab.close").Text, "(active) "+first)
	do(t, s, "resolve-locator", "ref", one)

	// Input that was meant for a tab which has closed does not go to the next.
	value(t, s, "void (window.popup = open('/popup'))")
	do(t, s, "tab.select", "tab_id", "2")
	value(t, s, "void setTimeout(close, 200)")
	for range 500 {
		if env := try(t, s, "eval", "js", "window.touched = true; await new Promise(r => setTimeout(r, 10))"); !env.OK {
			break
		}
	}
	do(t, s, "snapshot")
	if got := value(t, s, "[document.title, window.touched]"); got != `["First",null]` {
		t.Errorf("got %s", got)
	}
	wantText(t, do(t, s, "tab.close").Text, "(active) about:blank")
}
