package browser

import "slices"

// The types of Event.
const (
	EventDialog      = "dialog"
	EventTabOpened   = "tab_opened"
	EventTabClosed   = "tab_closed"
	EventDownload    = "download"
	EventPageError   = "page_error"
	EventFileChooser = "file_chooser"
	EventLoadFailed  = "request_failed"
)

// Event is something that happened beside the page's content.
type Event struct {
	Type    string
	TabID   string
	Kind    string
	Message string
	URL     string
	Path    string
}

// maxEvents bounds what one reply reports of each type, since a page can throw in a loop.
const maxEvents = 10

// report queues an event for the next reply. The caller holds mu.
func (b *Browser) report(e Event) {
	same := 0
	for _, queued := range b.events {
		if queued.Type == e.Type {
			same++
		}
	}
	if (same < maxEvents || e.Type == EventDownload && same < maxLog) && !slices.Contains(b.events, e) {
		b.events = append(b.events, e)
	}
}

// Closed reports whether the page or its user closed the tab, as opposed to its crashing or the browser's going.
func (t *Tab) Closed() (closed bool) {
	t.locked(func() { closed = t.gone && !t.closing && !t.browser.gone })
	return closed
}

// TakeEvents returns what has happened since it was last called, and the dialogs and downloads that are still open.
func (b *Browser) TakeEvents() []Event {
	b.mu.Lock()
	defer b.mu.Unlock()
	events := b.events
	b.events = nil
	for _, t := range b.tabs {
		if !t.announced && !t.foreign {
			events = append(events, Event{Type: EventTabOpened, TabID: t.ID, URL: t.url})
		}
		t.announced = true
		if d := t.dialog; d != nil {
			events = append(events, Event{Type: EventDialog, TabID: t.ID, Kind: d.Type, Message: d.Message})
		}
	}
	for _, d := range b.downloads {
		events = append(events, Event{Type: EventDownload, Kind: "in_progress", URL: d.url, Message: d.name})
	}
	return events
}
