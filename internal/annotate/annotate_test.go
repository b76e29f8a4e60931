package annotate_test

import (
	"image"
	"slices"
	"testing"

	"github.com/dpcli/dpcli/internal/annotate"
	"github.com/dpcli/dpcli/internal/browsertest"
	"github.com/dpcli/dpcli/semantic"
)

func TestControls(t *testing.T) {
	tree := browsertest.Start(t).Tree(t, `<button>Top</button><button hidden>Hidden</button><button inert>Inert</button>
		<div style="height: 50px; overflow: auto"><button>Shown</button><p style="height: 100px"></p><button>Scrolled away</button>
		<button style="position: fixed; right: 0; top: 0">Escaped</button></div><p style="height: 2000px"></p><button>Below</button>`)
	for height, want := range map[float64][]string{720: {"Top", "Shown", "Escaped"}, 3000: {"Top", "Shown", "Escaped", "Below"}} {
		var got []string
		for _, n := range annotate.Controls(tree, semantic.Bounds{Width: 1280, Height: height}) {
			got = append(got, n.Name)
		}
		if !slices.Equal(got, want) {
			t.Errorf("in %v pixels: %q, want %q", height, got, want)
		}
	}
}

func TestDraw(t *testing.T) {
	area := semantic.Bounds{Y: -100, Width: 200, Height: 200}
	box := semantic.Bounds{X: 50, Y: 0, Width: 60, Height: 20}
	img := annotate.Draw(image.NewRGBA(image.Rect(0, 0, 400, 400)), area, []annotate.Mark{{Label: "e1", Box: box}, {Label: "e2", Box: box}})
	for at, want := range map[image.Point]bool{
		{100, 220}: true, {219, 220}: true, {160, 239}: true, // the outline, at twice the size
		{101, 190}: true, {101, 250}: true, // one label above, and the other below
		{160, 220}: false, {90, 220}: false, {160, 190}: false,
	} {
		if inked := img.RGBAAt(at.X, at.Y).A != 0; inked != want {
			t.Errorf("ink at %v: %v", at, inked)
		}
	}
}
