// Scrape reads a list over all its pages into structs, with no selectors.
//
//	go run ./examples/scrape
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/dpcli/dpcli"
	"github.com/dpcli/dpcli/examples/demosite"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) (err error) {
	site := demosite.Start()
	defer site.Close()
	s, err := dpcli.New(dpcli.Options{Headless: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	if _, err := s.Open(ctx, dpcli.OpenRequest{URL: site.URL}); err != nil {
		return err
	}
	list, err := s.Extract(ctx, dpcli.ExtractRequest{Schema: []string{"title", "price", "url"}, Pages: 10})
	if err != nil {
		return err
	}
	for _, record := range list.Items {
		var product struct{ Title, Price, URL string }
		if err := record.Decode(&product); err != nil {
			return err
		}
		fmt.Printf("%-18s %7s  %s\n", product.Title, product.Price, product.URL)
	}
	fmt.Println(list.ItemCount, "products")
	return nil
}
