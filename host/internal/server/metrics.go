package server

import (
	"math"
	"net/http"
	"strconv"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics reports the models' counters to Prometheus. Every label comes from
// the rule file or a fixed list, never from a request, so their number is bounded.
type metrics struct {
	live, shadow *source
	latencies    *prometheus.HistogramVec
	scores       prometheus.Summary
	handler      http.Handler

	shadowSame, shadowDifferent, shadowErrors atomic.Uint64
}

func newMetrics(live, shadow *source) *metrics {
	m := &metrics{live: live, shadow: shadow}
	m.latencies = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "nrhost_request_duration_seconds",
		Help:    "Time from a request's headers to its answer.",
		Buckets: []float64{10e-6, 25e-6, 50e-6, 100e-6, 250e-6, 500e-6, 0.001, 0.0025, 0.01, 0.05, 0.25, 1, 5},
	}, []string{"route", "code"})
	m.scores = prometheus.NewSummary(prometheus.SummaryOpts{Name: "nrhost_score", Help: "The scores of the records decided."})
	registry := prometheus.NewRegistry()
	registry.MustRegister(m, m.latencies, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.handler = promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
	return m
}

func (m *metrics) latency(route string, status int) prometheus.Observer {
	return m.latencies.WithLabelValues(route, strconv.Itoa(status))
}

func (m *metrics) serve(w http.ResponseWriter, r *http.Request) *refusal {
	m.handler.ServeHTTP(w, r)
	return nil
}

// count adds a request that was answered.
func (m *metrics) count(j *job, live, shadow *model) {
	for _, o := range j.outcomes {
		live.byRule[o.position].decided.Add(1)
		if o.scored && !math.IsInf(o.score, 0) {
			m.scores.Observe(o.score)
		}
		switch {
		case shadow == nil:
		case o.shadow == shadowFailed:
			m.shadowErrors.Add(1)
		case shadow.rules.Rule(o.shadow).Then == live.rules.Rule(o.position).Then:
			m.shadowSame.Add(1)
		default:
			m.shadowDifferent.Add(1)
			live.byRule[o.position].differed.Add(1)
			shadow.byRule[o.shadow].differed.Add(1)
		}
	}
	for slot, tally := range j.columns {
		if tally != (columnTally{}) {
			live.byColumn[slot].missing.Add(tally.missing)
			live.byColumn[slot].unseen.Add(tally.unseen)
		}
	}
}

// Describe sends nothing, which tells Prometheus that the series vary.
func (m *metrics) Describe(chan<- *prometheus.Desc) {}

func (m *metrics) Collect(out chan<- prometheus.Metric) {
	s := scrape(out)
	live := m.live.model()
	s.decisions(live)
	if live.rules.Target.Score != "" {
		m.scores.Collect(out)
	}
	s.drift(live)
	s.source(m.live)
	if m.shadow == nil {
		return
	}
	s.source(m.shadow)
	compared := s.counter("shadow_decisions_total", "Records that the candidate decided alike, otherwise, or could not read.", "result")
	compared(m.shadowSame.Load(), "same")
	compared(m.shadowDifferent.Load(), "different")
	compared(m.shadowErrors.Load(), "error")
	s.differences(live, "shadow_differences_total", "Records that the candidate decided otherwise, by the live rule.")
	s.differences(m.shadow.model(), "shadow_candidate_differences_total", "Records that the candidate decided otherwise, by its own rule.")
}

type scrape chan<- prometheus.Metric

func (s scrape) family(kind prometheus.ValueType, name, help string, labels []string) func(float64, ...string) {
	description := prometheus.NewDesc("nrhost_"+name, help, labels, nil)
	return func(value float64, labels ...string) {
		metric, err := prometheus.NewConstMetric(description, kind, value, labels...)
		if err != nil {
			metric = prometheus.NewInvalidMetric(description, err)
		}
		s <- metric
	}
}

func (s scrape) gauge(name, help string, labels ...string) func(float64, ...string) {
	return s.family(prometheus.GaugeValue, name, help, labels)
}

func (s scrape) counter(name, help string, labels ...string) func(uint64, ...string) {
	send := s.family(prometheus.CounterValue, name, help, labels)
	return func(count uint64, labels ...string) { send(float64(count), labels...) }
}

func (s scrape) decisions(m *model) {
	decided := s.counter("decisions_total", "Records decided.", "rule", "class")
	for position, counts := range m.byRule {
		rule := m.rules.Rule(position)
		decided(counts.decided.Load(), rule.ID, rule.Then)
	}
	missing := s.counter("missing_values_total", "Decided records whose value was missing.", "column")
	unseen := s.counter("unseen_values_total", "Decided records whose category the rule file does not list.", "column")
	for slot, counts := range m.byColumn {
		f := &m.rules.Features[m.used[slot]]
		missing(counts.missing.Load(), f.Column)
		if len(f.Values) > 0 {
			unseen(counts.unseen.Load(), f.Column)
		}
	}
}

func (s scrape) drift(m *model) {
	if m.drift == nil {
		return
	}
	expected := s.gauge("rule_expected_ratio", "The rule's share of the rule file's counts.", "rule")
	for position, share := range m.drift.expected {
		expected(share, m.rules.Rule(position).ID)
	}
	if distance, ok := m.drift.measure(); ok {
		s.gauge("drift_ratio", "Share of recent decisions that would have to change rule to match the file's counts.")(distance)
	}
}

func (s scrape) source(from *source) {
	s.gauge("rules_info", "The version in use.", "file", "version")(1, from.role, from.model().engine.Version())
	stale := 0.0
	if from.failure() != "" {
		stale = 1
	}
	s.gauge("rules_stale", "1 while the file is broken or gone, and older rules are in use.", "file")(stale, from.role)
	reloads := s.counter("reloads_total", "Changes to the file, by whether it loaded.", "file", "result")
	reloads(from.reloads.Load(), from.role, "ok")
	reloads(from.failures.Load(), from.role, "error")
}

func (s scrape) differences(m *model, name, help string) {
	differed := s.counter(name, help, "rule", "class")
	for position, counts := range m.byRule {
		rule := m.rules.Rule(position)
		differed(counts.differed.Load(), rule.ID, rule.Then)
	}
}
