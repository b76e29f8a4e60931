package dpcli

import (
	"fmt"
	"strings"

	"github.com/dpcli/dpcli/project"
)

// Code is the kind of an Error. Each is also an error, for use with errors.Is.
type Code string

// The codes. Later releases may add more.
const (
	ErrUnexpected       Code = "unexpected_error"
	ErrBrowserConfig    Code = "browser_config_error"
	ErrElementNotFound  Code = "element_not_found"
	ErrInvalidInput     Code = "invalid_input"
	ErrRefNotFound      Code = "ref_not_found"
	ErrRefStale         Code = "ref_stale"
	ErrInvalidRefType   Code = "invalid_ref_type"
	ErrNotInteractable  Code = "element_not_interactable"
	ErrTimeout          Code = "timeout"
	ErrNavigationFailed Code = "navigation_failed"
	ErrDialogOpen       Code = "dialog_open"
	ErrEval             Code = "eval_error"
	ErrNotAllowed       Code = "not_allowed"
	ErrBrowserGone      Code = "browser_gone"
	ErrCancelled        Code = "cancelled"
)

func (c Code) Error() string { return string(c) }

// Error is the error of every call. It says what was seen, and Details.Hint says what to do next.
type Error struct {
	Code    Code    `json:"code"`
	Message string  `json:"message"`
	Details Details `json:"details"`

	cause error
}

// Details are the facts of an Error. Each is set where it applies.
type Details struct {
	Hint    string `json:"hint,omitzero"`
	Ref     Ref    `json:"ref,omitzero"`
	Locator string `json:"locator,omitzero"`

	// ExpectedPageID is the present page, and ActualPageID the one that a stale ref came from.
	ExpectedPageID string `json:"expected_page_id,omitzero"`
	ActualPageID   string `json:"actual_page_id,omitzero"`
	// Expected and Actual are the kinds of ref, or the values of a field.
	Expected string `json:"expected,omitzero"`
	Actual   string `json:"actual,omitzero"`

	// Reason is a word for what stood in the way.
	Reason          string `json:"reason,omitzero"`
	CoveredBy       Ref    `json:"covered_by,omitzero"`
	Visible         *bool  `json:"visible,omitzero"`
	InViewport      *bool  `json:"in_viewport,omitzero"`
	Enabled         *bool  `json:"enabled,omitzero"`
	InteractableNow *bool  `json:"interactable_now,omitzero"`

	// Delivered is true if the page got input all the same, so that trying again may do something twice.
	Delivered bool `json:"delivered,omitzero"`

	// Type and Message are those of a dialog.
	Type    string `json:"type,omitzero"`
	Message string `json:"message,omitzero"`
	TabID   string `json:"tab_id,omitzero"`

	Exception string `json:"exception,omitzero"`
	URL       string `json:"url,omitzero"`
	Path      string `json:"path,omitzero"`
	// Limit names the limit that was passed.
	Limit string `json:"limit,omitzero"`
	// Step counts from 1 to the step of a batch that failed. Those before it have run.
	Step int `json:"step,omitzero"`
	// Steps holds their replies.
	Steps []Envelope `json:"steps,omitzero"`
	// Done is the text form of those replies.
	Done string `json:"done,omitzero"`
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// Is reports whether target is the error's Code.
func (e *Error) Is(target error) bool { return target == e.Code }

// Unwrap returns the cause, such as context.DeadlineExceeded.
func (e *Error) Unwrap() error { return e.cause }

// Text returns the compact form for a model.
func (e *Error) Text() string {
	return strings.TrimSpace(fmt.Sprintf("%s\nerror %s: %s\n%s", e.Details.Done, e.Code, printable(e.Message), printable(e.Details.Hint)))
}

func newError(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

func invalid(format string, args ...any) *Error { return newError(ErrInvalidInput, format, args...) }

func (e *Error) hint(format string, args ...any) *Error {
	e.Details.Hint = fmt.Sprintf(format, args...)
	return e
}

func (e *Error) with(d Details) *Error {
	if d.Hint == "" {
		d.Hint = e.Details.Hint
	}
	e.Details = d
	return e
}

// quote makes text from a page safe for one line of a reply.
func quote(s string) string { return project.Quote(s) }
