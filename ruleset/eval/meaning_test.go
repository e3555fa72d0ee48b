package eval_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/vm"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/eval"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

func mustNew(t testing.TB, rules *ruleset.RuleSet, options ...eval.Option) *eval.Engine {
	t.Helper()
	engine, err := eval.New(rules, options...)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

// checkMeaning holds every way into the index against RuleSet.Match on all the
// records, and against expr's VM on about vmRecords of them.
func checkMeaning(t *testing.T, rules *ruleset.RuleSet, records []ruleset.Record, vmRecords int) {
	t.Helper()
	engine := mustNew(t, rules)
	program, err := expr.Compile(eval.Source(rules), expr.MaxNodes(0))
	if err != nil {
		t.Fatalf("%.500v", err)
	}
	var machine vm.VM
	positions, scores := make([]int32, len(records)), make([]float64, len(records))
	engine.ScoreTable(rulesettest.Table(rules, records), positions, scores)
	for row, record := range records {
		want := rules.Match(record)
		rule := rules.Rule(want)
		values := rulesettest.Respelled(uint64(row), rules, record)
		d, err := engine.Decide(values)
		if err != nil || d.Position != want || d.Class != rule.Then || d.Rule != rule.ID {
			t.Fatalf("Decide(%v) = %+v, %v; want rule %s", values, d, err, rule.ID)
		}
		if got := engine.DecideRecord(record); got != d || int(positions[row]) != want {
			t.Fatalf("%v: DecideRecord = %+v and MatchTable = %d, want %+v", values, got, positions[row], d)
		}
		result := []any{rule.Then, rule.ID}
		if feature := rules.ScoreFeature(); feature >= 0 {
			score, f := record[feature], &rules.Features[feature]
			if got, known := d.Score(); got != score.Number || known != score.Present || f.Number(scores[row]) != score {
				t.Fatalf("%v: the score is %v, and %v in a table; want %v", values, got, scores[row], score)
			}
			result = append(result, map[bool]any{true: score.Number}[score.Present])
		}
		if row%(len(records)/vmRecords+1) != 0 {
			continue
		}
		if got, err := machine.Run(program, values); err != nil || !reflect.DeepEqual(got, result) {
			t.Fatalf("expr on %v = %v, %.500v; want %v", values, got, err, result)
		}
		read, err := engine.Record(values)
		for _, feature := range rules.Used() {
			if err != nil || read[feature] != record[feature] {
				t.Fatalf("Record(%v) = %v, %v; want %v", values, read, err, record)
			}
		}
	}
}

func TestSmallRuleSetsMeanWhatMatchAndExprSay(t *testing.T) {
	for seed := range uint64(200) {
		options := rulesettest.Options{Rules: int(seed % 25), Features: 1 + int(seed%13), Awkward: seed%2 == 0}
		rules := rulesettest.Rules(seed, options)
		records := append(rulesettest.Probes(seed, rules), rulesettest.Records(seed, rules, 50)...)
		checkMeaning(t, rules, records, 1<<30)
	}
}

func TestFormulasAndPointsMeanWhatMatchAndExprSay(t *testing.T) {
	for seed := range uint64(120) {
		options := rulesettest.Options{Rules: int(seed % 7), Features: 4, Dates: int(seed % 3), Formulas: 1 + int(seed%5), Awkward: seed%2 == 0}
		options.Points = []int{0, 0, 5, 30}[seed%4]
		if seed < 3 {
			options.Features, options.Formulas, options.Points = 40, 20, []int{64, 256, 300}[seed]
		}
		rules := rulesettest.Rules(seed, options)
		if options.Points == 0 { // the score shows a formula's every digit, or an input's
			rules.Target.Positive, rules.Target.Score = "yes", []string{rules.Features[len(rules.Features)-1].Name, rules.Features[0].Name}[seed%20/17]
		}
		checkMeaning(t, rules, append(rulesettest.Probes(seed, rules), rulesettest.Records(seed, rules, 100)...), 200)
	}
}

func TestLargeRuleSetsMeanWhatMatchAndExprSay(t *testing.T) {
	for seed, options := range []rulesettest.Options{
		{Rules: 63}, {Rules: 64}, {Rules: 65}, {Rules: 255}, {Rules: 256}, {Rules: 257}, {Rules: 512, Awkward: true},
		{Rules: 300, Features: 100}, {Rules: 1001, Values: 3000}, {Rules: 5000, Awkward: true},
	} {
		t.Run(fmt.Sprintf("%+v", options), func(t *testing.T) {
			t.Parallel()
			rules := rulesettest.Rules(uint64(seed), options)
			records := rulesettest.Records(uint64(seed), rules, 1000)
			probes := rulesettest.Probes(uint64(seed), rules)
			for i := 0; i < len(probes); i += len(probes)/15_000 + 1 {
				records = append(records, probes[i])
			}
			checkMeaning(t, rules, records, 200)
		})
	}
}

// longLists has a list of n categories and one of n numbers, with gaps.
func longLists(n int) *ruleset.RuleSet {
	var all, texts []string
	var numbers []float64
	for i := range n {
		all = append(all, fmt.Sprint("c", i))
		if i%50 < 30 && i%7 != 0 {
			texts, numbers = append(texts, all[i]), append(numbers, float64(i)/4)
		}
	}
	return &ruleset.RuleSet{
		Target: ruleset.Target{Column: "y", Classes: []string{"a", "b"}},
		Features: []ruleset.Feature{
			{Name: "code", Column: "code", Type: ruleset.Category, Values: all},
			{Name: "x", Column: "x", Type: ruleset.Number},
		},
		Rules: []ruleset.Rule{
			{ID: "r1", Then: "a", When: []ruleset.Test{
				{Feature: 0, Kind: ruleset.In, Texts: append(texts, texts[0])},
				{Feature: 1, Kind: ruleset.NotIn, Numbers: numbers, OrMissing: true},
			}},
			{ID: "r2", Then: "b", When: []ruleset.Test{{Feature: 1, Kind: ruleset.In, Numbers: numbers}}},
			{ID: "r3", Then: "b", When: []ruleset.Test{{Feature: 0, Kind: ruleset.NotIn, Texts: texts[len(texts)/2:]}}},
		},
		Default: ruleset.Rule{ID: ruleset.DefaultID, Then: "a"},
	}
}

func TestLongListsMeanWhatMatchAndExprSay(t *testing.T) {
	rules := longLists(600)
	checkMeaning(t, rules, append(rulesettest.Probes(1, rules), rulesettest.Records(1, rules, 3000)...), 2000)
}
