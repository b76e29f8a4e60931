//go:build unix

package browser

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// passPipes gives the browser its pipes as descriptors 3 and 4, and its profile's lock. Its own process group keeps a
// terminal's Ctrl-C from it, and lets killTree reach its children.
func passPipes(cmd *exec.Cmd, reads, writes, lock *os.File) error {
	cmd.ExtraFiles = []*os.File{reads, writes, lock}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func killTree(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // fails when all have exited
}

// lockProfile takes a lock that lasts as long as any process has the file open. The browser's own lock goes before its
// last writes do.
func lockProfile(dir string) (lock *os.File, busy bool, err error) {
	if lock, err = os.OpenFile(filepath.Join(dir, "dpcli-lock"), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return nil, false, err
	}
	// Any other failure means a file system without locks, where the browser's own has to do.
	if errors.Is(syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB), syscall.EWOULDBLOCK) {
		lock.Close()
		return nil, true, nil
	}
	return lock, false, nil
}

// profileHeld reports whether a live browser has the profile. A lock alone proves nothing, since process ids are reused.
func profileHeld(dir string) bool {
	if socket, err := os.Readlink(filepath.Join(dir, "SingletonSocket")); err == nil {
		if c, err := net.DialTimeout("unix", socket, time.Second); err == nil {
			return c.Close() == nil
		}
	}
	// A browser that is shutting down has closed its socket and still writes the profile.
	lock, _ := os.Readlink(filepath.Join(dir, "SingletonLock")) // "host-pid"; no link gives no pid
	pid, err := strconv.Atoi(lock[strings.LastIndex(lock, "-")+1:])
	if err != nil {
		return false
	}
	args, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
	return err == nil && strings.Contains(string(args), dir)
}
