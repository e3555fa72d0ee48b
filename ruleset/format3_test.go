package ruleset_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/eval"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

const scaledCard = `format: 3
target: {column: Status, classes: [good, bad], positive: bad, score: points, score_order: descending, calibration: {intercept: 16.882, slope: -0.034657}}
features:
  - {name: usage, type: number, missing: ["-1"], special: [-9, -8], reason_code: R01, reason: High balances}
  - {name: job, type: category}
  - {name: points, base: 600, points: [{when: usage >= 60, add: -20}, {when: usage == -9, add: -40}]}
rules:
  - {id: student, when: job == "student", then: bad, counts: {good: 5, bad: 3}}
  - {id: decline, when: points < 590, then: bad}
default: {then: good}
`

func TestABandHasTheProbabilityOfItsScore(t *testing.T) {
	engine, err := eval.Parse([]byte(scaledCard))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		usage              float64
		job                string
		score, probability float64
	}{{10, "clerk", 600, 1.0 / 51}, {70, "clerk", 580, 1.0 / 26}, {-9, "clerk", 560, 1 / 13.5}, {-9, "student", 560, 0.4}} {
		d, err := engine.Decide(map[string]any{"usage": c.usage, "job": c.job})
		score, _ := d.Score()
		probability, _ := d.Probability()
		if err != nil || score != c.score || math.Abs(probability-c.probability) > 1e-4 || math.Abs(d.Probabilities()["good"]+probability-1) > 1e-12 {
			t.Errorf("%+v: got the score %v and the probabilities %v, %v; %v", c, score, probability, d.Probabilities(), err)
		}
	}
}

func TestFormat3KeysAreValidated(t *testing.T) {
	for _, c := range []struct{ old, new, expected string }{
		{"format: 3", "format: 2", "`special` needs `format: 3`"},
		{"order: descending", "order: down", "must be ascending or descending"},
		{"score_order: descending, ", "", "must be above 0 without"},
		{"slope: -0.034657", "slope: 0.03", "must be below 0 with"},
		{", slope: -0.034657", "", "has no `slope`"},
		{"score: points, ", "", "`calibration` needs `score`"},
		{"[-9, -8]", "[-9, -1]", "-1 is both special and missing"},
		{"[-9, -8]", "[-9, -9]", "given twice"},
		{"[-9, -8]", "[n/a]", "must be a number"},
		{"type: category", "type: category, special: [1]", "`special` is only for a number"},
		{"type: category", "type: category, base: 1", "`base` is only for points"},
		{"base: 600", "base: 600.5", "must be a whole number"},
		{"base: 600", "base: 1000000000", "more than the limit"},
		{"base: 600", "reason_code: X", "only for a column or a named formula"},
		{"R01", "R01;R02", "joins codes"},
	} {
		if _, err := ruleset.Parse([]byte(strings.Replace(scaledCard, c.old, c.new, 1))); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%s: got %v, expected %s", c.new, err, c.expected)
		}
	}
}

func TestScaledRulesSurviveTheFileAndTheEngine(t *testing.T) {
	for seed := range uint64(40) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 5, Formulas: 2, Points: 10, Scaled: true})
		text, err := rules.Marshal()
		if err != nil {
			t.Fatal(err)
		}
		engine, err := eval.Parse(text)
		if err != nil || !reflect.DeepEqual(engine.Rules().Features, rules.Features) || !reflect.DeepEqual(engine.Rules().Target, rules.Target) {
			t.Fatalf("seed %d: %v after\n%s", seed, err, text)
		}
		records := rulesettest.Records(seed, rules, 30)
		rows := rulesettest.Table(rules, records)
		rows.Derive(rules.Features)
		for row, record := range records {
			d, expected := engine.DecideRecord(record), rules.Derive(record)[rules.ScoreFeature()].Number
			if score, _ := d.Score(); score != expected || d.Position != rules.Match(record) || rows.Columns[rules.ScoreFeature()].Numbers[row] != expected {
				t.Fatalf("seed %d: %v scores %v, expected %v", seed, record, score, expected)
			}
		}
	}
}
