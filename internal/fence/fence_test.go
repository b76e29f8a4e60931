package fence_test

import (
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/dpcli/dpcli/internal/fence"
)

func rules(t *testing.T, patterns ...string) fence.Rules {
	t.Helper()
	r, err := fence.Parse(patterns)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRules(t *testing.T) {
	r := rules(t, "Shop.Test.", "*.cdn.test", "localhost:3000", "::1", "https://bücher.test/", "tls.test:443", "shop.test", "*.0.1")
	want := []string{"*.0.1", "*.cdn.test", "[::1]", "localhost:3000", "shop.test", "tls.test:443", "xn--bcher-kva.test"}
	if got := r.Patterns(); !slices.Equal(got, want) || !slices.Equal(rules(t, got...).Patterns(), want) {
		t.Errorf("patterns %q", got)
	}
	for _, address := range []string{"http://shop.test", "HTTPS://SHOP.test.:8443/%zz", "wss://a.b.cdn.test", "http://localhost:3000", "http://[::1]:1/",
		"https://xn--bcher-kva.test", "https://tls.test", "http://u:p@shop.test", "about:blank", "data:,x", "blob:http://shop.test/1"} {
		if !r.Allows(address) {
			t.Errorf("%s is refused", address)
		}
	}
	for _, address := range []string{"http://a.shop.test", "http://myshop.test", "http://shop.test.other.test", "http://cdn.test", "http://mycdn.test",
		"http://shop.test@other.test", `http://other.test\@shop.test`, "http://other.test#@shop.test", "http://localhost", "http://127.0.0.1:3000",
		"http://tls.test", "http:shop.test", "ftp://shop.test", "file:///a", "chrome://version", "about:version", "javascript:1", "view-source:http://shop.test", ""} {
		if r.Allows(address) {
			t.Errorf("%s is allowed", address)
		}
	}
	for _, pattern := range []string{"", "*", "a*.test", "*.127.0.0.1", "shop.test/path", "shop.test:0", "shop.test:99999", "a b", "http://u:hush@shop.test"} {
		if _, err := fence.Parse([]string{pattern}); err == nil || strings.Contains(err.Error(), "hush") {
			t.Errorf("Parse(%q) = %v", pattern, err)
		}
	}
}

func start(t *testing.T, r fence.Rules, upstream *url.URL) *url.URL {
	p, err := fence.Start(r, upstream)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return &url.URL{Scheme: "http", Host: p.Address, User: p.Login}
}

// get returns the body of a successful answer, and "" for any failure.
func get(proxy *url.URL, address string) string {
	transport := &http.Transport{Proxy: http.ProxyURL(proxy), DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	response, err := (&http.Client{Transport: transport}).Get(address)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

// socksServer takes one login, and leads every connection to target.
func socksServer(t *testing.T, target string) *url.URL {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	serve := func(near net.Conn) {
		defer near.Close()
		for i, answer := range []string{"\x05\x02", "\x01\x00", "\x05\x00\x00\x01\x00\x00\x00\x00\x00\x00"} {
			asked := make([]byte, 600)
			if n, _ := near.Read(asked); i == 1 && string(asked[:n]) != "\x01\x03ada\x04pass" {
				return
			}
			fmt.Fprint(near, answer)
		}
		if far, err := net.Dial("tcp", target); err == nil {
			go func() { _, _ = io.Copy(far, near); far.Close() }()
			_, _ = io.Copy(near, far)
		}
	}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			go serve(near)
		}
	}()
	return &url.URL{Scheme: "socks5", Host: listener.Addr().String(), User: url.UserPassword("ada", "pass")}
}

func TestProxy(t *testing.T) {
	var served atomic.Int32
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		served.Add(1)
		fmt.Fprint(w, r.URL.RawQuery, r.Header.Get("Proxy-Authorization"), r.Header.Get("X-Forwarded-For"))
	})
	for _, server := range []*httptest.Server{httptest.NewServer(echo), httptest.NewTLSServer(echo)} {
		defer server.Close()
		address, only := server.URL+"/?a=1;b", rules(t, server.URL)
		fenced := start(t, only, nil)
		for name, proxy := range map[string]*url.URL{
			"direct": fenced, "chained": start(t, only, fenced), "socks": start(t, nil, socksServer(t, server.Listener.Addr().String())),
		} {
			if got := get(proxy, address); got != "a=1;b" {
				t.Errorf("%s: %s answered %q", name, address, got)
			}
		}
		served.Store(0)
		wrong := &url.URL{Scheme: "http", Host: fenced.Host, User: url.UserPassword("dpcli", "guess")}
		for name, proxy := range map[string]*url.URL{
			"another host": start(t, rules(t, "localhost"), fenced), "wrong password": wrong, "wrong password upstream": start(t, only, wrong),
		} {
			if got := get(proxy, address); got != "" || served.Load() > 0 {
				t.Errorf("%s: %s answered %q", name, address, got)
			}
		}
	}
}
