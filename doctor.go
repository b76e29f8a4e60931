package dpcli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/store"
	"github.com/dpcli/dpcli/semantic"
)

// DoctorRequest asks for a check of this machine.
type DoctorRequest struct{}

// DoctorResult lists the checks, all of which passed.
type DoctorResult struct {
	Checks []Check `json:"checks"`
	Reply
}

// Check is one thing that Doctor tried, and what it saw.
type Check struct {
	Name   string `json:"name"`
	Detail string `json:"detail"`
}

// Doctor tries what a session needs, with a throwaway browser that has the session's launch options. The first check
// that fails is ErrBrowserConfig, with its name in Details.Reason and those that passed in Details.Done.
func (s *Session) Doctor(ctx context.Context, req DoctorRequest) (*DoctorResult, error) {
	return invoke[DoctorResult](ctx, s, "doctor", &req)
}

func (s *Session) doctor(ctx context.Context, _ *DoctorRequest) (*DoctorResult, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.opts.Timeout, defaultTimeout))
	defer cancel()
	res := &DoctorResult{}
	for _, check := range []struct {
		name string
		try  func() (string, error)
	}{
		{"version", func() (string, error) {
			return "dp_cli " + Version() + " on " + runtime.GOOS + "/" + runtime.GOARCH, nil
		}},
		{"state", func() (string, error) { return checkStateDir(s.dir.Home) }},
		{"browser", s.launch.describeBrowser},
		{"launch", func() (string, error) { return tryBrowser(ctx, s.launch) }},
	} {
		detail, err := check.try()
		if errors.Is(err, context.Canceled) {
			return nil, err
		} else if err != nil {
			cause := classify(err)
			return nil, newError(ErrBrowserConfig, "%s: %s", check.name, cause.Message).
				with(Details{Reason: check.name, Path: cause.Details.Path, Done: res.text, Hint: cause.Details.Hint})
		}
		res.Checks = append(res.Checks, Check{check.name, detail})
		res.say("ok %s: %s", check.name, printable(detail))
	}
	return res, nil
}

// checkStateDir writes a file in the folder of the sessions or, where there is none yet, where it would be made.
func checkStateDir(home string) (string, error) {
	dir := home
	for _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) && filepath.Dir(dir) != dir; _, err = os.Stat(dir) {
		dir = filepath.Dir(dir)
	}
	probe := filepath.Join(dir, browser.NewID(".dpcli-doctor-"))
	if err := store.WriteFile(probe, []byte("probe"), false); err != nil {
		return "", newError(ErrBrowserConfig, "%s cannot be written: %v", home, cmp.Or(errors.Unwrap(err), err)).
			with(Details{Path: home, Hint: "Run from another folder, or point DPCLI_HOME at one that can be written."})
	}
	return home + " can be written", os.Remove(probe)
}

func (l launch) describeBrowser() (string, error) {
	if remote := cmp.Or(l.CDP, l.Grid); remote != "" {
		return withoutCredentials(remote), nil
	}
	return browser.Find(l.BrowserPath)
}

// tryBrowser starts a browser, has it draw and read a page, and ends it.
func tryBrowser(ctx context.Context, l launch) (detail string, err error) {
	k, err := newKeeper(store.Dir{}, semantic.Counter{})
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, k.release(semantic.Counter{}, true)) }()
	l.DebugPort = 0 // the session itself may have it open
	began := time.Now()
	run, err := startRun(ctx, l, k)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, run.stop(true)) }()
	took := time.Since(began).Round(10 * time.Millisecond)
	if err := tryPage(ctx, run.Browser); err != nil {
		return "", newError(ErrBrowserConfig, "the browser started but cannot show a page: %v", err).
			hint("Use a current Chrome, Chromium or Edge, and check that the machine has memory to spare.")
	}
	version, err := run.Version(ctx)
	mode := "with a window"
	switch {
	case run.PID() == 0 && run.Local():
		mode = "remote, and sees this machine's files"
	case run.PID() == 0:
		mode = "remote, so uploads and downloads cannot reach this machine's files"
	case l.Headless:
		mode = "headless"
	case run.headless:
		mode = "headless, as there is no display"
	}
	return fmt.Sprintf("%s was ready in %s, %s", version, took, mode), err
}

func tryPage(ctx context.Context, b *browser.Browser) error {
	tab, err := b.NewTab(ctx)
	if err != nil {
		return err
	}
	if _, err := tab.Eval(ctx, "document.body.innerHTML = '<button>Ready</button>'", nil); err != nil {
		return err
	}
	v, err := tab.Capture(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(v.Nodes, func(n *semantic.Node) bool { return n.Name == "Ready" && n.Visibility.InteractableNow }) {
		return errors.New("a test page was read wrongly")
	}
	_, err = tab.Screenshot(ctx, browser.Shot{})
	return err
}
