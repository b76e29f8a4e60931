package endpoint_test

import (
	"strings"
	"testing"

	"github.com/dpcli/dpcli/internal/endpoint"
)

func TestPublic(t *testing.T) {
	for address, want := range map[string]string{
		"9222":                           "http://127.0.0.1:9222",
		"grid.test:4444/wd/hub/":         "http://grid.test:4444/wd/hub",
		"ws://b.test/devtools/browser":   "ws://b.test/devtools/browser",
		"ada:hush@grid.test/wd/hub":      "http://grid.test/wd/hub",
		"ws://hush@b.test":               "ws://b.test",
		"ws://b.test?token=hush%2Bplus":  "ws://b.test",
		"ws://b.test/session/hush/relay": "ws://b.test",
	} {
		u, err := endpoint.Parse(address, "http", "ws")
		if err != nil {
			t.Fatalf("Parse(%q): %v", address, err)
		}
		if got, secret := endpoint.Public(u); got != want || secret != strings.Contains(address, "hush") {
			t.Errorf("Public(%q) = %q, %v", address, got, secret)
		}
		if text := endpoint.Scrub("no "+u.RequestURI()+" for "+u.User.String()+u.Query().Get("token"), u); strings.Contains(text, "hush") {
			t.Errorf("Scrub left %q", text)
		}
	}
}

func TestParseRefusesWithoutQuoting(t *testing.T) {
	for _, address := range []string{"", "http://", "hush://b.test", "http://ada:hush@b.test:0", "http://ada:hu%sh@b.test", "http://hush:1/2@b.test", "http://hush:1#2@b.test"} {
		if _, err := endpoint.Parse(address, "http"); err == nil || strings.Contains(err.Error(), "hu") {
			t.Errorf("Parse(%q) = %v", address, err)
		}
	}
}
