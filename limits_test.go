package dpcli_test

import (
	"testing"

	"github.com/dpcli/dpcli"
)

func TestPagesPastTheLimits(t *testing.T) {
	t.Parallel()
	s := newSession(t, dpcli.Options{})
	show(t, s, "<div id=box hidden></div>")
	value(t, s, "box.innerHTML = '<i>x</i>'.repeat(260000); 0")
	if e := refuse(t, s, dpcli.ErrInvalidInput, "snapshot"); e.Details.Limit != "500000 nodes" {
		t.Errorf("%+v", e)
	}
	if e := refuse(t, s, dpcli.ErrEval, "eval", "js", "'x'.repeat(17 << 20)"); e.Details.Limit != "16 MiB" {
		t.Errorf("%+v", e)
	}
	show(t, s, `<body><script>let doc = document;
		for (let depth = 1; depth <= 40; depth++) {
			const frame = doc.body.appendChild(doc.createElement('iframe'));
			frame.style = 'border: 0; width: 100%; height: 600px';
			doc = frame.contentDocument;
			doc.body.innerHTML = '<button>Level ' + depth + '</button>';
		}</script>`)
	wantText(t, do(t, s, "snapshot").Text, "Level 31", "more than 32 deep")
}
