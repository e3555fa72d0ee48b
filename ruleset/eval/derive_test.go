package eval_test

import (
	"database/sql"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/expr-lang/expr"

	"github.com/neurorule/nrhost/ruleset/eval"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

const scorecard = `format: 2
target: {column: y, classes: [good, bad], positive: bad, score: risk}
features:
  - {name: amount, type: number}
  - {name: price, type: number, missing: ["-1"]}
  - {name: opened, type: date, missing: ["never", "9999-12-31"]}
  - name: risk
    points:
      - {when: amount / price >= 3.5, add: 40}
      - {when: month(opened) == 12 and hour(opened) == 23, add: 7}
      - {when: year(opened) == nil, add: -100}
      - {when: amount / price == nil, add: 1000}
rules:
  - {id: high, when: risk >= 45, then: bad, counts: {good: 2, bad: 6}}
default: {then: good}
`

func TestDatesAreReadOnTheirOwnClock(t *testing.T) {
	engine := mustParse(t, scorecard)
	program, err := expr.Compile(eval.Source(engine.Rules()))
	must(t, err)
	late := time.Date(2023, 12, 31, 23, 30, 0, 0, time.FixedZone("", -8*3600))
	last := time.Date(9999, 12, 31, 0, 0, 0, 0, late.Location())
	for want, dates := range map[float64][]any{
		47:  {late, "2023-12-31T23:30:00-08:00", &late, sql.NullTime{Time: late, Valid: true}, sql.Null[time.Time]{V: late, Valid: true}},
		40:  {late.UTC(), "2023-12-31", last.Add(time.Hour)},
		-60: {last, "9999-12-31", nil, "never", time.Time{}, sql.NullTime{}, ""},
	} {
		for i, date := range dates {
			record := map[string]any{"amount": 7, "price": 2, "opened": date}
			d, err := engine.Decide(record)
			if score, _ := d.Score(); err != nil || score != want {
				t.Errorf("%v scores %v, %v; want %v", date, score, err, want)
			}
			if allocations := testing.AllocsPerRun(5, func() { _, _ = engine.Decide(record) }); allocations > 0 {
				t.Errorf("%T allocates", date)
			}
			if got, err := expr.Run(program, record); i < 2 && !reflect.DeepEqual(got, []any{d.Class, d.Rule, want}) {
				t.Errorf("%v in expr: %v, %v", date, got, err)
			}
		}
	}
	for _, date := range []any{"31/12/2023", "2023-02-29", 20231231, 1.5, true} {
		_, err := engine.Decide(map[string]any{"amount": 7, "price": 2, "opened": date})
		if err == nil || !strings.Contains(err.Error(), `"opened" must be a date`) {
			t.Errorf("%v: %v", date, err)
		}
	}
}

func TestADecisionHasItsProbabilityAndScore(t *testing.T) {
	engine := mustParse(t, scorecard)
	for price, want := range map[float64]string{
		-1: `"confidence":0.7,"probability":0.7,"score":900,`, 1: `"confidence":null,"probability":null,"score":-60,`,
	} {
		d, err := engine.Decide(map[string]any{"amount": 7, "price": price, "opened": nil})
		must(t, err)
		if text, err := json.Marshal(d); err != nil || !strings.Contains(string(text), want) {
			t.Errorf("got %s, %v", text, err)
		}
	}
}

func TestBindComputesWhatMatchDoes(t *testing.T) {
	type row struct {
		X1, X4 *float64
		X2     string
		X3     *bool
		D1     time.Time
		D2     sql.NullTime
	}
	for seed := range uint64(40) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 6, Features: 4, Dates: 2, Formulas: 3 + int(seed%2*12), Points: 30})
		engine := mustNew(t, rules)
		decider, err := eval.Bind[row](engine)
		must(t, err)
		var r row
		for _, record := range rulesettest.Records(seed, rules, 200) {
			r = row{X2: record[1].Text}
			if record[0].Present {
				r.X1 = &record[0].Number
			}
			if record[2].Present {
				r.X3 = new(record[2].Text == "true")
			}
			if record[3].Present {
				r.X4 = &record[3].Number
			}
			if record[4].Present {
				r.D1 = time.Unix(int64(record[4].Number)-3600, 0).In(time.FixedZone("", 3600))
			}
			r.D2 = sql.NullTime{Time: time.Unix(int64(record[5].Number), 0).UTC(), Valid: record[5].Present}
			d := decider.Decide(&r)
			if score, _ := d.Score(); d.Position != rules.Match(record) || score != record[rules.ScoreFeature()].Number {
				t.Fatalf("seed %d, %v: %+v", seed, record, d)
			}
		}
		if allocations := testing.AllocsPerRun(pooledRuns, func() { decider.Decide(&r) }); allocations > 0 {
			t.Fatalf("seed %d allocates", seed)
		}
	}
	type textual struct {
		Amount, Price int
		Opened        string
	}
	if _, err := eval.Bind[textual](mustParse(t, scorecard)); err == nil || !strings.Contains(err.Error(), "must be a time.Time") {
		t.Errorf("text for a date: %v", err)
	}
}

// The race detector drops a quarter of what is put in a pool. Over so many runs
// that stays under one allocation a run, which AllocsPerRun rounds down.
const pooledRuns = 1000
