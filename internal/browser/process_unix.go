//go:build unix

package browser

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// passPipes gives the browser its pipes as descriptors 3 and 4. Its own process group keeps a terminal's Ctrl-C from
// it, and lets killTree reach its children.
func passPipes(cmd *exec.Cmd, reads, writes *os.File) error {
	cmd.ExtraFiles = []*os.File{reads, writes}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func killTree(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // fails when all have exited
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
