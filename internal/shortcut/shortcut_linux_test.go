package shortcut

import (
	"os"
	"testing"
)

func TestOnlyAPrivateSocketIsUsed(t *testing.T) {
	dir := t.TempDir()
	socket := dir + "/owner.sock"
	for _, c := range []struct {
		mode          os.FileMode
		address, want string
	}{
		{0o700, `{"pid":1,"socket":"` + socket + `","folder":"/x"}`, socket},
		{0o755, `{"pid":1,"socket":"` + socket + `","folder":"/x"}`, ""},
		{0o700, `{"pid":1,"socket":"","folder":"` + socket + `"}`, ""},
		{0o700, `{"socket":"` + dir + `/a\u0026b"}`, ""},
		{0o700, `{"socket":"` + socket, ""},
		{0o700, "", ""},
	} {
		if err := os.Chmod(dir, c.mode); err != nil {
			t.Fatal(err)
		}
		if got := socketIn([]byte(c.address)); got != c.want {
			t.Errorf("%s with mode %o: got %q, want %q", c.address, c.mode, got, c.want)
		}
	}
}
