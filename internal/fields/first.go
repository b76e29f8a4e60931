// Package fields aligns the records of a list with each other, and names the slots that they have in common.
package fields

import (
	"strings"
	"unicode"
)

// Fold reduces a name to what tells it from others: "Team Name" and "team_name" fold alike.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.:：", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
