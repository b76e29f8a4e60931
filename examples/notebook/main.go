// Notebook finds its page still open each time it is run, and puts one more product in the cart.
// It needs dp_cli on PATH, with which the same session can be looked at and ended:
//
//	go run ./examples/notebook
//	go run ./examples/notebook
//	dp_cli snapshot --session notebook --format text
//	dp_cli session close --session notebook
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
	s, err := dpcli.New(dpcli.Options{Name: "notebook", KeepOpen: true, Headless: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	state, err := s.Inspect(ctx, dpcli.InspectRequest{})
	if err != nil {
		return err
	}
	if state.Runtime.Status == "running" {
		fmt.Println("still open:", state.Page.Title)
	} else {
		site := demosite.Start()
		defer site.Close()
		if _, err := s.Open(ctx, dpcli.OpenRequest{URL: site.URL}); err != nil {
			return err
		}
	}
	clicked, err := s.Click(ctx, dpcli.ClickRequest{Target: dpcli.ByLocator("text=Add to cart")})
	if err != nil {
		return err
	}
	fmt.Println(clicked.Text())
	return nil
}
