package dpcli_test

import (
	"strings"
	"testing"

	"github.com/dpcli/dpcli"
)

func TestFindShowsAMatchDeepInALongText(t *testing.T) {
	s := newSession(t, dpcli.Options{})
	filler := strings.Repeat("İstanbul is far away. ", 40)
	show(t, s, "<p>"+filler+"The Limit is 8192 bytes. "+filler)
	wantText(t, do(t, s, "find", "text", "the limit").Text, "1 found", `| at: "…`, "The Limit is 8192 bytes.")
}
