package enginetest

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/seal"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters"
)

type engine struct {
	name, format string
	options      []string

	// start makes the engine ready, or skips the test.
	start func(t *testing.T) runner

	// wrong is the text of `<= 660` in the format, and of `< 660`.
	wrong [2]string

	// refuses holds the suites that the format cannot express, each with words
	// of the refusal, and cannot the batches that the engine has no way to take
	// or to refuse. docs/exports.md states both.
	refuses map[string]string
	cannot  []string

	// skips reports the records for which the docs allow the engine another answer.
	skips func(*suite, []any) bool

	slow bool // gets a sample of each large batch

	example string // the start of the engine's command in docs/exports.md
}

// A runner returns the results of each job's batches.
type runner func(t *testing.T, jobs []job) [][]result

// A job is a suite with its export.
type job struct {
	*suite
	export  string // a path
	batches []batch
	wrong   bool
}

// A result has an answer for each record of a batch, or the engine's error.
type result struct {
	Answers []answer
	Error   string
}

func engines() []engine {
	less := [2]string{"<= 660", "< 660"}
	nul := map[string]string{"nul-character": "U+0000"}
	twins := map[string]string{"nul-character": "U+0000", "twins": `"age" and "Age"`}
	ownClass := []string{"fact=com.acme.Applicant"}
	atoms := []string{"32-bit floats", "boolean for a category", "instants"} // true is an atom like any other
	unset := []string{"absent"}                                              // a property that nobody set is null
	typed := []string{"absent", "integers for a category", "doubles for a category", "decimals for a category"}
	converted := []string{
		"days", "local times", "instants",
		"absent", "decimals", "32-bit floats", "boolean for a number",
		"doubles for a category", "decimals for a category", "fraction for a category", "boolean for a category",
	}
	controls := map[string]string{"nul-character": "U+0000", "controls": "U+0008"}
	pmmlLess := [2]string{`"lessOrEqual" value="660"`, `"lessThan" value="660"`}
	nativeDates := []string{"days", "local times", "instants"}
	bare := func(dialect string, start func(*testing.T) runner, refuses map[string]string) engine {
		return engine{name: dialect + "-typed", format: "sql", options: []string{"dialect=" + dialect, "table=my records", "typed=true"}, start: start, wrong: less,
			refuses: refuses, cannot: retypedAndInvalid(), skips: func(s *suite, record []any) bool {
				return isUntyped(s, record) || dialect == "postgres" && isExtreme(s, record)
			}}
	}
	return []engine{
		{name: "go", format: "yaml", start: startGo, wrong: less},
		{name: "pyyaml", format: "yaml", start: python("yaml_driver.py"), wrong: less, cannot: append(retypedAndInvalid(), "no date"), example: "python read_rules.py",
			skips: func(s *suite, _ []any) bool { return s.rules.Format() > 1 || s.options != nil }},
		{name: "swi-prolog", format: "prolog", start: startSWI, wrong: [2]string{"=< 660", "< 660"}, refuses: nul, cannot: atoms, example: "swipl"},
		{name: "gnu-prolog", format: "prolog", start: startGNU, wrong: [2]string{"=< 660", "< 660"}, refuses: nul, cannot: atoms, example: "gprolog"},
		{name: "clips", format: "clips", start: startCLIPS, wrong: [2]string{"(<= ?Score 660", "(< ?Score 660"},
			refuses: controls, cannot: append(nativeDates, "32-bit floats"), example: "clips"},
		{name: "sqlite", format: "sql", options: []string{"dialect=sqlite", "table=main.my records"}, start: python("sql_driver.py", "sqlite"), wrong: less,
			refuses: twins, cannot: []string{"boolean for a number", "boolean for a category"}, example: "sqlite3"},
		{name: "postgres", format: "sql", options: []string{"dialect=postgres", "table=my records"}, start: startPostgres(), wrong: less, refuses: nul, example: "psql"},
		{name: "duckdb", format: "sql", options: []string{"dialect=duckdb", "table=my records"}, start: python("sql_driver.py", "duckdb"), wrong: less,
			refuses: twins, example: "python duck.py"},
		{name: "spark", format: "sql", options: []string{"dialect=spark", "table=records"}, start: startSpark, wrong: less,
			refuses: twins, example: "python decide_loans.py"},
		{name: "drools10", format: "drools", start: java("drools10", "DroolsDriver", "executable"), wrong: less, refuses: nul, cannot: typed, example: `javac -cp "drools/*"`},
		{name: "drools10-own-class", format: "drools", options: ownClass, start: java("drools10", "DroolsDriver", "mvel"), wrong: less, refuses: nul, cannot: unset},
		{name: "drools8", format: "drools", start: java("drools8", "DroolsDriver", "mvel"), wrong: less, refuses: nul, cannot: typed},
		{name: "drools8-own-class", format: "drools", options: ownClass, start: java("drools8", "DroolsDriver", "executable"), wrong: less, refuses: nul, cannot: unset},
		{name: "kie-dmn", format: "dmn", start: java("dmn", "DmnDriver"), wrong: [2]string{"660]", "660)"}, skips: differsInDecimals, example: `java -cp "dmn/*"`},
		{name: "camunda", format: "dmn", options: []string{"engine=camunda"}, start: java("camunda", "CamundaDriver"), wrong: [2]string{"660]", "660)"},
			cannot: []string{"absent", "32-bit floats", "instants"}, refuses: controls, slow: true,
			skips: func(s *suite, record []any) bool { return isInfinite(record) || differsInDecimals(s, record) }},
		{name: "jpmml", format: "pmml", start: java("pmml", "PmmlDriver"), wrong: pmmlLess,
			refuses: controls, cannot: converted, example: `java -cp "pmml/*"`},
		{name: "jpmml-ruleset", format: "pmml", options: []string{"model=ruleset"}, start: java("pmml", "PmmlDriver"), wrong: pmmlLess, refuses: controls, cannot: converted},
		{name: "pmml4s", format: "pmml", start: python("pmml4s_driver.py"), wrong: pmmlLess, refuses: controls, slow: true,
			cannot: append(converted, "text for a number", "no date")},
		bare("sqlite", python("sql_driver.py", "sqlite", "typed"), twins),
		bare("postgres", startPostgres("typed"), nul),
		bare("duckdb", python("sql_driver.py", "duckdb", "typed"), twins),
		{name: "python", format: "python", start: checked(python("python_driver.py"), pythonCheckers), wrong: less, example: "python ask.py"},
		{name: "javascript", format: "javascript", start: checked(startNode, javaScriptCheckers), wrong: less, example: "node"},
		{name: "java", format: "java", start: java("pmml", "CodeDriver"), wrong: less, example: "javac Rules.java"},
		{name: "json", format: "json", start: startJSON, wrong: [2]string{"\"<=\",\n              \"value\": 660", "\"<\", \"value\": 660"},
			cannot: slices.Concat(retypedAndInvalid(), nativeDates, []string{"no date"})},
	}
}

func retypedAndInvalid() []string {
	var names []string
	for _, b := range append(retyped(batch{}), invalid()...) {
		names = append(names, b.name)
	}
	return names
}

func TestEngines(t *testing.T) {
	t.Setenv("TZ", "Pacific/Kiritimati") // where an instant falls on another day than in UTC
	for _, e := range engines() {
		t.Run(e.name, func(t *testing.T) {
			run := e.start(t)
			t.Run("corpus", func(t *testing.T) { e.test(t, run, corpus(t)) })
			if e.format == "sql" {
				t.Run("tables", func(t *testing.T) {
					suites := []*suite{decidedBefore()}
					if !slices.Contains(e.options, "typed=true") {
						suites = append(suites, trained(t)...)
					}
					e.test(t, run, suites)
				})
			}
			if e.example != "" {
				t.Run("docs", func(t *testing.T) { runExample(t, e.example) })
			}
		})
	}
}

func (e *engine) test(t *testing.T, run runner, suites []*suite) {
	jobs := e.jobs(t, suites)
	results := run(t, jobs)
	records := 0
	for i, j := range jobs {
		for n, b := range j.batches {
			judge(t, j, b, results[i][n])
			records += len(b.records)
		}
	}
	t.Logf("%d exports, %d records", len(jobs), records)
}

// jobs exports each suite with the real binary, and seals it as `generate` would.
func (e *engine) jobs(t *testing.T, suites []*suite) []job {
	t.Helper()
	all := exporters.All()
	info := all[slices.IndexFunc(all, func(x plugins.Exporter) bool { return x.Describe().Name == e.format })].Describe()
	dir := t.TempDir()
	var jobs []job
	for _, s := range suites {
		if s = s.restrictTo(e.format); s == nil {
			continue
		}
		args := []string{"export", "--rules", s.path, "--format", e.format}
		for _, option := range slices.Concat(e.options, s.options) {
			args = append(args, "--set", option)
		}
		if words, refused := e.refuses[s.name]; refused {
			if out, err := nrhost(t, args...).CombinedOutput(); err == nil || !strings.Contains(string(out), words) {
				t.Errorf("%s was not refused with %s: %.300s", s.name, words, out)
			}
			continue
		}
		exported, _ := output(t, nrhost(t, args...))
		add := func(name string, text []byte, batches []batch) {
			if info.CommentStart != "" {
				text = seal.Last(text, info.CommentStart, info.CommentEnd)
			}
			path := write(t, filepath.Join(dir, "suite-"+name+info.Extension), text)
			jobs = append(jobs, job{suite: s, export: path, batches: batches, wrong: name != s.name})
		}
		batches := e.batches(s)
		add(s.name, []byte(exported), batches)
		if s.name == "ends" {
			add("wrong", bytes.Replace([]byte(exported), []byte(e.wrong[0]), []byte(e.wrong[1]), 1), batches)
		}
	}
	return jobs
}

func (e *engine) batches(s *suite) []batch {
	batches := []batch{}
	for _, b := range s.batches {
		if e.skips != nil {
			b = b.where(func(record []any) bool { return !e.skips(s, record) })
		}
		if every := len(b.records) * s.rules.Conditions() * len(s.rules.Used()) / 20_000; e.slow && every > 1 {
			n := -1
			b = b.where(func([]any) bool { n++; return n%every == 0 })
		}
		if len(b.records) > 0 && !slices.Contains(e.cannot, b.name) {
			batches = append(batches, b)
		}
	}
	return batches
}

func judge(t *testing.T, j job, b batch, got result) {
	t.Helper()
	where := filepath.Base(j.export) + ", " + b.name
	switch {
	case b.want == nil && got.Error == "":
		t.Errorf("%s: decided %v as %v, and should have failed", where, b.records, got.Answers)
	case b.want == nil:
	case got.Error != "" || len(got.Answers) != len(b.want):
		t.Errorf("%s: %d answers for %d records: %.700s", where, len(got.Answers), len(b.want), got.Error)
	default:
		var differences []string
		for i, want := range b.want {
			if !want.agrees(got.Answers[i]) {
				differences = append(differences, fmt.Sprintf("got %#v, want %#v for %.300s", []any(got.Answers[i]), []any(want), fmt.Sprintf("%#v", b.records[i])))
			}
		}
		if j.wrong && differences == nil {
			t.Errorf("%s: `<` in place of `<=` went unnoticed", where)
		} else if !j.wrong && differences != nil {
			t.Errorf("%s: %d of %d records differ\n%s", where, len(differences), len(b.want), strings.Join(differences[:min(5, len(differences))], "\n"))
		}
	}
}
