package grid_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/dpcli/dpcli/internal/grid"
)

// mockGrid answers a request for a session with offer, and reports each session that is given back.
func mockGrid(t *testing.T, offer http.HandlerFunc) (hub *url.URL, returned chan string) {
	returned = make(chan string, 2)
	mux := http.NewServeMux()
	mux.Handle("POST /wd/hub/session", offer)
	mux.HandleFunc("DELETE /wd/hub/session/{id}", func(_ http.ResponseWriter, r *http.Request) { returned <- r.PathValue("id") })
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return &url.URL{Scheme: "http", Host: server.Listener.Addr().String(), Path: "/wd/hub", User: url.UserPassword("ada", "hush")}, returned
}

func offering(socket string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"value": {"sessionId": "s1", "capabilities": {"se:cdp": %q}}}`, socket)
	}
}

func TestWebsocket(t *testing.T) {
	for socket, want := range map[string]string{
		"ws://node.test:4444/session/s1/se/cdp": "ws://ada:hush@HUB/session/s1/se/cdp",
		"wss://other.test/own":                  "wss://other.test/own",
	} {
		hub, returned := mockGrid(t, offering(socket))
		lease, err := grid.Take(t.Context(), hub, nil)
		if err != nil {
			t.Fatal(err)
		}
		lease.Release()
		lease.Release()
		if got := lease.Websocket.String(); got != strings.Replace(want, "HUB", hub.Host, 1) || len(returned) != 1 {
			t.Errorf("websocket %s, given back %d times", got, len(returned))
		}
	}
}

func TestABrowserWithoutCDPIsGivenBack(t *testing.T) {
	hub, returned := mockGrid(t, offering(""))
	if _, err := grid.Take(t.Context(), hub, nil); err == nil || len(returned) != 1 {
		t.Errorf("got %v, given back %d times", err, len(returned))
	}
}

func TestABrowserThatComesTooLateIsGivenBack(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	free := make(chan struct{})
	hub, returned := mockGrid(t, func(w http.ResponseWriter, r *http.Request) {
		cancel()
		<-free
		offering("ws://node.test/session/s1/se/cdp")(w, r)
	})
	_, err := grid.Take(ctx, hub, nil)
	close(free)
	if id := <-returned; !errors.Is(err, context.Canceled) || id != "s1" {
		t.Errorf("got %v, given back %s", err, id)
	}
}

func TestRefusal(t *testing.T) {
	hub, _ := mockGrid(t, func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"value": {"message": "no slot for key hush\nBuild info"}}`, http.StatusInternalServerError)
	})
	if _, err := grid.Take(t.Context(), hub, nil); err == nil || err.Error() != "no slot for key …" {
		t.Errorf("got %v", err)
	}
}
