package server

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/neurorule/nrhost/ruleset/eval"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}

func TestNeverListensWithoutRules(t *testing.T) {
	good, absent, corrupt := saved(t, loans), filepath.Join(t.TempDir(), "absent.yaml"), saved(t, loans[:len(loans)-10])
	for _, config := range []Config{{Rules: absent}, {Rules: corrupt}, {Rules: good, Shadow: corrupt}} {
		config.Listen = "127.0.0.1:0"
		if s, err := Open(t.Context(), config); s != nil || !strings.Contains(fmt.Sprint(err), ".yaml") {
			t.Errorf("%+v: %v", config, err)
		}
	}
}

func TestAFileCutShortIsReportedAndNotUsed(t *testing.T) {
	path := saved(t, loans)
	s := run(t, Config{Rules: path, Watch: 2 * time.Millisecond})
	before := s.decided(poorRecord)
	replace(t, path, strings.Split(loans, "  - id: low-income")[0])
	eventually(t, "it is logged", func() bool { return strings.Contains(s.log.String(), "kept the last good rules") })
	expectText(t, s.decided(poorRecord), before)
	expectText(t, s.get("/readyz"), `"stale":true`)
	expectText(t, s.get("/v1/rules"), "cut short")
	s.expectSeries(map[string]float64{`rules_stale{file="rules"}`: 1, `reloads_total{file="rules",result="error"}`: 1})

	replace(t, path, strings.Replace(loans, "id: low-income", "id: poor", 1))
	eventually(t, "it is reloaded", func() bool { return strings.Contains(s.log.String(), "reloaded") })
	expectText(t, s.decided(poorRecord), `"rule":"poor"`)
	s.expectSeries(map[string]float64{`rules_stale{file="rules"}`: 0, `reloads_total{file="rules",result="ok"}`: 1})
}

// edition has its own threshold, rule id and order of features.
func edition(n int) string {
	features := []string{"{name: x, type: number}, {name: y, type: number}", "{name: y, type: number}, {name: x, type: number}"}
	return fmt.Sprintf("format: 1\ntarget: {column: class, classes: [low, high]}\nfeatures: [%s]\n"+
		"rules:\n  - {id: r%d, when: x < %[2]d and y == -1, then: low}\ndefault: {then: high}\n", features[n%2], n)
}

func TestAThousandReloadsUnderLoad(t *testing.T) {
	const reloads, clients = 1000, 8
	editionOf := map[string]int{}
	files := make([]string, reloads+1)
	for n := range files {
		files[n] = edition(n)
		if n%5 == 3 {
			files[n] = files[n][:len(files[n])-2-n%40]
			continue
		}
		engine, err := eval.Parse([]byte(files[n]))
		check(t, err)
		editionOf[engine.Version()] = n
	}
	path := saved(t, files[0])
	s := run(t, Config{Rules: path, Watch: time.Millisecond})

	var answered atomic.Int64
	var done atomic.Bool
	var versions sync.Map
	ask := func(x int) error {
		got, err := s.send(http.MethodPost, "/v1/decide", fmt.Sprintf(`[{"x": %d, "y": -1}, {"x": -2, "y": -1}]`, x))
		var answers []struct{ Decision, Rule, Version string }
		if err != nil || json.Unmarshal([]byte(got.body), &answers) != nil || len(answers) != 2 {
			return fmt.Errorf("lost a request: %+v (%w)", got, err)
		}
		version := answers[0].Version
		n, known := editionOf[version]
		low := fmt.Sprintf("{low r%d %s}", n, version)
		want := "[" + low + " " + low + "]"
		if x >= n {
			want = "[{high default " + version + "} " + low + "]"
		}
		if !known || fmt.Sprint(answers) != want {
			return fmt.Errorf("x = %d: %v, want %s", x, answers, want)
		}
		versions.Store(version, true)
		return nil
	}
	var load sync.WaitGroup
	defer load.Wait()
	defer done.Store(true)
	for client := range clients {
		load.Go(func() {
			for x := client; !done.Load(); x = (x + 37) % reloads {
				if err := ask(x); err != nil {
					t.Error(err)
					done.Store(true)
				}
				answered.Add(1)
			}
		})
	}
	for _, file := range files[1:] {
		replace(t, path, file)
		s.Reload()
		next := answered.Load() + clients + 1 // so that one request began after the reload
		eventually(t, "more is answered", func() bool { return done.Load() || answered.Load() >= next })
	}
	done.Store(true)
	load.Wait()

	for version, n := range editionOf {
		if _, used := versions.Load(version); !used && n > 0 {
			t.Errorf("edition %d never answered", n)
		}
	}
	series := s.series()
	if ok, failed := series[`reloads_total{file="rules",result="ok"}`], series[`reloads_total{file="rules",result="error"}`]; ok != 800 || failed < 200 {
		t.Errorf("%v reloads and %v failures, want 800 and at least 200", ok, failed)
	}
	t.Logf("%d requests", answered.Load())
}

// begin sends a request's headers, and returns once the server awaits the body.
func (r *running) begin(length int) (io.Writer, func() reply) {
	connection, err := net.Dial("tcp", r.listener.Addr().String())
	check(r.t, err)
	r.t.Cleanup(func() { connection.Close() })
	fmt.Fprintf(connection, "POST /v1/decide HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", length)
	reader := bufio.NewReader(connection)
	receive := func() reply {
		response, err := http.ReadResponse(reader, nil)
		check(r.t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		check(r.t, err)
		return reply{response.StatusCode, response.Header, string(body)}
	}
	receive()
	return connection, receive
}

func TestShutdownFinishesRequestsUnderWay(t *testing.T) {
	s := run(t, Config{})
	body, receive := s.begin(len(steadyRecord))
	s.stop()
	eventually(t, "it shuts down", func() bool { return strings.Contains(s.log.String(), "shutting down") })
	time.Sleep(20 * time.Millisecond) // for a server that would drop the request to do so
	fmt.Fprint(body, steadyRecord)
	expectText(t, receive().body, `"rule":"steady"`)
	check(t, s.wait())
}

func TestADrainingServerIsUnreadyButDecides(t *testing.T) {
	s := run(t, Config{Drain: 2 * time.Second})
	s.stop()
	eventually(t, "it drains", s.draining.Load)
	s.call(http.StatusServiceUnavailable, http.MethodGet, "/readyz", "")
	s.decided(steadyRecord)
}

func TestAStalledBodyTimesOut(t *testing.T) {
	_, receive := run(t, Config{Timeout: time.Second}).begin(100)
	got := receive()
	checkDescribed(t, http.MethodPost, "/v1/decide", got)
	if got.status != http.StatusRequestTimeout {
		t.Errorf("got %+v", got)
	}
}

func TestExplainingGivesUpWhileDecidingGoesOn(t *testing.T) {
	s := run(t, Config{Timeout: time.Second})
	for range cap(s.explaining) {
		s.explaining <- struct{}{}
	}
	s.decided(steadyRecord)
	s.call(http.StatusServiceUnavailable, http.MethodPost, "/v1/explain", steadyRecord)
}
