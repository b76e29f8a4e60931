package dpcli

import (
	"encoding/json"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// launch holds the options that count when the browser starts. A zero field asks for nothing.
type launch struct {
	BrowserPath string   `json:"browser_path,omitzero"`
	Headless    bool     `json:"headless,omitzero"`
	Viewport    string   `json:"viewport,omitzero"`
	Device      string   `json:"device,omitzero"`
	Proxy       string   `json:"proxy,omitzero"`
	UserAgent   string   `json:"user_agent,omitzero"`
	BrowserArgs []string `json:"browser_args,omitempty"`
	AllowHosts  []string `json:"allow_hosts,omitempty"`
	DebugPort   int      `json:"debug_port,omitzero"`
	CDP         string   `json:"cdp,omitzero"`
	Grid        string   `json:"grid,omitzero"`
	// Withheld names the flags whose credentials were left out of the stored copy.
	Withheld []string `json:"withheld,omitempty"`
}

// launchOf checks the launch options and puts them in one form, so that equal wishes compare equal.
func launchOf(o Options) (l launch, err error) {
	l = launch{BrowserPath: o.BrowserPath, Headless: o.Headless, Viewport: o.Viewport, Device: o.Device, Proxy: o.Proxy,
		UserAgent: o.UserAgent, BrowserArgs: slices.Clone(o.BrowserArgs), AllowHosts: slices.Sorted(slices.Values(o.AllowHosts)),
		DebugPort: o.DebugPort, CDP: o.CDP, Grid: o.Grid}
	if filepath.Base(l.BrowserPath) != l.BrowserPath && l.BrowserPath != "" {
		l.BrowserPath, err = filepath.Abs(l.BrowserPath)
	}
	return l, err
}

// setting is one launch option as text. To ignore one that is strict would send traffic where it was not meant to go.
type setting struct {
	flag, value string
	strict      bool
}

func (l launch) settings() []setting {
	var headless, port string
	if l.Headless {
		headless = "on"
	}
	if l.DebugPort != 0 {
		port = strconv.Itoa(l.DebugPort)
	}
	return []setting{
		{"headless", headless, false}, {"viewport", l.Viewport, false}, {"device", l.Device, false}, {"user-agent", l.UserAgent, false},
		{"browser-arg", strings.Join(l.BrowserArgs, " "), false}, {"debug-port", port, false},
		{"allow-host", strings.Join(l.AllowHosts, ","), true}, {"proxy", l.Proxy, true}, {"cdp", l.CDP, true}, {"grid", l.Grid, true},
	}
}

// admit compares what a later call asks for with what the session has.
func (l launch) admit(asked launch) (warnings []string, err error) {
	has := l.settings()
	for i, want := range asked.settings() {
		switch {
		case want.value == "" || want.value == has[i].value:
		case want.strict:
			return nil, newError(ErrBrowserConfig, "the session was started with another --%s, or none", want.flag).
				hint("Run session close first, or use another session name.")
		default:
			warnings = append(warnings, fmt.Sprintf("--%s counts only when the browser starts; run session close to change it", want.flag))
		}
	}
	return warnings, nil
}

// addresses returns the options that may hold credentials, by flag.
func (l *launch) addresses() map[string]*string {
	return map[string]*string{"proxy": &l.Proxy, "cdp": &l.CDP, "grid": &l.Grid}
}

// withoutCredentials keeps only the scheme and the host of an address that has a user, a query or a path, since hosted
// browsers take their token in any of the three.
func withoutCredentials(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	if u.User == nil && u.RawQuery == "" && slices.Contains([]string{"", "/wd/hub"}, strings.TrimSuffix(u.Path, "/")) {
		return address
	}
	return u.Scheme + "://" + u.Host
}

// stored returns the options as they are kept on disk.
func (l launch) stored() json.RawMessage {
	l.BrowserPath = ""
	for flag, address := range l.addresses() {
		if bare := withoutCredentials(*address); bare != *address {
			*address, l.Withheld = bare, append(l.Withheld, flag)
		}
	}
	slices.Sort(l.Withheld)
	return mustMarshal(l)
}

// resume returns the options for a session that stopped without being closed, or those asked for if it has none stored.
func resume(stored json.RawMessage, asked launch) (l launch, warnings []string, err error) {
	if stored == nil {
		return asked, nil, nil
	}
	if err := json.Unmarshal(stored, &l); err != nil {
		return l, nil, newError(ErrBrowserConfig, "the session's stored launch options are damaged").hint("Run session close, and give them again.")
	}
	for _, flag := range l.Withheld {
		has, want := l.addresses()[flag], asked.addresses()[flag]
		if has == nil || withoutCredentials(*want) != *has || *want == *has {
			return l, nil, newError(ErrBrowserConfig, "the session's browser has stopped, and the credentials of its --%s are never stored", flag).
				hint("Give the same --%s again, or run session close.", flag)
		}
		*has = *want
	}
	l.BrowserPath, l.Withheld = asked.BrowserPath, nil
	warnings, err = l.admit(asked)
	return l, warnings, err
}
