package host

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/dpcli/dpcli/internal/wire"
)

// A dp_cli may send its command line before it has started up; see package shortcut. The owner then stands in for it.
// Both ends use the library as any program does, so what is particular to such a call travels in its context.

// Shell runs a command line as dp_cli would, and returns the output if that is a success.
type Shell func(context.Context, wire.CommandLine) []byte

type (
	shellKey   struct{}
	standInKey struct{}
	sentKey    struct{}
)

// WithShell returns a context under which Serve takes command lines.
func WithShell(ctx context.Context, shell Shell) context.Context {
	return context.WithValue(ctx, shellKey{}, shell)
}

// ErrDeclined ends a command line that only its own process can run.
var ErrDeclined = errors.New("the command line is left to its caller")

// StandIn is an owner that makes a call for another process.
type StandIn struct {
	// WorkDir is that of the other process.
	WorkDir string

	call     *call
	accepted bool
	reply    Reply
}

// StandInOf returns nil unless ctx is that of a Shell.
func StandInOf(ctx context.Context) *StandIn {
	in, _ := ctx.Value(standInKey{}).(*StandIn)
	return in
}

// maxPrinted bounds the replies that are sent twice, as output and in parts. A longer one has taken long anyway.
const maxPrinted = 64 << 10

// Call is Client.Call for the session of that name.
func (in *StandIn) Call(name string, r Request) (Reply, error) {
	if name != in.call.dir.Name {
		return Reply{}, ErrDeclined
	}
	if in.reply, in.accepted = in.call.handle(r); !in.accepted || len(in.reply.Data)+len(in.reply.Text) > maxPrinted {
		return Reply{}, ErrDeclined
	}
	return in.reply, nil
}

// runLine says nothing unless the line comes to a request, so that the caller then makes the call by itself.
func (c *call) runLine(payload []byte) {
	line, ok := wire.ParseLine(payload)
	if !filepath.IsAbs(line.Folder) {
		line.Folder = filepath.Join(line.WorkDir, line.Folder)
	}
	if !ok || c.shell == nil || filepath.Clean(line.Folder) != c.dir.Path() {
		return
	}
	in := &StandIn{WorkDir: line.WorkDir, call: c}
	if output := c.shell(context.WithValue(context.Background(), standInKey{}, in), line); in.accepted {
		c.finish(output, in.reply)
	}
}

// WithSent returns a context under which a Client, before its first call, reads the answer to what was sent.
func WithSent(ctx context.Context, sent wire.Sent) context.Context {
	var once atomic.Pointer[wire.Sent]
	once.Store(&sent)
	return context.WithValue(ctx, sentKey{}, &once)
}

// resume reads the answer to the command line that ctx carries, if any.
func (c *Client) resume(ctx context.Context) (Reply, error) {
	once, ok := ctx.Value(sentKey{}).(*atomic.Pointer[wire.Sent])
	if !ok {
		return Reply{}, errNotAccepted
	}
	sent := once.Swap(nil)
	if sent == nil || filepath.Base(filepath.Clean(sent.Folder)) != c.Dir.Name {
		return Reply{}, errNotAccepted
	}
	socket := os.NewFile(uintptr(sent.FD), "owner")
	defer socket.Close()
	conn, err := net.FileConn(socket)
	if err != nil {
		return Reply{}, err // the call may have begun, so it is not made again
	}
	defer conn.Close()
	return c.await(ctx, conn, io.MultiReader(bytes.NewReader(sent.Read), conn))
}
