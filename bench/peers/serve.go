package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A service is a server process on loopback, and how to ask it.
type service struct {
	name     string
	command  func(address string) *exec.Cmd
	path     string
	envelope string // of a record, as a format
	decides  bool

	address  string
	requests [][]byte
}

func serveBenchmark(flags *flag.FlagSet) func(*bench) error {
	opa := flags.String("opa", installed("bin/opa"), "the OPA `program`; see install-opa.sh")
	records := flags.Int("records", 4096, "different records, taken in turn")
	connections := flags.Int("connections", 16, "connections, each with one request at a time")
	duration := flags.Duration("time", 2*time.Second, "length of a turn")
	return func(b *bench) error {
		services, err := b.services(*opa)
		if err != nil {
			return err
		}
		applicants := newApplicants(b.seed, *records)
		for _, s := range services {
			stop, err := s.start()
			if err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
			defer stop()
			if err := s.prepare(b, applicants); err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
		}
		rates, err := b.takeTurns(len(services), func(i int) (float64, error) {
			return load(services[i].address, services[i].requests, *connections, *duration)
		})
		if err != nil {
			return err
		}
		rows := []string{"server\trequests a second\tnrhost's rate over it"}
		for i, s := range services {
			rows = append(rows, fmt.Sprintf("%s\t%.0f\t%.2f", s.name, rates[i], rates[0]/rates[i]))
		}
		return printTable(rows)
	}
}

func (b *bench) services(opa string) ([]*service, error) {
	nrhost, rulesPath, err := b.install()
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	policy := b.path("loans.rego")
	services := []*service{
		{name: "nrhost serve", path: "/v1/decide", envelope: "%s", decides: true, command: func(address string) *exec.Cmd {
			return exec.Command(nrhost, "serve", "--rules", rulesPath, "--listen", address)
		}},
		{name: "OPA", path: "/v1/data/loans/answer", envelope: `{"input":%s}`, decides: true, command: func(address string) *exec.Cmd {
			return exec.Command(opa, "run", "--server", "--addr", address, "--log-level", "error", "--skip-version-check", policy)
		}},
		{name: "bare net/http", path: "/", envelope: "%s", command: func(address string) *exec.Cmd {
			return exec.Command(self, "bare", address)
		}},
	}
	if b.rules.Format() > 1 { // OPA gets only plain rules
		return slices.Delete(services, 1, 2), nil
	}
	return services, os.WriteFile(policy, []byte(rego(b.rules)), 0o644)
}

func (s *service) start() (stop func(), err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	s.address = free.Addr().String()
	if err := free.Close(); err != nil {
		return nil, err
	}
	cmd := s.command(s.address)
	var output strings.Builder
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	stop = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if connection, err := net.Dial("tcp", s.address); err == nil {
			return stop, connection.Close()
		}
	}
	stop()
	return nil, fmt.Errorf("did not start:\n%s", &output)
}

// prepare writes out the requests and checks the answer to each, which also
// warms the server up.
func (s *service) prepare(b *bench, applicants []applicant) error {
	c, err := dial(s.address)
	if err != nil {
		return err
	}
	defer c.Close()
	for i := range applicants {
		record, err := json.Marshal(&applicants[i])
		if err != nil {
			return err
		}
		body := fmt.Sprintf(s.envelope, record)
		s.requests = append(s.requests, fmt.Appendf(nil,
			"POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", s.path, s.address, len(body), body))
		response, err := c.ask(s.requests[i])
		if err != nil {
			return err
		}
		var answer struct {
			Rule   string
			Result struct{ Rule string } // OPA's envelope
		}
		if err := json.Unmarshal(response, &answer); err != nil {
			return err
		}
		if want := b.want(&applicants[i]); s.decides && answer.Rule+answer.Result.Rule != want {
			return fmt.Errorf("answered %s for record %d, which %s decides", response, i, want)
		}
	}
	return nil
}

// serveBare is the ceiling for any net/http service: it discards the request,
// and sends a fixed answer as long as nrhost's.
func serveBare(address string) error {
	answer := []byte(`{"decision":"approved","rule":"r1","confidence":0.8995633187772926,"version":"0123456789abcdef"}` + "\n")
	return http.ListenAndServe(address, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(answer)
	}))
}
