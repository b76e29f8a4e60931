package dpcli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSteps is the length of the longest batch.
const maxSteps = 1000

// Step is one command of a batch.
type Step struct {
	Action string          `json:"action" cmd:"required" help:"Command, such as click or tab.new."`
	Args   json.RawMessage `json:"args,omitzero" help:"Its arguments."`
}

// UnmarshalJSON also takes the arguments beside the action, as in {"action":"click","ref":"e1"}.
func (s *Step) UnmarshalJSON(data []byte) error {
	var fields, args map[string]json.RawMessage
	if json.Unmarshal(data, &fields) != nil || json.Unmarshal(fields["action"], &s.Action) != nil {
		return errors.New(`a step is an object such as {"action":"click","args":{"ref":"e1"}}`)
	}
	if raw := fields["args"]; raw != nil && json.Unmarshal(raw, &args) != nil {
		return errors.New("the args of a step are an object")
	}
	delete(fields, "action")
	delete(fields, "args")
	for name := range args {
		if fields[name] != nil {
			return fmt.Errorf("%s is given twice", name)
		}
	}
	maps.Copy(fields, args)
	s.Args = mustMarshal(fields)
	return nil
}

// ReadSteps reads a batch: JSON lines or a JSON array, in UTF-8 or, after a byte order mark, UTF-16.
func ReadSteps(r io.Reader) ([]Step, error) {
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxRequest+1))
	if err != nil {
		return nil, invalid("the steps cannot be read: %v", err)
	}
	if len(data) > maxRequest {
		return nil, tooLarge()
	}
	// The JSON decoder would turn other encodings into replacement characters, which would then be typed.
	if !utf8.Valid(data) {
		return nil, invalid("the steps are not in UTF-8").hint("Save the file as UTF-8.")
	}
	d := json.NewDecoder(bytes.NewReader(data))
	array := bytes.HasPrefix(bytes.TrimSpace(data), []byte("["))
	if array {
		_, _ = d.Token() // it is the bracket
	}
	var steps []Step
	for d.More() {
		var step Step
		if err := d.Decode(&step); err != nil {
			return nil, atStep(len(steps)+1, "", invalid("%v", err))
		}
		steps = append(steps, step)
	}
	if array {
		_, err = d.Token()
	}
	if err != nil || len(bytes.TrimSpace(data[d.InputOffset():])) > 0 {
		return nil, invalid("the JSON does not end properly after step %d", len(steps))
	}
	return steps, nil
}

// BatchRequest is a run of commands.
type BatchRequest struct {
	Steps     []Step `json:"steps" cmd:"required" help:"Commands to run in order."`
	NoChanges bool   `json:"no_changes,omitzero" help:"Leave the changes out of the reply."`
}

func (r *BatchRequest) check(from *caller) error {
	if len(r.Steps) == 0 {
		return invalid("the batch has no steps")
	}
	if len(r.Steps) > maxSteps {
		return invalid("the batch has %d steps", len(r.Steps)).with(Details{Limit: fmt.Sprintf("%d steps", maxSteps), Hint: "Split it."})
	}
	r.Steps = slices.Clone(r.Steps)
	for i := range r.Steps {
		if err := r.Steps[i].check(from); err != nil {
			return atStep(i+1, r.Steps[i].Action, err).hint("No step has run. %s", classify(err).Details.Hint)
		}
	}
	return nil
}

func (s *Step) parse() (*Command, any, time.Duration, error) {
	cmd, err := commandNamed(s.Action)
	if err != nil {
		return nil, nil, 0, err
	}
	if cmd.run == nil || cmd.Name == "batch" {
		return nil, nil, 0, invalid("%s cannot be a step", cmd.Name).hint("Call it by itself.")
	}
	req, timeout, err := decodeArgs(cmd, s.Args)
	return cmd, req, timeout, err
}

// check rewrites the step with its arguments as the caller's process has resolved them.
func (s *Step) check(from *caller) error {
	cmd, req, timeout, err := s.parse()
	if err == nil {
		err = from.check(req)
	}
	if err != nil {
		return err
	}
	var args map[string]json.RawMessage
	data, err := marshal(req)
	if err == nil {
		err = json.Unmarshal(data, &args)
	}
	if err != nil {
		return err
	}
	if timeout > 0 {
		args["timeout"] = mustMarshal(timeout.String())
	}
	s.Action, s.Args = cmd.Name, mustMarshal(args)
	return nil
}

func atStep(n int, action string, err error) *Error {
	e := *classify(err)
	if action != "" {
		action = " (" + action + ")"
	}
	e.Message, e.Details.Step = fmt.Sprintf("step %d%s: %s", n, action, e.Message), n
	return &e
}

// BatchResult holds the reply of each step, and what changed in all.
type BatchResult struct {
	Steps []Envelope `json:"steps"`
	Effect
	Reply
}

// Batch checks every step, then runs them with no other call in between. It stops at the first failure, whose error
// has Details.Step. The timeout counts for each step.
func (s *Session) Batch(ctx context.Context, req BatchRequest) (*BatchResult, error) {
	return invoke[BatchResult](ctx, s, "batch", &req)
}

func (c *call) batch(req *BatchRequest) (*BatchResult, error) {
	res := &BatchResult{Steps: []Envelope{}}
	usual, acted := c.Timeout, false
	c.batched = true
	for i, step := range req.Steps {
		cmd, args, timeout, err := step.parse()
		var done result
		if c.Timeout = usual; err == nil {
			if timeout > 0 {
				c.Timeout = timeout
			}
			c.report("step %d of %d", i+1, len(req.Steps))
			done, err = c.step(cmd, args)
		}
		if err != nil {
			e := atStep(i+1, step.Action, err)
			if e.Details.Steps = res.Steps; c.wantsText() {
				e.Details.Done = res.text
			}
			if i > 0 {
				e.Details.Hint = fmt.Sprintf("The %s before it ran. %s", counted(i, "step"), e.Details.Hint)
			}
			return nil, e
		}
		reply := encode(done, nil, c.Format)
		res.Steps = append(res.Steps, Envelope{OK: true, Session: c.keeper.dir.Name, Action: cmd.Name, Data: reply.Data})
		if acted = acted || !cmd.ReadOnly; len(reply.Text) == 0 {
			reply.Text = []byte("ok")
		}
		if res.say("%d. %s", i+1, reply.Text); reply.Image != nil {
			res.image = reply.Image
		}
	}
	c.batched, c.Timeout = false, usual
	c.begin(c.tab, true)
	var err error
	if res.Effect, err = c.observe(!c.unsettled, req.NoChanges || !acted); err != nil {
		return nil, err
	}
	res.moved = res.moved && acted
	res.add(res.lines())
	return res, nil
}
