// Package host runs a session in a background process, its owner, and carries calls to it over a Unix socket.
//
// A connection holds one call. Each message is a frame: a kind, a length and that many bytes. The frames, the Request
// and the actions that stop a session never change, so that any build can close the session of any other.
package host

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/dpcli/dpcli/internal/store"
)

// Protocol rises when a caller and an owner of different builds can no longer work together.
const Protocol = 1

// MaxRequest is the size of the largest call: 16 MiB of arguments, which JSON may have escaped, and their wrapping.
const MaxRequest = 40 << 20

// Request is one call.
type Request struct {
	Protocol int             `json:"protocol"`
	Build    string          `json:"build"`
	Action   string          `json:"action"`
	Body     json.RawMessage `json:"body,omitzero"`
}

// Reply is the answer to a call. What the parts hold is the Handler's business.
type Reply struct{ Error, Data, Text, Image []byte }

const (
	kindRequest  = 'q'
	kindAccepted = 'a' // until it has come, the call has not begun and may be sent again
	kindCancel   = 'c'
	kindProgress = 'p'
	kindError    = 'e'
	kindData     = 'd'
	kindText     = 't'
	kindImage    = 'i'
	kindEnd      = '.'
)

// writeFrame leaves its error in w, for Flush to return.
func writeFrame(w *bufio.Writer, kind byte, payload []byte) {
	_, _ = w.Write(binary.BigEndian.AppendUint32([]byte{kind}, uint32(len(payload))))
	_, _ = w.Write(payload)
}

func readFrame(r io.Reader, limit uint32) (kind byte, payload []byte, err error) {
	var head [5]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return 0, nil, err
	}
	size := binary.BigEndian.Uint32(head[1:])
	if size > limit {
		return 0, nil, fmt.Errorf("a message of %d bytes is past the limit", size)
	}
	payload = make([]byte, size)
	_, err = io.ReadFull(r, payload)
	return head[0], payload, err
}

// address is owner.json: who holds a session, and where it listens.
type address struct {
	Version int `json:"format_version"`
	PID     int `json:"pid"`
	// Socket is empty for a program that keeps the session to itself.
	Socket string `json:"socket"`
	// Folder tells a copy of the session's folder from the real one.
	Folder string `json:"folder"`
}

const addressFile = "owner.json"

// readAddress returns the zero address if the file is missing, damaged or from another folder.
func readAddress(d store.Dir) address {
	var a address
	data, err := os.ReadFile(d.Path(addressFile))
	if err != nil || json.Unmarshal(data, &a) != nil || a.Folder != d.Path() && !sameFile(a.Folder, d.Path()) {
		return address{}
	}
	return a
}

func sameFile(a, b string) bool {
	first, err1 := os.Stat(a)
	second, err2 := os.Stat(b)
	return err1 == nil && err2 == nil && os.SameFile(first, second)
}

func publish(d store.Dir, socket string) error {
	data, err := json.Marshal(address{store.Version, os.Getpid(), socket, d.Path()})
	if err != nil {
		return err
	}
	return store.WriteFile(d.Path(addressFile), data, false)
}

// Claim tells callers that this process, which holds the session's lock, does not share it.
func Claim(d store.Dir) error { return publish(d, "") }

// Withdraw removes what Claim or Serve has published.
func Withdraw(d store.Dir) {
	if readAddress(d).PID == os.Getpid() {
		_ = os.Remove(d.Path(addressFile)) // a stale address does no harm
	}
}

func socketIn(dir string) string { return filepath.Join(dir, "owner.sock") }
