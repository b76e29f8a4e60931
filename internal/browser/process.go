package browser

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/chromedp"
)

// process is a browser that we started.
type process struct {
	cmd    *exec.Cmd
	exited chan struct{}
	output firstBytes
}

// preferences turn off the prompts that take input away from the page.
const preferences = `{"credentials_enable_service":false,"profile":{"password_manager_enabled":false,` +
	`"password_manager_leak_detection":false,"default_content_setting_values":{"automatic_downloads":1,"notifications":2}},` +
	`"translate":{"enabled":false},"autofill":{"profile_enabled":false,"credit_card_enabled":false},` +
	`"net":{"network_prediction_options":2},"search":{"suggest_enabled":false},"alternate_error_pages":{"enabled":false}}`

func arguments(c *Config) []string {
	args := []string{
		"--remote-debugging-pipe", "--user-data-dir=" + c.Profile, "--no-first-run", "--no-default-browser-check",
		"--disable-background-networking", "--disable-sync", "--disable-component-update", "--disable-default-apps",
		"--disable-component-extensions-with-background-pages", "--disable-domain-reliability", "--no-pings",
		"--disable-breakpad", "--disable-search-engine-choice-screen", "--hide-crash-restore-bubble", "--disable-hang-monitor",
		"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--disable-ipc-flooding-protection", "--disable-prompt-on-repost", "--disable-dev-shm-usage", "--disable-smooth-scrolling",
		"--password-store=basic", "--use-mock-keychain",
		// A page from the back-forward cache, or a prerendered one, arrives without the events that we follow. Paint
		// holding drops input to a page that has only just loaded.
		"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,PasswordLeakDetection," +
			"BackForwardCache,Prerender2,PaintHolding,HttpsUpgrades,NetworkTimeServiceQuerying",
		"--allow-pre-commit-input",
		// This keeps session cookies. prepareProfile removes the tabs that it would also bring back.
		"--restore-last-session",
		fmt.Sprintf("--window-size=%d,%d", c.Screen.Width, c.Screen.Height+windowChrome),
	}
	if c.Headless {
		args = append(args, "--headless", "--mute-audio", "--hide-scrollbars",
			// With no mouse attached, pages would be told that nothing can hover.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	if c.DebugPort != 0 {
		args = append(args, "--remote-debugging-port="+strconv.Itoa(c.DebugPort))
	}
	return append(append(args, c.Args...), "about:blank")
}

// windowChrome is about the height of the tab strip and the address bar.
const windowChrome = 140

func prepareProfile(ctx context.Context, dir string) error {
	// A browser whose owner was killed takes a moment to leave.
	for deadline := time.Now().Add(5 * time.Second); profileHeld(dir); {
		if time.Now().After(deadline) {
			return &LaunchError{"another browser is using the profile " + dir, "Close that browser, or use another session name."}
		}
		if err := Sleep(ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
	for _, stale := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie", "Default/Sessions", "Default/Sessions_Encrypted"} {
		if err := os.RemoveAll(filepath.Join(dir, stale)); err != nil {
			return err
		}
	}
	file := filepath.Join(dir, "Default", "Preferences")
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(preferences), 0o600)
}

func startProcess(ctx context.Context, c *Config) (*process, chromedp.Transport, error) {
	if err := prepareProfile(ctx, c.Profile); err != nil {
		return nil, nil, err
	}
	p := &process{exited: make(chan struct{})}
	childReads, weWrite, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	defer childReads.Close()
	weRead, childWrites, err := os.Pipe()
	if err != nil {
		return nil, nil, errors.Join(err, weWrite.Close())
	}
	defer childWrites.Close()
	// The transport reads 4 KiB at a time, which is slow for a capture of many megabytes.
	reader := struct {
		io.Reader
		io.Closer
	}{bufio.NewReaderSize(weRead, 1<<18), weRead}
	transport := chromedp.NewPipeConn(reader, weWrite)

	p.cmd = exec.Command(c.Path, arguments(c)...)
	// Whatever the browser leaves in its temporary folder goes when the scratch folder does.
	p.cmd.Env = append(os.Environ(), "TMPDIR="+c.Scratch, "BREAKPAD_DUMP_LOCATION="+c.Scratch)
	p.cmd.Stderr = &p.output
	p.cmd.WaitDelay = 100 * time.Millisecond // its children inherit stderr
	if err = passPipes(p.cmd, childReads, childWrites); err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		_ = transport.Close() // the launch has failed already
		return nil, nil, &LaunchError{"the browser did not start: " + err.Error(), "Check " + PathVariable + ", or run dp_cli doctor."}
	}
	go func() {
		_ = p.cmd.Wait() // the pipe tells of its end; the status adds nothing
		close(p.exited)
	}()
	return p, transport, nil
}

// firstBytes keeps the start of the browser's output, which says why a launch failed, and drops the rest.
type firstBytes struct{ kept []byte }

func (w *firstBytes) Write(p []byte) (int, error) {
	if len(w.kept) < 8<<10 {
		w.kept = append(w.kept, p...)
	}
	return len(p), nil
}

// lastWords returns the end of what a browser has printed. It must have stopped.
func (p *process) lastWords() string {
	lines := strings.Split(strings.TrimSpace(string(p.output.kept)), "\n")
	return strings.Join(lines[max(0, len(lines)-3):], " ")
}

// stop gives the browser grace to exit by itself, then ends it and its children.
func (p *process) stop(grace time.Duration) {
	select {
	case <-p.exited:
	case <-time.After(grace):
	}
	killTree(p.cmd.Process)
	<-p.exited
}

// Sleep waits for d, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
