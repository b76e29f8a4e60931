// Package wire is what passes between a caller and a session's owner. Like package shortcut, it imports next to nothing.
//
// A connection holds one call. Each message is a frame: a kind, a length and that many bytes. A caller skips the kinds
// that it does not know, and an owner hangs up on them.
package wire

// AddressFile is the file in a session's folder that says where its owner listens.
const AddressFile = "owner.json"

// The kinds of frame that a caller sends.
const (
	Request = 'q'
	Line    = 'l' // a CommandLine in place of a request
	Cancel  = 'c'
)

// The kinds of frame that an owner sends, in their order.
const (
	Accepted = 'a' // until it has come, the call has not begun and may be sent again
	Progress = 'p'
	Printed  = 'o' // the output of a Line that succeeded, if it is short
	Error    = 'e'
	Data     = 'd'
	Text     = 't'
	Image    = 'i'
	End      = '.'
)

// HeadSize is the length of the start of a frame.
const HeadSize = 5

// Head returns the start of a frame.
func Head(kind byte, size int) []byte {
	return []byte{kind, byte(size >> 24), byte(size >> 16), byte(size >> 8), byte(size)}
}

// ParseHead reads the start of a frame.
func ParseHead(head []byte) (kind byte, size uint32) {
	return head[0], uint32(head[1])<<24 | uint32(head[2])<<16 | uint32(head[3])<<8 | uint32(head[4])
}

// CommandLine is a start of dp_cli, as the system describes it.
type CommandLine struct {
	// Stamp is equal for two processes that would read a command line alike.
	Stamp   string
	WorkDir string
	// Folder is the session's folder, which may be relative.
	Folder string
	Args   []string
}

// Frame returns the line as a frame. Each field ends in a NUL, which none can hold.
func (l CommandLine) Frame() []byte {
	var fields []byte
	for _, field := range append([]string{l.Stamp, l.WorkDir, l.Folder}, l.Args...) {
		fields = append(append(fields, field...), 0)
	}
	return append(Head(Line, len(fields)), fields...)
}

// ParseLine reads the payload of a Line.
func ParseLine(payload []byte) (CommandLine, bool) {
	fields := Fields(payload)
	if len(fields) < 3 {
		return CommandLine{}, false
	}
	return CommandLine{fields[0], fields[1], fields[2], fields[3:]}, true
}

// Fields returns the texts that each end in a NUL.
func Fields(data []byte) (fields []string) {
	start := 0
	for i, b := range data {
		if b == 0 {
			fields, start = append(fields, string(data[start:i])), i+1
		}
	}
	return fields
}

// Sent is a command line that went to the owner of Folder, and whose answer has yet to be read in full.
type Sent struct {
	Folder string
	// FD is the connection, and Read what has come over it so far.
	FD   int
	Read []byte
}
