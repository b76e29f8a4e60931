package browser

import "testing"

func TestParseChord(t *testing.T) {
	for text, want := range map[string]string{
		"enter": "Enter", "Return": "Enter", "a": "a", "A": "A", "+": "+", " ": "Space", "é": "é", "F12": "F12",
		"ctrl+A": "Control+a", "Control++": "Control++", "Shift+1": "Shift+!", "shift+cmd+z": "Meta+Shift+Z",
		"Alt + Left": "Alt+ArrowLeft", "Shift": "Shift", "Control+Shift": "Control+Shift",
		"": "", "Control+": "", "a+b": "", "Hyper+a": "", "hello": "", "F13": "", "\n": "", "\xff": "", "++": "",
	} {
		got, err := ParseChord(text)
		if (err != nil) != (want == "") || got.String() != want {
			t.Errorf("ParseChord(%q) = %q, %v; want %q", text, got, err, want)
		}
	}
}

func FuzzParseChord(f *testing.F) {
	for _, seed := range []string{"Enter", "Control+Shift+ArrowLeft", "Control++", "shift+ß", "Alt+İ", " "} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		chord, err := ParseChord(text)
		if err != nil {
			return
		}
		if again, err := ParseChord(chord.String()); err != nil || again != chord || chord.key.name == "" {
			t.Errorf("%q reads as %+v, and its spelling %q as %+v, %v", text, chord, chord, again, err)
		}
	})
}
