// Package host runs a session in a background process, its owner, and carries calls to it over a Unix socket.
//
// The frames of package wire, the Request and the actions that stop a session never change, so that any build can close
// the session of any other.
package host

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/dpcli/dpcli/internal/wire"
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

// writeFrame leaves its error in w, for Flush to return.
func writeFrame(w *bufio.Writer, kind byte, payload []byte) {
	_, _ = w.Write(wire.Head(kind, len(payload)))
	_, _ = w.Write(payload)
}

func readFrame(r io.Reader, limit uint32) (kind byte, payload []byte, err error) {
	var head [wire.HeadSize]byte
	if _, err := io.ReadFull(r, head[:]); err != nil {
		return 0, nil, err
	}
	kind, size := wire.ParseHead(head[:])
	if size > limit {
		return 0, nil, fmt.Errorf("a message of %d bytes is past the limit", size)
	}
	payload = make([]byte, size)
	_, err = io.ReadFull(r, payload)
	return kind, payload, err
}
