package main

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"

	"github.com/dpcli/dpcli/internal/browser"
	"github.com/dpcli/dpcli/internal/host"
	"github.com/dpcli/dpcli/internal/shortcut"
	"github.com/dpcli/dpcli/internal/wire"
)

// standIn runs, in the owner, the command line of a dp_cli that would read it as this process does.
func standIn(ctx context.Context, line wire.CommandLine) []byte {
	// A browser's relative path would mean another file here.
	if path := os.Getenv(browser.PathVariable); line.Stamp != shortcut.Stamp || !filepath.IsAbs(path) && filepath.Dir(path) != "." {
		return nil
	}
	var out bytes.Buffer
	std := streams{noInput{}, &out, io.Discard}
	if l, err := parse(line.Args, std); err != nil || l.helped || l.verb.own != nil || l.perform(ctx, std) != 0 {
		return nil
	}
	return out.Bytes()
}

// noInput stands for the standard input of the other process.
type noInput struct{}

func (noInput) Read([]byte) (int, error) { return 0, host.ErrDeclined }

// afterShortcut makes a call pick up the answer to this process's command line, if that has been sent.
func afterShortcut(ctx context.Context) context.Context {
	if shortcut.Pending != nil {
		return host.WithSent(ctx, *shortcut.Pending)
	}
	return ctx
}
