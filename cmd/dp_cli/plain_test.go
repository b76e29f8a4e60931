package main

import (
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dpcli/dpcli/internal/params"
)

func TestPlainLinesReadAsKongReadsThem(t *testing.T) {
	random, list := rand.New(rand.NewPCG(1, 2)), verbs()
	common := []string{"--session", "--format", "--timeout", "--headless", "--viewport", "--", "-", "-5", "--help", "--session=a",
		"e1", "e1", "text", "true", "false", "", "a,b", "a b", "$HOME", "~", "é\n", "list"}
	plain := 0
	for range 8000 {
		v, pool := list[random.IntN(len(list))], slices.Clone(common)
		if v.request != nil {
			for _, p := range params.Of(v.request) {
				pool = append(pool, "--"+p.Flag(), "--"+p.Flag())
			}
		}
		args := strings.Fields(v.words())
		for range random.IntN(5) {
			args = slices.Insert(args, len(args)-random.IntN(2)*random.IntN(len(args)+1), pool[random.IntN(len(pool))])
		}
		quick, full := &commandLine{globals: defaults()}, &commandLine{globals: defaults()}
		if quick.skim(args, list); !quick.parsePlain(args) {
			continue
		}
		plain++
		err := full.parseFully(args, list, full.skim(args, list), streams{out: io.Discard, err: io.Discard})
		if err != nil || quick.verb.name != full.verb.name || !reflect.DeepEqual(quick.globals, full.globals) {
			t.Fatalf("%q: got %+v, want %+v (%v)", args, quick.globals, full.globals, err)
		}
		got, gotErr := quick.arguments(strings.NewReader("in"))
		want, wantErr := full.arguments(strings.NewReader("in"))
		if string(got) != string(want) || (gotErr == nil) != (wantErr == nil) {
			t.Fatalf("%q: got %s (%v), want %s (%v)", args, got, gotErr, want, wantErr)
		}
	}
	if plain < 800 {
		t.Errorf("only %d lines were plain", plain)
	}
}
