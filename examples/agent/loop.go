package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"github.com/dpcli/dpcli"
)

type agent struct {
	client  *openai.Client
	model   string
	session *dpcli.Session
	out     io.Writer
}

// record is the log of a run. Arguments are left out, because they may hold a password; each reply names its action.
type record struct {
	Steps  []step `json:"steps"`
	Answer string `json:"answer"`
	// Outcome is "verified", "unchecked" (there was nothing to check it by) or "failed".
	Outcome string `json:"outcome"`
}

type step struct {
	Tool  string `json:"tool"`
	Reply string `json:"reply"`
}

// pursue asks the model for tool calls until it answers in words and the page agrees.
func (a *agent) pursue(ctx context.Context, job task, maxSteps int) (*record, error) {
	// Tool messages carry text only.
	tools := slices.DeleteFunc(a.session.Tools(dpcli.ToolOptions{}), func(t dpcli.Tool) bool { return t.Name == "screenshot" })
	request := openai.ChatCompletionRequest{Model: a.model, Messages: []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: dpcli.Instructions + "\nWhen the goal is reached, answer in words."},
		{Role: openai.ChatMessageRoleUser, Content: job.goal},
	}}
	for _, t := range tools {
		request.Tools = append(request.Tools, openai.Tool{Type: openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: t.InputSchema}})
	}
	log := &record{Outcome: "failed"}
	for range maxSteps {
		response, err := a.client.CreateChatCompletion(ctx, request)
		if err != nil {
			return log, err
		}
		if len(response.Choices) == 0 {
			return log, errors.New("the model sent no message")
		}
		message := response.Choices[0].Message
		request.Messages = append(request.Messages, message)
		for _, call := range message.ToolCalls {
			text, err := a.use(ctx, tools, call.Function)
			if log.Steps = append(log.Steps, step{call.Function.Name, text}); err != nil {
				return log, err
			}
			request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleTool, ToolCallID: call.ID, Content: text})
		}
		if len(message.ToolCalls) > 0 {
			continue
		}
		if log.Answer = message.Content; job.check == nil {
			log.Outcome = "unchecked"
			return log, nil
		}
		if err = job.check(ctx, a.session, log.Answer); err == nil {
			log.Outcome = "verified"
			return log, nil
		}
		log.Steps = append(log.Steps, step{"check", err.Error()})
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: "Not yet: " + err.Error()})
	}
	return log, fmt.Errorf("the goal was not reached in %d steps", maxSteps)
}

func (a *agent) use(ctx context.Context, tools []dpcli.Tool, call openai.FunctionCall) (string, error) {
	i := slices.IndexFunc(tools, func(t dpcli.Tool) bool { return t.Name == call.Name })
	if i < 0 {
		return "error: there is no such tool", nil
	}
	result, err := tools[i].Call(ctx, []byte(call.Arguments))
	first, _, _ := strings.Cut(result.Text, "\n")
	fmt.Fprintf(a.out, "%s: %s\n", call.Name, first)
	return result.Text, err
}
