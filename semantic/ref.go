package semantic

import (
	"strconv"
	"strings"
)

// Ref names a thing on a page: "e12" a control, "r3" anything else.
type Ref string

// ParseRef reads a ref as people and models write it: "e12", "E12", "@e12" or "[e12]".
func ParseRef(s string) (Ref, bool) {
	s = strings.TrimSpace(s)
	if len(s) > 2 && s[0] == '[' && s[len(s)-1] == ']' {
		s = s[1 : len(s)-1]
	}
	r := Ref(strings.ToLower(strings.TrimPrefix(s, "@")))
	if r.Number() == 0 {
		return "", false
	}
	return r, true
}

// IsElement reports whether r names a control.
func (r Ref) IsElement() bool { return strings.HasPrefix(string(r), "e") }

// Number returns the number of r, or 0 if r is malformed.
func (r Ref) Number() int {
	if len(r) < 2 || (r[0] != 'e' && r[0] != 'r') || r[1] < '1' || r[1] > '9' {
		return 0
	}
	n, err := strconv.Atoi(string(r[1:]))
	if err != nil {
		return 0
	}
	return n
}

// Counter holds the highest number given to each kind of ref.
type Counter struct {
	Elements   int `json:"elements"`
	Containers int `json:"containers"`
}

// Next returns a new ref for a control or a container.
func (c *Counter) Next(control bool) Ref {
	if control {
		c.Elements++
		return Ref("e" + strconv.Itoa(c.Elements))
	}
	c.Containers++
	return Ref("r" + strconv.Itoa(c.Containers))
}

// Issued reports whether c has passed r.
func (c *Counter) Issued(r Ref) bool {
	n := r.Number()
	if r.IsElement() {
		return n > 0 && n <= c.Elements
	}
	return n > 0 && n <= c.Containers
}
