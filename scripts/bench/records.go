package main

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// table is a NAME.json, and also the data of extract. A null reads as "".
type table struct {
	Fields []string
	Items  []map[string]string
}

func (b *bench) records() error {
	site, pages, err := b.savedPages(".json")
	if err != nil {
		return err
	}
	defer site.Close()
	var scores []float64
	sum := 0.0
	for _, page := range pages {
		var want table
		data, err := os.ReadFile(filepath.Join(b.pages, page+".json"))
		if err == nil {
			err = json.Unmarshal(data, &want)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", page, err)
		}
		address, _ := url.Parse(site.URL + "/" + url.PathEscape(page) + ".html")
		var got struct{ Data table }
		if _, err := b.ours.call("open", address.String(), "--no-changes"); err != nil {
			return err
		}
		if out, err := b.ours.call(append([]string{"extract", "--format", "json", "--schema"}, want.Fields...)...); err != nil {
			fmt.Println(page, "scores 0:", err)
		} else if err := json.Unmarshal([]byte(out), &got); err != nil {
			return err
		}
		score := f1(got.Data, want, address)
		scores, sum = append(scores, score), sum+score
	}
	lowest := slices.Index(scores, slices.Min(scores))
	fmt.Printf("\n| Labelled pages | Mean cell F1 | Lowest |\n|---|---|---|\n| %d | %.3f | %.2f (%s) |\n", len(pages), sum/float64(len(pages)), scores[lowest], pages[lowest])
	return nil
}

// f1 gives each record the free label that it shares most cells with, and scores the cells that are not empty.
func f1(got, want table, page *url.URL) float64 {
	filled := 0
	for _, record := range slices.Concat(got.Items, want.Items) {
		for _, field := range want.Fields {
			if record[field] != "" {
				filled++
			}
		}
	}
	right, free := 0, slices.Clone(want.Items)
	for _, record := range got.Items {
		best, most := 0, 0
		for i, label := range free {
			shared := 0
			for _, field := range want.Fields {
				if agree(field, record[field], label[field], page) {
					shared++
				}
			}
			if shared > most {
				best, most = i, shared
			}
		}
		if right += most; most > 0 {
			free = slices.Delete(free, best, best+1)
		}
	}
	return 2 * float64(right) / float64(filled)
}

var number = regexp.MustCompile(`\d+`)

// agree forgives white space, a short label or unit, and text that the page had cut short.
func agree(field, got, want string, page *url.URL) bool {
	if got == "" || want == "" {
		return false
	}
	if field == "url" || field == "image" {
		link, err := page.Parse(strings.TrimSpace(want))
		return err == nil && plainLink(link.String()) == plainLink(got)
	}
	short, long := strings.Join(strings.Fields(want), ""), strings.Join(strings.Fields(got), "")
	if stem := strings.TrimRight(short, ".…"); stem != "" && len(short)-len(stem) > 1 && strings.HasPrefix(long, stem) {
		return true
	}
	if len(short) > len(long) {
		short, long = long, short
	}
	kept := utf8.RuneCountInString(short)
	added := utf8.RuneCountInString(long) - kept
	if numbers := number.FindAllString(short, -1); numbers != nil && added <= 10 && slices.Equal(numbers, number.FindAllString(long, -1)) {
		return strings.Contains(long, short)
	}
	return strings.Contains(long, short) && added <= min(30, kept/3)
}

func plainLink(link string) string {
	if decoded, err := url.PathUnescape(link); err == nil {
		link = decoded
	}
	return strings.TrimRight(link, "/#?")
}
