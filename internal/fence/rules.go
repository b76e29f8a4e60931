// Package fence keeps a browser to a list of hosts. Request interception misses websockets and WebRTC, so the browser
// is given a proxy that forwards to those hosts alone.
package fence

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"github.com/dpcli/dpcli/internal/lazy"
)

// Rules are the hosts that a browser may reach. With none, it may reach all.
type Rules []rule

type rule struct {
	host, port string // any port if empty
	below      bool   // the names under host, not host itself
}

var hostName = lazy.Regexp(`^[a-z0-9_-]+(\.[a-z0-9_-]+)*$`)

// Parse reads patterns such as "example.com", "*.example.com", "localhost:3000" and "[::1]". A site's bare address, as
// in "https://example.com/", stands for its host.
func Parse(patterns []string) (Rules, error) {
	var rules Rules
	for _, pattern := range patterns {
		r, ok := parseRule(strings.TrimSpace(pattern))
		if !ok {
			if i := strings.LastIndexByte(pattern, '@'); i >= 0 {
				pattern = "…" + pattern[i:] // it may hold a password
			}
			return nil, fmt.Errorf("%q is not a host, a host:port or *.domain", pattern)
		}
		rules = append(rules, r)
	}
	return rules, nil
}

func parseRule(pattern string) (r rule, ok bool) {
	if ip, err := netip.ParseAddr(pattern); err == nil {
		return rule{host: ip.String()}, true
	}
	if !strings.Contains(pattern, "://") {
		pattern = "//" + pattern
	}
	u, err := url.Parse(pattern)
	if err != nil || u.User != nil || u.Path != "" && u.Path != "/" || u.RawQuery != "" || u.Fragment != "" {
		return r, false
	}
	if u.Port() != "" {
		port, err := strconv.ParseUint(u.Port(), 10, 16)
		if err != nil || port == 0 {
			return r, false
		}
		r.port = strconv.FormatUint(port, 10)
	}
	r.host, r.below = strings.CutPrefix(u.Hostname(), "*.")
	r.host = canonical(r.host)
	if _, err := netip.ParseAddr(r.host); err == nil {
		return r, !r.below
	}
	return r, hostName().MatchString(r.host)
}

// canonical spells a host as the browser does.
func canonical(host string) string {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.String()
	}
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

// Patterns returns the rules in one spelling and order, so that two lists can be compared.
func (rules Rules) Patterns() []string {
	var patterns []string
	for _, r := range rules {
		p := r.host
		if strings.Contains(p, ":") {
			p = "[" + p + "]"
		}
		if r.below {
			p = "*." + p
		}
		patterns = append(patterns, strings.TrimSuffix(p+":"+r.port, ":"))
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

func (rules Rules) allowsHost(host, port string) bool {
	host = canonical(host)
	_, notIP := netip.ParseAddr(host)
	return len(rules) == 0 || slices.ContainsFunc(rules, func(r rule) bool {
		if r.below {
			return (r.port == "" || r.port == port) && notIP != nil && strings.HasSuffix(host, "."+r.host)
		}
		return (r.port == "" || r.port == port) && host == r.host
	})
}

// Allows reports whether the browser may load an address. Of the schemes that have no host, only those pass whose
// content is in the address or in the page.
func (rules Rules) Allows(address string) bool {
	if len(rules) == 0 {
		return true
	}
	scheme, rest, _ := strings.Cut(address, ":")
	port := "80"
	switch strings.ToLower(scheme) {
	case "data", "blob":
		return true
	case "about":
		name, _, _ := strings.Cut(rest, "#")
		return name == "blank" || name == "srcdoc"
	case "https", "wss":
		port = "443"
	case "http", "ws":
	default:
		return false
	}
	// The browser lets through paths that net/url refuses, and ends the host at a backslash too.
	authority, ok := strings.CutPrefix(rest, "//")
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority = authority[:end]
	}
	u, err := url.Parse("//" + authority[strings.LastIndexByte(authority, '@')+1:])
	return ok && err == nil && rules.allowsHost(u.Hostname(), cmp.Or(u.Port(), port))
}
