package storagestate_test

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/dpcli/dpcli/internal/storagestate"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const plain = `{"cookies": [{"name": "k", "value": "值", "domain": "a.test", "path": "/", "expires": 99, "secure": true, "sameSite": "None"}]}`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	want := &storagestate.State{Cookies: []storagestate.Cookie{{Name: "k", Value: "值", Domain: "a.test", Path: "/", Expires: 99, Secure: true, SameSite: "None"}}}
	for _, file := range []string{plain, utf16, "\ufeff\r\n" + plain + "\r\n",
		`[{"name": "k", "value": "值", "url": "https://A.test/page", "expiry": 99, "sameSite": "none", "partitionKey": null}]`,
		`[{"name": "k", "value": "值", "domain": "a.test", "expirationDate": 99, "secure": true, "sameSite": "no_restriction", "partitionKey": {}, "storeId": "0"}]`,
	} {
		if got, err := storagestate.Parse([]byte(file)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("Parse(%q) = %+v, %v", file, got, err)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for file, want := range map[string]string{
		"":                                   "not JSON",
		"{\n\"cookies\": hush}":              "line 2",
		`"hush"`:                             "not an object",
		`{"hush": 1}`:                        "neither",
		`{"cookies": [{"value": 1}]}`:        "cookies.value has the wrong type",
		`[{"value": "hush"}]`:                "cookie 1 has no domain",
		`[{"domain": "a", "sameSite": "x"}]`: "sameSite",
		`{"origins": [{"origin": "file:///hush"}]}`: "origin 1",
	} {
		if _, err := storagestate.Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("Parse(%q) = %v, want %q", file, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"cookies": [], "origins": []}`)
	f.Add(`{"origins": [{"origin": "HTTPS://A.test:443/x", "localStorage": [{"name": "k", "value": "v"}]}]}`)
	f.Add(`[{"name": "k", "domain": ".a.test", "partitionKey": "https://b.test", "_crHasCrossSiteAncestor": false}]`)
	f.Add(`{"origins": [{"origin": "http://:80"}]}`)
	f.Fuzz(func(t *testing.T, file string) {
		state, err := storagestate.Parse([]byte(file))
		if err != nil {
			return
		}
		encoded, err := state.Encode()
		if err != nil {
			t.Fatal(err)
		}
		again, err := storagestate.Parse(encoded)
		if err != nil || !reflect.DeepEqual(again.Cookies, state.Cookies) || len(again.Origins) != len(state.Origins) {
			t.Errorf("%s reads back as %+v, %v", encoded, again, err)
		}
	})
}
