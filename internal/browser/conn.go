package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// conn multiplexes the protocol over one transport. Sending never blocks and keeps its order, so a burst of commands
// costs one round trip and an event handler may send.
type conn struct {
	transport chromedp.Transport
	done      chan struct{} // closed once the transport has failed or was closed
	wake      chan struct{}
	loops     sync.WaitGroup

	mu      sync.Mutex
	lastID  int64
	queue   []*cdproto.Message
	pending map[int64]waiter
	closed  bool
}

type waiter struct {
	session target.SessionID
	reply   chan answer
}

type answer struct {
	result jsonv2.Value
	err    error
}

// session addresses one target. The zero id is the browser itself.
type session struct {
	conn *conn
	id   target.SessionID
}

func newConn(transport chromedp.Transport) *conn {
	return &conn{transport: transport, done: make(chan struct{}), wake: make(chan struct{}, 1), pending: map[int64]waiter{}}
}

// start runs the connection. Events reach onEvent in order, on one goroutine; onEvent must not wait for a reply.
func (c *conn) start(onEvent func(*cdproto.Message), onClose func()) {
	c.loops.Go(c.write)
	c.loops.Go(func() {
		c.read(onEvent)
		c.mu.Lock()
		c.closed = true
		c.mu.Unlock()
		close(c.done)
		onClose()
		c.fail(func(target.SessionID) bool { return true }, ErrGone)
	})
}

func (c *conn) read(onEvent func(*cdproto.Message)) {
	for {
		var m cdproto.Message
		if c.transport.Read(context.Background(), &m) != nil {
			return
		}
		if m.ID == 0 {
			onEvent(&m)
			continue
		}
		c.mu.Lock()
		w, ok := c.pending[m.ID]
		delete(c.pending, m.ID)
		c.mu.Unlock()
		switch {
		case !ok:
		case m.Error != nil:
			w.reply <- answer{err: m.Error}
		default:
			w.reply <- answer{result: m.Result}
		}
	}
}

func (c *conn) write() {
	for {
		select {
		case <-c.done:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.queue
		c.queue = nil
		c.mu.Unlock()
		for _, m := range batch {
			if c.transport.Write(context.Background(), m) != nil {
				_ = c.transport.Close() // ends the read loop, which reports the failure
				return
			}
		}
	}
}

// fail answers the waiting calls of the matching sessions: the browser drops them when a target goes away.
func (c *conn) fail(matches func(target.SessionID) bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, w := range c.pending {
		if matches(w.session) {
			w.reply <- answer{err: err}
			delete(c.pending, id)
		}
	}
}

func (c *conn) close() {
	_ = c.transport.Close() // the other end may be gone already
	c.loops.Wait()
}

// future is a command on its way.
type future[R any] struct {
	method string
	reply  chan answer
}

func send[P, R any](s session, cmd cdp.Command[P, R], params P) future[R] {
	f := future[R]{cmd.Method, make(chan answer, 1)}
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	c := s.conn
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		err = ErrGone
	}
	if err != nil {
		f.reply <- answer{err: err}
		return f
	}
	c.lastID++
	c.pending[c.lastID] = waiter{s.id, f.reply}
	c.queue = append(c.queue, &cdproto.Message{ID: c.lastID, SessionID: s.id, Method: cdproto.MethodType(cmd.Method), Params: encoded})
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return f
}

func (f future[R]) wait(ctx context.Context) (R, error) {
	var result R
	select {
	case <-ctx.Done():
		return result, context.Cause(ctx)
	case a := <-f.reply:
		if refused(a.err) {
			return result, fmt.Errorf("%s: %w", f.method, a.err)
		}
		if a.err != nil {
			return result, a.err
		}
		return result, jsonv2.Unmarshal(a.result, &result, chromedp.DefaultUnmarshalOptions)
	}
}

func call[P, R any](ctx context.Context, s session, cmd cdp.Command[P, R], params P) (R, error) {
	return send(s, cmd, params).wait(ctx)
}

// do is call for a command whose result does not matter.
func do[P, R any](ctx context.Context, s session, cmd cdp.Command[P, R], params P) error {
	_, err := call(ctx, s, cmd, params)
	return err
}

// refused reports whether the browser answered with an error. For a command about a node or a script context, that
// means that the node or its document is gone.
func refused(err error) bool {
	_, ok := errors.AsType[*cdproto.Error](err)
	return ok
}

// on calls handle if m is the event e. An event that does not decode is dropped: it is from a newer protocol.
func on[E any](m *cdproto.Message, e cdp.Event[E], handle func(*E)) {
	if string(m.Method) != e.Method {
		return
	}
	var event E
	if len(m.Params) == 0 || jsonv2.Unmarshal(m.Params, &event, chromedp.DefaultUnmarshalOptions) == nil {
		handle(&event)
	}
}

var none cdp.Empty
