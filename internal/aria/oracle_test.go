package aria_test

import (
	"cmp"
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dpcli/dpcli/internal/browsertest"
	"github.com/dpcli/dpcli/semantic"
)

var savedPages = flag.String("pages", "", "a folder of saved pages to check as well as the fixtures")

const casesFolder = "../../testdata/cases"

// quietCase matches the cases that are about kinds of control. Others open dialogs or leave the page by themselves.
var quietCase = regexp.MustCompile(`^(custom|disabled|select|shadow|typing)-`)

// sameRole maps the roles that Chromium has beyond ARIA to the ones that we report.
var sameRole = map[string]string{
	"DisclosureTriangle": "button", "Date": "textbox", "DateTime": "textbox", "InputTime": "textbox", "ColorWell": "textbox",
	"image": "img", "doc-noteref": "link", "doc-backlink": "link", "LayoutTableCell": "cell", "LayoutTableRow": "row",
	"LabelText": "generic", "sectionheader": "generic", "strong": "generic", "emphasis": "generic", "Video": "video",
}

func ourRole(chromium string, n *semantic.Node) string {
	if chromium == "generic" && n.HasAttr("contenteditable") {
		return "textbox" // a reader must know that it takes text
	}
	return cmp.Or(sameRole[chromium], chromium)
}

func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	b := browsertest.Start(t)
	folders := map[string]bool{"testdata": false, casesFolder: false}
	if *savedPages != "" {
		folders[*savedPages] = true
	}
	for folder, inert := range folders {
		base := browsertest.Files(t, folder, inert)
		files, _ := filepath.Glob(filepath.Join(folder, "*.html"))
		if folder == casesFolder {
			files = slices.DeleteFunc(files, func(file string) bool { return !quietCase.MatchString(filepath.Base(file)) })
		}
		var agree, total int
		for _, file := range files {
			tree := b.Open(t, base+filepath.Base(file))
			oracle, err := b.Tab.Accessibility(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			for _, n := range tree.Nodes {
				want, known := oracle[n.ID]
				if !known || !n.Control || !n.Visibility.Visible || n.Doc != tree.Root().Doc {
					continue
				}
				want.Role = ourRole(want.Role, n)
				name := semantic.Squash(want.Name)
				supplied := strings.TrimFunc(name, func(r rune) bool { return r == ' ' || r >= 0xe000 && r <= 0xf8ff }) == ""
				if total++; n.Role == want.Role && (n.Name == name || supplied) {
					agree++
				} else {
					t.Logf("%s: <%s> is %s %q, Chromium says %s %q", filepath.Base(file), n.Tag, n.Role, n.Name, want.Role, name)
				}
			}
		}
		t.Logf("%s: %d of %d controls agree", folder, agree, total)
		if total == 0 || agree*100 < total*98 {
			t.Errorf("%s: %d of %d controls agree, want 98%%", folder, agree, total)
		}
	}
}
