//go:build unix

package host

import (
	"os"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func alive(pid int) bool { return syscall.Kill(pid, 0) != syscall.ESRCH }

// DropInherited closes the descriptors that a caller's shell left open, whose readers would wait for the owner to exit.
// Go marks its own as close-on-exec.
func DropInherited() {
	entries, _ := os.ReadDir("/dev/fd") // without it there is no way to list them
	for _, e := range entries {
		if fd, err := strconv.Atoi(e.Name()); err == nil && fd > 2 {
			if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); err == nil && flags&unix.FD_CLOEXEC == 0 {
				_ = unix.Close(fd) // it is not ours to report on
			}
		}
	}
}
