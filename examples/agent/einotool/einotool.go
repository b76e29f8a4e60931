// Package einotool gives dpcli's tools to the eino agent framework.
package einotool

import (
	"context"
	"encoding/json"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/dpcli/dpcli"
)

// Wrap adapts the tools of Session.Tools.
func Wrap(tools []dpcli.Tool) (wrapped []tool.BaseTool) {
	for _, t := range tools {
		wrapped = append(wrapped, adapter{t})
	}
	return wrapped
}

type adapter struct{ dpcli.Tool }

func (a adapter) Info(context.Context) (*schema.ToolInfo, error) {
	var params jsonschema.Schema
	err := json.Unmarshal(a.InputSchema, &params)
	return &schema.ToolInfo{Name: a.Name, Desc: a.Description, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(&params)}, err
}

func (a adapter) InvokableRun(ctx context.Context, args string, _ ...tool.Option) (string, error) {
	result, err := a.Call(ctx, []byte(args))
	return result.Text, err
}
