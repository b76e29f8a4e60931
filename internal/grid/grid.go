// Package grid borrows a browser from a Selenium Grid.
package grid

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/dpcli/dpcli/internal/endpoint"
)

// Lease is a browser that a Grid has given us.
type Lease struct {
	// Websocket is where the browser speaks CDP.
	Websocket *url.URL

	session *url.URL
	stop    context.CancelFunc
	beating sync.WaitGroup
	release sync.Once
}

const (
	// A Grid ends a session that has had no WebDriver command for a while, five minutes unless it was told otherwise.
	heartbeat = 5 * time.Second
	callLimit = 10 * time.Second
	// queueLimit is how long a Grid keeps a request for a browser by default.
	queueLimit = 5 * time.Minute
)

type newSession struct {
	Capabilities struct {
		AlwaysMatch struct {
			BrowserName string `json:"browserName"`
			// The driver must leave dialogs to us.
			Prompts string `json:"unhandledPromptBehavior"`
			Chrome  struct {
				Args []string `json:"args,omitempty"`
			} `json:"goog:chromeOptions"`
		} `json:"alwaysMatch"`
	} `json:"capabilities"`
}

type reply struct {
	Value struct {
		SessionID    string
		Message      string
		Capabilities struct {
			CDP string `json:"se:cdp"`
		}
	}
}

// Take asks the Grid at hub for a Chrome started with args, and keeps it alive until Release.
func Take(ctx context.Context, hub *url.URL, args []string) (*Lease, error) {
	type outcome struct {
		lease *Lease
		err   error
	}
	taken := make(chan outcome)
	// A Grid serves a queued request even if its sender has gone, so we stay to give that browser back.
	go func() {
		queued, cancel := context.WithTimeout(context.WithoutCancel(ctx), queueLimit)
		defer cancel()
		lease, err := request(queued, hub, args)
		select {
		case taken <- outcome{lease, err}:
		case <-ctx.Done():
			lease.Release()
		}
	}()
	select {
	case o := <-taken:
		return o.lease, o.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func request(ctx context.Context, hub *url.URL, args []string) (*Lease, error) {
	var ask newSession
	want := &ask.Capabilities.AlwaysMatch
	want.BrowserName, want.Prompts, want.Chrome.Args = "chrome", "ignore", args
	var got reply
	if err := endpoint.Call(ctx, http.MethodPost, hub.JoinPath("session"), ask, &got); err != nil {
		reason, _, _ := strings.Cut(got.Value.Message, "\n")
		return nil, errors.New(endpoint.Scrub(cmp.Or(reason, err.Error()), hub))
	}
	if got.Value.SessionID == "" {
		return nil, errors.New("its answer names no session")
	}
	life, stop := context.WithCancel(context.Background())
	l := &Lease{session: hub.JoinPath("session", url.PathEscape(got.Value.SessionID)), stop: stop}
	socket, err := endpoint.Parse(got.Value.Capabilities.CDP, "ws", "wss")
	if err != nil {
		l.Release()
		return nil, errors.New("it offers no CDP connection (se:cdp) to its browser")
	}
	// A Grid in a container names itself by an address that holds only there, and relays this path wherever we reach it.
	if l.Websocket = socket; strings.HasSuffix(socket.Path, "/se/cdp") {
		l.Websocket = endpoint.Websocket(hub, socket.Path)
	}
	l.beating.Go(func() { l.keepAlive(life) })
	return l, nil
}

func (l *Lease) keepAlive(life context.Context) {
	ticker := time.NewTicker(heartbeat)
	defer ticker.Stop()
	for {
		select {
		case <-life.Done():
			return
		case <-ticker.C:
			l.command(life, http.MethodGet, l.session.JoinPath("timeouts")) // it touches no page
		}
	}
}

// command ignores a failure: a lost session shows as a closed websocket, and the Grid ends one that we cannot give back.
func (l *Lease) command(ctx context.Context, method string, u *url.URL) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	_ = endpoint.Call(ctx, method, u, nil, new(struct{}))
}

// Release gives the browser back, which ends it. A nil lease holds none.
func (l *Lease) Release() {
	if l == nil {
		return
	}
	l.release.Do(func() {
		l.stop()
		l.beating.Wait()
		l.command(context.Background(), http.MethodDelete, l.session)
	})
}
