package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/dpcli/dpcli/internal/clitest"
)

func (b *bench) tokens() error {
	site, pages, err := b.savedPages(".html")
	if err != nil {
		return err
	}
	defer site.Close()
	views := []struct {
		name string
		tool tool
		args []string
	}{
		{"agent-browser `snapshot`", b.theirs, nil},
		{"agent-browser `snapshot -i` (no text)", b.theirs, []string{"-i"}},
		{"dp_cli, complete outline (`--budget 0`)", b.ours, []string{"--budget", "0"}},
		{"dp_cli, default outline", b.ours, nil},
		{"dp_cli, default JSON", b.ours, []string{"--format", "json"}},
	}
	counts := make([][]float64, len(views))
	for _, page := range pages {
		for _, t := range []tool{b.ours, b.theirs} {
			if _, err := t.call("open", site.URL+"/"+page+".html"); err != nil {
				return err
			}
		}
		texts := make([]string, len(views))
		for i, v := range views {
			if texts[i], err = v.tool.call(append([]string{"snapshot"}, v.args...)...); err != nil {
				return err
			}
		}
		tokens, err := clitest.CountTokens(b.modules, texts)
		if err != nil {
			return err
		}
		for i, n := range tokens {
			counts[i] = append(counts[i], float64(n))
		}
	}
	fmt.Printf("\n| View of %d pages | Median tokens | Most | Ratio |\n|---|---|---|---|\n", len(pages))
	for i, v := range views {
		logs := 0.0
		for p := range pages {
			logs += math.Log(counts[i][p] / counts[0][p])
		}
		fmt.Printf("| %s | %.0f | %.0f | %.2f |\n", v.name, median(counts[i]), slices.Max(counts[i]), math.Exp(logs/float64(len(pages))))
	}
	return nil
}
