package dpcli

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"time"

	"github.com/dpcli/dpcli/internal/host"
	"github.com/dpcli/dpcli/internal/params"
	"github.com/dpcli/dpcli/semantic"
)

// maxRequest is the size of the largest arguments.
const maxRequest = 16 << 20

// Call runs a command by name, with its arguments as a JSON object. Unknown and missing arguments are refused.
// Any command also takes "timeout", as "2s" or a number of seconds.
func (s *Session) Call(ctx context.Context, name string, args json.RawMessage) Envelope {
	cmd, err := commandNamed(name)
	if err != nil {
		return s.failure(name, err)
	}
	req, timeout, err := decodeArgs(cmd, args)
	if err != nil {
		return s.failure(cmd.Name, err)
	}
	if timeout > 0 {
		s = s.WithTimeout(timeout)
	}
	return s.send(ctx, cmd, req, s.opts.Format)
}

func decodeArgs(cmd *Command, args json.RawMessage) (req any, timeout time.Duration, err error) {
	if len(args) > maxRequest {
		return nil, 0, tooLarge()
	}
	var fields map[string]json.RawMessage
	if len(bytes.TrimSpace(args)) > 0 {
		if err := json.Unmarshal(args, &fields); err != nil {
			return nil, 0, invalid("the arguments of %s are not a JSON object: %v", cmd.Name, err)
		}
	}
	if raw := fields["timeout"]; raw != nil && string(raw) != "null" {
		if timeout, err = params.Duration(string(bytes.Trim(raw, `"`))); err != nil {
			return nil, 0, invalid("timeout: %v", err)
		}
	}
	delete(fields, "timeout")
	req = cmd.NewRequest()
	if err := params.Decode(fields, req); err != nil {
		return nil, 0, invalid("%s: %v", cmd.Name, err)
	}
	return req, timeout, nil
}

func tooLarge() *Error {
	return invalid("the request is larger than 16 MiB").with(Details{Limit: "16 MiB", Hint: "Send it in parts."})
}

// invoke is the body of every typed method.
func invoke[Res any, PRes interface {
	*Res
	result
}](ctx context.Context, s *Session, name string, req any) (*Res, error) {
	cmd, err := commandNamed(name)
	if err != nil {
		return nil, err
	}
	format := s.opts.Format
	if format == FormatText {
		format = ""
	}
	env := s.send(ctx, cmd, req, format)
	if !env.OK {
		return nil, env.Error
	}
	res := PRes(new(Res))
	if err := json.Unmarshal(env.Data, res); err != nil {
		return nil, classify(err)
	}
	res.reply().text, res.reply().image = env.Text, env.Image
	return res, nil
}

// order is a checked call, with all that it needs from the caller's process.
type order struct {
	Args     json.RawMessage `json:"args,omitzero"`
	Launch   launch          `json:"launch,omitzero"`
	Timeout  time.Duration   `json:"timeout,omitzero"`
	Deadline time.Time       `json:"deadline,omitzero"`
	Idle     time.Duration   `json:"idle,omitzero"`
	Format   Format          `json:"format,omitzero"`
	// Secrets holds the environment variables that the request names.
	Secrets map[string]string `json:"secrets,omitzero"`
	WorkDir string            `json:"work_dir,omitzero"`
	// Guards is set for a call that a model made.
	Guards *ToolOptions `json:"guards,omitzero"`
}

func (s *Session) send(ctx context.Context, cmd *Command, req any, format Format) Envelope {
	o := order{Launch: s.launch, Timeout: s.opts.Timeout, Idle: s.opts.IdleTimeout, Format: format, Guards: s.guards}
	o.Deadline, _ = ctx.Deadline()
	standIn := host.StandInOf(ctx)
	from := &caller{guards: s.guards, absent: standIn != nil}
	err := from.check(req)
	if err == nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return s.failure(cmd.Name, err)
	}
	if cmd.local != nil && from.absent {
		return s.failure(cmd.Name, host.ErrDeclined)
	} else if cmd.local != nil {
		res, err := cmd.local(s, ctx, req)
		return s.envelope(ctx, cmd.Name, encode(res, err, format))
	}
	if o.Args, err = marshal(req); err != nil {
		return s.failure(cmd.Name, invalid("%v", err))
	}
	if o.Secrets = from.secrets; len(o.Args) > maxRequest {
		return s.failure(cmd.Name, tooLarge())
	}
	var reply host.Reply
	if from.absent {
		o.WorkDir = standIn.WorkDir
		reply, err = standIn.Call(s.opts.Name, request(cmd.Name, o))
	} else {
		o.WorkDir, _ = os.Getwd() // without one, paths are shown in full
		reply, err = s.deliver(ctx, cmd.Name, o, true)
	}
	if err != nil {
		return s.failure(cmd.Name, err)
	}
	return s.envelope(ctx, cmd.Name, reply)
}

// encode turns the outcome of a command into the parts of a reply.
func encode(res result, err error, format Format) (reply host.Reply) {
	if err == nil && format != FormatText {
		reply.Data, err = marshal(res)
	}
	if err != nil {
		return host.Reply{Error: mustMarshal(classify(err))}
	}
	r := res.reply()
	for _, w := range r.Warnings {
		r.say("warning: %s", printable(w))
	}
	if reply.Image = r.image; format != FormatJSON {
		reply.Text = []byte(r.text)
	}
	return reply
}

func (s *Session) envelope(ctx context.Context, action string, reply host.Reply) Envelope {
	if len(reply.Error) == 0 {
		env := Envelope{OK: true, Session: s.opts.Name, Action: action, Text: string(reply.Text), Image: reply.Image}
		if len(reply.Data) > 0 {
			env.Data = reply.Data
		}
		return env
	}
	var e Error
	if err := json.Unmarshal(reply.Error, &e); err != nil {
		return s.failure(action, err)
	}
	switch {
	case e.Code == ErrCancelled && ctx.Err() == context.DeadlineExceeded:
		return s.failure(action, ctx.Err())
	case e.Code == ErrCancelled:
		e.cause = context.Canceled
	case e.Code == ErrTimeout:
		e.cause = context.DeadlineExceeded
	}
	return s.failure(action, &e)
}

func (s *Session) failure(action string, err error) Envelope {
	e := classify(err)
	return Envelope{Session: s.opts.Name, Action: action, Error: e, Text: e.Text()}
}

// caller is the process that makes a call. Paths and environment variables mean what they mean there.
type caller struct {
	guards  *ToolOptions
	secrets map[string]string
	// absent is true in an owner that stands in for the caller, and so cannot resolve its paths and variables.
	absent bool
}

// checker is a request that needs more than its tags say. Its check runs in the caller's process and may rewrite it.
type checker interface{ check(*caller) error }

func (from *caller) check(req any) error {
	if err := params.CheckChoices(req); err != nil {
		return invalid("%v", err)
	}
	for _, ref := range refsOf(req) {
		parsed, ok := semantic.ParseRef(string(*ref))
		if !ok {
			return newError(ErrRefNotFound, "%q is not a ref", *ref).with(Details{Ref: *ref,
				Hint: "A ref is e12 or r3, from a snapshot. A selector goes in --locator."})
		}
		*ref = parsed
	}
	if c, ok := req.(checker); ok {
		return c.check(from)
	}
	return nil
}

// refsOf returns the refs that are set in a request.
func refsOf(req any) (found []*Ref) {
	v := reflect.ValueOf(req).Elem()
	for _, f := range reflect.VisibleFields(v.Type()) {
		if f.Type == reflect.TypeFor[Ref]() && f.IsExported() {
			if ref := v.FieldByIndex(f.Index).Addr().Interface().(*Ref); *ref != "" {
				found = append(found, ref)
			}
		}
	}
	return found
}

// path makes a path absolute, unless it is empty. A model's paths stay inside its folder.
func (from *caller) path(path *string) (err error) {
	switch {
	case *path == "":
	case from.absent:
		return host.ErrDeclined
	case from.guards != nil:
		*path, err = from.guards.confine(*path)
	default:
		*path, err = filepath.Abs(*path)
	}
	return err
}

// secret reads an environment variable, which the command then finds in call.Secrets.
func (from *caller) secret(name string) error {
	if from.absent {
		return host.ErrDeclined
	}
	if err := from.guards.allowEnv(name); err != nil {
		return err
	}
	value, ok := os.LookupEnv(name)
	if !ok {
		return invalid("the environment variable %s is not set", name).hint("Export it in the process that makes this call.")
	}
	if from.secrets == nil {
		from.secrets = map[string]string{}
	}
	from.secrets[name] = value
	return nil
}

// script refuses JavaScript from a model that may not run any.
func (from *caller) script() error { return from.guards.allowScript() }

// notNegative checks a count.
func notNegative(name string, n int) error {
	if n < 0 {
		return invalid("%s cannot be negative", name)
	}
	return nil
}
