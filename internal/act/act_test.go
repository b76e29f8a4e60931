package act

import (
	"errors"
	"testing"

	"github.com/dpcli/dpcli/internal/browser"
)

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		want, value, before, residue string
		verdict                      verdict
	}{
		{"Oslo", "Oslo", "Bergen", "", same},
		{"", "", "Bergen", "", same},
		{"One\n", "One", "", "", same},
		{"204517", "20-45-17", "20-45-17", "", reformatted},
		{"5", "$5.00", "$5.00", "", reformatted},
		{"", "(___)", "(555)", "(___)", reformatted},
		{"12345", "123", "", "", truncated},
		{"1.5", "15", "", "", altered},
		{"-3", "3", "", "", altered},
		{"a1b2", "12", "", "", altered},
		{"One\nTwo", "OneTwo", "", "", altered},
		{"many", "", "4", "", rejected},
		{"many", "0", "4", "0", rejected},
		{"Me", "Depot", "Depot", "", rejected},
		{"", "Depot", "Depot", "Depot", rejected},
		{"1", "10", "10", "", rejected},
	} {
		if got := compare(c.want, c.value, c.before, c.residue); got != c.verdict {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestPick(t *testing.T) {
	options := []browser.Option{
		{Label: "1", Value: "2"}, {Label: "2", Value: "3"}, {Label: "Other", Value: "fruit"}, {Label: "Other", Value: "veg"},
		{Label: "Gone", Value: "g", Disabled: true}, {Label: "Bug Something broke", Value: "b", Title: "Bug"},
	}
	for value, want := range map[string]int{"2": 1, "3": 1, "veg": 3, "bug something BROKE": 5, "bug": 5} {
		if got, err := pick(options, value); got != want || err != nil {
			t.Errorf("%q: got %d, %v; want %d", value, got, err, want)
		}
	}
	for value, want := range map[string]browser.ObstacleKind{"Other": browser.Mismatch, "Gone": browser.Disabled, "Oth": browser.NoOption, "": browser.NoOption} {
		_, err := pick(options, value)
		if o, _ := errors.AsType[*browser.Obstacle](err); o == nil || o.Kind != want {
			t.Errorf("%q: got %v, want %s", value, err, want)
		}
	}
}
