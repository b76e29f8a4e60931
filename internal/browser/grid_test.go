//go:build grid

package browser_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/dpcli/dpcli/internal/browser"
)

func busySlots(t *testing.T, hub string) int {
	response, err := http.Get(hub + "/status")
	must(t, err)
	defer response.Body.Close()
	status, err := io.ReadAll(response.Body)
	must(t, err)
	return strings.Count(string(status), `"sessionId"`)
}

// Run by scripts/test-grid.
func TestGrid(t *testing.T) {
	c := newConfig(t)
	if c.Grid = os.Getenv("DPCLI_TEST_GRID"); c.Grid == "" {
		t.Fatal("DPCLI_TEST_GRID is not set; run scripts/test-grid")
	}
	c.Args, c.UserAgent = append(c.Args, "--no-sandbox"), "Ours"
	b, other := launch(t, c), launch(t, c)
	if len(b.Tabs()) != 1 || b.Tab.Foreign() || busySlots(t, c.Grid) != 2 {
		t.Errorf("%d tabs, %d busy slots", len(b.Tabs()), busySlots(t, c.Grid))
	}
	expectMatches(t, b, viewOf(t, b, nestedPage(t)), "button", "top", "hidden", "near", "far", "open")
	other.Close()

	// A Grid looks for idle sessions every 30 s. The dialog must outlast our signs of life, too.
	expectEval(t, b.Tab, "setTimeout(() => window.answer = confirm('Stay?'), 100); innerWidth + navigator.userAgent", `"800Ours"`)
	must(t, browser.Sleep(t.Context(), 45*time.Second))
	dialog := b.Tab.Dialog()
	if dialog == nil || busySlots(t, c.Grid) != 1 {
		t.Fatalf("dialog %v, %d busy slots", dialog, busySlots(t, c.Grid))
	}
	must(t, dialog.Answer(t.Context(), true, ""))
	expectEval(t, b.Tab, "answer", "true")
	b.Close()
	eventually(t, "the slot to be free", func() bool { return busySlots(t, c.Grid) == 0 })
}
