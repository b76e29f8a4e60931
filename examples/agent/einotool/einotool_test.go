package einotool

import (
	"strings"
	"testing"

	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"

	"github.com/dpcli/dpcli"
	"github.com/dpcli/dpcli/examples/demosite"
	"github.com/dpcli/dpcli/internal/browsertest"
)

func TestInAToolsNode(t *testing.T) {
	s, err := dpcli.New(dpcli.Options{Headless: true, BrowserArgs: browsertest.Args()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	node, err := compose.NewToolNode(t.Context(), &compose.ToolsNodeConfig{Tools: Wrap(s.Tools(dpcli.ToolOptions{})), ExecuteSequentially: true})
	if err != nil {
		t.Fatal(err)
	}
	replies, err := node.Invoke(t.Context(), schema.AssistantMessage("", []schema.ToolCall{
		{ID: "1", Function: schema.FunctionCall{Name: "open", Arguments: `{"url":"` + browsertest.Serve(t, demosite.Handler()) + `"}`}},
		{ID: "2", Function: schema.FunctionCall{Name: "click", Arguments: `{"ref":"e999"}`}},
	}))
	if err != nil || !strings.Contains(replies[0].Content, "Copper kettle") || !strings.Contains(replies[1].Content, "ref_not_found") {
		t.Errorf("%v (%v)", replies, err)
	}
}
