package params

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Duration reads "2s" or "500ms". A bare number is seconds.
func Duration(text string) (time.Duration, error) {
	plain := strings.ToLower(strings.ReplaceAll(strings.TrimSpace(text), " ", ""))
	if _, err := strconv.ParseFloat(plain, 64); err == nil {
		plain += "s"
	}
	d, err := time.ParseDuration(plain)
	if err != nil || d < 0 {
		return 0, fmt.Errorf("%q is not a length of time such as 2s or 500ms", text)
	}
	return d, nil
}
