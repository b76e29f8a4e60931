package act

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/lazy"
	"github.com/dpcli/dpcli/semantic"
)

// mention is an option that a text names.
type mention struct {
	browser.Option
	// whole is true if no word stands right beside the name, as in "Size: Large" and unlike in "Extra Large".
	whole bool
}

// These look at what stands before and after a name.
var (
	gluedBefore = lazy.Regexp(`([\pL\pN][-/]?|\pN[.,]|-)$`)
	gluedAfter  = lazy.Regexp(`^([\pL\pN+#/-]|[.,]\pN)`)
	wordBefore  = lazy.Regexp(`[\pL\pN] $`)
	wordAfter   = lazy.Regexp(`^ [\pL\pN]`)
)

// mentions returns the options that a text names. A longer name goes first, and uses up its part of the text.
func mentions(text string, options []browser.Option) (found []mention) {
	type name struct {
		text   string
		option browser.Option
	}
	text = strings.ToLower(text)
	var names []name
	for _, o := range options {
		for _, s := range []string{o.Label, o.Title, o.Name} {
			if s = strings.ToLower(semantic.Squash(s)); s != "" && strings.Contains(text, s) {
				names = append(names, name{s, o})
			}
		}
	}
	slices.SortStableFunc(names, func(a, b name) int { return cmp.Compare(len(b.text), len(a.text)) })
	usedBy := make([]string, len(text))
	for _, n := range names {
		for at := range text {
			end := at + len(n.text)
			if !strings.HasPrefix(text[at:], n.text) || gluedBefore().MatchString(text[:at]) || gluedAfter().MatchString(text[end:]) ||
				slices.ContainsFunc(usedBy[at:end], func(s string) bool { return s != "" && s != n.text }) {
				continue
			}
			for i := at; i < end; i++ {
				usedBy[i] = n.text
			}
			found = append(found, mention{n.option, !wordBefore().MatchString(text[:at]) && !wordAfter().MatchString(text[end:])})
		}
	}
	return found
}
