package fingerprint

import (
	"strings"

	"github.com/dpcli/dpcli/semantic"
)

// linkOf hashes where a link leads.
func linkOf(n *semantic.Node) (h hashes) {
	href := strings.TrimSuffix(n.Attr("href"), "#")
	if href == "" {
		return h
	}
	address, fragment, _ := strings.Cut(href, "#")
	h[loose], h[firm] = hashPlace(hashPlace(hashSeed, address), fragment), hashText(hashSeed, href)
	h[exact] = h[firm]
	return h
}

// hashPlace leaves the long values of a query out, since they are tokens and time stamps more often than names.
func hashPlace(h uint64, address string) uint64 {
	const tokenLength = 10
	path, query, _ := strings.Cut(address, "?")
	h = hashText(h, path)
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); len(value) < tokenLength || name == "id" || strings.HasSuffix(name, "_id") {
			h = hashText(h, pair)
		}
	}
	return h
}

// leadsAway reports whether n is a link to a page or a route of its own.
func leadsAway(n *semantic.Node) bool {
	href := n.Attr("href")
	if n.Tag != "a" || href == "" || strings.HasPrefix(href, "javascript:") || href[0] == '?' {
		return false
	}
	return href[0] != '#' || strings.Contains(href, "/")
}
