package project_test

import (
	"testing"

	"github.com/dpcli/dpcli/project"
)

// The counts are those of o200k_base, from gpt-tokenizer 4.0.0.
func TestTokensIsNearTheTokenizer(t *testing.T) {
	for text, want := range map[string]int{
		"": 0,
		"Every kettle has a two-year guarantee, and orders of fifty dollars or more are delivered free of charge.":    21,
		"[r5 list 3 items]\n- [e7 img][e8 Copper kettle]\n $48 [e9 button \"Add\" disabled]\n[e1021 2][e1022 Next]\n": 40,
		"每只水壶都有两年保修，订单满五十元免运费。如需退货，请在收到商品后七天内联系客服。":                                                                   33,
		"На каждый чайник даётся гарантия два года, а доставка заказов от пятидесяти рублей бесплатна.":               24,
		"2026-03-01 14:05:59 | 1,204.50 | 3f786850e387550fdab836ed7e6dc881de23001b":                                   41,
	} {
		if got := project.Tokens(text); 100*got < 85*want || 100*got > 135*want {
			t.Errorf("Tokens(%q) = %d, want about %d", text, got, want)
		}
	}
}
