package browser

import (
	"bufio"
	"encoding/json"
	"io"
	"strings"
	"testing"
)

func TestTrimmerCutsOnlyOverlongStringsOfScripts(t *testing.T) {
	const limit = 100
	for _, unit := range []string{"x", `\"`, `\\`, `\u4f60`, `\u007f`, `a\n\u00e9`} {
		for count := 1; count < 300; count += 7 {
			text := `"` + strings.Repeat(unit, count) + `"`
			other := `{"id":1,"result":{"data":` + text + "}}"
			stream := strings.Repeat(`{"id":2,"result":{"result":{"value":`+text+`,"type":"string"}}}`+"\x00"+other+"\x00", 2)
			out, err := io.ReadAll(&trimmer{in: bufio.NewReaderSize(strings.NewReader(stream), 64), limit: limit})
			messages := strings.Split(string(out), "\x00")
			if err != nil || len(messages) != 5 || messages[0] != messages[2] || messages[1] != other {
				t.Fatalf("%d of %s became %q, %v", count, unit, out, err)
			}
			var whole string
			var got struct {
				Result struct{ Result struct{ Value, Type string } }
			}
			if json.Unmarshal([]byte(text), &whole) != nil || json.Unmarshal([]byte(messages[0]), &got) != nil || got.Result.Result.Type != "string" {
				t.Fatalf("%d of %s became %s", count, unit, messages[0])
			}
			if value := got.Result.Result.Value; !strings.HasPrefix(whole, value) || value != whole && len(value) <= limit || len(value) > 2*limit {
				t.Errorf("%d of %s became %q", count, unit, value)
			}
		}
	}
}
