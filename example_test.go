package dpcli_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/dpcli/dpcli"
	"github.com/dpcli/dpcli/examples/demosite"
	"github.com/dpcli/dpcli/internal/browsertest"
)

func must[T any](result T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return result
}

// openShop opens the demo site in a throwaway browser.
func openShop(ctx context.Context) (s *dpcli.Session, done func()) {
	site := demosite.Start()
	s = must(dpcli.New(dpcli.Options{Headless: true, BrowserArgs: browsertest.Args()}))
	must(s.Open(ctx, dpcli.OpenRequest{URL: site.URL}))
	return s, func() {
		must(0, s.Close())
		site.Close()
	}
}

func ExampleSession_Snapshot() {
	ctx := context.Background()
	s, done := openShop(ctx)
	defer done()

	view := must(s.Snapshot(ctx, dpcli.SnapshotRequest{}))
	for _, control := range view.Index.Interactable[:3] {
		fmt.Println(control.Ref, control.Role, control.Name)
	}
	// Output:
	// e1 link Demo shop
	// e2 textbox Search products
	// e3 button Search
}

func ExampleSession_Click() {
	ctx := context.Background()
	s, done := openShop(ctx)
	defer done()

	link := must(s.Find(ctx, dpcli.FindRequest{Text: "Copper mug"})).Nodes[0].Ref
	clicked := must(s.Click(ctx, dpcli.ClickRequest{Target: dpcli.ByRef(link)}))
	fmt.Println(clicked.Page.Title)

	// The ref belongs to the page that was left.
	_, err := s.Click(ctx, dpcli.ClickRequest{Target: dpcli.ByRef(link)})
	fmt.Println(errors.Is(err, dpcli.ErrRefStale))
	// Output:
	// Copper mug - Demo shop
	// true
}

func ExampleSession_Extract() {
	ctx := context.Background()
	s, done := openShop(ctx)
	defer done()

	must(s.Type(ctx, dpcli.TypeRequest{Target: dpcli.ByLocator("@name=q"), Text: "teapot", Submit: true}))
	for _, record := range must(s.Extract(ctx, dpcli.ExtractRequest{Schema: []string{"title", "price"}, Limit: 2})).Items {
		var product struct{ Title, Price string }
		must(0, record.Decode(&product))
		fmt.Printf("%+v\n", product)
	}
	// Output:
	// {Title:Copper teapot Price:$31.50}
	// {Title:Enamel teapot Price:$33.50}
}

func ExampleSession_Tools() {
	ctx := context.Background()
	s, done := openShop(ctx)
	defer done()

	for _, tool := range s.Tools(dpcli.ToolOptions{}) {
		if tool.Name == "open" {
			fmt.Println(must(tool.Call(ctx, []byte(`{"url": "file:///etc/hosts"}`))).Text)
		}
	}
	// Output:
	// error not_allowed: file: addresses are off
	// Open an http or https address.
}
