package browser

import (
	"context"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"
)

// dial connects to a running browser. Its errors name the host alone, because the address may hold credentials.
func dial(ctx context.Context, endpoint string) (chromedp.Transport, error) {
	u, err := url.Parse(endpoint)
	if err != nil {
		return nil, &LaunchError{"the browser's address is not a URL", "Give an http:// or ws:// address."}
	}
	header := http.Header{}
	if u.User != nil {
		password, _ := u.User.Password()
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
		u.User = nil
	}
	transport, err := remote.DialContext(ctx, u.String(), remote.WithConnHTTPHeader(header))
	if err != nil {
		reason := strings.ReplaceAll(err.Error(), u.String(), u.Host)
		return nil, &LaunchError{"no browser answers at " + u.Host + ": " + reason, "Check that it runs with remote debugging on."}
	}
	return transport, nil
}

// answerProxy turns on the interception through which the browser asks for a proxy's password.
func (b *Browser) answerProxy() {
	if b.config.ProxyLogin != nil {
		send(b.root, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)})
	}
}

func (b *Browser) onAuthRequired(e *fetch.EventAuthRequired) {
	response := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	// A second challenge for one request means that the password is wrong.
	if e.AuthChallenge.Source == "Proxy" && b.lastChallenge != e.RequestID {
		password, _ := b.config.ProxyLogin.Password()
		response = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: b.config.ProxyLogin.Username(), Password: password}
	}
	b.lastChallenge = e.RequestID
	send(b.root, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: response})
}
