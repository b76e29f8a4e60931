package dpcli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"github.com/dpcli/dpcli/fingerprint"
	"github.com/dpcli/dpcli/internal/aria"
	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/host"
	"github.com/dpcli/dpcli/internal/refs"
	"github.com/dpcli/dpcli/internal/store"
)

// classify gives an error of the inner packages its code and its hint.
func classify(err error) *Error {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		e = cmp.Or(pageError(err), sessionError(err), newError(ErrUnexpected, "%v", err))
		e.cause = err
	}
	if e.Details.Hint == "" {
		e.Details.Hint = usualHint(e.Code)
	}
	return e
}

func pageError(err error) *Error {
	if e, ok := errors.AsType[*refs.Error](err); ok {
		return refError(e)
	}
	if d, ok := errors.AsType[*browser.Dialog](err); ok {
		e := newError(ErrDialogOpen, "%v", d).with(Details{Type: d.Type, Message: d.Message, TabID: d.Tab.ID})
		if d.Type == "beforeunload" {
			e.Message = "the page asks whether to leave it, since changes may be lost"
			return e.hint("dialog accept leaves, and dialog dismiss stays.")
		}
		return e
	}
	if e, ok := errors.AsType[*browser.NavigationError](err); ok && e.Blocked() {
		return outsideHosts(e.URL)
	} else if ok {
		return newError(ErrNavigationFailed, "%v", e).with(Details{URL: e.URL, Reason: e.Reason})
	}
	if e, ok := errors.AsType[*browser.StoppedError](err); ok {
		shown := &browser.StoppedError{URL: storable(e.URL)}
		return newError(ErrTimeout, "%v", shown).with(Details{URL: shown.URL, Reason: "stopped",
			Hint: "The server may have got the request. Waiting will not bring the page: if it is safe to ask again, raise --timeout."})
	}
	if e, ok := errors.AsType[*browser.ScriptError](err); ok {
		return newError(ErrEval, "the script threw %v", e).with(Details{Exception: e.Exception})
	}
	if e, ok := errors.AsType[*browser.LocatorError](err); ok {
		return invalid("%v", e).hint(locatorHint)
	}
	switch {
	case errors.Is(err, browser.ErrNoHistory):
		return newError(ErrNavigationFailed, "%v", err).hint("Open the page by its address.")
	case errors.Is(err, browser.ErrDetached):
		return newError(ErrRefStale, "%v", err)
	case errors.Is(err, browser.ErrResultTooLarge):
		return newError(ErrEval, "%v", err).with(Details{Limit: "16 MiB", Hint: "Return less, or return it in parts."})
	case errors.Is(err, aria.ErrTooLarge):
		return invalid("%v", err).with(Details{Limit: fmt.Sprintf("%d nodes", aria.MaxNodes), Hint: "Open a smaller page, or read this one with eval."})
	}
	return nil
}

func refError(e *refs.Error) *Error {
	switch {
	case e.Unknown:
		return newError(ErrRefNotFound, "%v", e).with(Details{Ref: e.Ref})
	case e.Hidden:
		return newError(ErrNotInteractable, "%v", e).with(Details{Ref: e.Ref, Reason: "hidden", Visible: new(false),
			InViewport: new(false), InteractableNow: new(false), Hint: "Open whatever shows it, or take a snapshot."})
	}
	return newError(ErrRefStale, "%v", e).with(Details{Ref: e.Ref, ExpectedPageID: e.PageID, ActualPageID: cmp.Or(e.Origin, "unknown"),
		Reason: string(cmp.Or(e.Outcome, fingerprint.Outcome("other_page")))})
}

func sessionError(err error) *Error {
	if e, ok := errors.AsType[*browser.LaunchError](err); ok {
		return newError(ErrBrowserConfig, "%v", e).hint("%s", e.Hint)
	}
	if e, ok := errors.AsType[*store.NewerError](err); ok {
		return newError(ErrBrowserConfig, "%v", e).with(Details{Path: e.Path, Hint: "Upgrade dp_cli, or use another session name."})
	}
	if _, ok := errors.AsType[*host.InUseError](err); ok || errors.Is(err, store.ErrBusy) {
		return newError(ErrBrowserConfig, "%v", err).hint("Use another session name, or close that session. Programs share one with KeepOpen.")
	}
	switch {
	case errors.Is(err, browser.ErrRemote):
		return invalid("%v", err).hint("Use a session without --cdp or --grid for this.")
	case errors.Is(err, browser.ErrGone), errors.Is(err, host.ErrDied), errors.Is(err, errStopped):
		return newError(ErrBrowserGone, "%v", err)
	case errors.Is(err, host.ErrStuck):
		return newError(ErrTimeout, "%v", err).hint("Run session close, which ends it, and try again.")
	case errors.Is(err, context.DeadlineExceeded):
		return newError(ErrTimeout, "the call ran out of time")
	case errors.Is(err, context.Canceled):
		return newError(ErrCancelled, "the call was cancelled")
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT), errors.Is(err, syscall.EROFS), errors.Is(err, fs.ErrPermission):
		return newError(ErrUnexpected, "%v", err).with(Details{Reason: "storage", Path: pathOf(err),
			Hint: "Free some space or grant access there. DPCLI_HOME moves the sessions, and TMPDIR the temporary files."})
	}
	return nil
}

func pathOf(err error) string {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Path
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.New
	}
	return ""
}

func usualHint(code Code) string {
	switch code {
	case ErrInvalidInput:
		return "Correct the arguments and call again."
	case ErrRefNotFound, ErrRefStale:
		return "Use a ref from the latest reply, or take a snapshot."
	case ErrElementNotFound, ErrNotInteractable:
		return "Take a snapshot to see the page as it is."
	case ErrTimeout:
		return "Take a snapshot to see how far it got, or raise --timeout."
	case ErrNavigationFailed:
		return "Check the address, and that its server is up."
	case ErrDialogOpen:
		return "Answer it with dialog accept or dialog dismiss."
	case ErrEval:
		return "Correct the script and run it again."
	case ErrNotAllowed:
		return "Stay within what the session allows."
	case ErrBrowserGone:
		return "The next call starts afresh: open the page again."
	case ErrCancelled:
		return "What it had begun may have taken effect: take a snapshot."
	}
	return "Try again; if it stays, run dp_cli doctor."
}
