// Signin fills in a form by refs, and prints what each step changed.
//
//	go run ./examples/signin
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

	if _, err := s.Open(ctx, dpcli.OpenRequest{URL: site.URL + "/signin"}); err != nil {
		return err
	}
	for _, field := range []struct{ name, text string }{{"User name", demosite.User}, {"Password", demosite.Password}} {
		found, err := s.Find(ctx, dpcli.FindRequest{Text: field.name})
		if err != nil {
			return err
		}
		if found.Count == 0 {
			return fmt.Errorf("the form has no %s", field.name)
		}
		typed, err := s.Type(ctx, dpcli.TypeRequest{Target: dpcli.ByRef(found.Nodes[0].Ref), Text: field.text})
		if err != nil {
			return err
		}
		fmt.Println(typed.Text())
	}
	clicked, err := s.Click(ctx, dpcli.ClickRequest{Target: dpcli.ByLocator("text=Continue")})
	if err != nil {
		return err
	}
	fmt.Println(clicked.Text())
	return nil
}
