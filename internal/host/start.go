package host

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/dpcli/dpcli/internal/store"
)

// Verb is the hidden command with which dp_cli becomes an owner. The session's name and its home follow.
const Verb = "session-owner"

const (
	logFile = "owner.log"
	// maxLog bounds the log: past it, the log starts again.
	maxLog = 256 << 10
)

// Child is an owner that this process has started.
type Child struct {
	log  string
	done chan struct{}
	err  error
}

// Start launches an owner from the dp_cli at path. It holds none of this process's files, and outlives it.
func Start(path string, d store.Dir) (*Child, error) {
	log, err := openLog(d)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(path, Verb, d.Name, d.Home)
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = filepath.VolumeName(d.Home)+string(filepath.Separator), log, detached()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &Child{log: log.Name(), done: make(chan struct{})}
	go func() {
		c.err = cmd.Wait()
		close(c.done)
	}()
	return c, nil
}

// status tells a failure from an exit without one, which means that another owner was quicker.
func (c *Child) status() (running bool, err error) {
	select {
	case <-c.done:
	default:
		return true, nil
	}
	if c.err == nil {
		return false, nil
	}
	log, _ := os.ReadFile(c.log) // without it there is still the exit status
	log = bytes.TrimSpace(log)
	return false, fmt.Errorf("the session's background process did not start (%w): %s", c.err, log[bytes.LastIndexByte(log, '\n')+1:])
}

func openLog(d store.Dir) (*os.File, error) {
	return os.OpenFile(d.Path(logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// Log returns the owner's log.
func Log(d store.Dir) (io.WriteCloser, error) {
	f, err := openLog(d)
	return &boundedLog{File: f}, err
}

type boundedLog struct {
	*os.File
	mu sync.Mutex
}

func (l *boundedLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if info, err := l.Stat(); err == nil && info.Size()+int64(len(p)) > maxLog {
		if err := os.Truncate(l.Name(), 0); err != nil {
			return 0, err
		}
	}
	return l.File.Write(p)
}
