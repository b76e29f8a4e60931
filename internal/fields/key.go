package fields

import (
	"hash/maphash"
	"slices"
)

var keySeed = maphash.MakeSeed()

// identity says what tells the records of a list apart. The first page settles it, so that all pages' keys compare.
type identity struct {
	link field
	// own is true if each record has a link of its own. Its counts and rank may then change while it stays the same.
	own bool
}

func (l *list) identity() *identity {
	id := &identity{}
	if c, ok := l.named[kindNamed("url")]; ok {
		id.link = l.fieldOf(c)
		links := slices.Concat(l.values([]field{id.link})...)
		slices.Sort(links)
		id.own = len(l.group.Header) == 0 && 10*len(slices.Compact(links)) > 9*len(l.records)
	}
	return id
}

// keys returns for each record a hash of its link and its text, without the ages that change as the list is read.
func (l *list) keys(id *identity) []uint64 {
	keys, links := make([]uint64, len(l.records)), l.values([]field{id.link})
	for i, r := range l.records {
		var h maphash.Hash
		h.SetSeed(keySeed)
		add := func(s string) { _, _ = h.WriteString(s + "\x00") } // a hash takes everything
		n, counts := l.group.Items[i].Nodes[0], id.own && links[i][0] != ""
		add(links[i][0] + n.Attr("aria-rowindex") + n.Attr("aria-posinset"))
		r.root.walk(func(p *part) {
			switch {
			case p.tag == "img" && r.root.text == "":
				add(picture(p.node))
			case len(p.kids) > 0 || p.text == "":
			case containsAny(p.text, "ago", "前", "now", "刚刚") && p.looks() == dateText:
			case !counts || len(p.text) > 32 || p.looks() != bareNumber && p.looks() != countedText:
				add(p.text)
			}
		})
		keys[i] = h.Sum64()
	}
	return keys
}
