package dpcli_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/dpcli/dpcli"
	"github.com/dpcli/dpcli/internal/browsertest"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("net/http.(*persistConn).readLoop"), goleak.IgnoreAnyFunction("net/http.(*persistConn).writeLoop"))
}

// newSession returns a headless session that reaches loopback only and ends with the test.
func newSession(tb testing.TB, opts dpcli.Options) *dpcli.Session {
	tb.Helper()
	opts.Headless, opts.BrowserArgs = true, append(opts.BrowserArgs, browsertest.Args()...)
	if opts.StateDir == "" {
		opts.StateDir = tb.TempDir()
	}
	s, err := dpcli.New(opts)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := s.Close(); err != nil {
			tb.Error(err)
		}
	})
	return s
}

// do runs a command that must succeed. args alternate names and values.
func do(tb testing.TB, s *dpcli.Session, action string, args ...any) dpcli.Envelope {
	tb.Helper()
	env := try(tb, s, action, args...)
	if !env.OK {
		tb.Fatalf("%s %v: %s", action, args, env.Text)
	}
	return env
}

func try(tb testing.TB, s *dpcli.Session, action string, args ...any) dpcli.Envelope {
	tb.Helper()
	named := map[string]any{}
	for i := 0; i < len(args); i += 2 {
		named[args[i].(string)] = args[i+1]
	}
	data, err := json.Marshal(named)
	if err != nil {
		tb.Fatal(err)
	}
	return s.Call(tb.Context(), action, data)
}

// refuse runs a command that must fail with code.
func refuse(tb testing.TB, s *dpcli.Session, code dpcli.Code, action string, args ...any) dpcli.Error {
	tb.Helper()
	env := try(tb, s, action, args...)
	if env.OK || !errors.Is(env.Error, code) || env.Error.Details.Hint == "" {
		tb.Fatalf("%s %v: want %s with a hint, got %s", action, args, code, env.Text)
	}
	return *env.Error
}

// show opens a page with the given markup.
func show(tb testing.TB, s *dpcli.Session, html string) dpcli.Envelope {
	tb.Helper()
	return do(tb, s, "open", "url", browsertest.Page(tb, html))
}

// refOf returns the ref of the first visible match of a locator.
func refOf(tb testing.TB, s *dpcli.Session, locator string) dpcli.Ref {
	tb.Helper()
	found, err := s.Find(tb.Context(), dpcli.FindRequest{Locator: locator})
	if err != nil || found.Count == 0 {
		tb.Fatalf("find %s: no match (%v)", locator, err)
	}
	return found.Nodes[0].Ref
}

// value returns the JSON of a script's result.
func value(tb testing.TB, s *dpcli.Session, js string) string {
	tb.Helper()
	res, err := s.Eval(tb.Context(), dpcli.EvalRequest{JS: js})
	if err != nil {
		tb.Fatalf("eval %s: %v", js, err)
	}
	return string(res.Result)
}

func wantText(tb testing.TB, text string, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			tb.Errorf("no %q in:\n%s", part, text)
		}
	}
}
