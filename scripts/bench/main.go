// Bench measures dp_cli beside agent-browser, and prints the tables of docs/benchmarks.md. Run it with make bench.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/clitest"
)

type bench struct {
	ours, theirs tool
	modules      string
	pages        string
}

func main() {
	binary := flag.String("bin", "bin/dp_cli", "the dp_cli to measure")
	modules := flag.String("modules", "bin/peers/node_modules", "folder with agent-browser and gpt-tokenizer")
	pages := flag.String("pages", "", "folder of saved pages, NAME.html, with their records in NAME.json")
	only := flag.String("only", "speed,tokens,records", "tables to measure")
	flag.Parse()
	if err := run(*binary, *modules, *pages, strings.Split(*only, ",")); err != nil {
		log.Fatal(err)
	}
}

func run(binary, modules, pages string, only []string) (err error) {
	work, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(work)) }()
	b, err := prepare(work, binary, modules)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.ours.close(), b.theirs.close()) }()
	b.pages = pages
	for _, table := range []struct {
		name    string
		measure func() error
	}{{"speed", b.speed}, {"tokens", b.tokens}, {"records", b.records}} {
		switch {
		case !slices.Contains(only, table.name):
		case table.name != "speed" && pages == "":
			fmt.Printf("\n%s: not measured, for want of saved pages (make bench PAGES=folder)\n", table.name)
		default:
			if err := table.measure(); err != nil {
				return fmt.Errorf("%s: %w", table.name, err)
			}
		}
	}
	return nil
}

// prepare gives both tools the same browser, which reaches loopback only.
func prepare(work, binary, modules string) (*bench, error) {
	found, err := browser.Find(os.Getenv(browser.PathVariable))
	if err != nil {
		return nil, err
	}
	wrapper := filepath.Join(work, "browser")
	binary, err1 := filepath.Abs(binary)
	modules, err2 := filepath.Abs(modules)
	if err := errors.Join(err1, err2, os.WriteFile(wrapper, clitest.OfflineScript(found), 0o700)); err != nil {
		return nil, err
	}
	peer, err := peerBinary(modules)
	env := append(os.Environ(), "DPCLI_HOME="+filepath.Join(work, "home"), browser.PathVariable+"="+wrapper, "CI=1",
		"AGENT_BROWSER_EXECUTABLE_PATH="+wrapper, "AGENT_BROWSER_SOCKET_DIR="+work, "AGENT_BROWSER_NO_VERSION_CHECK=1")
	return &bench{modules: modules,
		ours:   tool{[]string{binary, "--headless", "--format", "text"}, []string{"session", "reset"}, env},
		theirs: tool{[]string{peer}, []string{"close"}, env}}, err
}

// tool is a command-line browser driver.
type tool struct{ command, closing, env []string }

func (t tool) call(args ...string) (string, error) {
	cmd := exec.Command(t.command[0], slices.Concat(t.command[1:], args)...)
	cmd.Env = t.env
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w: %.300s", filepath.Base(t.command[0]), args[0], err, out)
	}
	return string(out), nil
}

func (t tool) close() error {
	_, err := t.call(t.closing...)
	return err
}

// savedPages serves the saved pages so that they load and run nothing, and lists the files with an extension.
func (b *bench) savedPages(ext string) (*httptest.Server, []string, error) {
	files, _ := filepath.Glob(filepath.Join(b.pages, "*"+ext))
	if len(files) == 0 {
		return nil, nil, fmt.Errorf("%s holds no %s file", b.pages, ext)
	}
	for i, file := range files {
		files[i] = strings.TrimSuffix(filepath.Base(file), ext)
	}
	folder := http.FileServer(http.Dir(b.pages))
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
		w.Header().Set("Content-Type", "text/html") // each page names its own encoding
		folder.ServeHTTP(w, r)
	})), files, nil
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
