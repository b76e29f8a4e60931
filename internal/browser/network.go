package browser

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/dpcli/dpcli/internal/lazy"
)

// maxLog is how many console messages and requests a tab keeps.
const maxLog = 1000

// Request is one entry of a tab's network log.
type Request struct {
	Method, URL, Type string
	Status            int
	Error             string
	Pending           bool
}

type request struct {
	Request
	id       network.RequestID
	frame    cdp.FrameID
	loader   string
	awaited  bool      // an action caused it, and its reply waits for it
	answered time.Time // when the headers of a body of unknown length came
}

// longNumber matches the time stamps and nonces that make each poll's address differ.
var longNumber = lazy.Regexp(`[0-9.]{8,}`)

func (t *Tab) onNetworkEvent(m *cdproto.Message) {
	on(m, network.RequestWillBeSent, t.onRequest)
	on(m, network.ResponseReceived, func(e *network.EventResponseReceived) {
		r := t.requests[e.RequestID]
		if r == nil {
			return
		}
		r.Status, r.answered = int(e.Response.Status), time.Now()
		if r.awaited {
			t.watch.listen()
		}
		if mime := e.Response.MimeType; strings.HasSuffix(mime, "event-stream") || strings.HasSuffix(mime, "x-mixed-replace") {
			r.awaited = false
		}
		for name := range e.Response.Headers {
			if strings.EqualFold(name, "content-length") {
				r.answered = time.Time{}
			}
		}
	})
	on(m, network.LoadingFinished, func(e *network.EventLoadingFinished) { t.finish(e.RequestID, "") })
	on(m, network.LoadingFailed, func(e *network.EventLoadingFailed) {
		t.finish(e.RequestID, cmp.Or(e.ErrorText, string(e.BlockedReason), "failed"))
	})
}

func (t *Tab) onRequest(e *network.EventRequestWillBeSent) {
	if strings.HasPrefix(e.Request.URL, "data:") {
		return
	}
	r := &request{id: e.RequestID, frame: e.FrameID, loader: string(e.LoaderID),
		Request: Request{Method: e.Request.Method, URL: shortURL(e.Request.URL), Type: strings.ToLower(string(e.Type)), Pending: true}}
	if before := t.requests[e.RequestID]; before != nil && e.RedirectResponse != nil {
		before.Status, before.Pending, r.awaited = int(e.RedirectResponse.Status), false, before.awaited
	} else if e.LoaderID != "" && (e.Type == network.ResourceTypeXHR || e.Type == network.ResourceTypeFetch || e.Type == network.ResourceTypeScript || e.Type == network.ResourceTypeStylesheet) {
		r.awaited = t.caused(e.Request) // a worker's script has no loader, and ends in a target that we do not follow
	}
	t.requests[e.RequestID] = r
	if t.network = append(t.network, r); len(t.network) > maxLog {
		if oldest := t.network[0]; t.requests[oldest.id] == oldest {
			delete(t.requests, oldest.id)
		}
		t.network = t.network[1:]
	}
}

// caused reports whether a request follows from the action in hand. One that the page keeps making by itself is a poll.
func (t *Tab) caused(r *network.Request) bool {
	key := longNumber().ReplaceAllString(shortURL(r.URL), "")
	for _, entry := range r.PostDataEntries {
		key += string(entry.Bytes)
	}
	if len(t.polls) > maxLog {
		clear(t.polls)
	}
	if t.watch == nil || !t.watch.listening {
		t.polls[key]++
		return false
	}
	t.watch.seen[key]++
	return t.polls[key] < 2 && t.watch.seen[key] < 3
}

func (t *Tab) finish(id network.RequestID, failure string) {
	r := t.requests[id]
	if r == nil {
		return
	}
	delete(t.requests, id)
	r.Pending, r.Error = false, failure
	if !r.awaited {
		return
	}
	t.watch.listen()
	if r.failed() && (r.Type == "xhr" || r.Type == "fetch") {
		t.browser.report(Event{Type: EventLoadFailed, TabID: t.ID, URL: r.URL, Message: r.outcome()})
	}
}

const noResponse = "no response"

// onNewDocument takes the status of the new document, and drops what the old one was still waiting for.
func (t *Tab) onNewDocument(loader, unreachable string) {
	t.status, t.failure = 0, nil
	reason := noResponse
	for _, r := range t.network {
		if r.loader == loader && r.Type == "document" {
			t.status, reason = r.Status, cmp.Or(r.Error, reason)
		}
	}
	// An error status with no body also shows the browser's error page, but the server did answer.
	if unreachable != "" && (t.status < 400 || strings.Contains(reason, "TUNNEL")) {
		t.status, t.failure = 0, &NavigationError{URL: unreachable, Reason: reason}
	}
	if t.status == http.StatusProxyAuthRequired {
		t.status, t.failure = 0, &NavigationError{URL: t.url, Reason: "the proxy refused the login"}
	}
	for id, r := range t.requests {
		if r.loader != loader {
			r.Pending = false
			delete(t.requests, id)
		}
	}
	clear(t.polls)
	if t.watch != nil {
		t.watch.listen()
		clear(t.watch.seen)
	}
}

func (t *Tab) awaitingDocument() bool {
	for _, r := range t.requests {
		if r.Type == "document" && r.frame == t.mainID() && r.loader != t.frame(r.frame).loader {
			return true
		}
	}
	return false
}

// streamAfter is how long a body of unknown length may run before it counts as a stream.
const streamAfter = time.Second

func (t *Tab) awaitingRequests() bool {
	for _, r := range t.requests {
		if r.awaited && t.frames[r.frame] != nil && (r.answered.IsZero() || time.Since(r.answered) < streamAfter) {
			return true
		}
	}
	return false
}

// Fetching reports whether a script of the page is waiting for data.
func (t *Tab) Fetching() (fetching bool) {
	t.locked(func() {
		for _, r := range t.requests {
			fetching = fetching || r.Status == 0 && (r.Type == "xhr" || r.Type == "fetch")
		}
	})
	return fetching
}

// Requests returns the tab's recent requests, oldest first; with failed, only those that went wrong.
func (t *Tab) Requests(failed bool) (log []Request) {
	t.locked(func() {
		for _, r := range t.network {
			if !failed || r.failed() {
				log = append(log, r.Request)
			}
		}
	})
	return slices.Clip(log)
}

func (r *Request) failed() bool {
	return r.Status >= 400 || r.Error != "" && r.Error != "net::ERR_ABORTED"
}

func (r *Request) outcome() string {
	if r.Status >= 400 {
		return r.Method + " got HTTP " + strconv.Itoa(r.Status)
	}
	return r.Error
}
