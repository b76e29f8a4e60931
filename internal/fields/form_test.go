package fields

import (
	"strings"
	"testing"
)

func TestFormOf(t *testing.T) {
	for want, values := range map[form]string{
		dateText:    "2024-05-01|2024年5月1日 10:20|(2020-08-16 22:26:38)|7/2/2014|30.04.2014|Mon Mar 4, 2024 3:15 pm|4 March 2024|04-19|2 hours ago|3d ago|yesterday|5分钟前|昨天 10:20",
		priceText:   "$5|£1,051.77|12,50 €|¥ 59 .00|37.50 CHF|$5 - $10|3000元/月|From $9",
		bareNumber:  "12|9.2|(1,024)|3万|-5%|#7|2024",
		countedText: "284 points|1.2k stars|已有820人评价|评论(50)|评论 11",
		plainText:   "May Day parade|Chapter 12|March of the machines|2020年6月30日基金净值公告|v1.2.3|ann99",
	} {
		for value := range strings.SplitSeq(values, "|") {
			if got := formOf(value); got != want {
				t.Errorf("%q has form %d, want %d", value, got, want)
			}
		}
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]string{
		"284 points": "284", "£1,051.77": "105177/100", "1.234,50 €": "2469/2", "12,5": "25/2", "1,234": "1234", "1 234 567": "1234567", "0,125": "1/8",
		"-$5": "-5", "1.2k stars": "1200", "3 km": "3", "3万": "30000", ".5": "1/2", "Rs. 500": "500", "A-7": "7",
		"none": "", "3 of 5": "", "2024-05-01": "", "1.2.3": "",
	} {
		got := ""
		if n, ok := Number(text); ok {
			got = n.RatString()
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
