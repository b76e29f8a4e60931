// Package endpoint handles the addresses of remote browsers, Grids and proxies, which may hold credentials. Nothing that
// it returns as text or as an error contains them.
package endpoint

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/dpcli/dpcli/internal/lazy"
)

// Parse reads an address with one of the schemes. Without a scheme it has the first, and a bare port is on loopback.
func Parse(address string, schemes ...string) (*url.URL, error) {
	address = strings.TrimSpace(address)
	if _, err := strconv.ParseUint(address, 10, 16); err == nil {
		address = "127.0.0.1:" + address
	}
	if !strings.Contains(address, "://") {
		address = schemes[0] + "://" + address
	}
	u, err := url.Parse(address)
	// An unescaped "/", "?" or "#" in a password makes the user's name pass for the host.
	if err != nil || u.Hostname() == "" || u.User == nil && strings.Contains(u.Path+u.Fragment, "@") {
		return nil, errors.New("it is not a URL with a host (percent-encode the signs in a password)")
	}
	if port, err := strconv.ParseUint(u.Port(), 10, 16); u.Port() != "" && (err != nil || port == 0) {
		return nil, errors.New("its port is not from 1 to 65535")
	}
	if !slices.Contains(schemes, u.Scheme) {
		return nil, errors.New("its scheme is not one of " + strings.Join(schemes, ", "))
	}
	return u, nil
}

// plainPath matches the paths that are known to be no secret. Some hosts put an access token in the path.
var plainPath = lazy.Regexp(`^(/wd/hub|/json/version|/devtools/browser(/[0-9a-f-]{36})?)?/?$`)

// Public returns an address without what may be a credential, and whether anything had to go.
func Public(u *url.URL) (public string, secret bool) {
	public = u.Scheme + "://" + u.Host
	if !plainPath().MatchString(u.Path) {
		return public, true
	}
	return public + strings.TrimSuffix(u.Path, "/"), u.User != nil || u.RawQuery != ""
}

// Scrub takes the credentials of u out of a text that came from a library or a server.
func Scrub(text string, u *url.URL) string {
	password, _ := u.User.Password()
	secrets := []string{u.String(), u.User.String(), password, u.User.Username(), u.RawQuery}
	if !plainPath().MatchString(u.Path) {
		secrets = append(secrets, u.EscapedPath(), u.Path)
	}
	for _, values := range u.Query() {
		secrets = append(secrets, values...)
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, s := range secrets {
		if len(s) > 2 { // shorter ones occur in any text
			text = strings.ReplaceAll(text, s, "…")
		}
	}
	return text
}

// Websocket returns the address of u's websocket at path, with u's credentials.
func Websocket(u *url.URL, path string) *url.URL {
	return &url.URL{Scheme: strings.Replace(u.Scheme, "http", "ws", 1), User: u.User, Host: u.Host, Path: path, RawQuery: u.RawQuery}
}

// Loopback reports whether a host name means the machine on which it is used.
func Loopback(host string) bool {
	ip := net.ParseIP(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

// client keeps no connection, so that nothing outlives a call, and follows no redirect, which would take a token along.
var client = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// StatusError is an answer other than a success.
type StatusError struct{ Code int }

func (e *StatusError) Error() string {
	return fmt.Sprintf("it answered HTTP %d %s", e.Code, http.StatusText(e.Code))
}

// Call sends body, unless it is nil, as JSON, and decodes the answer into reply, also that of a *StatusError.
func Call(ctx context.Context, method string, u *url.URL, body, reply any) error {
	var sent bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&sent).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, u.String(), &sent)
	if err != nil {
		return errors.New("the address is not a URL")
	}
	request.Header.Set("Content-Type", "application/json; charset=utf-8") // a Grid insists on the charset
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err // the wrapper quotes the address
	}
	defer response.Body.Close()
	err = json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(reply)
	if response.StatusCode/100 != 2 {
		return &StatusError{response.StatusCode}
	}
	if err != nil {
		return errors.New("its answer is not the expected JSON")
	}
	return nil
}
