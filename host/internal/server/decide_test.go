package server

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/ruleset/eval"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

func TestAnswersHaveTheShapeOfTheRequest(t *testing.T) {
	s := run(t, Config{})
	version := fmt.Sprintf("%x", sha256.Sum256([]byte(loans)))[:16]
	steady := `{"decision":"approved","rule":"steady","confidence":0.9,"version":"` + version + `"}`
	poor := `{"decision":"declined","rule":"low-income","confidence":0.95,"version":"` + version + `","reason":"Income too low"}`
	pilot := strings.Replace(poorRecord, "nurse", "pilot", 1)
	for body, want := range map[string]string{
		steadyRecord:                           steady,
		"\ufeff \r\n" + steadyRecord + "\r\n":  steady,
		"[ ]":                                  "[]",
		array(steadyRecord):                    array(steady),
		array(pilot, poorRecord, steadyRecord): array(strings.Replace(poor, "}", `,"unseen":"job"}`, 1), poor, steady),
		`{"\u0061ge": 4.1e1, "job": "\u0063lerk", "Yearly income": "", "note": [1e999, {"a": 1}], "id": 7}`: steady,
	} {
		if got := s.decided(body); got != want {
			t.Errorf("%s\n got %s\nwant %s", body, got, want)
		}
	}
}

func TestDecisionsAreThoseOfTheRules(t *testing.T) {
	rules := rulesettest.Rules(3, rulesettest.Options{Rules: 40, Features: 12, Awkward: true})
	file, err := rules.Marshal()
	check(t, err)
	var records []map[string]any
	var want []string
	for i, record := range rulesettest.Probes(3, rules) {
		values := rulesettest.Respelled(uint64(i), rules, record)
		finite := true
		for column, value := range values {
			x, _ := value.(float64)
			finite = finite && !math.IsInf(x, 0)
			if math.IsNaN(x) {
				values[column] = nil
			}
		}
		if finite {
			records, want = append(records, values), append(want, rules.Rule(rules.Match(record)).ID)
		}
	}
	body, err := json.Marshal(records)
	check(t, err)
	var answers []struct{ Rule string }
	check(t, json.Unmarshal([]byte(run(t, Config{Rules: saved(t, string(file))}).decided(string(body))), &answers))
	if len(answers) != len(want) || len(want) < 100 {
		t.Fatalf("%d answers to %d records", len(answers), len(want))
	}
	for i, answer := range answers {
		if answer.Rule != want[i] {
			t.Fatalf("%v: rule %s, want %s", records[i], answer.Rule, want[i])
		}
	}
}

func TestBadRecordsAreRefusedByField(t *testing.T) {
	s := run(t, Config{LogRequests: true})
	with := func(old, text string) string { return strings.Replace(steadyRecord, old, text, 1) }
	for _, c := range []struct{ body, field, message string }{
		{with("41", `"SECRET"`), "age", "must be a number, not text"},
		{with("41", `"12"`), "age", "must be a number, not text"},
		{with("41", "true"), "age", "not a boolean"},
		{with("41", "[41]"), "age", "not a list"},
		{with("41", `{"SECRET": 1}`), "age", "not an object"},
		{with("41", "1e999"), "age", "too large"},
		{with("41", strings.Repeat("9", 100_000)), "age", "too large"},
		{with("41", "NaN"), "age", "not valid JSON"},
		{with("41", "041"), "age", "not valid JSON"},
		{with("41", "41,5"), "age", "not valid JSON"},
		{with("41", "SECRET"), "age", "not valid JSON"},
		{with(`"clerk"`, "1.5"), "job", "not a fraction"},
		{with("clerk", "SECRET\xe9"), "job", "not in UTF-8"},
		{with("{", `{"age": 70, `), "age", "appears twice"},
		{with("{", `{"\u0061ge": 70, `), "age", "appears twice"},
		{with("{", `{"id": 1, "id": 2, `), "id", "appears twice"},
		{with("{", `{"deep": `+strings.Repeat("[", 100_000)), "deep", "not valid JSON"},
		{with("Yearly income", "Yearly Income"), "Yearly income", `but the record has "Yearly Income"`},
		{with("}", ",}"), "job", "not valid JSON"},
		{with("}", ""), "job", "not valid JSON"},
		{"{}", "age", "is absent"},
		{"{age: 41}", "", "keys need double quotes"},
		{steadyRecord + "SECRET", "", "more after the JSON"},
		{steadyRecord + "\n" + steadyRecord, "", "more after the JSON"},
		{steadyRecord + `"`, "", "more after the JSON"},
		{steadyRecord + "[", "", "more after the JSON"},
		{array(steadyRecord, with("41", "false")), "age", `record 1: "age" must be`},
		{array(steadyRecord, "null"), "", "record 1: a record must be a JSON object"},
		{array(steadyRecord, ""), "", "record 1"},
		{"[" + steadyRecord, "", "not valid JSON"},
		{"", "", "must be a JSON object"},
		{"null", "", "must be a JSON object"},
		{"age=SECRET", "", "must be a JSON object"},
	} {
		for _, path := range []string{"/v1/decide", "/v1/explain"} {
			got := s.call(http.StatusBadRequest, http.MethodPost, path, c.body)
			var refused refusal
			_ = json.Unmarshal([]byte(got.body), &refused) // call has checked the shape
			if refused.Field != c.field || !strings.Contains(refused.Error, c.message) || strings.Contains(got.body, "SECRET") {
				t.Errorf("%.100s: %s; want %q and %s", c.body, got.body, c.field, c.message)
			}
		}
	}
	s.decided(with("clerk", "SECRET"))
	s.call(http.StatusNotFound, http.MethodGet, "/SECRET?SECRET", "")
	s.expectSeries(map[string]float64{`decisions_total{class="approved",rule="steady"}`: 0})
	expectText(t, s.log.String(), "route=/v1/decide status=400", "route=other status=404")
	if strings.Contains(s.log.String()+s.get("/metrics"), "SECRET") {
		t.Error("a value reached the log or the metrics")
	}
}

func TestAbsentKeysMayBeMissing(t *testing.T) {
	s := run(t, Config{AbsentIsMissing: true})
	var answers []struct{ Rule string }
	check(t, json.Unmarshal([]byte(s.decided(array(steadyRecord, `{"job": "clerk"}`, "{}"))), &answers))
	if got := fmt.Sprint(answers); got != "[{steady} {low-income} {default}]" {
		t.Errorf("decided by %s", got)
	}
}

func TestLimits(t *testing.T) {
	s := run(t, Config{MaxBody: 1000, MaxBatch: 3})
	padded := steadyRecord + strings.Repeat(" ", 1000-len(steadyRecord))
	s.decided(padded)
	s.decided(array(slices.Repeat([]string{steadyRecord}, 3)...))
	for _, path := range []string{"/v1/decide", "/v1/explain"} {
		const tooLarge = http.StatusRequestEntityTooLarge
		expectText(t, s.call(tooLarge, http.MethodPost, path, padded+" ").body, "limit of 1000 bytes")
		s.call(tooLarge, http.MethodPost, path, padded+" ", "Transfer-Encoding", "chunked")
		expectText(t, s.call(tooLarge, http.MethodPost, path, array(slices.Repeat([]string{steadyRecord}, 4)...)).body, "limit of 3 records")
		s.call(http.StatusUnsupportedMediaType, http.MethodPost, path, steadyRecord, "Content-Encoding", "gzip")
	}
}

func TestExplain(t *testing.T) {
	s := run(t, Config{})
	explain := func(status int, query, body string) string {
		return s.call(status, http.MethodPost, "/v1/explain"+query, body).body
	}
	expectText(t, explain(http.StatusOK, "?fixed=job&fixed=Yearly+income", poorRecord), `"decision":"declined"`, `"values":{"age":40}`)
	expectText(t, explain(http.StatusOK, "", array(steadyRecord, defaultRecord)), `[{"decision":"approved","rule":"steady"`, `},{"decision":"approved","rule":"default"`)
	expectText(t, explain(http.StatusBadRequest, "?fixed=jobb", poorRecord), `"field":"jobb"`)
	explain(http.StatusBadRequest, "?fix=job", poorRecord)
	explain(http.StatusBadRequest, "?fixed=job;fixed=age", poorRecord)
	explain(http.StatusRequestEntityTooLarge, "", array(slices.Repeat([]string{poorRecord}, maxExplainBatch+1)...))
}

func unlistening(t testing.TB) *Server {
	t.Helper()
	s, err := prepare(t.Context(), Config{Rules: saved(t, loans), Watch: -1, Log: slog.New(slog.DiscardHandler)})
	check(t, err)
	return s
}

type discard struct{ http.ResponseWriter }

func (discard) Write(p []byte) (int, error) { return len(p), nil }

func TestARecordCostsNoAllocation(t *testing.T) {
	s, w := unlistening(t), discard{httptest.NewRecorder()}
	body := array(slices.Repeat([]string{steadyRecord, poorRecord, strings.Replace(steadyRecord, "{", `{"id": 7,`, 1)}, 100)...)
	reader := strings.NewReader("")
	request := httptest.NewRequest(http.MethodPost, "http://localhost/v1/decide", nil)
	request.Body = io.NopCloser(reader)
	n := testing.AllocsPerRun(100, func() {
		reader.Reset(body)
		s.ServeHTTP(w, request)
	})
	// The race detector empties pools at random, so a request may need new buffers.
	if decided := s.live.model().byRule[0].decided.Load(); n > 30 || decided == 0 {
		t.Errorf("%v allocations for 300 records, and %d decisions", n, decided)
	}
}

// FuzzDecide checks that whatever is decided is valid JSON, and that
// encoding/json and the library agree on it.
func FuzzDecide(f *testing.F) {
	for _, seed := range []string{steadyRecord, poorRecord, array(defaultRecord, poorRecord), `{"x": [{"y": -1.5e3}], "job": 5, "age": "", "Yearly income": 0}`} {
		f.Add([]byte(seed))
	}
	s := unlistening(f)
	f.Fuzz(func(t *testing.T, body []byte) {
		w := httptest.NewRecorder()
		s.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "http://localhost/v1/decide", bytes.NewReader(body)))
		if w.Code != http.StatusOK {
			return
		}
		body, got := bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))), strings.TrimSpace(w.Body.String())
		if !json.Valid(body) {
			t.Fatalf("decided %q", body)
		}
		if body[0] == '{' {
			body, got = []byte(array(string(body))), array(got)
		}
		var records []map[string]any
		decoder := json.NewDecoder(bytes.NewReader(body))
		decoder.UseNumber()
		check(t, decoder.Decode(&records))
		decisions := []eval.Decision{}
		for _, record := range records {
			d, err := s.live.model().engine.Decide(record)
			check(t, err)
			decisions = append(decisions, d)
		}
		if want, _ := json.Marshal(decisions); got != string(want) {
			t.Fatalf("%q: %s, want %s", body, got, want)
		}
	})
}
