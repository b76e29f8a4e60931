package fence

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/proxy"
)

const dialLimit = 30 * time.Second

var errUpstreamLogin = errors.New("the proxy refused the login")

func basic(login *url.Userinfo) string {
	password, _ := login.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(login.Username()+":"+password))
}

// dialDirect takes every name under localhost for loopback, as the browser does.
func dialDirect(ctx context.Context, network, address string) (net.Conn, error) {
	if host, port, err := net.SplitHostPort(address); err == nil && strings.HasSuffix(canonical(host), ".localhost") {
		address = net.JoinHostPort("localhost", port)
	}
	return (&net.Dialer{Timeout: dialLimit}).DialContext(ctx, network, address)
}

// dial connects to an allowed address, through the upstream proxy if there is one.
func (p *Proxy) dial(ctx context.Context, address string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	if p.upstream == nil {
		return dialDirect(ctx, "tcp", address)
	}
	if p.upstream.Scheme == "socks5" {
		socks, err := proxy.FromURL(p.upstream, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", address)
	}
	conn, err := dialDirect(ctx, "tcp", p.upstream.Host)
	if err != nil {
		return nil, err
	}
	if p.upstream.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: p.upstream.Hostname()})
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	tunnel, err := connect(conn, address, p.upstream.User)
	if err != nil {
		conn.Close()
	}
	return tunnel, err
}

// connect asks an HTTP proxy for a tunnel.
func connect(conn net.Conn, address string, login *url.Userinfo) (net.Conn, error) {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{"User-Agent": nil}}
	if login != nil {
		request.Header.Set("Proxy-Authorization", basic(login))
	}
	if err := request.Write(conn); err != nil {
		return nil, err
	}
	reader := bufio.NewReader(conn)
	response, err := http.ReadResponse(reader, request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the proxy answered %s", response.Status)
	}
	return bufferedConn{conn, reader}, nil
}

type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }
