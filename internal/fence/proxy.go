package fence

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"sync/atomic"
	"time"
)

// Proxy is an HTTP proxy on a loopback port that forwards to allowed hosts only. It asks for a random password, since
// other users of the machine can reach the port.
type Proxy struct {
	// Address is the proxy's host and port.
	Address string
	// Login is what a client must present.
	Login *url.Userinfo

	rules     Rules
	upstream  *url.URL
	server    *http.Server
	transport *http.Transport
	forward   *httputil.ReverseProxy
	stop      context.CancelFunc
	serving   sync.WaitGroup
	probed    atomic.Bool
}

// Start opens a proxy. If upstream is not nil, what is allowed goes on through that http, https or socks5 proxy.
func Start(rules Rules, upstream *url.URL) (*Proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	life, stop := context.WithCancel(context.Background())
	p := &Proxy{Address: listener.Addr().String(), Login: url.UserPassword("dpcli", rand.Text()), rules: rules, upstream: upstream, stop: stop}
	quiet := log.New(io.Discard, "", 0)
	p.transport = &http.Transport{Proxy: http.ProxyURL(upstream), DialContext: dialDirect, DisableCompression: true,
		MaxIdleConnsPerHost: 6, IdleConnTimeout: 30 * time.Second}
	p.forward = &httputil.ReverseProxy{Rewrite: keepRequest, Transport: p.transport, FlushInterval: -1, ErrorLog: quiet, ModifyResponse: refusedLogin,
		// An error page of ours would pass for the server's answer.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }}
	p.server = &http.Server{Handler: p, ErrorLog: quiet, ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return life }}
	p.serving.Go(func() { _ = p.server.Serve(listener) }) // ends with Close
	return p, nil
}

// keepRequest restores what ReverseProxy takes out of a request on behalf of a server that it protects.
func keepRequest(r *httputil.ProxyRequest) {
	r.Out.URL.RawQuery = r.In.URL.RawQuery
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto"} {
		if values, ok := r.In.Header[name]; ok {
			r.Out.Header[name] = values
		}
	}
}

// refusedLogin keeps the upstream proxy's challenge from the browser, which would take it for ours.
func refusedLogin(r *http.Response) error {
	if r.StatusCode == http.StatusProxyAuthRequired {
		return errUpstreamLogin
	}
	return nil
}

// Close ends the proxy and its connections.
func (p *Proxy) Close() {
	p.stop()
	_ = p.server.Close() // it can only fail to close a listener that is closed
	p.transport.CloseIdleConnections()
	p.serving.Wait()
}

// ProbeURL is an address of the proxy itself. It answers 204 to a client that asks for it as it would of a proxy.
func (p *Proxy) ProbeURL() string { return "http://" + p.Address + "/" }

// Probed reports whether a client has asked for ProbeURL through the proxy, and not directly.
func (p *Proxy) Probed() bool { return p.probed.Load() }

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	tunnel := r.Method == http.MethodConnect
	switch {
	case r.URL.Host == "":
		http.Error(w, "this is a proxy", http.StatusBadRequest)
	case subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(basic(p.Login))) != 1:
		w.Header().Set("Proxy-Authenticate", `Basic realm="dpcli"`)
		w.WriteHeader(http.StatusProxyAuthRequired)
	case tunnel && p.rules.allowsHost(r.URL.Hostname(), r.URL.Port()):
		p.tunnel(w, r)
	case tunnel:
		w.WriteHeader(http.StatusForbidden)
	case r.URL.String() == p.ProbeURL():
		p.probed.Store(true)
		w.WriteHeader(http.StatusNoContent)
	case p.rules.Allows(r.URL.Scheme + "://" + r.URL.Host):
		w.Header()["Content-Type"] = nil // else the server would guess one where the origin sent none
		p.forward.ServeHTTP(w, r)
	default:
		panic(http.ErrAbortHandler)
	}
}

func (p *Proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	far, err := p.dial(r.Context(), r.URL.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	end := func() { _, _ = near.Close(), far.Close() }
	defer end()
	defer context.AfterFunc(r.Context(), end)()
	if _, err := io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	// Browsers do not half-close, so the end of either direction ends the tunnel.
	go func() {
		_, _ = io.Copy(far, buffered)
		end()
	}()
	_, _ = io.Copy(near, far)
}
