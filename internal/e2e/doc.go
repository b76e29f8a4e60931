// Package e2e holds the long end-to-end tests of dp_cli. Each is behind a build tag and has a make target.
package e2e
