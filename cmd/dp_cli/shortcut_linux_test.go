package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dpcli/dpcli"
	"github.com/dpcli/dpcli/internal/clitest"
)

// traced runs a call, and reports whether it ended before package os was initialised.
func traced(t *testing.T, cmd *exec.Cmd, env ...string) (output string, early bool) {
	t.Helper()
	var out, trace bytes.Buffer
	if cmd.Stdout == nil {
		cmd.Stdout = &out
	}
	cmd.Stderr, cmd.Env = &trace, slices.Concat(cmd.Env, env, []string{"GODEBUG=inittrace=1"})
	if err := cmd.Run(); err != nil || !strings.Contains(trace.String(), "init syscall ") {
		t.Fatalf("%q: %v: %s%s", cmd.Args, err, &out, &trace)
	}
	return out.String(), !strings.Contains(trace.String(), "init os ")
}

func TestTheShortcutPrintsWhatTheProgramWould(t *testing.T) {
	a := newApp(t)
	a.open()
	for _, args := range [][]string{
		{"eval", "['<é>', '', 1]"}, {"--session", a.Name, "eval", "1"}, {"eval", "--session=" + a.Name, "--", "-1"},
		{"find", "Add", "--limit", "1", "--format", "text"}, {"tab", "list"},
	} {
		// The owner was started without this variable, so it leaves the line to the caller.
		want, early := traced(t, a.Command(args...), "DPCLI_IDLE_TIMEOUT=1h")
		if early {
			t.Fatalf("%q: an owner with other settings stood in", args)
		}
		clitest.Soon(t, "the shortcut is taken", func() bool {
			got, early := traced(t, a.Command(args...))
			if got != want {
				t.Fatalf("%q: got %s, want %s", args, got, want)
			}
			return early
		})
	}
	terminal, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer terminal.Close()
	cmd := a.Command("eval", "1")
	cmd.Stdout = terminal
	if _, early := traced(t, cmd); early {
		t.Error("a terminal got the form for a pipe")
	}
}

func TestACommandLineRunsOnce(t *testing.T) {
	a := newApp(t)
	a.open()
	for i, c := range []struct{ js, want string }{
		{"'quick'", `"result":"quick"`},
		{"await new Promise(done => setTimeout(done, 200, 'slow'))", `"result":"slow"`},
		{"'long'.repeat(20000)", "longlong"},
		{"'" + strings.Repeat("typed", 1000) + "'.length", `"result":5000`},
		{"throw Error('failed')", "failed"},
	} {
		r := a.Run("eval", "n++; "+c.js)
		if !strings.Contains(r.Output, c.want) || (r.Status == 12) != (c.want == "failed") || strings.Count(r.Output, "\n") != 1 {
			t.Errorf("%.40s: exit %d: %.200s", c.js, r.Status, r.Output)
		}
		if n := a.Eval("n"); n != strconv.Itoa(i+1) {
			t.Fatalf("%.40s: n is %s, want %d", c.js, n, i+1)
		}
	}
	full, err := os.OpenFile("/dev/full", os.O_WRONLY, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer full.Close()
	cmd := a.Command("eval", "n += 100")
	if cmd.Stdout = full; cmd.Run() == nil || a.Eval("n") != "105" {
		t.Errorf("with nowhere to print: %v, and n is %s", cmd.ProcessState, a.Eval("n"))
	}
}

func TestTheOwnerDoesNotStandInForTheCallersFilesOrVariables(t *testing.T) {
	a := newApp(t)
	env := a.Env
	a.Env = append(slices.Clip(env), "WORD=the owner's")
	a.open()
	a.Env = append(slices.Clip(env), "WORD=the caller's own")
	if err := os.WriteFile(filepath.Join(a.Dir, "local.test"), []byte("<!doctype html><input id=box>"), 0o600); err != nil {
		t.Fatal(err)
	}
	if page := clitest.Data[dpcli.OpenResult](a.Session, "open", "local.test").Page; !strings.HasPrefix(page.URL, "file://"+a.Dir) {
		t.Errorf("opened %s", page.URL)
	}
	a.Eval("document.body.innerHTML = '<input id=box>'")
	a.Must("type", "--locator", "#box", "--text-env", "WORD")
	piped := a.Command("eval", "-")
	piped.Stdin = strings.NewReader("box.value.length")
	if got, _ := traced(t, piped); !strings.Contains(got, `"result":16`) {
		t.Errorf("got %s", got)
	}
	a.Must("state", "save", "saved.json")
	if _, err := os.Stat(filepath.Join(a.Dir, "saved.json")); err != nil {
		t.Error(err)
	}
	if text := a.Must("screenshot", "--format", "text").Output; strings.Contains(text, a.Dir) || !strings.Contains(text, ".dpcli/") {
		t.Errorf("the path is not relative to the caller: %s", text)
	}
}

func TestALineThatOnlySeemsToNameASession(t *testing.T) {
	a := newApp(t)
	a.open()
	other := a.Name + "-other"
	a.Must("open", a.url, "--session", other)
	defer a.Must("session", "close", "--session", other)
	a.Must("eval", "document.body.innerHTML = '<input id=box>'")
	a.Must("eval", "document.body.innerHTML = '<input id=box>'", "--session", other)
	a.Must("type", "--locator", "#box", "--text", "--session="+other)
	if got := a.Eval("box.value"); got != strconv.Quote("--session="+other) {
		t.Errorf("the box holds %s", got)
	}
	if got := clitest.Data[dpcli.EvalResult](a.Session, "eval", "box.value", "--session", other).Result; string(got) != `""` {
		t.Errorf("the other session's box holds %s", got)
	}
}
