package ruleset_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

const credit = `format: 2
target:
  column: "Status"
  classes: ["good", "bad"]
  positive: "bad"
  score: risk
features:
  - {name: age, type: number}
  - {name: amount, column: "Loan amount", type: number}
  - {name: price, type: number, missing: ["-1"]}
  - {name: income, type: number, monotone: "good"}
  - {name: records, type: boolean}
  - {name: opened, type: date}
  - {name: applied, type: date}
  - {name: spare, type: number}
  - {name: ltv, formula: amount / price}
  - {name: tenure, formula: 'days(opened, applied)', decimals: 0}
  - name: risk
    points:
      - {id: p1, when: records == true, add: 45, reason: "Adverse records"}
      - {id: p2, when: ltv >= 0.8 and tenure < 365, add: 20}
      - {id: p3, when: income / 12 >= 7500, add: -15}
rules:
  - id: minor
    when: age < 18
    then: "bad"
  - id: large
    when: amount - 0.5 * price > 20000
    then: "good"
  - id: high
    when: risk >= 45
    then: "bad"
    counts: {"good": 120, "bad": 260}
default: {then: "good", counts: {"good": 2600, "bad": 190}}
`

// recordOf takes numbers, booleans and ISO dates by the inputs' names.
func recordOf(rs *ruleset.RuleSet, values map[string]any) ruleset.Record {
	record := make(ruleset.Record, len(rs.Features))
	for i, f := range rs.Features {
		switch v := values[f.Name].(type) {
		case float64:
			record[i] = f.Number(v)
		case bool:
			record[i] = f.Text(map[bool]string{true: ruleset.True, false: ruleset.False}[v])
		case string:
			record[i].Number, record[i].Present = ruleset.ParseDate(v)
		}
	}
	return record
}

func TestFormat2RoundTripsAndKnowsItsParts(t *testing.T) {
	rs := mustParse(t, credit)
	if data, err := rs.Marshal(); err != nil || string(data) != credit {
		t.Fatalf("wrote\n%s\nerror %v", data, err)
	}
	labels := func(features []int) string {
		var names []string
		for _, i := range features {
			names = append(names, rs.Label(i))
		}
		return strings.Join(names, "; ")
	}
	if got := labels(rs.Used()); got != "age; Loan amount; price; income; records; opened; applied" {
		t.Errorf("used: %s", got)
	}
	if got := labels(rs.Tested()); got != "age; records; ltv; tenure; income / 12; risk; amount - 0.5 * price" {
		t.Errorf("tested: %s", got)
	}
	if got := rs.Conditions(); got != 3+4+(2+2+1+2) {
		t.Errorf("%d conditions", got)
	}
	if line := ruleset.FeatureLine([]byte(credit), "spare"); line != 15 {
		t.Errorf("spare is on line %d", line)
	}
	if !reflect.DeepEqual(rs.Clone(), rs) {
		t.Error("a clone differs")
	}
}

func TestPointsAreSummedAndRanked(t *testing.T) {
	rs := mustParse(t, credit)
	values := map[string]any{
		"amount": 80.0, "price": 100.0, "income": 90000.0, "records": true, "opened": "2023-03-01T23:00", "applied": "2024-02-28", "risk": -500.0,
	}
	record := recordOf(rs, values)
	if score := rs.Derive(record)[rs.ScoreFeature()]; score.Number != 50 || rs.Match(record[:8]) != 2 {
		t.Errorf("score %v, rule %d", score, rs.Match(record))
	}
	if score := rs.Derive(nil)[rs.ScoreFeature()]; score != (ruleset.Value{Present: true}) {
		t.Errorf("an empty record scores %v", score)
	}
	ranks := []float64{rs.Rank(1, 900), rs.Rank(3, math.NaN()), rs.Rank(3, -15), rs.Rank(3, 20), rs.Rank(2, 45), rs.Rank(0, -900)}
	if !slices.IsSorted(ranks) || len(slices.Compact(ranks)) != 6 {
		t.Errorf("ranks %v", ranks)
	}
	if p, _ := rs.Probability(&rs.Default); p != 191.0/2792 {
		t.Errorf("probability %v", p)
	}
}

func TestFormulaValues(t *testing.T) {
	rs := mustParse(t, credit)
	record := rs.Derive(recordOf(rs, map[string]any{
		"age": 0.1, "amount": 0.2, "price": 3.0, "income": math.Inf(1), "opened": "1969-12-28T23:59:59+05:00", "applied": "2024-02-29",
	}))
	missing := math.NaN()
	for text, want := range map[string]float64{
		"age + amount": 0.3, "7 / 2 * price": 10.5, "2 / price": 0.666667, "ltv * 1000": 66.667, "-price / 2000000": -0.000001,
		"min(price, 5, amount)": 0.2, "max(-price, -4)": -3, "abs(age - price)": 2.9, "price * 1e15 + 0.5": 3e15 + 0.5,
		"age / (price - 3)": missing, "1 / income": missing, "min(income, 1)": missing, "spare * 0": missing, "1 / (price * 1e308)": missing,
		"year(opened)": 1969, "month(opened)": 12, "day(applied)": 29, "weekday(opened)": 7, "weekday(applied)": 4, "hour(opened)": 23,
		"hour(applied)": 0, "days(applied, opened)": -19786,
	} {
		formula, err := rs.ParseFormula(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		f := ruleset.FormulaFeature("f", formula)
		if got := f.Compute(record); got != f.Number(want) {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
		if got := f.Compute(make(ruleset.Record, len(record))); got.Present {
			t.Errorf("%s = %v without operands", text, got)
		}
	}
}

func TestFormulasInTextAndWords(t *testing.T) {
	for text, words := range map[string]string{
		"age - (amount - price) > 0":      "age minus (Loan amount minus price) is over 0",
		"(age + price) * -2 <= 1":         "(age plus price) times -2 is at most 1",
		"-(-age) == nil":                  "minus (minus age) is missing",
		"1 <= abs(age - price) / age < 2": "(the absolute value of (age minus price)) divided by age is at least 1 and under 2",
		"month(opened) in [6, 7]":         "the month of opened is one of 6, 7",
		"(ltv == nil or ltv > 1)":         "ltv (Loan amount divided by price) is missing or over 1",
	} {
		rs := mustParse(t, credit)
		tests, err := rs.ParseWhen(text)
		if err != nil || rs.FormatWhen(tests) != text || rs.Words(tests[0]) != words {
			t.Errorf("%s: %s / %s / %v", text, rs.FormatWhen(tests), rs.Words(tests[0]), err)
		}
	}
}

func TestFormat2ProblemsHaveLines(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"format: 2", "format: 1", "line 16, column 26: `formula` needs `format: 2`"},
		{"format: 2", "format: 1", "line 28, column 18: in `when`: a formula needs `format: 2`"},
		{"amount / price}", "amount / prise}", `line 16, column 35: in ` + "`formula`" + `: unknown feature "prise" (did you mean "price"?)`},
		{"amount / price}", "amount / tenure}", "line 16, column 35: in `formula`: tenure is not above"},
		{"amount / price}", "amount / records}", "records is a boolean"},
		{"amount / price}", "applied - opened}", "applied is a date; use year(applied)"},
		{"amount / price}", "month(age)}", "a date is needed"},
		{"amount / price}", "month(5)}", "only the names of date features"},
		{"amount / price}", "mnth(opened)}", `did you mean "month"`},
		{"amount / price}", "days(opened)}", "takes two arguments"},
		{"amount / price}", "days(opened, applied)}", "single quotes"},
		{"amount / price}", "1 + 2}", "needs the `name` of a feature"},
		{"amount / price}", "age" + strings.Repeat(" + 1", 500) + "}", "at most 1000"},
		{"amount / price}", "amount / price, column: x}", "only for a column"},
		{"decimals: 0", "decimals: 16", "line 17, column 64: `decimals` must be from 0 to 15"},
		{"tenure < 365", "tenure < 365.25", "write `- {name: tenure, formula: 'days(opened, applied)', decimals: 2}`"},
		{"> 20000", "> 0.1234567", "{name: amount_0_5_price, formula: 'amount - 0.5 * price', decimals: 7}"},
		{"age < 18", "opened == nil", "opened is a date"},
		{"add: 20", "add: 2.5", "line 21, column 58: `add` must be a whole number"},
		{"add: 20", "add: 2000000000", "limit of 1000000000 points"},
		{"id: p2", "id: p1", "line 21, column 9: the item at line 20 has the id"},
		{"records == true", "risk > 1", "risk is not above"},
		{"score: risk", "score: rsik", `line 6, column 10: unknown feature "rsik"`},
		{"score: risk", "score: records", "needs a number"},
		{"  positive: \"bad\"\n", "", "needs `positive`"},
		{`monotone: "good"`, `monotone: "fine"`, "line 11, column 44"},
		{"type: boolean", `type: boolean, monotone: "good"`, "only for a number"},
	} {
		_, err := ruleset.Parse([]byte(strings.Replace(credit, c.old, c.new, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40s: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestAnUnusedDateLeavesAFileInFormat1(t *testing.T) {
	rs := mustParse(t, loans)
	rs.Features = append(rs.Features, ruleset.Feature{Name: "opened", Column: "opened", Type: ruleset.Date})
	if data, err := rs.Marshal(); err != nil || string(data) != loans {
		t.Errorf("wrote\n%s\nerror %v", data, err)
	}
	if data, err := rs.MarshalAs(2); err != nil || !reflect.DeepEqual(mustParse(t, string(data)), rs) {
		t.Errorf("wrote\n%s\nerror %v", data, err)
	}
}

func TestDatesCountAsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"2024-02-29": "2024-02-29", "0001-01-01 00:00": "0001-01-01", "9999-12-31T23:59:59.999Z": "9999-12-31T23:59:59",
		"2024-01-01T00:30:00+14:00": "2024-01-01T00:30:00", "2024-01-01 23:30:00-08": "2024-01-01T23:30:00",
		"2023-02-29": "", "2024-13-01": "", "0000-01-01": "", "2024-1-1": "", "01/02/2024": "", "2024-01-01T": "", "2024-01-01T24:00": "",
		"2024-01-01T10:00:00+1": "", "2024-01-01 10:00 PM": "", "20240101": "", "": "",
	} {
		date, ok := ruleset.ParseDate(text)
		if ok != (want != "") || ok && ruleset.FormatDate(date) != want {
			t.Errorf("%q read as %s, %v", text, ruleset.FormatDate(date), ok)
		}
	}
	late := time.Date(2023, 12, 31, 23, 30, 0, 5, time.FixedZone("", -8*3600))
	if got := ruleset.FormatDate(ruleset.DateOf(late)); got != "2023-12-31T23:30:00" {
		t.Errorf("got %s", got)
	}
}

func TestRandomFormat2SurvivesItsFileAndTables(t *testing.T) {
	for seed := range uint64(40) {
		rs := rulesettest.Rules(seed, rulesettest.Options{Rules: 6, Dates: 2, Formulas: 4, Points: int(seed % 2 * 6), Awkward: seed%3 == 0})
		data, err := rs.Marshal()
		if err != nil || rs.Validate() != nil {
			t.Fatal(err, rs.Validate())
		}
		again, records := mustParse(t, string(data)), rulesettest.Records(seed, rs, 1100)
		table := rulesettest.Table(rs, records)
		table.Columns = table.Columns[:10]
		table.Derive(rs.Features)
		for row, record := range records {
			if !slices.Equal(again.Derive(record), record) || !slices.Equal(table.Record(row), record) || again.Match(record) != rs.Match(record) {
				t.Fatalf("row %d: %v\nin the table: %v\n%s", row, record, table.Record(row), data)
			}
		}
	}
}

func TestValidateFindsFaultsInMemory(t *testing.T) {
	for want, spoil := range map[string]func(rs *ruleset.RuleSet){
		"rules[0].when: tests feature 99":         func(rs *ruleset.RuleSet) { rs.Rules[0].When[0].Feature = 99 },
		"rules[0].when: a threshold must be":      func(rs *ruleset.RuleSet) { rs.Rules[0].When[0].High.Value = math.NaN() },
		"records is a boolean, and the test":      func(rs *ruleset.RuleSet) { rs.Rules[0].When[0].Feature = 4 },
		"rules[1].when: `when` is empty":          func(rs *ruleset.RuleSet) { rs.Rules[1].When = nil },
		`default.then: "" is not one of`:          func(rs *ruleset.RuleSet) { rs.Default.Then = "" },
		"one entry for each class":                func(rs *ruleset.RuleSet) { rs.Default.Counts = []int64{1} },
		"features[8].formula: a formula may use":  func(rs *ruleset.RuleSet) { rs.Features[8].Formula = ruleset.Ref(9) },
		"features[8].formula: the formula is mal": func(rs *ruleset.RuleSet) { rs.Features[8].Formula = ruleset.Call(ruleset.OpAdd) },
	} {
		rs := mustParse(t, credit)
		spoil(rs)
		if err := rs.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
