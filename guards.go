package dpcli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// ToolOptions say which tools a model gets and what they may do. The zero value is the short list, with no scripts,
// local files or secrets.
type ToolOptions struct {
	// All lists a tool for each command. Otherwise the rarer commands are reached through the batch tool.
	All bool
	// AllowEval allows eval, waits on a script and javascript: addresses.
	AllowEval bool
	// Dir is the one folder in which uploads are read and files are written. Without it, no path is allowed.
	Dir string
	// AllowFileURLs allows opening files inside Dir.
	AllowFileURLs bool
	// AllowEnv names the environment variables that may be typed with text_env.
	AllowEnv []string
	// Prefix goes before each tool's name, to keep it apart from a framework's other tools.
	Prefix string

	private string // the folder of the stored sessions, whose profiles hold logins
}

// The methods below allow everything on a nil receiver, which stands for a caller that is not a model.

func (o *ToolOptions) allowScript() error {
	if o == nil || o.AllowEval {
		return nil
	}
	return newError(ErrNotAllowed, "running JavaScript is off").hint("Use the other commands, or ask the user to allow eval.")
}

func (o *ToolOptions) allowEnv(name string) error {
	if o == nil || slices.Contains(o.AllowEnv, name) {
		return nil
	}
	return newError(ErrNotAllowed, "the environment variable %s may not be read", name).hint("Ask the user to allow it.")
}

// confine resolves a path against Dir, and refuses it if it leads outside, also through a symbolic link.
func (o *ToolOptions) confine(path string) (string, error) {
	refusal := newError(ErrNotAllowed, "%s is outside the folder that is allowed", path).with(Details{Path: path})
	if o.Dir == "" {
		return "", refusal.hint("No folder is allowed: ask the user to name one.")
	}
	dir, err := filepath.Abs(o.Dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return "", invalid("the allowed folder cannot be used: %v", err)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	resolved, err := resolveLinks(filepath.Clean(path))
	if err == nil {
		path, err = filepath.Rel(dir, resolved)
	}
	if err != nil || !filepath.IsLocal(path) {
		return "", refusal.hint("Use a path inside %s.", dir)
	}
	if private, err := resolveLinks(o.private); err == nil && o.private != "" {
		if rel, err := filepath.Rel(private, resolved); err == nil && filepath.IsLocal(rel) {
			return "", refusal.hint("The stored sessions are never allowed.")
		}
	}
	return resolved, nil
}

// resolveLinks resolves the part of a path that exists. A link that points nowhere is an error, as writing to it would
// make a file wherever it points.
func resolveLinks(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return filepath.EvalSymlinks(path)
	}
	parent, err := resolveLinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}
