// Package lazy puts off work that would otherwise slow the start of every dp_cli command.
package lazy

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Regexp compiles a pattern when it is first used.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Set is a set of words, which is built when it is first asked.
type Set struct {
	list  string
	once  sync.Once
	words map[string]bool
}

// Words returns the set of the words in a list, which white space parts.
func Words(list string) *Set { return &Set{list: list} }

// Has reports whether the set holds a word.
func (s *Set) Has(word string) bool {
	s.once.Do(s.build)
	return s.words[word]
}

// HasAny reports whether the set holds one of some words.
func (s *Set) HasAny(words []string) bool { return slices.ContainsFunc(words, s.Has) }

func (s *Set) build() {
	s.words = map[string]bool{}
	for w := range strings.FieldsSeq(s.list) {
		s.words[w] = true
	}
}
