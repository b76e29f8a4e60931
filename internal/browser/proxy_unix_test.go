//go:build unix

package browser_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dpcli/dpcli/internal/browser"
)

func TestAllowHostRefusesABrowserThatIgnoresTheProxy(t *testing.T) {
	c := fencedConfig(t, "localhost")
	t.Setenv("REAL_BROWSER", c.Path)
	c.Path = filepath.Join(c.Scratch, "wrapper")
	must(t, os.WriteFile(c.Path, []byte("#!/bin/sh\nexec \"$REAL_BROWSER\" --no-proxy-server \"$@\"\n"), 0o700))
	if _, err := browser.Start(t.Context(), c); !is[*browser.LaunchError](err) || !strings.Contains(err.Error(), "cannot be enforced") {
		t.Errorf("got %v", err)
	}
}
