package eval_test

import (
	"database/sql"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/neurorule/nrhost/ruleset/eval"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// kinds names each rule after the value that it takes.
const kinds = `
format: 1
target: {column: y, classes: [a, b]}
features:
  - {name: n, type: number, missing: ["-999", "n/a"]}
  - {name: c, type: category, values: ["100", "clerk", "spare"], aliases: {"clerk": ["Clerk"]}, missing: ["?", "-1"]}
  - {name: b, type: boolean, missing: ["?", "9"]}
  - {name: untested, type: number}
rules:
  - {id: n=100, when: n == 100, then: a}
  - {id: n=0.1, when: n == 0.1, then: a}
  - {id: n=0, when: n == 0, then: a}
  - {id: n>1e308, when: n > 1e308, then: a}
  - {id: n=other, when: n != nil, then: a}
  - {id: c=100, when: c == 100, then: a}
  - {id: c=0, when: c == 0, then: a}
  - {id: c=long, when: c == "18446744073709551615", then: a}
  - {id: c=clerk, when: c == "clerk", then: a}
  - {id: c=other, when: c != "clerk", then: a}
  - {id: b=true, when: b == true, then: a}
  - {id: b=false, when: b != true, then: a}
default: {then: b}
`

const missing = "default"

func mustParse(t testing.TB, text string, options ...eval.Option) *eval.Engine {
	t.Helper()
	engine, err := eval.Parse([]byte(text), options...)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

func only(column string, value any) map[string]any {
	record := map[string]any{"n": nil, "c": nil, "b": nil}
	record[column] = value
	return record
}

type (
	euros float64
	job   string
	flag  bool
)

func TestDecideTakesEveryGoTypeWithoutAllocating(t *testing.T) {
	hundreds := []any{
		100, int8(100), int16(100), int32(100), int64(100), uint(100), uint8(100), uint16(100), uint32(100), uint64(100),
		100.0, float32(100), euros(100), time.Duration(100), new(100), new(new(100.0)), new(any(100)),
		json.Number("100"), json.Number("100.00"), json.Number("1e2"),
		sql.NullInt64{Int64: 100, Valid: true}, &sql.Null[euros]{V: 100, Valid: true},
	}
	blanks := []any{nil, "", math.NaN(), float32(math.NaN()), (*int)(nil), json.Number(""), sql.NullInt64{Int64: 100}}
	engine := mustParse(t, kinds)
	for _, c := range []struct {
		column, rule string
		values       []any
	}{
		{"n", "n=100", hundreds},
		{"n", "n=0.1", []any{0.1, float32(0.1), json.Number("0.1")}},
		{"n", "n=0", []any{0, math.Copysign(0, -1), json.Number("-0")}},
		{"n", "n>1e308", []any{math.Inf(1), float32(math.Inf(1)), math.MaxFloat64}},
		{"n", "n=other", []any{float64(float32(0.1)), math.Inf(-1), uint64(math.MaxUint64), -999.5}},
		{"n", missing, append(blanks, -999, json.Number("-999.0"), "n/a", "-999")},
		{"c", "c=100", append(hundreds, "100")},
		{"c", "c=0", []any{0, math.Copysign(0, -1), json.Number("-0")}},
		{"c", "c=long", []any{uint64(math.MaxUint64), json.Number("18446744073709551615")}},
		{"c", "c=clerk", []any{"clerk", "Clerk", job("clerk"), new("clerk"), sql.NullString{String: "clerk", Valid: true}}},
		{"c", "c=other", []any{"CLERK", "clerk ", "100.0", "0100", math.MinInt64, json.Number("18446744073709551614")}},
		{"c", missing, append(blanks, "?", -1)},
		{"b", "b=true", []any{true, flag(true), new(true), sql.NullBool{Bool: true, Valid: true}}},
		{"b", "b=false", []any{false, sql.NullBool{Valid: true}}},
		{"b", missing, append(blanks, "?", 9)},
		{"untested", missing, []any{"anything", []int{1}}},
	} {
		for _, value := range c.values {
			record := only(c.column, value)
			if d, err := engine.Decide(record); err != nil || d.Rule != c.rule {
				t.Errorf("%s = %#v: rule %q, %v; want %s", c.column, value, d.Rule, err, c.rule)
			}
			if n := testing.AllocsPerRun(10, func() { _, _ = engine.Decide(record) }); n > 0 {
				t.Errorf("%s = %#v: %v allocations", c.column, value, n)
			}
		}
	}
}

func TestWrongTypesAreErrorsThatNameTheColumn(t *testing.T) {
	var loop any
	loop = &loop
	engine := mustParse(t, kinds)
	for _, c := range []struct {
		column string
		value  any
		want   string
	}{
		{"n", "12", `"n" must be a number, not text`},
		{"n", true, `"n" must be a number, not a boolean`},
		{"n", []byte("12"), `"n" must be a number, not a list`},
		{"n", map[string]any{}, `"n" must be a number, not an object`},
		{"n", 12i, `"n" must be a number, not complex128`},
		{"n", sql.NullTime{Valid: true}, `"n" must be a number, not time.Time`},
		{"n", loop, `"n" must be a number, not a chain of pointers`},
		{"n", json.Number("1e999"), `"n" is too large for a 64-bit float`},
		{"n", json.Number("twelve"), `"n" must be a number, not a json.Number that holds no number`},
		{"c", 1.5, `"c" must be text or a whole number, not a fraction`},
		{"c", 1e17, `"c" must be text or a whole number, not a float too large to have exact digits`},
		{"c", float32(16777217), `"c" must be text or a whole number, not a float too large to have exact digits`},
		{"c", false, `"c" must be text or a whole number, not a boolean`},
		{"b", "true", `"b" must be true or false, not text`},
		{"b", 1, `"b" must be true or false, not a number`},
		{"b", 9.5, `"b" must be true or false, not a fraction`},
	} {
		record := only(c.column, c.value)
		d, err := engine.Decide(record)
		field, ok := errors.AsType[*eval.FieldError](err)
		if !ok || field.Column != c.column || err.Error() != c.want || d != (eval.Decision{}) {
			t.Errorf("%s = %T: %+v, %v; want %s", c.column, c.value, d, err, c.want)
		}
		if _, err := engine.Explain(record); err == nil || err.Error() != c.want {
			t.Errorf("Explain with %s = %T: %v; want %s", c.column, c.value, err, c.want)
		}
	}
}

func TestAnAbsentKeyIsAnErrorUnlessAllowed(t *testing.T) {
	strict, err := eval.Load("testdata/loans.yaml")
	if err != nil {
		t.Fatal(err)
	}
	lenient := mustNew(t, strict.Rules(), eval.AbsentIsMissing())
	for key, want := range map[string]string{
		"income":        `"Yearly income" is absent, but the record has "income"`,
		"yearly_income": `"Yearly income" is absent, but the record has "yearly_income"`,
		"colour":        `"Yearly income" is absent; a missing value is given as null (nil in Go)`,
	} {
		// The first rule decides without the income, and must not hide the fault.
		record := map[string]any{"age": 45, "job": "clerk", key: 30000}
		if d, err := strict.Decide(record); err == nil || err.Error() != want {
			t.Errorf("with %s: %+v, %v; want %s", key, d, err, want)
		}
		record["age"] = 30
		if d, err := lenient.Decide(record); err != nil || d.Rule != "low-income" {
			t.Errorf("with %s and AbsentIsMissing: %+v, %v", key, d, err)
		}
	}
	if _, err := strict.Decide(nil); err == nil {
		t.Error("a nil map was decided")
	}
}

func TestADecisionNamesAnUnseenCategory(t *testing.T) {
	engine := mustParse(t, kinds)
	for value, want := range map[any]string{"pilot": "c", 7: "c", "spare": "", "Clerk": "", "?": "", nil: "", 0: ""} {
		if d, _ := engine.Decide(only("c", value)); d.Unseen != want {
			t.Errorf("c = %v: Unseen is %q, want %q", value, d.Unseen, want)
		}
	}
	unlisted := mustParse(t, strings.Replace(kinds, `values: ["100", "clerk", "spare"], `, "", 1))
	if d, _ := unlisted.Decide(only("c", "pilot")); d.Unseen != "" || d.Rule != "c=other" {
		t.Errorf("without `values`: %+v", d)
	}
}

func TestARuleWithoutCountsHasNoConfidence(t *testing.T) {
	engine := mustParse(t, kinds)
	d, _ := engine.Decide(only("n", 100))
	text, err := json.Marshal(d)
	want := `{"decision":"a","rule":"n=100","confidence":null,"version":"` + engine.Version() + `"}`
	if err != nil || string(text) != want || d.Confidence != 0 || d.Probabilities() != nil {
		t.Errorf("%+v is %s, %v; want %s", d, text, err, want)
	}
}

func TestWideAndLongRuleSetsDecideWithoutAllocating(t *testing.T) {
	rules := rulesettest.Rules(1, rulesettest.Options{Rules: 600, Features: 80})
	engine := mustNew(t, rules)
	for _, record := range rulesettest.Records(1, rules, 10) {
		values := rulesettest.Map(rules, record)
		decide := func() { _, _ = engine.Decide(values) }
		if n := testing.AllocsPerRun(pooledRuns, decide) + testing.AllocsPerRun(pooledRuns, func() { engine.DecideRecord(record) }); n > 0 {
			t.Fatalf("%v allocations", n)
		}
	}
}
