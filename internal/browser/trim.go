package browser

import (
	"bufio"
	"bytes"
	"errors"
)

// trimmer reads the browser's pipe and cuts short each string of a script's result or console message that is longer
// than limit. The protocol cannot be asked to, and decoding a message takes several times its size. A string that was
// cut is still longer than limit.
type trimmer struct {
	in    *bufio.Reader
	limit int

	ready    []byte
	within   bool // a message has begun and not ended
	trimming bool // that message is from a script
	quoted   bool
	dropping bool
	escape   int // bytes left of an escape, or -1 just after its backslash
	length   int // at most the bytes of the string so far
}

func (t *trimmer) Read(p []byte) (int, error) {
	for len(t.ready) == 0 {
		part, err := t.in.ReadSlice(0)
		more := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !more {
			return 0, err
		}
		if !t.within {
			head := part[:min(len(part), 64)]
			t.trimming = more && (bytes.Contains(head, []byte(`"result":{"result":`)) || bytes.Contains(head, []byte(`"method":"Runtime.`)))
		}
		if t.ready, t.within = part, more; t.trimming {
			t.ready = t.trim(part)
		}
	}
	n := copy(p, t.ready)
	t.ready = t.ready[n:]
	return n, nil
}

func (t *trimmer) trim(part []byte) []byte {
	kept := part[:0]
	for _, c := range part {
		switch {
		case t.escape < 0:
			if t.escape = 0; c == 'u' {
				t.escape = 4
			}
		case t.escape > 0:
			if t.escape--; t.escape == 2 && c != '0' { // from U+0100 on, a character takes two bytes or more
				t.length++
			}
		case c == '"':
			t.quoted, t.dropping, t.length = !t.quoted, false, 0
		case t.quoted:
			t.dropping = t.length > t.limit
			if t.length++; c == '\\' {
				t.escape = -1
			}
		}
		if !t.dropping {
			kept = append(kept, c)
		}
	}
	return kept
}
