package database

import (
	"errors"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/neurorule/nrhost/internal/phrase"
)

// IsAddress reports whether a text is meant as a database's address, in any
// notation. It may hold a password, so only its [Name] may be shown.
func IsAddress(text string) bool {
	if _, err := os.Lstat(text); err == nil {
		return false
	}
	lower := strings.ToLower(text)
	return slices.ContainsFunc([]string{"://", "password=", "pwd=", "@tcp(", "@unix(", "postgres:", "postgresql:", "mysql:"},
		func(sign string) bool { return strings.Contains(lower, sign) })
}

// Name returns an address without its user, password and options.
func Name(address string) string {
	u, err := parseAddress(address)
	if err != nil {
		return "the address"
	}
	return phrase.Printable(u.Scheme + "://" + u.Host + u.Path)
}

// parseAddress gives the scheme as postgres or mysql. Its errors quote nothing of the address.
func parseAddress(address string) (*url.URL, error) {
	scheme, rest, _ := strings.Cut(address, "://")
	scheme, _, _ = strings.Cut(strings.ToLower(scheme), "+") // as in SQLAlchemy's mysql+pymysql
	scheme = map[string]string{"postgres": "postgres", "postgresql": "postgres", "mysql": "mysql", "mariadb": "mysql"}[scheme]
	if scheme == "" {
		return nil, errors.New("write postgres://USER@HOST/DATABASE or mysql://USER@HOST/DATABASE, or the path of a file")
	}
	u, err := url.Parse(scheme + "://" + rest)
	// A stray / ? or # in a password would make part of it pass for the host or the database.
	if err != nil || strings.Contains(rest, "#") || strings.Contains(u.EscapedPath()+u.RawQuery, "@") || strings.ContainsAny(u.Path, "=&") {
		return nil, errors.New("it is malformed; in a user, password or option, write @ as %40, / as %2F, ? as %3F, # as %23 and % as %25")
	}
	return u, nil
}

// connectTimeout holds unless the address names another.
const connectTimeout = 30 * time.Second

// farewellTimeout bounds the wait for a server to cancel a query.
const farewellTimeout = 3 * time.Second
