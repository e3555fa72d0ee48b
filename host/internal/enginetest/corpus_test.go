package enginetest

import (
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/testrig"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/cases"
	"github.com/neurorule/nrhost/ruleset/eval"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// A suite is a rule file and the records to run through its export.
type suite struct {
	name, path string
	rules      *ruleset.RuleSet
	reference  *eval.Engine // gives the expected reason codes
	outputs    []string
	options    []string // that ask for the outputs, unless they are the default
	version    string
	batches    []batch
}

// A batch is records that go to an engine together, as one table or one run.
type batch struct {
	name    string
	records [][]any  // parallel to the used features; see encode for the types
	want    []answer // nil if the engine must refuse the batch
}

// An answer has a suite's outputs: each a string, a float64, an approximate, or nil. Reason codes are one joined string.
type answer []any

// An approximate is an expected result of exp, in whose last places engines differ.
type approximate float64

const relativeTolerance = 1e-12

// where returns the records that pass a test.
func (b batch) where(keep func(record []any) bool) batch {
	kept := batch{name: b.name}
	for i, record := range b.records {
		if b.want == nil {
			return b
		}
		if keep(record) {
			kept.records, kept.want = append(kept.records, record), append(kept.want, b.want[i])
		}
	}
	return kept
}

// concat saves a query, which Spark takes seconds to plan.
func (b batch) concat(other batch) batch {
	return batch{b.name + " and " + other.name, slices.Concat(b.records, other.records), slices.Concat(b.want, other.want)}
}

var only = flag.String("suites", "", "run only the suites whose names match this `pattern`")

var suites []*suite

// corpus returns the suites, making them on the first call.
func corpus(t *testing.T) []*suite {
	t.Helper()
	if suites != nil {
		return suites
	}
	paths, err := filepath.Glob("testdata/*.yaml")
	check(t, err)
	paths = append(paths, "../../../examples/loans/policy.yaml")
	for name, rules := range madeUp() {
		data, err := rules.Marshal()
		check(t, err)
		paths = append(paths, write(t, filepath.Join(testrig.Scratch, name+".yaml"), data))
	}
	var made []*suite
	for _, path := range append(paths, generated(t)...) {
		if name := strings.TrimSuffix(filepath.Base(path), ".yaml"); isWanted(name) {
			made = append(made, newSuite(t, name, path))
		}
	}
	suites = made
	return suites
}

func isWanted(suite string) bool { return regexp.MustCompile(*only).MatchString(suite) }

func madeUp() map[string]*ruleset.RuleSet {
	all := map[string]*ruleset.RuleSet{
		"500-rules": grid(25, 20),
		"random":    rulesettest.Rules(1, rulesettest.Options{Rules: 100, Features: 6}),
		"wide":      wide(300),
		"long-list": longList(1000),
		"keywords":  keywords(),
		"wide-card": newWideCard(104), // more sort keys than one SQL call takes

		// With these seeds, most records reach an adverse band, and the score orders differ.
		"scaled-0": rulesettest.Rules(36, rulesettest.Options{Rules: 3, Points: 24, Scaled: true}),
		"scaled-1": rulesettest.Rules(35, rulesettest.Options{Rules: 3, Formulas: 2, Points: 24, Scaled: true, Awkward: true}),
	}
	for seed := range uint64(6) {
		all[fmt.Sprint("random-", seed)] = rulesettest.Rules(seed, rulesettest.Options{Rules: 4 + 4*int(seed), Awkward: seed > 0})
	}
	for seed := range uint64(3) {
		all[fmt.Sprint("derived-", seed)] = rulesettest.Rules(seed, rulesettest.Options{Rules: 8, Formulas: 5, Dates: 2, Points: 8, Awkward: seed > 0})
	}
	return all
}

// generated learns rules from real tables, and returns their files.
func generated(t *testing.T) []string {
	t.Helper()
	tables := []string{"../../../examples/loans/loans.csv"}
	if dir := os.Getenv("NRHOST_TABLES"); dir != "" {
		more, _ := filepath.Glob(filepath.Join(dir, "*.csv"))
		if more == nil {
			t.Fatalf("NRHOST_TABLES names %s, which holds no CSV file", dir)
		}
		tables = append(tables, more...)
	}
	var paths []string
	learn := func(name, table string, flags ...string) {
		if path := filepath.Join(testrig.Scratch, name+".yaml"); isWanted(name) {
			output(t, nrhost(t, append([]string{"generate", "--data", table, "--validate", "none", "--out", path}, flags...)...))
			paths = append(paths, path)
		}
	}
	for _, table := range tables {
		learn("learnt-"+strings.TrimSuffix(filepath.Base(table), ".csv"), table)
	}
	learn("learnt-points", tables[0], "--points")
	return paths
}

// askedOutputs are those of the suites that do not take the default ones.
var askedOutputs = map[string]string{
	"outputs": "version,score,decision,confidence,probability,rule", "decision-only": "decision",
	"reasons-list": reasonCodes, "wide-card": reasonCodes, "scaled-0": reasonCodes,
}

func newSuite(t *testing.T, name, path string) *suite {
	t.Helper()
	engine, err := eval.Load(path)
	check(t, err)
	s := &suite{name: name, path: path, rules: engine.Rules(), reference: engine, version: engine.Version(), outputs: []string{"decision", "rule"}}
	if asked := askedOutputs[name]; asked != "" {
		s.setOutputs(strings.Split(asked, ","))
	} else if s.rules.Target.Score != "" {
		s.outputs = append(s.outputs, "probability", "score")
		if scorecard.DeclaresReasonCodes(s.rules) {
			s.setOutputs(append(s.outputs, reasonCodes))
		}
	}
	switch {
	case name == "wide-card":
		s.batches = []batch{sampleRanges(s, 60)}
	case slices.Contains(s.outputs, reasonCodes) && scorecard.Of(s.rules) != nil:
		s.batches = []batch{s.cases(t).concat(sampleRanges(s, 120))}
	case s.rules.Format() > 2:
		s.batches = []batch{s.cases(t).concat(combinations(s))}
	case s.rules.Format() > 1:
		s.batches = []batch{s.cases(t), combinations(s)}
	default:
		s.batches = []batch{s.cases(t)}
	}
	switch name {
	case "types":
		s.batches = slices.Concat(s.batches, retyped(s.batches[0]), invalid())
	case "dates":
		s.batches = append(s.batches, retypedDates(s.batches[1])...)
	}
	return s
}

// cases takes its records from package cases. `nrhost predict` must give their
// answers on the file that `export --cases` writes.
func (s *suite) cases(t *testing.T) batch {
	t.Helper()
	path, rules := s.path, s.rules
	table := filepath.Join(testrig.Scratch, s.name+".csv")
	output(t, nrhost(t, "export", "--rules", path, "--format", "yaml", "--cases", table, "--raw"))
	predicted, _ := output(t, nrhost(t, "predict", "--rules", path, "--data", table))
	rows, err := csv.NewReader(strings.NewReader(predicted)).ReadAll()
	check(t, err)
	rows = rows[1:]

	b := batch{name: "cases"}
	features := s.features()
	for _, c := range cases.For(rules) {
		record := make([]any, len(features))
		for i, f := range features {
			record[i] = c.Values[f.Column]
		}
		b.records, b.want = append(b.records, record), append(b.want, s.answer(record))
		if strings.Contains(fmt.Sprint(record), "\r") {
			continue // not in the file
		}
		if len(rows) == 0 || rows[0][0] != c.Decision || rows[0][1] != c.Rule {
			t.Fatalf("%s: predict gives %q for %#v", s.name, rows[:min(1, len(rows))], c)
		}
		rows = rows[1:]
	}
	return b
}

// record returns what values mean, with the derived features filled in.
func (s *suite) record(values []any) ruleset.Record {
	record := make(ruleset.Record, len(s.rules.Features))
	for n, i := range s.rules.Used() {
		switch f, text := &s.rules.Features[i], fmt.Sprint(values[n]); {
		case values[n] == nil, slices.Contains(f.MissingDays(), text):
		case f.Type == ruleset.Date:
			record[i].Number, record[i].Present = ruleset.ParseDate(text)
		case f.Type != ruleset.Number:
			record[i] = f.Text(text)
		default:
			if x, isNumber := values[n].(float64); isNumber {
				record[i] = f.Number(x)
			}
		}
	}
	return s.rules.Derive(record)
}

// answer is what [ruleset.RuleSet.Match] makes of some values.
func (s *suite) answer(values []any) answer {
	record := s.record(values)
	position := s.rules.Match(record)
	rule := s.rules.Rule(position)
	all := map[string]any{"decision": rule.Then, "rule": rule.ID, "version": s.version}
	if x, known := s.rules.Confidence(rule); known {
		all["confidence"] = x
	}
	score := math.NaN()
	if i := s.rules.ScoreFeature(); i >= 0 && record[i].Present {
		score, all["score"] = record[i].Number, record[i].Number
	}
	if x, known := s.rules.ProbabilityAt(position, score); known && s.rules.IsCalibrated(position) {
		all["probability"] = approximate(x)
	} else if known {
		all["probability"] = x
	}
	if slices.Contains(s.outputs, reasonCodes) {
		all[reasonCodes] = strings.Join(s.reference.AppendReasonCodes(nil, record), ruleset.ReasonCodeSeparator)
	}
	return s.pick(all)
}

func (s *suite) pick(all map[string]any) answer {
	a := make(answer, len(s.outputs))
	for i, output := range s.outputs {
		a[i] = all[output]
	}
	return a
}

// agrees lets an engine give a number as text, since JSON has no infinity.
func (want answer) agrees(got answer) bool {
	return slices.EqualFunc(want, got, func(w, g any) bool {
		x, err := strconv.ParseFloat(fmt.Sprint(g), 64)
		switch expected := w.(type) {
		case float64:
			return err == nil && x == expected
		case approximate:
			return err == nil && math.Abs(x/float64(expected)-1) <= relativeTolerance
		}
		return w == g
	})
}

func (s *suite) features() []ruleset.Feature {
	features := []ruleset.Feature{}
	for _, i := range s.rules.Used() {
		features = append(features, s.rules.Features[i])
	}
	return features
}
