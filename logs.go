package dpcli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/dpcli/dpcli/internal/address"
	"github.com/dpcli/dpcli/project"
	"github.com/dpcli/dpcli/semantic"
)

// ConsoleRequest asks for the tab's console.
type ConsoleRequest struct {
	Errors bool `json:"errors,omitzero" help:"Only the errors."`
	Offset int  `json:"offset,omitzero" help:"Newest entries to skip."`
}

func (r *ConsoleRequest) check(*caller) error { return notNegative("offset", r.Offset) }

// ConsoleResult lists the last 1,000 messages at most, oldest first.
type ConsoleResult struct {
	Count    int              `json:"count"`
	Messages []ConsoleMessage `json:"messages"`
	Reply
}

// ConsoleMessage is a message that the page logged, or an exception that it did not catch.
type ConsoleMessage struct {
	Level string `json:"level"`
	Text  string `json:"text"`
}

// Console returns the active tab's recent console messages.
func (s *Session) Console(ctx context.Context, req ConsoleRequest) (*ConsoleResult, error) {
	return invoke[ConsoleResult](ctx, s, "console", &req)
}

func (c *call) console(req *ConsoleRequest) (*ConsoleResult, error) {
	res := &ConsoleResult{Messages: []ConsoleMessage{}}
	var lines []string
	secrets := c.secrets.Beginnings()
	for _, m := range skipNewest(c.tab.Messages(req.Errors), req.Offset) {
		text := secrets.Text(m.Text)
		res.Messages = append(res.Messages, ConsoleMessage{m.Level, text})
		lines = append(lines, "console."+m.Level+": "+quote(semantic.Clip(text, 500)))
	}
	res.Count = len(res.Messages)
	res.newest(lines, "message", req.Offset)
	return res, nil
}

// NetworkRequest asks for the tab's requests.
type NetworkRequest struct {
	Errors bool `json:"errors,omitzero" help:"Only those that failed or got a status of 400 or more."`
	Offset int  `json:"offset,omitzero" help:"Newest entries to skip."`
}

func (r *NetworkRequest) check(*caller) error { return notNegative("offset", r.Offset) }

// NetworkResult lists the last 1,000 requests at most, oldest first.
type NetworkResult struct {
	Count    int            `json:"count"`
	Requests []NetworkEntry `json:"requests"`
	Reply
}

// NetworkEntry is one request. Headers and bodies are never kept.
type NetworkEntry struct {
	Method  string `json:"method"`
	URL     string `json:"url"`
	Type    string `json:"type"`
	Status  int    `json:"status"`
	Error   string `json:"error,omitzero"`
	Pending bool   `json:"pending,omitzero"`
}

// Network returns the active tab's recent requests.
func (s *Session) Network(ctx context.Context, req NetworkRequest) (*NetworkResult, error) {
	return invoke[NetworkResult](ctx, s, "network", &req)
}

func (c *call) network(req *NetworkRequest) (*NetworkResult, error) {
	res := &NetworkResult{Requests: []NetworkEntry{}}
	var lines []string
	secrets := c.secrets.Beginnings()
	for _, r := range skipNewest(c.tab.Requests(req.Errors), req.Offset) {
		url := secrets.Text(address.WithoutPassword(r.URL))
		res.Requests = append(res.Requests, NetworkEntry{r.Method, url, r.Type, r.Status, r.Error, r.Pending})
		outcome := cmp.Or(r.Error, strconv.Itoa(r.Status))
		if r.Pending && r.Status == 0 {
			outcome = "pending"
		}
		lines = append(lines, printable(fmt.Sprintf("%s %s %s %s", outcome, r.Method, r.Type, semantic.Clip(url, 300))))
	}
	res.Count = len(res.Requests)
	res.newest(lines, "request", req.Offset)
	return res, nil
}

func skipNewest[T any](entries []T, n int) []T { return entries[:max(0, len(entries)-n)] }

// newest adds as many of the last lines as fit the budget.
func (r *Reply) newest(lines []string, noun string, offset int) {
	r.add(counted(len(lines), noun))
	first, spent := len(lines), 0
	for i, line := range slices.Backward(lines) {
		if spent += project.Tokens(line); spent > textBudget {
			r.say("… %d earlier: --offset %d", first, offset+len(lines)-first)
			break
		}
		first = i
	}
	for _, line := range lines[first:] {
		r.add(line)
	}
}
