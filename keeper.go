package dpcli

import (
	"errors"
	"path/filepath"
	"sync"
	"time"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/host"
	"github.com/dpcli/dpcli/internal/scratch"
	"github.com/dpcli/dpcli/internal/store"
	"github.com/dpcli/dpcli/semantic"
)

// refMargin is how far the stored ref numbers run ahead of those in use, so that few calls wait for the disk.
const refMargin = 1000

// keeper holds a session's files. Those of an unnamed session are temporary, and its record is never written.
type keeper struct {
	dir  store.Dir
	lock *store.Lock  // nil for an unnamed session
	temp *scratch.Dir // nil for a named one

	mu       sync.Mutex
	record   store.Record
	snapshot func() // writes the snapshot file that is still owed
	timer    *time.Timer
	released bool

	disk sync.Mutex // orders the writes
}

func newKeeper(dir store.Dir, used semantic.Counter) (k *keeper, err error) {
	k = &keeper{dir: dir, record: store.Record{Used: used}}
	if dir.Name == "" {
		k.temp, err = scratch.New()
	} else {
		err = k.open()
	}
	if k.record.Meta.SessionID == "" {
		k.record.Meta.SessionID = browser.NewID("sess_")
	}
	k.record.Meta.Status = statusStopped
	return k, err
}

func (k *keeper) open() (err error) {
	if err = k.dir.Prepare(); err != nil {
		return err
	}
	if k.lock, err = k.dir.Lock(); err != nil {
		return err
	}
	if k.record, err = k.dir.Load(); err != nil {
		return errors.Join(err, k.lock.Release())
	}
	k.lock.Sweep()
	return nil
}

func (k *keeper) named() bool { return k.lock != nil }

// lost reports whether the session's folder has been removed.
func (k *keeper) lost() bool { return k.named() && k.lock.Lost() }

func (k *keeper) profile() string {
	if k.named() {
		return k.dir.Path("profile")
	}
	return filepath.Join(k.temp.Path, "profile")
}

// downloads is the folder for downloads, and for screenshots and the like that were given no path.
func (k *keeper) downloads() string {
	if k.named() {
		return k.dir.Downloads()
	}
	return filepath.Join(k.temp.Path, "downloads")
}

func (k *keeper) read() store.Record {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.record
}

// update changes the record, which is written once the calls pause.
func (k *keeper) update(change func(*store.Record)) {
	const pause = 500 * time.Millisecond
	k.mu.Lock()
	defer k.mu.Unlock()
	change(&k.record)
	switch {
	case !k.named() || k.released:
	case k.timer == nil:
		k.timer = time.AfterFunc(pause, func() {
			k.writeSnapshot()
			_ = k.save() // nothing rests on this copy; a save that matters reports its own failure
		})
	default:
		k.timer.Reset(pause)
	}
}

func (k *keeper) save() error {
	k.disk.Lock()
	defer k.disk.Unlock()
	k.mu.Lock()
	record, released := k.record, k.released
	k.mu.Unlock()
	if !k.named() || released {
		return nil
	}
	return k.lock.Save(record)
}

// oweSnapshot puts off a snapshot file until the calls pause. A later one takes its place.
func (k *keeper) oweSnapshot(write func()) {
	k.update(func(*store.Record) { k.snapshot = write })
}

func (k *keeper) writeSnapshot() {
	k.disk.Lock()
	defer k.disk.Unlock()
	k.mu.Lock()
	write := k.snapshot
	k.snapshot = nil
	k.mu.Unlock()
	if write != nil && !k.lost() {
		write()
	}
}

func (k *keeper) started(run *browserRun, used semantic.Counter) error {
	k.update(func(r *store.Record) {
		m := &r.Meta
		m.RuntimeID, m.Status, m.LastSeenAt, m.Launch = run.id, statusRunning, time.Now(), run.launch.stored()
		m.BrowserPath, m.BrowserPID, m.Headless, m.Port = run.path, run.PID(), run.headless, run.launch.DebugPort
		r.Used, r.State.Page = ahead(used), store.Page{}
	})
	return k.save()
}

func ahead(used semantic.Counter) semantic.Counter {
	return semantic.Counter{Elements: used.Elements + refMargin, Containers: used.Containers + refMargin}
}

// reserve makes sure that the disk knows of every number in use.
func (k *keeper) reserve(used semantic.Counter) error {
	before := k.read().Used
	if used.Elements <= before.Elements && used.Containers <= before.Containers {
		return nil
	}
	k.update(func(r *store.Record) { r.Used = ahead(used) })
	err := k.save()
	if err != nil {
		k.update(func(r *store.Record) { r.Used = before })
	}
	return err
}

// release writes the last record and gives the session up.
func (k *keeper) release(used semantic.Counter, closed bool) error {
	if !k.named() {
		return k.temp.Remove()
	}
	k.writeSnapshot()
	k.update(func(r *store.Record) {
		r.Used, r.Meta.Status, r.Meta.BrowserPID, r.Meta.Port = used, statusStopped, 0, 0
		if closed {
			r.Meta.Launch = nil
		}
	})
	err := k.save()
	k.disk.Lock()
	defer k.disk.Unlock()
	k.mu.Lock()
	defer k.mu.Unlock()
	k.released = true
	k.timer.Stop()
	host.Withdraw(k.dir)
	return errors.Join(err, k.lock.Release())
}
