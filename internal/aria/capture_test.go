package aria_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/dpcli/dpcli/internal/aria"
)

// smallSnapshot is a page with a label, a field and a frame that shows the page's second document.
const smallSnapshot = `{"strings":["HTML","LABEL","INPUT","IFRAME","Name","block","visible","1","id","for","Ada"],"documents":[
	{"nodes":{"parentIndex":[-1,0,1,2,1,1],"nodeType":[9,1,1,3,1,1],"nodeName":[-1,0,1,-1,2,3],"nodeValue":[-1,-1,-1,4,-1,-1],
	"backendNodeId":[1,2,3,4,5,6],"attributes":[[],[],[9,7],[],[8,7],[]],"inputValue":{"index":[4],"value":[10]},
	"contentDocumentIndex":{"index":[5],"value":[1]},"isClickable":{"index":[2]}},
	"layout":{"nodeIndex":[0,1,2,3,4,5],"text":[-1,-1,-1,4,-1,-1],"styles":[[],[5,6,7,7,7,7,7,7,7,7,7,7,7],[],[],[],[]],
	"bounds":[[0,0,800,600],[0,0,800,600],[0,0,40,20],[0,0,40,20],[40,0,99.5,20],[0,30,300,150]]}},
	{"nodes":{"parentIndex":[-1,0],"nodeType":[9,1],"nodeName":[-1,0],"nodeValue":[-1,-1],"backendNodeId":[7,8]}}]}`

func decode(data string) (*aria.Capture, error) {
	part := &aria.Part{}
	return &aria.Capture{Parts: []*aria.Part{part}, Width: 800, Height: 600}, json.Unmarshal([]byte(data), &part.Snapshot)
}

func TestDecode(t *testing.T) {
	capture, err := decode(smallSnapshot)
	if err != nil {
		t.Fatal(err)
	}
	tree, err := aria.Build(capture)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := controls(tree), "textbox:Name=Ada"; got != want || len(tree.Nodes) != 6 {
		t.Errorf("%d nodes with %s, want 6 with %s", len(tree.Nodes), got, want)
	}
}

// FuzzDecode checks that any reply gives an error or a sound tree. A remote browser may send anything.
func FuzzDecode(f *testing.F) {
	f.Add(smallSnapshot)
	f.Add(`{"documents":[{}]}`)
	for _, swap := range [][2]string{
		{"[-1,0,1,2,1,1]", "[-1,0,5,3,99,-7]"},
		{"[-1,0,1,2,1,1]", "[-1,0,1,2,3,3]"},
		{`{"index":[5],"value":[1]}`, `{"index":[1,2,4,5],"value":[0,0,0,0]}`},
		{`{"index":[5],"value":[1]}`, `{"index":[5,5],"value":[1,9]}`},
		{"[9,7]", "[9,[7,[8]],99999999999]"},
		{"[0,0,800,600]", "[0,0,0,1e300]"},
	} {
		f.Add(strings.Replace(smallSnapshot, swap[0], swap[1], 1))
	}
	f.Fuzz(func(t *testing.T, data string) {
		capture, err := decode(data)
		if err != nil {
			return
		}
		tree, err := aria.Build(capture)
		if err != nil {
			return
		}
		for i, n := range tree.Nodes {
			if n.Order != i || n.End > len(tree.Nodes) || n.Doc == nil || i > 0 && !n.Parent.Contains(n) || n.IsText() && len(n.Children) > 0 {
				t.Fatalf("node %d is out of place: %+v", i, n)
			}
		}
	})
}
