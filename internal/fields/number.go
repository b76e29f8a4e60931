package fields

import (
	"math/big"
	"strings"

	"github.com/dpcli/dpcli/internal/lazy"
)

var (
	numberInText = lazy.Regexp(`^(?:(?:\D*[^\d\pL])?([-−])|\D*?)\p{Sc}?(\d+(?:[.,']\d+|[ \x{a0}\x{202f}]\d{3}\b)*|\.\d+)(?:([kKM])\b| ?([万萬亿億]))?[^\d]*$`)
	multiples    = map[string]int64{"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "万": 1e4, "萬": 1e4, "亿": 1e8, "億": 1e8}
	grouping     = strings.NewReplacer(",", "", ".", "", "'", "", " ", "", "\u00a0", "", "\u202f", "")
)

// Number returns the one number in a value such as "£1,051.77", "12,50 €", "1.2k stars" or "3万".
func Number(s string) (*big.Rat, bool) {
	m := numberInText().FindStringSubmatch(s)
	if m == nil {
		return nil, false
	}
	whole, fraction := m[2], "0"
	if at := strings.LastIndexAny(whole, ".,"); at >= 0 && isDecimalMark(whole, at) {
		whole, fraction = whole[:at], whole[at+1:]
	}
	groups := strings.FieldsFunc(whole, func(r rune) bool { return r == '.' || r == ',' })
	if len(groups) > 1 && len(groups[len(groups)-1]) != 3 {
		return nil, false // a date or a version
	}
	n, ok := new(big.Rat).SetString("0" + grouping.Replace(whole) + "." + fraction)
	if !ok {
		return nil, false
	}
	if m[1] != "" {
		n.Neg(n)
	}
	return n.Mul(n, big.NewRat(multiples[m[3]+m[4]], 1)), true
}

// isDecimalMark reads "1,234" as thousands, and "1.234", "1,23" and "1.234,567" as fractions.
func isDecimalMark(s string, at int) bool {
	before := s[:at]
	if strings.IndexByte(before, s[at]) >= 0 {
		return false
	}
	return s[at] == '.' || len(s)-at != 4 || before == "0" || strings.Contains(before, ".")
}
