// Parallel runs one search in each of several sessions at once, on this machine or on a Selenium Grid.
// The demo site is on loopback, so a Grid on other machines needs -site.
//
//	go run ./examples/parallel
//	go run ./examples/parallel -grid http://localhost:4444
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"sync"

	"github.com/dpcli/dpcli"
	"github.com/dpcli/dpcli/examples/demosite"
)

func main() {
	grid := flag.String("grid", "", "address of a Selenium Grid")
	site := flag.String("site", "", "address of the demo site, if it runs elsewhere")
	flag.Parse()
	if err := run(context.Background(), *grid, *site); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, grid, site string) error {
	if site == "" {
		server := demosite.Start()
		defer server.Close()
		site = server.URL
	}
	words := []string{"kettle", "mug", "glass"}
	failures := make([]error, len(words))
	var searches sync.WaitGroup
	for i, word := range words {
		searches.Go(func() { failures[i] = search(ctx, grid, site, word) })
	}
	searches.Wait()
	return errors.Join(failures...)
}

func search(ctx context.Context, grid, site, word string) (err error) {
	s, err := dpcli.New(dpcli.Options{Headless: true, Grid: grid})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	if _, err := s.Open(ctx, dpcli.OpenRequest{URL: site}); err != nil {
		return err
	}
	if _, err := s.Type(ctx, dpcli.TypeRequest{Target: dpcli.ByLocator("@name=q"), Text: word, Submit: true}); err != nil {
		return err
	}
	list, err := s.Extract(ctx, dpcli.ExtractRequest{})
	if err != nil {
		return err
	}
	fmt.Printf("%s: %d products\n", word, list.ItemCount)
	return nil
}
