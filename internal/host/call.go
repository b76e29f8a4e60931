package host

import (
	"bufio"
	"context"
	"encoding/json"
	"net"
	"time"

	"github.com/dpcli/dpcli/internal/wire"
)

// stall is how long a caller may take to send its request or to read its reply.
const stall = 10 * time.Second

// call is one connection to the server.
type call struct {
	*server
	conn net.Conn
	w    *bufio.Writer
}

func (s *server) serve(conn net.Conn) {
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(stall)) // fails only on a closed connection, as the read then does
	kind, payload, err := readFrame(conn, MaxRequest)
	c := &call{s, conn, bufio.NewWriter(conn)}
	var request Request
	switch {
	case err != nil:
	case kind == wire.Line:
		c.runLine(payload)
	case kind == wire.Request && json.Unmarshal(payload, &request) == nil:
		if reply, accepted := c.handle(request); accepted {
			c.finish(nil, reply)
		}
	}
}

// handle runs a request, unless the owner is about to leave. One that is accepted must be finished.
func (c *call) handle(r Request) (reply Reply, accepted bool) {
	if !c.begin() {
		return reply, false
	}
	_ = c.conn.SetReadDeadline(time.Time{})
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	c.calls.Go(func() {
		// A cancel frame, or the caller's death.
		_, _, _ = readFrame(c.conn, 0)
		cancel()
	})
	send := func(kind byte, payload []byte) {
		_ = c.conn.SetWriteDeadline(time.Now().Add(stall))
		writeFrame(c.w, kind, payload)
		if c.w.Flush() != nil {
			cancel()
		}
	}
	send(wire.Accepted, nil)
	return c.handler.Handle(ctx, r, func(text string) { send(wire.Progress, []byte(text)) }), true
}

func (c *call) finish(printed []byte, reply Reply) {
	defer c.end()
	_ = c.conn.SetWriteDeadline(time.Now().Add(stall))
	if printed != nil {
		writeFrame(c.w, wire.Printed, printed)
	}
	writeFrame(c.w, wire.Error, reply.Error)
	writeFrame(c.w, wire.Data, reply.Data)
	writeFrame(c.w, wire.Text, reply.Text)
	writeFrame(c.w, wire.Image, reply.Image)
	writeFrame(c.w, wire.End, nil)
	_ = c.w.Flush() // a caller who has gone needs no reply
}
