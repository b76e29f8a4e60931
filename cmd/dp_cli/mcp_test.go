package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/dpcli/dpcli/examples/demosite"
	"github.com/dpcli/dpcli/internal/browsertest"
	"github.com/dpcli/dpcli/internal/clitest"
)

func TestMCP(t *testing.T) {
	t.Parallel()
	s := clitest.New(t, "dp_cli")
	server := s.Command("mcp")
	server.Env = append(slices.Clone(server.Env), "DPCLI_SESSION=", "TEST_NAME="+s.Name)
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	listed, err := client.ListTools(t.Context(), nil)
	if err != nil || len(listed.Tools) != 12 {
		t.Fatalf("%v (%v)", listed, err)
	}
	for _, c := range []struct {
		tool string
		args map[string]any
		want string
	}{
		{"open", map[string]any{"url": browsertest.Serve(t, demosite.Handler())}, "Copper kettle"},
		{"type", map[string]any{"ref": "e2"}, "error invalid_input"},
		{"type", map[string]any{"ref": "e2", "text": "jug", "submit": true}, "Glass jug"},
		{"batch", map[string]any{"steps": []any{map[string]any{"action": "back"}}}, "Copper kettle"},
		{"open", map[string]any{"url": "file:///"}, "error not_allowed"},
		{"screenshot", nil, ""},
	} {
		got, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: c.tool, Arguments: c.args})
		if err != nil {
			t.Fatal(err)
		}
		if text := got.Content[0].(*sdk.TextContent).Text; !strings.Contains(text, c.want) || got.IsError != strings.HasPrefix(c.want, "error") {
			t.Errorf("%s: got %s, want %s", c.tool, text, c.want)
		}
		if image, ok := got.Content[len(got.Content)-1].(*sdk.ImageContent); ok != (c.tool == "screenshot") || ok && !strings.HasPrefix(string(image.Data), "\x89PNG") {
			t.Errorf("%s: image %t", c.tool, ok)
		}
	}
	if err := client.Close(); err != nil {
		t.Error(err)
	}
	if _, err := os.Stat(filepath.Join(s.Dir, ".dpcli")); err == nil {
		t.Error("a server with no session name stored one")
	}
}
