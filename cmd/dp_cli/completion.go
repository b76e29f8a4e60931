package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/willabides/kongplete"
)

type completionFlags struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
}

// completion prints the lines that make a shell ask dp_cli itself, with the command line in COMP_LINE.
func completion(_ context.Context, l *commandLine, std streams) int {
	script := []string{"complete -o default -C dp_cli dp_cli"}
	switch l.verb.flags.(*completionFlags).Shell {
	case "zsh":
		script = append([]string{"autoload -U +X bashcompinit && bashcompinit"}, script...)
	case "fish":
		script = []string{`complete -c dp_cli -a '(env COMP_LINE=(commandline -cp) dp_cli)'`}
	}
	fmt.Fprintln(std.out, strings.Join(script, "\n"))
	return 0
}

func complete(std streams) int {
	parser, err := newParser(&globals{}, verbs())
	if err != nil {
		fmt.Fprintln(std.err, "dp_cli:", err)
		return 1
	}
	parser.Stdout, parser.Stderr = std.out, std.err
	status := 0
	kongplete.Complete(parser, kongplete.WithExitFunc(func(code int) { status = code }))
	return status
}
