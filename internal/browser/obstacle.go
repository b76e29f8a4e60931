package browser

import "cmp"

// ObstacleKind says what keeps input from an element.
type ObstacleKind string

// The kinds of Obstacle.
const (
	Changed     ObstacleKind = "changed" // the node went, or shows another record, since the capture
	Disabled    ObstacleKind = "disabled"
	Inert       ObstacleKind = "inert"
	Hidden      ObstacleKind = "hidden"
	Moving      ObstacleKind = "moving"
	Covered     ObstacleKind = "covered"
	Blocked     ObstacleKind = "blocked" // covered at any scroll position
	Clipped     ObstacleKind = "clipped"
	Untouchable ObstacleKind = "untouchable"
	Missed      ObstacleKind = "missed"  // the guard swallowed a press that would have gone elsewhere
	Picking     ObstacleKind = "picking" // a list or picker that the browser draws is open, and takes all input
	Unfocused   ObstacleKind = "unfocused"
	Reworded    ObstacleKind = "reworded" // a text of its row changed while it was typed in, as a status does
	Recycled    ObstacleKind = "recycled" // what says which record it is about changed while it was typed in
	ReadOnly    ObstacleKind = "readonly"
	Unfit       ObstacleKind = "unfit"    // the action is not one for this kind of element
	Mismatch    ObstacleKind = "mismatch" // the value is not one for this element
	NoOption    ObstacleKind = "no_option"
)

var obstacleWords = map[ObstacleKind]string{
	Changed:     "is redrawn faster than input can reach it",
	Disabled:    "is disabled",
	Inert:       "is in an inert part of the page",
	Hidden:      "is hidden",
	Moving:      "is still moving",
	Covered:     "is covered",
	Blocked:     "is covered",
	Clipped:     "is off screen, clipped or veiled by the box around it, wherever that is scrolled",
	Untouchable: "ignores the pointer",
	Missed:      "gets out of the way whenever the pointer comes",
	Picking:     "is behind a list or picker of the browser's own",
	Unfocused:   "does not keep the keyboard focus",
	ReadOnly:    "is read-only",
}

// Obstacle is why input was not delivered. The page has had none of it, so it may be tried again.
type Obstacle struct {
	Kind   ObstacleKind
	Detail string
	// Frame and Node name what is in the way, if Node is not 0.
	Frame string `json:"-"`
	Node  int64  `json:"-"`
}

// Error continues a sentence that begins with the element.
func (o *Obstacle) Error() string { return cmp.Or(o.Detail, obstacleWords[o.Kind]) }

// Lasting reports whether waiting is of no use.
func (o *Obstacle) Lasting() bool { return o.Kind == Unfit || o.Kind == Mismatch }

// MidText reports whether the field's row changed after typing had begun, so that the field must be found again.
func (o *Obstacle) MidText() bool { return o.Kind == Reworded || o.Kind == Recycled }

// Fault is input that was sent and did not do its job. It must not be repeated unasked.
type Fault struct {
	// Reason continues a sentence that begins with the element.
	Reason, Hint string
}

func (f *Fault) Error() string { return f.Reason }
