package dpcli

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/dpcli/dpcli/internal/params"
)

// Command describes one command. Flags, tool schemas, batch steps and the command reference derive from it.
type Command struct {
	// Name is the action of an Envelope, such as "click" or "tab.new".
	Name    string
	Summary string
	// ReadOnly is true if the command changes neither the page nor any file.
	ReadOnly bool

	request reflect.Type
	traits  traits
	// One of these is set: run goes to the session's browser, and local stays in the caller's process.
	run   func(*call, any) (result, error)
	local func(*Session, context.Context, any) (result, error)
}

type traits uint8

const (
	acts  traits = 0
	reads traits = 1 << iota
	// unguarded commands work while a dialog blocks the page.
	unguarded
	// anyTab commands do not mind that the active tab has closed since the last call.
	anyTab
)

func define[Req any, Res result](name, summary string, t traits, run func(*call, *Req) (Res, error)) Command {
	return Command{Name: name, Summary: summary, ReadOnly: t&reads != 0, traits: t, request: reflect.TypeFor[Req](),
		run: func(c *call, req any) (result, error) { return run(c, req.(*Req)) }}
}

func defineLocal[Req any, Res result](name, summary string, t traits, run func(*Session, context.Context, *Req) (Res, error)) Command {
	return Command{Name: name, Summary: summary, ReadOnly: t&reads != 0, traits: t, request: reflect.TypeFor[Req](),
		local: func(s *Session, ctx context.Context, req any) (result, error) { return run(s, ctx, req.(*Req)) }}
}

// Commands lists every command, in the order of the reference.
func Commands() []Command { return slices.Clone(table()) }

// A variable with an initializer would make a cycle, since batch is a command that looks commands up.
var (
	tableOnce sync.Once
	tableRows []Command
)

func table() []Command {
	tableOnce.Do(func() {
		tableRows = slices.Concat(lookCommands(), recordCommands(), actionCommands(), tabCommands(), fileCommands(),
			[]Command{define("batch", "Run many commands in one call, and report their changes once.", unguarded, (*call).batch)}, sessionCommands())
	})
	return tableRows
}

// commandNamed also takes "tab new", "tab_new" and "List_Items".
func commandNamed(name string) (*Command, error) {
	plain := strings.NewReplacer(".", "_", " ", "_")
	want := plain.Replace(params.Normal(name))
	rows := table()
	for i := range rows {
		if rows[i].Name == name || plain.Replace(params.Normal(rows[i].Name)) == want {
			return &rows[i], nil
		}
	}
	names := make([]string, len(rows))
	for i, c := range rows {
		names[i] = c.Name
	}
	return nil, invalid("there is no command %q", name).hint("There are %s.", strings.Join(names, ", "))
}

// NewRequest returns a pointer to the command's request, with every field zero.
func (c Command) NewRequest() any { return reflect.New(c.request).Interface() }

// InputSchema returns the JSON Schema of the command's arguments.
func (c Command) InputSchema() json.RawMessage {
	return mustMarshal(params.SchemaOf(params.Of(c.request)))
}
