package dpcli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dpcli/dpcli/internal/storagestate"
	"github.com/dpcli/dpcli/internal/store"
)

func fileCommands() []Command {
	return []Command{
		define("screenshot", "Take a picture of the viewport, an element or the full page.", acts, (*call).screenshot),
		define("pdf", "Print the page to a PDF file.", acts, (*call).pdf),
		define("state.save", "Save cookies and localStorage to a file in Playwright's format.", anyTab, (*call).saveState),
		define("state.load", "Add the cookies and localStorage of such a file.", anyTab, (*call).loadState),
		defineLocal("doctor", "Check that a browser can be started and used here.", reads, (*Session).doctor),
	}
}

// destination is path for a file that will be written. Writing replaces the file, which must not happen to a link or a
// device.
func (from *caller) destination(path *string) error {
	folder := *path != "" && os.IsPathSeparator((*path)[len(*path)-1])
	if err := from.path(path); err != nil || *path == "" {
		return err
	}
	info, err := os.Stat(*path)
	switch {
	case folder || err == nil && !info.Mode().IsRegular():
		return invalid("%s is not a regular file", *path).with(Details{Path: *path, Hint: "Give the path of a file."})
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err == nil:
		*path, err = filepath.EvalSymlinks(*path)
	}
	if err != nil {
		return invalid("%v", err).with(Details{Path: *path, Hint: "Give a path that can be written."})
	}
	return nil
}

// saveFile writes a file that only the user can read, and returns its path. Without a path it goes among the session's
// downloads, under name and the time.
func (c *call) saveFile(path, name string, data []byte) (string, error) {
	if path == "" {
		path = filepath.Join(c.keeper.downloads(), strings.Replace(name, ".", time.Now().Format("-20060102-150405.000")+".", 1))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, store.WriteFile(path, data, false)
}

// SaveStateRequest names the file to write.
type SaveStateRequest struct {
	File string `json:"file" cmd:"required,arg" help:"JSON file to write. It holds the logins."`
}

func (r *SaveStateRequest) check(from *caller) error {
	if r.File == "" {
		return invalid("file is missing")
	}
	return from.destination(&r.File)
}

// LoadStateRequest names the file to read.
type LoadStateRequest struct {
	File string `json:"file" cmd:"required,arg" help:"File from state save or Playwright, or a list of cookies."`
}

func (r *LoadStateRequest) check(from *caller) error {
	if r.File == "" {
		return invalid("file is missing")
	}
	return from.path(&r.File)
}

// StateFile is a storage-state file, and how much of it was saved or loaded.
type StateFile struct {
	Path    string `json:"path"`
	Cookies int    `json:"cookies"`
	// Origins counts those that have localStorage.
	Origins int `json:"origins"`
}

func (f StateFile) counts() string {
	return counted(f.Cookies, "cookie") + " and the localStorage of " + counted(f.Origins, "origin")
}

// SaveStateResult counts what was saved. Its warnings say what was left out.
type SaveStateResult struct {
	StateFile
	Reply
}

// LoadStateResult counts what was loaded. Its warnings say what was left out.
type LoadStateResult struct {
	StateFile
	Reply
}

// SaveState writes every cookie, and the localStorage of each origin that the session has visited, to a file in
// Playwright's storage-state format. It sends no request to those origins.
func (s *Session) SaveState(ctx context.Context, req SaveStateRequest) (*SaveStateResult, error) {
	return invoke[SaveStateResult](ctx, s, "state.save", &req)
}

func (c *call) saveState(req *SaveStateRequest) (*SaveStateResult, error) {
	state, warnings, err := c.run.SaveState(c.ctx)
	if err != nil {
		return nil, err
	}
	data, err := state.Encode()
	if err != nil {
		return nil, err
	}
	res := &SaveStateResult{StateFile{Cookies: len(state.Cookies), Origins: len(state.Origins)}, Reply{Warnings: warnings}}
	if res.Path, err = c.saveFile(req.File, "", data); err != nil {
		return nil, err
	}
	res.say("saved %s to %s", res.counts(), printable(relative(c.WorkDir, res.Path)))
	return res, nil
}

// LoadState adds the cookies and localStorage of a storage-state file to those that the session has. It sends no
// request, and reloads no page.
func (s *Session) LoadState(ctx context.Context, req LoadStateRequest) (*LoadStateResult, error) {
	return invoke[LoadStateResult](ctx, s, "state.load", &req)
}

func (c *call) loadState(req *LoadStateRequest) (*LoadStateResult, error) {
	state, err := storagestate.ReadFile(req.File)
	if err != nil {
		return nil, invalid("%s cannot be loaded: %v", relative(c.WorkDir, req.File), err).
			with(Details{Path: req.File, Hint: "Give a file written by state save or by Playwright's storageState."})
	}
	loaded, err := c.run.LoadState(c.ctx, state)
	if err != nil {
		return nil, err
	}
	res := &LoadStateResult{StateFile{req.File, loaded.Cookies, loaded.Origins}, Reply{Warnings: loaded.Warnings}}
	res.say("loaded %s; open or reload a page to use them", res.counts())
	return res, nil
}
