package dpcli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dpcli/dpcli/internal/host"
	"github.com/dpcli/dpcli/internal/store"
	"github.com/dpcli/dpcli/semantic"
)

// Version returns the version of this library in the running program.
func Version() string { return version() }

var version = sync.OnceValue(func() string {
	const module = "github.com/dpcli/dpcli"
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" {
				return m.Version
			}
		}
	}
	return "(devel)"
})

// ownEngine is the engine of a session that is not KeepOpen. It is made at the first call, and again after Quit.
type ownEngine struct {
	mu     sync.Mutex
	engine *engine
	used   semantic.Counter // what an unnamed session remembers of its earlier engines
	closed bool
}

// deliver takes an order to the session's engine. Without start, a session that has none is host.ErrNoOwner.
func (s *Session) deliver(ctx context.Context, action string, o order, start bool) (host.Reply, error) {
	e, err := s.engine(start && !s.opts.KeepOpen)
	switch {
	case err != nil:
		return host.Reply{}, err
	case e != nil:
		return e.handle(ctx, action, o, s.opts.Progress), nil
	case s.opts.Name == "":
		return host.Reply{}, host.ErrNoOwner
	}
	client := host.Client{Dir: s.dir, Progress: s.opts.Progress}
	if start {
		client.Start = s.startOwner
	}
	return client.Call(ctx, request(action, o))
}

func request(action string, o order) host.Request {
	return host.Request{Protocol: host.Protocol, Build: Version(), Action: action, Body: mustMarshal(o)}
}

func (s *Session) engine(start bool) (e *engine, err error) {
	own := s.own
	own.mu.Lock()
	defer own.mu.Unlock()
	if own.closed {
		return nil, invalid("the session is closed").hint("Make a new one with New.")
	}
	if own.engine != nil && own.engine.keeper.lost() {
		_ = own.engine.stop(false) // its files have gone
		own.engine = nil
	}
	if own.engine != nil || !start {
		return own.engine, nil
	}
	if e, err = newEngine(s.dir, own.used); err == nil && s.opts.Name != "" {
		if err = host.Claim(s.dir); err != nil {
			return nil, errors.Join(err, e.stop(false))
		}
	}
	own.engine = e
	return e, err
}

func (s *Session) startOwner() (*host.Child, error) {
	// What would stop the owner is found here, where it can be told with its code.
	if _, err := s.dir.Load(); err != nil {
		return nil, err
	}
	path, err := exec.LookPath(cmp.Or(s.opts.HostPath, "dp_cli"))
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, newError(ErrBrowserConfig, "KeepOpen needs dp_cli: %v", err).hint("Install dp_cli on PATH, or set Options.HostPath.")
	}
	if err := s.dir.Prepare(); err != nil {
		return nil, err
	}
	return host.Start(path, s.dir)
}

// Serve makes this process the background owner of a named session, until the session is closed, falls idle or ctx
// ends. It returns nil at once if the session has an owner. KeepOpen runs it through dp_cli; few programs need it.
func Serve(ctx context.Context, name, stateDir string) error {
	s, err := New(Options{Name: name, StateDir: stateDir, KeepOpen: true})
	if err != nil {
		return err
	}
	e, err := newEngine(s.dir, semantic.Counter{})
	if errors.Is(err, store.ErrBusy) {
		return nil
	} else if err != nil {
		return classify(err)
	}
	log, err := host.Log(s.dir)
	if err != nil {
		return classify(errors.Join(err, e.stop(false)))
	}
	defer log.Close()
	o := &owner{engine: e, log: slog.New(slog.NewTextHandler(log, nil))}
	o.tidy = time.AfterFunc(tidyAfter, debug.FreeOSMemory)
	defer o.tidy.Stop()
	o.log.Info("started", "build", Version())
	if err := host.Serve(ctx, s.dir, o, o.log); err != nil {
		return classify(err)
	}
	return nil
}

// tidyAfter is the pause after which an owner gives back the memory that a large page took.
const tidyAfter = 5 * time.Second

// owner puts an engine behind a socket.
type owner struct {
	engine *engine
	log    *slog.Logger
	tidy   *time.Timer
	idle   atomic.Int64
	closed atomic.Bool
	warned sync.Map // the other builds that have called
}

func (w *owner) Handle(ctx context.Context, r host.Request, progress func(string)) host.Reply {
	if r.Action == actionClose {
		w.closed.Store(true)
		return host.Reply{}
	}
	var o order
	if r.Protocol != host.Protocol || json.Unmarshal(r.Body, &o) != nil {
		return encode(nil, newError(ErrBrowserConfig, "the session runs under dp_cli %s, which cannot serve a caller of %s", Version(), r.Build).
			hint("Run session close, which keeps its logins, and call again."), "")
	}
	if o.Idle != 0 {
		w.idle.Store(int64(o.Idle))
	}
	if _, told := w.warned.LoadOrStore(r.Build, true); !told && r.Build != Version() {
		w.engine.warn("the session runs under dp_cli " + Version() + " and the caller is " + r.Build + "; session close ends the old one")
	}
	if !o.Deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, o.Deadline)
		defer cancel()
	}
	defer w.tidy.Reset(tidyAfter)
	return w.engine.handle(ctx, r.Action, o, progress)
}

func (w *owner) Expired(idle time.Duration) string {
	running, window := w.engine.status()
	limit := cmp.Or(time.Duration(w.idle.Load()), time.Hour)
	switch {
	case w.closed.Load():
		return "closed"
	case w.engine.keeper.lost():
		return "its folder was removed"
	case !running && idle > 2*time.Second:
		return "no browser"
	case !window && limit > 0 && idle > limit:
		return "idle"
	}
	return ""
}

func (w *owner) Stop() {
	if err := w.engine.stop(w.closed.Load()); err != nil {
		w.log.Warn("stopping", "error", err)
	}
}
