package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/dpcli/dpcli/examples/demosite"
	"github.com/dpcli/dpcli/internal/browsertest"
	"github.com/dpcli/dpcli/internal/clitest"
)

// The test binary is also the dp_cli on PATH, so that the race detector watches the owner too.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"dp_cli": main}) }

func TestScripts(t *testing.T) {
	site, browser := browsertest.Serve(t, demosite.Handler()), clitest.Browser(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SITE", site)
			env.Setenv("DPCLI_BROWSER_PATH", browser)
			env.Setenv("HOME", env.WorkDir)
			env.Defer(func() {
				closing := exec.Command("dp_cli", "session", "close")
				closing.Dir = env.WorkDir
				if out, err := closing.CombinedOutput(); err != nil {
					t.Errorf("%v: %s", err, out)
				}
			})
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// status N ARGS runs dp_cli and checks its exit status.
			"status": func(ts *testscript.TestScript, _ bool, args []string) {
				got := 0
				if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("dp_cli", args[1:]...)); ok {
					got = exit.ExitCode()
				}
				if strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
		},
	})
}

func TestBareWordsAndFlags(t *testing.T) {
	for line, want := range map[string]string{
		"click e1":                                `{"ref":"e1"}`,
		"--session x click --ref e1":              `{"ref":"e1"}`,
		"type e1 hello":                           `{"ref":"e1","text":"hello"}`,
		"type e1 --text -5":                       `{"ref":"e1","text":"-5"}`,
		"type --locator #q e1":                    `{"locator":"#q","text":"e1"}`,
		"click e1 --locator a":                    `{"locator":"a","ref":"e1"}`,
		"type --text --session e2":                `{"ref":"e2","text":"--session"}`,
		"type e1 --submit hello":                  `{"ref":"e1","submit":true,"text":"hello"}`,
		"press Enter":                             `{"key":"Enter"}`,
		"press e3 Enter":                          `{"key":"Enter","ref":"e3"}`,
		"eval e1":                                 `{"js":"e1"}`,
		"eval -- -1+2":                            `{"js":"-1+2"}`,
		"eval -":                                  `{"js":"from stdin"}`,
		"snapshot r5 --depth -1 --budget 0":       `{"budget":0,"depth":-1,"ref":"r5"}`,
		"extract r3 --schema a b,c --sample-only": `{"ref":"r3","sample_only":true,"schema":["a","b,c"]}`,
		"extract --schema=a b --headless r3":      `{"ref":"r3","schema":["a","b"]}`,
		"tab --format text select 2":              `{"tab_id":"2"}`,
	} {
		parsed, err := parse(strings.Fields(line), streams{})
		if err != nil {
			t.Errorf("%s: %v", line, err)
			continue
		}
		got, err := parsed.arguments(strings.NewReader("\ufefffrom stdin"))
		if err != nil || strings.TrimSpace(string(got)) != want || parsed.Session == "e2" {
			t.Errorf("%s: got %s in session %s (%v), want %s", line, got, parsed.Session, err, want)
		}
	}
}

func TestEveryCommandHasHelp(t *testing.T) {
	for _, v := range verbs() {
		var out bytes.Buffer
		status := run(t.Context(), append(strings.Fields(v.words()), "--help"), streams{out: &out, err: &out})
		if status != 0 || !strings.HasPrefix(out.String(), "Usage: dp_cli "+v.words()) {
			t.Errorf("%s --help: exit %d: %s", v.words(), status, &out)
		}
	}
}

// golden compares a file with what it should hold. UPDATE_GOLDEN=1 writes it.
func golden(t *testing.T, path, want string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	have, err := os.ReadFile(path)
	if diff := cmp.Diff(strings.ReplaceAll(string(have), "\r\n", "\n"), want); err != nil || diff != "" {
		t.Errorf("%s is stale (%v); run make golden (-have +want):\n%s", path, err, diff)
	}
}
