//go:build gitea

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/dpcli/dpcli/internal/clitest"
)

const giteaUser, giteaPassword = "demo", "fixture-pass-1"

type gitea struct {
	t          *testing.T
	url, token string
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startGitea runs an empty Gitea on loopback, with one account and everything that would call out turned off.
func startGitea(t *testing.T) *gitea {
	dir, err := os.MkdirTemp("", "gitea") //nolint:usetesting // another user must be able to reach it
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	check(t, free.Close())
	g := &gitea{t: t, url: "http://" + free.Addr().String()}

	settings := fmt.Sprintf("WORK_PATH=%s|[security]|INSTALL_LOCK=true|[database]|DB_TYPE=sqlite3|"+
		"[server]|HTTP_ADDR=127.0.0.1|HTTP_PORT=%d|ROOT_URL=%s/|OFFLINE_MODE=true|DISABLE_SSH=true|"+
		"[cron.update_checker]|ENABLED=false|[actions]|ENABLED=false|[openid]|ENABLE_OPENID_SIGNIN=false|", dir, free.Addr().(*net.TCPAddr).Port, g.url)
	config := filepath.Join(dir, "app.ini")
	check(t, os.WriteFile(config, []byte(strings.ReplaceAll(settings, "|", "\n")), 0o600))
	var as syscall.SysProcAttr
	if os.Geteuid() == 0 {
		const nobody = 65534
		as.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		check(t, os.Chown(dir, nobody, nobody))
		check(t, os.Chown(config, nobody, nobody))
	}
	command := func(args string) *exec.Cmd {
		cmd := exec.Command("gitea", append([]string{"-c", config}, strings.Fields(args)...)...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, append(os.Environ(), "HOME="+dir, "USER=gitea"), &as
		return cmd
	}
	for _, args := range []string{"migrate",
		"admin user create --admin --must-change-password=false --email demo@example.test --username " + giteaUser + " --password " + giteaPassword,
		"admin user generate-access-token --raw --scopes all --username " + giteaUser} {
		out, err := command(args).CombinedOutput()
		if err != nil {
			t.Fatalf("gitea %s: %v\n%s", args, err, out)
		}
		g.token = strings.TrimSpace(string(out))
	}
	web := command("web")
	check(t, web.Start())
	t.Cleanup(func() {
		check(t, web.Process.Kill())
		_ = web.Wait() // it was killed
	})
	clitest.Soon(t, "Gitea answers", func() bool {
		conn, err := net.Dial("tcp", free.Addr().String())
		return err == nil && conn.Close() == nil
	})
	return g
}

// fetch gets a path or, with a body, posts to it.
func (g *gitea) fetch(path string, body map[string]any) []byte {
	g.t.Helper()
	method, payload := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		payload, _ = json.Marshal(body)
	}
	request, err := http.NewRequest(method, g.url+path, bytes.NewReader(payload))
	check(g.t, err)
	request.Header = http.Header{"Authorization": {"token " + g.token}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	check(g.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= 300 {
		g.t.Fatalf("%s: %s %s (%v)", path, response.Status, data, err)
	}
	return data
}

const repo = "/api/v1/repos/" + giteaUser + "/shop"

// seed makes a repository with a long guide and 70 issues, 47 of them bugs, and returns the guide.
func (g *gitea) seed() []byte {
	root, err := exec.Command("go", "env", "GOROOT").Output()
	check(g.t, err)
	guide, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(root)), "doc/godebug.md"))
	check(g.t, err)
	g.fetch("/api/v1/user/repos", map[string]any{"name": "shop", "auto_init": true, "readme": "Default"})
	g.fetch(repo+"/contents/GUIDE.md", map[string]any{"content": guide})
	g.fetch(repo+"/milestones", map[string]any{"title": "v1.0"})
	for _, name := range []string{"bug", "feature", "urgent"} {
		g.fetch(repo+"/labels", map[string]any{"name": name, "color": "#884422"})
	}
	parts := strings.Fields("Basket Catalogue Coupon Delivery Payment Profile Receipt")
	troubles := []string{"is slow to load", "rounds the wrong way", "forgets its input", "overflows on phones", "lacks a label"}
	for n := 1; n <= 70; n++ {
		issue := map[string]any{"title": fmt.Sprintf("%s %s (%d)", parts[n%7], troubles[n%5], n), "labels": []int{1}}
		switch {
		case n%3 == 0:
			issue["labels"] = []int{2}
		case n%4 == 0:
			issue["labels"], issue["assignees"] = []int{1, 3}, []string{giteaUser}
		case n%5 == 0:
			issue["milestone"] = 1
		}
		g.fetch(repo+"/issues", issue)
	}
	return guide
}
