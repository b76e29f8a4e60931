package dpcli

import (
	"context"
	"errors"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/scratch"
)

// browserRun is one life of a session's browser, with whatever was started for it.
type browserRun struct {
	*browser.Browser
	id       string
	launch   launch
	path     string
	headless bool
	temp     *scratch.Dir
}

func startRun(ctx context.Context, l launch, k *keeper) (run *browserRun, err error) {
	run = &browserRun{id: browser.NewID("rt_"), launch: l, headless: l.Headless || !browser.HasDisplay()}
	run.launch.Headless = run.headless
	config, err := run.launch.config()
	if err != nil {
		return nil, err
	}
	if l.CDP == "" && l.Grid == "" {
		if run.path, err = browser.Find(l.BrowserPath); err != nil {
			return nil, err
		}
	}
	if run.temp, err = scratch.New(); err != nil {
		return nil, err
	}
	config.Path, config.Profile, config.Scratch, config.Downloads = run.path, k.profile(), run.temp.Path, k.downloads()
	run.Browser, err = browser.Start(ctx, config)
	if err != nil {
		return nil, errors.Join(err, run.temp.Remove())
	}
	return run, nil
}

// stop ends the run. Only an orderly end saves fresh cookies and storage.
func (run *browserRun) stop(orderly bool) error {
	if orderly || run.PID() == 0 && !run.Gone() { // a joined browser would be left with our tabs
		run.Close()
	} else {
		run.Kill()
	}
	return run.temp.Remove()
}
