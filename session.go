package dpcli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/dpcli/dpcli/internal/host"
	"github.com/dpcli/dpcli/internal/store"
	"github.com/dpcli/dpcli/semantic"
)

const (
	actionInspect = "session.inspect"
	actionClose   = "session.close"

	statusRunning = "running"
	statusStopped = "stopped"
)

func sessionCommands() []Command {
	return []Command{
		defineLocal(actionInspect, "Show the session's browser, page and refs. Starts nothing.", reads, (*Session).inspect),
		defineLocal("session.list", "List the stored sessions.", reads, (*Session).list),
		defineLocal(actionClose, "End the browser. The profile and its logins stay.", acts, (*Session).quit),
		defineLocal("session.reset", "End the browser and delete the session's profile and snapshots.", acts, (*Session).reset),
	}
}

// InspectRequest asks for the state of the session.
type InspectRequest struct{}

// InspectResult is the state of a session.
type InspectResult struct {
	SessionName string      `json:"session_name"`
	SessionID   string      `json:"session_id"`
	Runtime     Runtime     `json:"runtime"`
	Page        SessionPage `json:"page"`
	// The counts are of the refs that name something on the active page.
	RefCount          int    `json:"ref_count"`
	ContainerRefCount int    `json:"container_ref_count"`
	ElementRefCount   int    `json:"element_ref_count"`
	LastSnapshotFile  string `json:"last_snapshot_file"`
	LastSnapshotMode  string `json:"last_snapshot_mode"`
	Reply
}

// Runtime is one run of a session's browser.
type Runtime struct {
	RuntimeID string `json:"runtime_id"`
	// Status is "running" or "stopped".
	Status     string `json:"status"`
	BrowserPID int    `json:"browser_pid"`
	// Port is 0 unless DebugPort opened one.
	Port     int  `json:"port"`
	Headless bool `json:"headless"`
	// LastSeenAt is the time of the last call in RFC 3339, or "".
	LastSeenAt string `json:"last_seen_at"`
}

// SessionPage is the active page of a session, or the last one of a session that has stopped.
type SessionPage struct {
	TabID       string `json:"tab_id"`
	URL         string `json:"url"`
	Title       string `json:"title"`
	PageID      string `json:"page_id"`
	SnapshotID  string `json:"snapshot_id"`
	SnapshotSeq int    `json:"snapshot_seq"`
}

// Inspect returns the state of the session. It starts nothing, and works while another call is stuck.
func (s *Session) Inspect(ctx context.Context, req InspectRequest) (*InspectResult, error) {
	return invoke[InspectResult](ctx, s, actionInspect, &req)
}

func (s *Session) inspect(ctx context.Context, _ *InspectRequest) (*InspectResult, error) {
	workDir, _ := os.Getwd() // without one, paths are shown in full
	reply, err := s.deliver(ctx, actionInspect, order{WorkDir: workDir}, false)
	_, private := errors.AsType[*host.InUseError](err)
	if err == nil {
		env, res := s.envelope(ctx, actionInspect, reply), &InspectResult{}
		if !env.OK {
			return nil, env.Error
		}
		res.text = env.Text
		return res, json.Unmarshal(env.Data, res)
	} else if !private && !errors.Is(err, host.ErrNoOwner) && !errors.Is(err, host.ErrDied) {
		return nil, err
	}
	var record store.Record
	if s.opts.Name != "" {
		if record, err = s.dir.Load(); err != nil {
			return nil, err
		}
	}
	return describe(s.opts.Name, record, private && record.Meta.Status == statusRunning, semantic.Counter{}, workDir), nil
}

func (e *engine) inspect(ctx context.Context, workDir string) *InspectResult {
	e.keeper.writeSnapshot()
	running, _ := e.status()
	record := e.keeper.read()
	e.mu.Lock()
	tab, counts := e.active, e.counts
	e.mu.Unlock()
	if running && tab != nil {
		info, p := tab.Refresh(ctx), &record.State.Page
		p.TabID, p.URL, p.Title, p.PageID = tab.ID, storable(info.URL), info.Title, info.PageID
	} else {
		counts = semantic.Counter{}
	}
	return describe(e.keeper.dir.Name, record, running, counts, workDir)
}

func describe(name string, r store.Record, running bool, refs semantic.Counter, workDir string) *InspectResult {
	res := &InspectResult{SessionName: name, SessionID: r.Meta.SessionID, Page: SessionPage(r.State.Page),
		Runtime:  Runtime{RuntimeID: r.Meta.RuntimeID, Status: statusStopped, Headless: r.Meta.Headless},
		RefCount: refs.Elements + refs.Containers, ElementRefCount: refs.Elements, ContainerRefCount: refs.Containers,
		LastSnapshotFile: relative(workDir, r.State.LastSnapshotFile), LastSnapshotMode: r.State.LastSnapshotMode}
	if !r.Meta.LastSeenAt.IsZero() {
		res.Runtime.LastSeenAt = r.Meta.LastSeenAt.UTC().Format(time.RFC3339)
	}
	if !running {
		res.say("%s: stopped", cmp.Or(name, "session"))
		return res
	}
	res.Runtime.Status, res.Runtime.BrowserPID, res.Runtime.Port = statusRunning, r.Meta.BrowserPID, r.Meta.Port
	res.say("%s: running, %s", cmp.Or(name, "session"), counted(res.RefCount, "ref"))
	res.add(Page{URL: res.Page.URL, Title: res.Page.Title}.line())
	return res
}

// ListSessionsRequest asks for the sessions that are stored beside this one.
type ListSessionsRequest struct{}

// ListSessionsResult lists sessions by name.
type ListSessionsResult struct {
	Sessions []SessionSummary `json:"sessions"`
	Reply
}

// SessionSummary is one stored session.
type SessionSummary struct {
	Name string `json:"session_name"`
	// Status is "running" or "stopped".
	Status     string `json:"status"`
	URL        string `json:"url"`
	LastSeenAt string `json:"last_seen_at"`
}

// ListSessions lists the sessions in the state folder. It starts nothing.
func (s *Session) ListSessions(ctx context.Context, req ListSessionsRequest) (*ListSessionsResult, error) {
	return invoke[ListSessionsResult](ctx, s, "session.list", &req)
}

func (s *Session) list(context.Context, *ListSessionsRequest) (*ListSessionsResult, error) {
	names, err := store.Names(s.dir.Home)
	if err != nil {
		return nil, err
	}
	res := &ListSessionsResult{Sessions: []SessionSummary{}}
	res.add(counted(len(names), "session"))
	for _, name := range names {
		dir := store.Dir{Home: s.dir.Home, Name: name}
		record, err := dir.Load()
		if err != nil {
			res.Warnings = append(res.Warnings, err.Error())
		}
		d := describe(name, record, dir.Held() && record.Meta.Status == statusRunning, semantic.Counter{}, "")
		res.Sessions = append(res.Sessions, SessionSummary{name, d.Runtime.Status, d.Page.URL, d.Runtime.LastSeenAt})
		res.say("%s: %s %s", name, d.Runtime.Status, printable(d.Page.URL))
	}
	return res, nil
}

// QuitRequest asks to end the browser.
type QuitRequest struct{}

// QuitResult says whether there was a browser to end.
type QuitResult struct {
	Status     string `json:"status"`
	WasRunning bool   `json:"was_running"`
	Reply
}

// Quit ends the browser, also that of a KeepOpen session, and forgets the launch options. A named session keeps its
// logins. Quit works while another call is stuck, and a later call starts a new browser.
func (s *Session) Quit(ctx context.Context, req QuitRequest) (*QuitResult, error) {
	return invoke[QuitResult](ctx, s, actionClose, &req)
}

func (s *Session) quit(ctx context.Context, _ *QuitRequest) (res *QuitResult, err error) {
	res = &QuitResult{Status: statusStopped}
	if res.WasRunning, err = s.own.stop(false); !res.WasRunning && s.opts.Name != "" {
		client := host.Client{Dir: s.dir}
		if res.WasRunning, err = client.Stop(ctx, request(actionClose, order{})); err != nil {
			return nil, err
		}
		err = forgetLaunch(s.dir)
	}
	// The browser has gone, which is what was asked for.
	if err != nil {
		res.Warnings = append(res.Warnings, err.Error())
	}
	res.add("closed")
	return res, nil
}

// forgetLaunch closes a session whose owner did not live to do it.
func forgetLaunch(dir store.Dir) error {
	if record, err := dir.Load(); err != nil || record.Meta.Launch == nil {
		return err
	}
	k, err := newKeeper(dir, semantic.Counter{})
	if errors.Is(err, store.ErrBusy) {
		return nil // another caller has started it again
	} else if err != nil {
		return err
	}
	return k.release(k.record.Used, true)
}

func (own *ownEngine) stop(forGood bool) (had bool, err error) {
	own.mu.Lock()
	defer own.mu.Unlock()
	e := own.engine
	if own.engine, own.closed = nil, own.closed || forGood; e == nil {
		return false, nil
	}
	err = e.stop(true)
	own.used = e.book.Counter
	return true, err
}

// ResetRequest asks to delete the session.
type ResetRequest struct{}

// ResetResult says whether there was anything to delete.
type ResetResult struct {
	Status  string `json:"status"`
	Removed bool   `json:"removed"`
	Reply
}

// Reset ends the browser and deletes the session's profile, logins and snapshots. Its downloads stay.
func (s *Session) Reset(ctx context.Context, req ResetRequest) (*ResetResult, error) {
	return invoke[ResetResult](ctx, s, "session.reset", &req)
}

func (s *Session) reset(ctx context.Context, _ *ResetRequest) (*ResetResult, error) {
	if _, err := s.quit(ctx, nil); err != nil {
		return nil, err
	}
	res := &ResetResult{Status: statusStopped, Removed: s.opts.Name != "" && s.dir.Exists()}
	if res.add("reset"); s.opts.Name == "" {
		return res, nil
	}
	return res, s.dir.Remove()
}

// Close ends the browser, unless the session is KeepOpen: then it only lets go. Later calls fail.
func (s *Session) Close() error {
	if _, err := s.own.stop(true); err != nil {
		return classify(err)
	}
	return nil
}
