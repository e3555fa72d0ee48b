package analysis

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// small returns a random rule set with few enough cases to try them all.
func small(seed uint64) *ruleset.RuleSet {
	return rulesettest.Rules(seed, rulesettest.Options{Rules: int(seed % 23), Features: 3 + int(seed%2), Values: 3, Awkward: seed%5 == 0})
}

// every yields each combination of the values, in one reused record.
func every(values [][]ruleset.Value) iter.Seq[ruleset.Record] {
	return func(yield func(ruleset.Record) bool) {
		record := make(ruleset.Record, len(values))
		var fill func(int) bool
		fill = func(feature int) bool {
			if feature == len(values) {
				return yield(record)
			}
			for _, record[feature] = range values[feature] {
				if !fill(feature + 1) {
					return false
				}
			}
			return true
		}
		fill(0)
	}
}

func classOf(rules *ruleset.RuleSet, record ruleset.Record) string {
	return rules.Rule(rules.Match(record)).Then
}

// alike tries every record on two rule sets with the features of the first,
// which must have all the thresholds.
func alike(rules, other *ruleset.RuleSet) bool {
	for record := range every(rulesettest.Values(rules)) {
		if classOf(rules, record) != classOf(other, record) {
			return false
		}
	}
	return true
}

func copyOf(rules *ruleset.RuleSet) *ruleset.RuleSet {
	c := *rules
	c.Features, c.Rules = slices.Clone(rules.Features), slices.Clone(rules.Rules)
	for i := range c.Rules {
		c.Rules[i].When = slices.Clone(c.Rules[i].When)
	}
	return &c
}

// recordOf reads values by column, over a base record, as the rules would.
func recordOf(rules *ruleset.RuleSet, base ruleset.Record, values map[string]any) ruleset.Record {
	record := make(ruleset.Record, len(rules.Features))
	copy(record, base)
	for i := range rules.Features {
		f := &rules.Features[i]
		switch v := values[f.Column].(type) {
		case bool:
			record[i] = f.Text(strconv.FormatBool(v))
		case float64:
			if record[i] = f.Number(v); f.Type != ruleset.Number {
				record[i] = f.Text(phrase.Number(v))
			}
		case string:
			record[i] = f.Text(v)
			if f.Type == ruleset.Number && record[i].Present {
				x, _ := strconv.ParseFloat(v, 64)
				record[i] = f.Number(x)
			}
			if date, ok := ruleset.ParseDate(v); ok && f.Type == ruleset.Date {
				record[i] = f.Number(date)
			}
		}
	}
	return record
}

// parse makes a rule set of features, and of rules written `TESTS => CLASS`.
// Its classes are a, b and c, and its default is a.
func parse(t *testing.T, features string, rules ...string) *ruleset.RuleSet {
	t.Helper()
	text := "format: 2\ntarget: {column: class, classes: [a, b, c]}\nfeatures: [" + features + "]\nrules: [\n"
	for _, rule := range rules {
		when, then, _ := strings.Cut(rule, " => ")
		text += "  {when: '" + when + "', then: " + then + "},\n"
	}
	parsed, err := ruleset.Parse([]byte(text + " ]\ndefault: {then: a}\n"))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// pigeonholes is hard to reason about: its rules decide b if any of n + 1
// columns is not one of n values or equals another, which is always.
func pigeonholes(n int) *ruleset.RuleSet {
	rules := &ruleset.RuleSet{Target: ruleset.Target{Column: "class", Classes: []string{"a", "b"}}, Default: ruleset.Rule{ID: "default", Then: "a"}}
	add := func(tests ...ruleset.Test) {
		rules.Rules = append(rules.Rules, ruleset.Rule{ID: "r" + strconv.Itoa(len(rules.Rules)+1), When: tests, Then: "b"})
	}
	var holes []float64
	for hole := range n {
		holes = append(holes, float64(hole))
	}
	for i := range n + 1 {
		name := "x" + strconv.Itoa(i)
		rules.Features = append(rules.Features, ruleset.Feature{Name: name, Column: name, Type: ruleset.Number})
		add(ruleset.Test{Feature: i, Kind: ruleset.NotIn, Numbers: holes, OrMissing: true})
		for j := range i {
			for _, hole := range holes {
				add(ruleset.Interval(i, hole, math.Nextafter(hole, 99)), ruleset.Interval(j, hole, math.Nextafter(hole, 99)))
			}
		}
	}
	return rules
}
