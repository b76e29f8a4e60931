package clitest

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/dpcli/dpcli/internal/host"
)

// Process is a live process of a session.
type Process struct {
	PID int
	// Kind is "owner", "browser", "renderer" or "other".
	Kind string
}

// Processes lists the processes that carry the session's name, which are those that its calls have started.
func (s *Session) Processes() (found []Process) {
	dirs, _ := filepath.Glob("/proc/[0-9]*") // the pattern is valid
	for _, dir := range dirs {
		// A process may end at any moment, and then reads as empty.
		args, _ := os.ReadFile(dir + "/cmdline")
		env, _ := os.ReadFile(dir + "/environ")
		if len(args) == 0 || !bytes.Contains(append(env, args...), []byte(s.Name)) {
			continue
		}
		p := Process{Kind: "other"}
		p.PID, _ = strconv.Atoi(filepath.Base(dir))
		switch line := string(args); {
		case strings.Contains(line, host.Verb):
			p.Kind = "owner"
		case strings.Contains(line, "--type=renderer"):
			p.Kind = "renderer"
		case strings.Contains(line, "--remote-debugging-pipe") && !strings.Contains(line, "--type="):
			p.Kind = "browser"
		}
		found = append(found, p)
	}
	return found
}

// Signal sends a signal to the session's processes of one kind, and returns how many there were.
func (s *Session) Signal(kind string, signal syscall.Signal) (n int) {
	for _, p := range s.Processes() {
		if p.Kind == kind && syscall.Kill(p.PID, signal) == nil {
			n++
		}
	}
	return n
}

// Gone waits until the session has no process left.
func (s *Session) Gone() {
	s.tb.Helper()
	Soon(s.tb, "the session's processes have gone", func() bool { return len(s.Processes()) == 0 })
}

// Ports returns the TCP addresses on which the session's processes listen, as the kernel writes them.
func (s *Session) Ports() (addresses []string) {
	listening := map[string]string{}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		data, _ := os.ReadFile(table) // a machine may have no IPv6
		for line := range strings.Lines(string(data)) {
			if f := strings.Fields(line); len(f) > 9 && f[3] == "0A" {
				listening["socket:["+f[9]+"]"] = f[1]
			}
		}
	}
	for _, p := range s.Processes() {
		files, _ := filepath.Glob("/proc/" + strconv.Itoa(p.PID) + "/fd/*")
		for _, file := range files {
			if link, err := os.Readlink(file); err == nil && listening[link] != "" {
				addresses = append(addresses, listening[link])
			}
		}
	}
	return addresses
}
