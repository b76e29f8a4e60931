// Package shortcut lets a running owner answer a quick dp_cli command before the rest of the program has initialised,
// which is a quarter of such a command's time. It acts when it is imported, so only dp_cli may import it.
//
// Go initialises a package once its imports are ready, and nearly all others wait for strings or os. So this one does
// without those. It decides nothing: the owner runs dp_cli's own code on the command line, and in any case but a quick
// success the program starts as usual. It is built for Linux only.
package shortcut

import "github.com/dpcli/dpcli/internal/wire"

// Pending is this process's own command line, or nil if it was not sent.
var Pending *wire.Sent

// Stamp stands for the executable and the variables that dp_cli reads. It is empty where there is no shortcut.
var Stamp string
