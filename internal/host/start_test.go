package host

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/dpcli/dpcli/internal/store"
)

func prepared(t *testing.T) store.Dir {
	d := store.Dir{Home: t.TempDir(), Name: "s"}
	if err := d.Prepare(); err != nil {
		t.Fatal(err)
	}
	return d
}

func TestTheLogIsBounded(t *testing.T) {
	d := prepared(t)
	log, err := Log(d)
	for i := 0; i < 1000 && err == nil; i++ {
		_, err = log.Write([]byte(strings.Repeat("x", 1000)))
	}
	if err := errors.Join(err, log.Close()); err != nil {
		t.Fatal(err)
	}
	if info, err := os.Stat(d.Path(logFile)); err != nil || info.Size() > maxLog || info.Size() == 0 {
		t.Errorf("%v (%v)", info, err)
	}
}

func TestACopiedFolderHasNoOwner(t *testing.T) {
	original, duplicate := prepared(t), prepared(t)
	if err := errors.Join(publish(original, "socket"), os.CopyFS(duplicate.Path(), os.DirFS(original.Path()))); err != nil {
		t.Fatal(err)
	}
	if readAddress(original).Socket != "socket" || readAddress(duplicate) != (address{}) {
		t.Errorf("%v, %v", readAddress(original), readAddress(duplicate))
	}
}
