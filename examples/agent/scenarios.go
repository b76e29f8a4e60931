package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/dpcli/dpcli"
	"github.com/dpcli/dpcli/examples/demosite"
)

// task is a goal, and a way to see that it was reached which does not rest on the model's word.
type task struct {
	goal  string
	check func(ctx context.Context, s *dpcli.Session, answer string) error
}

func scenario(name, site string) (task, error) {
	switch name {
	case "automation":
		return task{fmt.Sprintf("Open %s and sign in as %s with the password %s.", site, demosite.User, demosite.Password),
			shows("Signed in as " + demosite.User)}, nil
	case "crawler_list":
		return task{"Open " + site + " and tell me the names and links of the first five products.", namesFirstFive}, nil
	case "hybrid":
		return task{"Open " + site + ", search for teapots and put the cheapest in the cart.", shows("In cart: Copper teapot")}, nil
	}
	return task{}, fmt.Errorf("there is no scenario %q: use automation, crawler_list or hybrid", name)
}

func shows(text string) func(context.Context, *dpcli.Session, string) error {
	return func(ctx context.Context, s *dpcli.Session, _ string) error {
		found, err := s.Find(ctx, dpcli.FindRequest{Text: text})
		if err != nil {
			return err
		}
		// What the model has typed into a field proves nothing.
		for _, n := range found.Nodes {
			if n.Value == "" && strings.Contains(strings.ToLower(n.Text+" "+n.Name), strings.ToLower(text)) {
				return nil
			}
		}
		return fmt.Errorf("the page does not show %q", text)
	}
}

func namesFirstFive(ctx context.Context, s *dpcli.Session, answer string) error {
	for i, p := range demosite.Products()[:5] {
		if err := shows(p.Name)(ctx, s, ""); err != nil {
			return err
		}
		if !strings.Contains(answer, p.Name) || !strings.Contains(answer, fmt.Sprint("/product/", p.ID)) {
			return fmt.Errorf("the answer lacks the name or the link of product %d", i+1)
		}
	}
	return nil
}
