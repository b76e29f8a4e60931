package browser

import (
	"errors"
	"fmt"
)

// The failures that callers tell apart.
var (
	// ErrGone means that the browser or the tab died or was closed.
	ErrGone = errors.New("the browser or its tab has gone")
	// ErrDetached means that a node or its document is no longer in the page.
	ErrDetached = errors.New("the element is no longer in the page")
	// ErrRemote means that the job needs a browser on this machine.
	ErrRemote = errors.New("this needs a browser on this machine: a remote one cannot reach local files")
)

// LaunchError says why there is no browser.
type LaunchError struct{ Reason, Hint string }

func (e *LaunchError) Error() string { return e.Reason }

// NavigationError is a navigation that got no response.
type NavigationError struct{ URL, Reason string }

func (e *NavigationError) Error() string { return fmt.Sprintf("%s did not load: %s", e.URL, e.Reason) }

// ScriptError is an exception that a script threw.
type ScriptError struct{ Exception string }

func (e *ScriptError) Error() string { return e.Exception }

// Dialog is an open alert, confirm, prompt or leave-page warning. It is the error of each call that it blocks.
type Dialog struct {
	Type, Message, Default string
	Tab                    *Tab
}

func (d *Dialog) Error() string { return fmt.Sprintf("a %s dialog is open: %q", d.Type, d.Message) }
