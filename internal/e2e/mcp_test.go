//go:build mcpclient

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/dpcli/dpcli/examples/demosite"
	"github.com/dpcli/dpcli/internal/browsertest"
	"github.com/dpcli/dpcli/internal/clitest"
)

func TestTheTypeScriptClient(t *testing.T) {
	script, err := filepath.Abs("testdata/mcp-client.cjs")
	if err != nil {
		t.Fatal(err)
	}
	client := exec.Command("node", script, clitest.Build(t), browsertest.Serve(t, demosite.Handler()))
	client.Dir, client.Env = t.TempDir(), append(os.Environ(), "DPCLI_BROWSER_PATH="+clitest.Browser(t))
	out, err := client.CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Error(err)
	}
}
