package main

import (
	"reflect"
	"slices"
	"strings"

	"github.com/dpcli/dpcli/internal/params"
)

// parsePlain reads the command lines that an agent mostly writes: a skimmed verb, bare words, switches and flags with a
// text. Building kong's grammar would add a tenth to such a call. Anything else, and any mistake, is left to kong.
func (l *commandLine) parsePlain(args []string) bool {
	if l.verb.request == nil || l.verb.own != nil {
		return false
	}
	g, flags := reflect.ValueOf(&globals{}).Elem(), reflect.New(flagsType(l.verb.request))
	list, path := params.Of(l.verb.request), strings.Split(l.verb.name, ".")
	var seen, words []string
	for i, last := 0, 0; i < len(args); i++ {
		arg := args[i]
		if !strings.HasPrefix(arg, "-") {
			if len(words) > len(path) && i != last+1 {
				return false
			}
			words, last = append(words, arg), i
			continue
		}
		var field reflect.Value
		if name, global := plainGlobals[arg]; global {
			field = g.FieldByName(name)
		} else if at := slices.IndexFunc(list, func(p params.Param) bool { return "--"+p.Flag() == arg }); at >= 0 && len(words) >= len(path) {
			field = reflect.New(list[at].Type)
			if flags.Elem().Field(at).Kind() == reflect.Pointer {
				flags.Elem().Field(at).Set(field)
			}
			field = field.Elem()
		}
		switch {
		case slices.Contains(seen, arg):
			return false
		case field.Kind() == reflect.Bool:
			field.SetBool(true)
		case field.Kind() == reflect.String && i+1 < len(args) && !strings.HasPrefix(args[i+1], "-"):
			i++
			field.SetString(args[i])
		default:
			return false
		}
		seen = append(seen, arg)
	}
	if len(words) < len(path) || !slices.Equal(words[:len(path)], path) {
		return false
	}
	if words = words[len(path):]; len(words) > 0 {
		field := flags.Elem().FieldByName("Words")
		if !field.IsValid() {
			return false
		}
		field.Set(reflect.ValueOf(words))
	}
	parsed := g.Interface().(globals)
	parsed.Session, parsed.Format = l.Session, l.Format
	l.globals, l.verb.flags = parsed, flags.Interface()
	return true
}

var plainGlobals = map[string]string{"--session": "Session", "--format": "Format", "--timeout": "Timeout", "--headless": "Headless"}
