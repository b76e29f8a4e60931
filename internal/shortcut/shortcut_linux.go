package shortcut

import (
	"cmp"
	"slices"
	"syscall"
	"unsafe"

	"github.com/dpcli/dpcli/internal/wire"
)

// patience is how long a read or write may take. A slower call needs signals, progress and time limits, which main has.
var patience = syscall.Timeval{Usec: 20_000}

func init() {
	if Stamp = stamp(); Stamp == "" || !plainOutput() {
		return
	}
	if Pending = send(); Pending == nil {
		return
	}
	if kind, _ := next(Pending, 0); kind != wire.Accepted {
		return
	}
	// A failure to print is met again, and reported, by main.
	if kind, output := next(Pending, wire.HeadSize); kind == wire.Printed && write(syscall.Stdout, output) {
		syscall.Exit(0)
	}
}

func stamp() string {
	var exe syscall.Stat_t
	if syscall.Stat("/proc/self/exe", &exe) != nil {
		return ""
	}
	var id []byte
	for _, n := range []uint64{uint64(exe.Dev), exe.Ino} { //nolint:unconvert // Dev is narrower on some processors
		for ; n > 0; n /= 10 {
			id = append(id, '0'+byte(n%10))
		}
		id = append(id, ' ')
	}
	settings := slices.DeleteFunc(syscall.Environ(), func(v string) bool { return !hasPrefix(v, "DPCLI_") && !hasPrefix(v, "COMP_LINE=") })
	slices.Sort(settings)
	for _, v := range settings {
		id = append(append(id, v...), '\n')
	}
	return string(id)
}

// plainOutput is false for a terminal, which gets another form of reply, and for a file that may take only part of a write.
func plainOutput() bool {
	var terminal syscall.Termios
	_, _, noTerminal := syscall.Syscall(syscall.SYS_IOCTL, uintptr(syscall.Stdout), syscall.TCGETS, uintptr(unsafe.Pointer(&terminal)))
	flags, _, failed := syscall.Syscall(syscall.SYS_FCNTL, uintptr(syscall.Stdout), syscall.F_GETFL, 0)
	return noTerminal != 0 && failed == 0 && flags&syscall.O_NONBLOCK == 0
}

// send writes the command line to the owner of the session that it seems to name. A wrong guess is declined.
func send() *wire.Sent {
	const whole = 4096 // old kernels give no more of a command line
	typed := readFile("/proc/self/cmdline")
	words := wire.Fields(typed)
	if len(words) < 2 || len(typed) >= whole {
		return nil
	}
	line := wire.CommandLine{Stamp: Stamp, WorkDir: workDir(), Folder: folder(words), Args: words[1:]}
	socket := socketIn(readFile(line.Folder + "/" + wire.AddressFile))
	if socket == "" || line.WorkDir == "" {
		return nil
	}
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	if syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_SNDTIMEO, &patience) == nil &&
		syscall.SetsockoptTimeval(fd, syscall.SOL_SOCKET, syscall.SO_RCVTIMEO, &patience) == nil &&
		syscall.Connect(fd, &syscall.SockaddrUnix{Name: socket}) == nil && write(fd, line.Frame()) {
		return &wire.Sent{Folder: line.Folder, FD: fd}
	}
	_ = syscall.Close(fd) // the owner drops a frame that is cut short
	return nil
}

func folder(words []string) string {
	name := getenv("DPCLI_SESSION", "default")
	for i, word := range words {
		if words[max(i-1, 0)] == "--session" {
			name = word
		} else if hasPrefix(word, "--session=") {
			name = word[len("--session="):]
		}
	}
	return getenv("DPCLI_HOME", ".dpcli") + "/sessions/" + name
}

// workDir prefers $PWD as os.Getwd does, so that paths are shown alike.
func workDir() string {
	var named, here syscall.Stat_t
	if pwd := getenv("PWD", ""); hasPrefix(pwd, "/") && syscall.Stat(pwd, &named) == nil && syscall.Stat(".", &here) == nil &&
		named.Dev == here.Dev && named.Ino == here.Ino {
		return pwd
	}
	dir, _ := syscall.Getwd() // it is empty then
	return dir
}

// socketIn returns the socket that an address names, if its folder is private and JSON has escaped nothing in it.
func socketIn(address []byte) string {
	const key = `"socket":"`
	for len(address) >= len(key) && string(address[:len(key)]) != key {
		address = address[1:]
	}
	value := address[min(len(key), len(address)):]
	socket := value[:max(slices.Index(value, '"'), 0)]
	slash := len(socket) - 1
	for slash > 0 && socket[slash] != '/' {
		slash--
	}
	if slash <= 0 || slices.Contains(socket, '\\') || !wire.Private(string(socket[:slash])) {
		return ""
	}
	return string(socket)
}

// next returns the frame that starts at an offset of the answer, or no kind if it does not come in time.
func next(s *wire.Sent, at int) (kind byte, payload []byte) {
	for {
		if rest := s.Read[at:]; len(rest) >= wire.HeadSize {
			kind, size := wire.ParseHead(rest)
			if rest = rest[wire.HeadSize:]; uint32(len(rest)) >= size {
				return kind, rest[:size]
			}
		}
		if n, _ := read(s.FD, &s.Read); n <= 0 {
			return 0, nil
		}
	}
}

// readFile returns nil unless it can read the whole file.
func readFile(path string) (data []byte) {
	fd, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_CLOEXEC|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil
	}
	defer syscall.Close(fd) //nolint:errcheck // it was only read
	for {
		if n, err := read(fd, &data); err != nil {
			return nil
		} else if n == 0 {
			return data
		}
	}
}

// read appends to data.
func read(fd int, data *[]byte) (int, error) {
	have := slices.Grow(*data, 512)
	n, err := syscall.Read(fd, have[len(have):cap(have)])
	*data = have[:len(have)+max(n, 0)]
	return n, err
}

func write(fd int, data []byte) bool {
	for len(data) > 0 {
		n, err := syscall.Write(fd, data)
		if err != nil {
			return false
		}
		data = data[n:]
	}
	return true
}

func getenv(name, usual string) string {
	value, _ := syscall.Getenv(name)
	return cmp.Or(value, usual)
}

func hasPrefix(text, prefix string) bool {
	return len(text) >= len(prefix) && text[:len(prefix)] == prefix
}
