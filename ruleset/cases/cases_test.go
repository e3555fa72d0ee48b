package cases_test

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
	"github.com/neurorule/nrhost/ruleset/cases"
	"github.com/neurorule/nrhost/ruleset/eval"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

func parse(t *testing.T, features, rules string) *ruleset.RuleSet {
	t.Helper()
	rs, err := ruleset.Parse(fmt.Appendf(nil,
		"format: 2\ntarget: {column: out, classes: [a, b]}\nfeatures: [%s]\nrules: [%s]\ndefault: {then: b}\n", features, rules))
	if err != nil {
		t.Fatal(err)
	}
	return rs
}

// differs reports whether any case would catch an engine that runs other rules.
func differs(t *testing.T, all []cases.Case, other *ruleset.RuleSet) bool {
	t.Helper()
	engine, err := eval.New(other)
	if err != nil {
		t.Fatal(err)
	}
	return slices.ContainsFunc(all, func(c cases.Case) bool {
		d, err := engine.Decide(c.Values)
		if err != nil {
			t.Fatal(err)
		}
		return d.Class != c.Decision || d.Rule != c.Rule
	})
}

func TestEveryLiveRuleHasACase(t *testing.T) {
	for seed := range uint64(40) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: int(seed * seed / 8), Awkward: seed%2 == 0})
		if seed%3 == 1 {
			rules = rulesettest.Rules(seed, rulesettest.Options{Rules: 8, Formulas: 3, Dates: 2, Points: int(seed % 2 * 6)})
		}
		all := cases.For(rules)
		if differs(t, all, rules) {
			t.Errorf("seed %d: a case has the wrong answer", seed)
		}
		accounted := map[string]bool{}
		for _, c := range all {
			accounted[c.Rule] = true
		}
		for _, finding := range analysis.Check(t.Context(), rules, analysis.DefaultLimit).Findings {
			if finding.Kind == analysis.Dead || finding.Kind == analysis.Contradictory {
				accounted[rules.Rule(finding.Position).ID] = true
			}
		}
		for position := range len(rules.Rules) + 1 {
			if id := rules.Rule(position).ID; !accounted[id] {
				t.Errorf("seed %d: no case reaches %s", seed, id)
			}
		}
	}
}

func TestCasesCatchSmallFaults(t *testing.T) {
	const features = `{name: x, type: number, missing: ["7", "n/a"]}, {name: y, type: number},
  {name: job, type: category, aliases: {clerk: [Clerk]}, missing: ["?"]}`
	// The first rule hides the second's upper end, unless y is chosen to get past it.
	const rules = `{when: x >= 9 and y < 5, then: b}, {when: 1 <= x <= 10 and job != "nurse", then: a},
  {when: (y == nil or y == 3) and job == "clerk", then: a}`
	all := cases.For(parse(t, features, rules))
	for _, fault := range [][2]string{
		{"x <= 10", "x < 10"}, {"x <= 10", "x <= 10.000000000000002"}, {"1 <= x", "1 < x"}, {"y == 3", "3 <= y < 4"},
		{`job != "nurse"`, `(job == nil or job != "nurse")`}, {`job != "nurse"`, `job == "clerk"`}, {"(y == nil or y == 3)", "y == 3"},
		{"x >= 9", "9 <= x <= 1.7976931348623157e308"}, {`"7", `, ""}, {"[Clerk]", "[]"}, {`["?"]`, "[]"},
	} {
		faulty := parse(t, strings.Replace(features, fault[0], fault[1], 1), strings.Replace(rules, fault[0], fault[1], 1))
		if !differs(t, all, faulty) {
			t.Errorf("no case tells %s from %s", fault[0], fault[1])
		}
	}
}

func TestUnseenCategoryIsUnseen(t *testing.T) {
	rules := parse(t, `{name: x, type: category, values: [unseen], missing: [unseen2]}`, `{when: x != "unseen3", then: a}`)
	if !slices.ContainsFunc(cases.For(rules), func(c cases.Case) bool { return c.Values["x"] == "unseen4" && c.Rule == "r1" }) {
		t.Error(cases.For(rules))
	}
}

func TestBigRuleSetsKeepTheLimits(t *testing.T) {
	const n = 2000
	rules := parse(t, "", "")
	for i := range n {
		name := fmt.Sprint("x", i)
		rules.Features = append(rules.Features, ruleset.Feature{Name: name, Column: name, Type: ruleset.Number})
		rules.Rules = append(rules.Rules, ruleset.Rule{ID: name, When: []ruleset.Test{ruleset.Interval(i, 1, math.Inf(1))}, Then: "a"})
	}
	all := cases.For(rules)
	if want := cases.MaxValues / n; len(all) != want || all[want-1].Rule != rules.Rules[want-1].ID {
		t.Errorf("got %d cases, want one for each of the first %d rules", len(all), want)
	}
}

func TestWrite(t *testing.T) {
	rules := parse(t, `{name: x, column: expected_rule, type: number, missing: ["n/a"]}, {name: unused, type: boolean}`,
		`{id: "low, \"very\"", when: x < 0.3, then: a}`)
	var out bytes.Buffer
	if err := cases.Write(&out, rules); err != nil {
		t.Fatal(err)
	}
	const want = `expected_rule,out,expected_rule_
0,a,"low, ""very"""
0.3,b,default
0.29999999999999993,a,"low, ""very"""
0.30000000000000004,b,default
,b,default
NaN,b,default
-Infinity,a,"low, ""very"""
Infinity,b,default
n/a,b,default
`
	if out.String() != want {
		t.Errorf("got:\n%s", &out)
	}
}

func TestWrittenTextStaysText(t *testing.T) {
	rules := parse(t, `{name: x, column: "@x", type: category}`, `{id: "=id", when: 'x in ["=1+1", "-2+3", "-5"]', then: a}`)
	var guarded, raw bytes.Buffer
	if err := errors.Join(cases.Write(&guarded, rules), cases.WriteRaw(&raw, rules)); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"'@x,out,expected_rule", "'=1+1,b,default", "'-2+3,b,default", "-5,a,'=id"} {
		if !slices.Contains(strings.Split(guarded.String(), "\n"), line) {
			t.Errorf("no line %s in:\n%s", line, &guarded)
		}
	}
	if !strings.Contains(raw.String(), "\n=1+1,a,=id\n") {
		t.Errorf("raw:\n%s", &raw)
	}
}

func TestCasesCatchFaultsInDerivedFeatures(t *testing.T) {
	const features = `{name: x, type: number}, {name: y, type: number, missing: ["-9"]}, {name: d, type: date}, {name: e, type: date},
  {name: ratio, formula: x / y}, {name: sum, points: [{when: ratio > 7.5, add: 3}, {when: 'days(d, e) >= 30 and x < 40', add: 4}, {when: y == nil, add: 1}]}`
	const rules = `{when: 0.3 < x + y <= 0.5, then: b}, {when: month(d) == 2 and day(d) > 28, then: b}, {when: sum >= 4, then: a}, {when: sum == 3, then: b},
  {when: (ratio == nil or ratio < -2), then: a}`
	all := cases.For(parse(t, features, rules))
	for _, fault := range [][2]string{
		{"0.3 <", "0.3 <="}, {"<= 0.5", "<= 0.500001"}, {"> 7.5", ">= 7.5"}, {">= 30", "> 30"}, {">= 30", ">= 29"}, {"x < 40", "x <= 40"},
		{"add: 4", "add: 3"}, {"> 28", "> 29"}, {"x / y}", "x / y, decimals: 2}"}, {`["-9"]`, "[]"},
		{"(ratio == nil or ratio < -2)", "ratio < -2"},
	} {
		faulty := parse(t, strings.Replace(features, fault[0], fault[1], 1), strings.Replace(rules, fault[0], fault[1], 1))
		if !differs(t, all, faulty) {
			t.Errorf("no case tells %s from %s", fault[0], fault[1])
		}
	}
}

func TestADayThatStandsForMissingIsMissingInItsCase(t *testing.T) {
	rules := parse(t, `{name: closed, type: date, missing: ["9999-12-31"]}`, `{when: year(closed) >= 2000, then: a}`)
	all := cases.For(rules)
	if differs(t, all, rules) || !slices.ContainsFunc(all, func(c cases.Case) bool { return c.Values["closed"] == "9999-12-31" }) {
		t.Error(all)
	}
}

func TestCasesOfAScaledCardCatchAWrongBase(t *testing.T) {
	rules, err := ruleset.Parse([]byte(`format: 3
target: {column: out, classes: [a, b], positive: a, score: sum, score_order: descending, calibration: {intercept: 17, slope: -0.03}}
features:
  - {name: x, type: number, special: [-9]}
  - {name: y, type: number}
  - {name: sum, base: 600, points: [{when: x >= 60, add: -20}, {when: x == -9, add: -40}, {when: y < 25, add: -1}]}
rules: [{id: low, when: sum < 580, then: a}]
default: {then: b}
`))
	if err != nil {
		t.Fatal(err)
	}
	all := cases.For(rules)
	if !slices.ContainsFunc(all, func(c cases.Case) bool { return c.Values["x"] == -9.0 && c.Rule == "low" }) {
		t.Errorf("no case has the special value: %v", all)
	}
	for _, base := range []int{0, 599, 600, 601} {
		other := rules.Clone()
		other.Features[2].Base = base
		if isCaught := differs(t, all, other); isCaught != (base != 600) {
			t.Errorf("with base %d, some case differs: %v", base, isCaught)
		}
	}
}
