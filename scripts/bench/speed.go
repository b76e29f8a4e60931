package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/dpcli/dpcli/internal/browsertest"
)

// peerBinary returns agent-browser's native program, since its Node.js launcher would slow it unfairly.
func peerBinary(modules string) (string, error) {
	path := filepath.Join(modules, "agent-browser/bin/agent-browser-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	return path, os.Chmod(path, 0o755)
}

// trial prepares one sample, and returns the part of it that is timed.
type trial func(t tool, peer bool) (timed func() error, err error)

func (b *bench) speed() error {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.Path[1:]) // the icon is an empty shop
		_, _ = io.WriteString(w, "<!doctype html>"+browsertest.Shop(size))
	}))
	defer site.Close()
	page := func(size int) string { return site.URL + "/" + strconv.Itoa(size) }
	fmt.Println("\n| Whole command | dp_cli, ms | agent-browser, ms | Ratio |\n|---|---|---|---|")
	err := b.compare("cold open", 7, func(t tool, _ bool) (func() error, error) {
		err := t.close()
		time.Sleep(time.Second) // a browser that is leaving would slow the next
		return t.job("open", page(500)), err
	})
	err = errors.Join(err, b.compare("eval", 41, func(t tool, _ bool) (func() error, error) { return t.job("eval", "1"), nil }))
	for i, size := range browsertest.Sizes {
		samples := []int{15, 9, 3}[i]
		err = errors.Join(err, b.compare(fmt.Sprintf("snapshot, %d elements", size), samples, func(t tool, _ bool) (func() error, error) {
			_, err := t.call("open", page(size))
			time.Sleep(300 * time.Millisecond)
			return t.job("snapshot"), err
		}))
		if size <= 5000 {
			err = errors.Join(err, b.compare(fmt.Sprintf("click and see its effect, %d elements", size), samples, clickAndSee()))
		}
	}
	return err
}

func (t tool) job(args ...string) func() error {
	return func() error {
		_, err := t.call(args...)
		return err
	}
}

// clickAndSee is one call of ours, whose reply holds the change, against the peer's click and snapshot.
func clickAndSee() trial {
	refs := map[bool]string{}
	return func(t tool, peer bool) (func() error, error) {
		if refs[peer] == "" {
			view, err := t.call("snapshot")
			found := regexp.MustCompile(`(e\d+) button "Press me"|"Press me" \[ref=(e\d+)`).FindStringSubmatch(view)
			if found == nil {
				return nil, errors.Join(errors.New("the snapshot has no button"), err)
			}
			refs[peer] = "@" + found[1] + found[2]
		}
		return func() error {
			seen, err := t.call("click", refs[peer])
			if peer && err == nil {
				seen, err = t.call("snapshot")
			}
			if err == nil && !strings.Contains(seen, "Pressed") {
				err = errors.New("the effect of the click did not show")
			}
			return err
		}, nil
	}
}

// compare takes samples of the two tools in turn, so that a busy moment slows both.
func (b *bench) compare(name string, samples int, prepare trial) error {
	var ms [2][]float64
	var ratios []float64
	for i := range samples {
		for side, t := range []tool{b.ours, b.theirs} {
			timed, err := prepare(t, side == 1)
			began := time.Now()
			if err == nil {
				err = timed()
			}
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			ms[side] = append(ms[side], time.Since(began).Seconds()*1000)
		}
		ratios = append(ratios, ms[0][i]/ms[1][i])
	}
	fmt.Printf("| %s | %.0f | %.0f | %.2f |\n", name, median(ms[0]), median(ms[1]), median(ratios))
	return nil
}
