package main

import (
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	openai "github.com/sashabaranov/go-openai"

	"github.com/dpcli/dpcli/internal/browsertest"
	"github.com/dpcli/dpcli/internal/clitest"
)

// scripted is an endpoint that plays its lines in turn: "tool arguments", or "say words". SITE is the address in the
// goal, LAST the last reply, and <Name> the ref that the replies gave most recently before that name.
func scripted(t *testing.T, lines []string) string {
	return browsertest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request openai.ChatCompletionRequest
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || request.Model != "local" || r.Header.Get("Authorization") != "Bearer key" || len(lines) == 0 {
			http.Error(w, "unexpected request", http.StatusBadRequest)
			return
		}
		seen := ""
		for _, m := range request.Messages[2:] {
			seen += m.Content
		}
		line := regexp.MustCompile(`<.*?>`).ReplaceAllStringFunc(lines[0], func(name string) string {
			refs := regexp.MustCompile(`\b(e\d+)\b`).FindAllString(seen[:max(0, strings.LastIndex(seen, strings.Trim(name, "<>")))], -1)
			return append([]string{"none"}, refs...)[len(refs)]
		})
		line = strings.NewReplacer("SITE", regexp.MustCompile(`http://[\d.:]+`).FindString(request.Messages[1].Content),
			"LAST", request.Messages[len(request.Messages)-1].Content).Replace(line)
		lines = lines[1:]
		message := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleAssistant}
		if name, rest, _ := strings.Cut(line, " "); name == "say" {
			message.Content = rest
		} else {
			message.ToolCalls = []openai.ToolCall{{ID: "call", Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: name, Arguments: rest}}}
		}
		if err := json.NewEncoder(w).Encode(openai.ChatCompletionResponse{Choices: []openai.ChatCompletionChoice{{Message: message}}}); err != nil {
			t.Error(err)
		}
	}))
}

func TestScenarios(t *testing.T) {
	const open = `open {"url":"SITE"}`
	for _, c := range []struct {
		args, outcome string
		lines         []string
	}{
		{"--scenario automation", "verified", []string{open, "say Done.", `click {"ref":"<Sign in>"}`, `type {"ref":"<User name>","text":"demo"}`,
			`type {"ref":"<Password>","text":"open-sesame","submit":true}`, "say Done."}},
		{"--scenario crawler_list", "verified", []string{open, `extract {"limit":"five"}`, `extract {"schema":["title","url"],"limit":5}`, "say LAST"}},
		{"--scenario hybrid", "verified", []string{open, `type {"ref":"<Search products>","text":"teapot","submit":true}`, `click {"locator":"text=Add to cart"}`, "say Done."}},
		{"--scenario hybrid --max-steps 3", "failed", []string{open, `type {"ref":"<Search products>","text":"In cart: Copper teapot"}`, "say Done."}},
		{"--goal rest", "unchecked", []string{"say Done."}},
	} {
		t.Run(c.args, func(t *testing.T) {
			t.Setenv("DPCLI_BROWSER_PATH", clitest.Browser(t))
			for _, name := range []string{"OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_MODEL"} {
				t.Setenv(name, "")
			}
			t.Chdir(t.TempDir())
			for name, text := range map[string]string{
				".env":       "# template\r\nOPENAI_API_KEY=your-key\r\n\r\nexport OPENAI_MODEL=\"local\"\r\n",
				".env.local": "OPENAI_API_KEY=key\nOPENAI_BASE_URL=" + scripted(t, c.lines),
			} {
				if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			var out strings.Builder
			err := run(t.Context(), strings.Fields(c.args+" --headless --output run.json"), &out)
			log, _ := os.ReadFile("run.json")
			if (err != nil) != (c.outcome == "failed") || !strings.Contains(string(log), `"outcome": "`+c.outcome) || strings.Contains(string(log), "sesame") {
				t.Errorf("%v\n%s\n%s", err, &out, log)
			}
		})
	}
}
