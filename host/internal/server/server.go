// Package server is the HTTP service that decides records by a rule file.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/neurorule/nrhost/internal/setting"
)

// The defaults of [Config].
const (
	DefaultListen      = "127.0.0.1:8080"
	DefaultMaxBody     = 4 << 20
	DefaultMaxBatch    = 10_000
	DefaultMaxInFlight = 64 << 20
	DefaultTimeout     = 30 * time.Second
)

// Config says what a [Server] serves, and to whom. Only Rules and Log are required.
type Config struct {
	Rules           string        // path of the rule file
	Shadow          string        // path of a candidate, whose decisions are only counted
	Watch           time.Duration // as eval.WatchOptions.Interval
	AbsentIsMissing bool

	Listen     string
	Token      string   // what callers must present; needed off loopback, unless NoAuth
	NoAuth     bool     // let anyone who can reach the address in
	AllowHosts []string // names, besides localhost, that requests without a token may use
	TLSCert    string   // paths of PEM files
	TLSKey     string

	MaxBody     int64 // bytes
	MaxBatch    int   // records
	MaxInFlight int64 // bytes of bodies and answers held at once; at least twice MaxBody
	Timeout     time.Duration
	Drain       time.Duration // how long to go on serving, unready, before shutting down

	Log         *slog.Logger
	LogRequests bool
	Spell       func(message string) string // turns settings' marks into the user's words, in the log and in answers
}

// A Server answers requests by the last good rules.
type Server struct {
	config      Config
	address     *net.TCPAddr
	listener    net.Listener
	guard       guard
	budget      budget
	routes      map[string]*route
	metrics     *metrics
	live        *source
	shadow      *source // nil without a candidate
	certificate atomic.Pointer[tls.Certificate]
	explaining  chan struct{} // a token for each explanation under way
	draining    atomic.Bool
}

// Open loads the rules and then listens, so that nothing is ever answered
// without rules. It follows the files until the context ends.
func Open(ctx context.Context, config Config) (*Server, error) {
	s, err := prepare(ctx, config)
	if err != nil {
		return nil, err
	}
	if s.listener, err = net.ListenTCP("tcp", s.address); err != nil {
		return nil, fmt.Errorf("%w\nchoose another address with %s", err, setting.Listen)
	}
	return s, nil
}

func prepare(ctx context.Context, config Config) (s *Server, err error) {
	config.Listen = cmp.Or(config.Listen, DefaultListen)
	config.MaxBody = cmp.Or(config.MaxBody, DefaultMaxBody)
	config.MaxBatch = cmp.Or(config.MaxBatch, DefaultMaxBatch)
	config.Timeout = cmp.Or(config.Timeout, DefaultTimeout)
	if config.Spell == nil {
		config.Spell = func(message string) string { return message }
	}
	// Explaining may take all but one of the processors from deciding.
	s = &Server{config: config, explaining: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)-1))}
	s.budget.limit = max(cmp.Or(config.MaxInFlight, DefaultMaxInFlight), 2*config.MaxBody)
	if s.address, err = net.ResolveTCPAddr("tcp", config.Listen); err != nil {
		return nil, fmt.Errorf("%s must be HOST:PORT, such as %s: %w", setting.Listen, DefaultListen, err)
	}
	if s.guard, err = newGuard(config, s.address.IP.IsLoopback()); err != nil {
		return nil, err
	}
	if err := s.loadCertificate(); err != nil {
		return nil, err
	}
	if s.live, err = follow(ctx, config, "rules", config.Rules); err != nil {
		return nil, err
	}
	if config.Shadow != "" {
		if s.shadow, err = follow(ctx, config, "shadow", config.Shadow); err != nil {
			return nil, err
		}
	}
	s.metrics = newMetrics(s.live, s.shadow)
	s.routes = s.newRoutes()
	return s, nil
}

func (s *Server) loadCertificate() error {
	if s.config.TLSCert == "" && s.config.TLSKey == "" {
		return nil
	}
	certificate, err := tls.LoadX509KeyPair(s.config.TLSCert, s.config.TLSKey)
	if err != nil {
		return fmt.Errorf("cannot load the TLS certificate: %w", err)
	}
	s.certificate.Store(&certificate)
	return nil
}

// URL is where the server listens.
func (s *Server) URL() string {
	if s.certificate.Load() != nil {
		return "https://" + s.listener.Addr().String()
	}
	return "http://" + s.listener.Addr().String()
}

// Reload reads the rule files and the TLS certificate now. Whatever is broken
// is logged, and stays as it was.
func (s *Server) Reload() {
	for _, source := range []*source{s.live, s.shadow} {
		if source != nil {
			_ = source.watcher.Reload() // the source logs and counts a failure
		}
	}
	if err := s.loadCertificate(); err != nil {
		s.config.Log.Error("kept the last good certificate", "error", err)
	}
}

// Serve answers requests until the context ends, and then lets those under
// way finish.
func (s *Server) Serve(ctx context.Context) error {
	const maxHeaderBytes, idleTimeout = 64 << 10, 2 * time.Minute
	server := &http.Server{
		Handler:        s,
		ReadTimeout:    s.config.Timeout,
		WriteTimeout:   2 * s.config.Timeout, // it runs during the read, and a late body must get its answer
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
	}
	s.announce()
	failed := make(chan error, 1)
	go func() {
		if s.certificate.Load() == nil {
			failed <- server.Serve(s.listener)
			return
		}
		current := func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certificate.Load(), nil }
		server.TLSConfig = &tls.Config{GetCertificate: current}
		failed <- server.ServeTLS(s.listener, "", "")
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	s.draining.Store(true)
	s.config.Log.Info("shutting down")
	time.Sleep(s.config.Drain)
	deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.WriteTimeout)
	defer cancel()
	if err := server.Shutdown(deadline); err != nil {
		return errors.Join(fmt.Errorf("cut off the requests still under way: %w", err), server.Close())
	}
	return nil
}

func (s *Server) announce() {
	engine := s.live.model().engine
	s.config.Log.Info("serving", "url", s.URL(), "rules", len(engine.Rules().Rules), "version", engine.Version())
	switch {
	case s.address.IP.IsLoopback():
	case s.config.Token == "":
		s.config.Log.Warn("anyone who can reach this address can read and use the rules")
	case s.certificate.Load() == nil:
		s.config.Log.Warn(s.config.Spell("the token and the records travel unencrypted; give " + setting.TLSCert + " and " + setting.TLSKey + ", or end TLS in a proxy"))
	}
}
