package server

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/setting"
)

const minTokenLength = 16

// A guard decides who is let in.
type guard struct {
	token       []byte
	checksHost  bool
	hosts       []string
	crossOrigin *http.CrossOriginProtection
	spell       func(string) string
}

func newGuard(config Config, loopback bool) (guard, error) {
	switch {
	case config.Token != "" && config.NoAuth:
		return guard{}, errors.New("a token is set, and " + setting.NoAuth + " would ignore it; drop one of the two")
	case config.Token == "" && !config.NoAuth && !loopback:
		return guard{}, fmt.Errorf("other machines could reach %s, so it needs a token\n"+
			"give %s or set NRHOST_TOKEN, or pass %s to let anyone in", config.Listen, setting.TokenFile, setting.NoAuth)
	case config.Token != "" && len(config.Token) < minTokenLength:
		return guard{}, fmt.Errorf("the token must have at least %d characters; `openssl rand -hex 32` makes one", minTokenLength)
	case strings.ContainsFunc(config.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return guard{}, errors.New("the token must be one word of ASCII characters")
	}
	g := guard{token: []byte(config.Token), crossOrigin: http.NewCrossOriginProtection(), spell: config.Spell}
	g.checksHost = len(config.AllowHosts) > 0 || loopback && config.Token == ""
	g.hosts = []string{"localhost"}
	for _, host := range config.AllowHosts {
		g.hosts = append(g.hosts, hostName(host))
	}
	return g, nil
}

func (g *guard) admit(w http.ResponseWriter, r *http.Request) *refusal {
	if g.checksHost && !g.knowsHost(hostName(r.Host)) {
		return refuse(http.StatusMisdirectedRequest, "this service does not answer to that host name; start it with %s", g.spell(setting.AllowHost))
	}
	if g.crossOrigin.Check(r) != nil {
		return refuse(http.StatusForbidden, "a page of another site may not call this service")
	}
	if len(g.token) > 0 && subtle.ConstantTimeCompare([]byte(presentedToken(r)), g.token) != 1 {
		w.Header().Set("WWW-Authenticate", `Bearer realm="nrhost"`)
		if r.URL.Path == "/" {
			w.Header().Set("WWW-Authenticate", `Basic realm="nrhost"`) // makes a browser ask
		}
		return refuse(http.StatusUnauthorized, "send the token as `Authorization: Bearer TOKEN`, or as the password in a browser")
	}
	return nil
}

// knowsHost stops DNS rebinding, in which a site points its own name at this
// machine to read the answers. An IP address cannot be pointed elsewhere.
func (g *guard) knowsHost(name string) bool {
	if slices.Contains(g.hosts, name) {
		return true
	}
	_, err := netip.ParseAddr(name)
	return err == nil
}

func hostName(hostPort string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: hostPort}).Hostname(), "."))
}

func presentedToken(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return token
	}
	_, password, _ := r.BasicAuth()
	return password
}
