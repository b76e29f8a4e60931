// Package scratch makes temporary folders that do not outlive their process for long, even if it is killed.
package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
)

// Dir is a private temporary folder with a short path.
type Dir struct {
	Path string
	lock *flock.Flock
}

// maxBase leaves room for the browser's and our own socket in the 104 bytes that a socket's path may have.
const maxBase = 36

// New makes a folder, and removes those whose process has died.
func New() (*Dir, error) {
	base := os.TempDir()
	if len(base) > maxBase && os.PathSeparator == '/' {
		base = "/tmp"
	}
	prefix := "dpcli-" + strconv.Itoa(max(os.Getuid(), 0)) + "-"
	sweep(base, prefix)
	path, err := os.MkdirTemp(base, prefix)
	if err != nil {
		return nil, err
	}
	d := &Dir{Path: path, lock: flock.New(filepath.Join(path, "lock"))}
	if err := d.lock.Lock(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(path))
	}
	// Only now may others take a free lock for a dead owner.
	if err := os.WriteFile(filepath.Join(path, "held"), nil, 0o600); err != nil {
		return nil, errors.Join(err, d.Remove())
	}
	return d, nil
}

// Remove deletes the folder.
func (d *Dir) Remove() error {
	err := d.lock.Close()
	// A browser's children may still be writing as they die.
	for try := 0; try < 20; try++ {
		if robustio.RemoveAll(d.Path) == nil {
			return err
		}
		time.Sleep(25 * time.Millisecond)
	}
	return errors.Join(err, os.RemoveAll(d.Path))
}

// sweep is best effort: what it cannot remove now is tried again at the next launch.
func sweep(base, prefix string) {
	found, _ := filepath.Glob(filepath.Join(base, prefix+"[0-9]*"))
	for _, path := range found {
		info, err := os.Lstat(path)
		if err != nil || !info.IsDir() {
			continue
		}
		if _, err := os.Lstat(filepath.Join(path, "held")); err != nil && time.Since(info.ModTime()) < time.Minute {
			continue
		}
		lock := flock.New(filepath.Join(path, "lock"))
		if free, _ := lock.TryLock(); free {
			_ = lock.Close()
			_ = os.RemoveAll(path)
		}
	}
}
