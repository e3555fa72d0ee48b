package rulesettest

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// Unseen is a category that no random rule set lists.
const Unseen = "never seen"

// Values returns, for each feature, values that reach every case its tests
// tell apart: missing, each threshold with the nearest float on either side,
// both infinities, each category, and [Unseen]. A number that a formula uses
// also gets 0 and other ordinary values, and a date gets leap days and year ends.
func Values(rules *ruleset.RuleSet) [][]ruleset.Value {
	tests := make([][]ruleset.Test, len(rules.Features))
	add := func(when ...ruleset.Test) {
		for _, t := range when {
			tests[t.Feature] = append(tests[t.Feature], t)
		}
	}
	for _, rule := range rules.Rules {
		add(rule.When...)
	}
	for _, f := range rules.Features {
		for _, item := range f.Points {
			add(item.When...)
		}
	}
	values := make([][]ruleset.Value, len(rules.Features))
	for i := range values {
		f := &rules.Features[i]
		values[i] = around(f, append(tests[i], ruleset.Test{Kind: ruleset.In, Texts: f.Values})...)
		if f.Formula != nil {
			for _, operand := range f.Operands() {
				values[operand] = withOrdinaryNumbers(&rules.Features[operand], values[operand])
			}
		}
	}
	return values
}

func withOrdinaryNumbers(f *ruleset.Feature, values []ruleset.Value) []ruleset.Value {
	numbers := operandNumbers
	if r := f.Range; r != nil {
		numbers = append([]float64{r.Min, r.Min/2 + r.Max/2, r.Max}, numbers...)
	}
	for _, x := range numbers {
		if f.Type == ruleset.Number && !slices.Contains(values, f.Number(x)) {
			values = append(values, f.Number(x))
		}
	}
	return values
}

// around returns the distinct values at and beside those that the tests name.
func around(f *ruleset.Feature, tests ...ruleset.Test) []ruleset.Value {
	values := []ruleset.Value{{}}
	listed := map[ruleset.Value]bool{{}: true}
	add := func(v ruleset.Value) {
		if !listed[v] {
			values, listed[v] = append(values, v), true
		}
	}
	switch f.Type {
	case ruleset.Boolean:
		add(f.Text(ruleset.False))
		add(f.Text(ruleset.True))
	case ruleset.Category:
		add(f.Text(Unseen))
		for _, t := range tests {
			for _, text := range t.Texts {
				add(f.Text(text))
			}
		}
	case ruleset.Date:
		for _, text := range dates {
			date, _ := ruleset.ParseDate(text)
			add(f.Number(date))
		}
	case ruleset.Number:
		numbers := append(f.MissingCodes(), math.Inf(-1), math.Inf(1))
		for _, t := range tests {
			numbers = append(numbers, t.Numbers...)
			if t.Kind == ruleset.Within {
				numbers = append(numbers, t.Low.Value, t.High.Value)
			}
		}
		for _, x := range numbers {
			add(f.Number(math.Nextafter(x, math.Inf(-1))))
			add(f.Number(x))
			add(f.Number(math.Nextafter(x, math.Inf(1))))
		}
	}
	return values
}

// Records returns n random records drawn from [Values]. Most are aimed at one
// rule and pass its tests, though an earlier rule may still decide. Their
// derived features are filled in.
func Records(seed uint64, rules *ruleset.RuleSet, n int) []ruleset.Record {
	p := newProber(seed, rules)
	records := make([]ruleset.Record, n)
	for i := range records {
		position := len(rules.Rules)
		if p.random.IntN(4) > 0 {
			position = p.random.IntN(len(rules.Rules) + 1)
		}
		records[i] = p.aimedAt(rules.Rule(position).When)
	}
	return records
}

// Probes returns records at every edge of every test: each passes the rest of
// the test's rule where it can, and has the tested value on a threshold, a
// float beside it, listed, unseen or missing. There are about eight to a test.
// For a test on a derived feature, each input behind it takes all its [Values].
func Probes(seed uint64, rules *ruleset.RuleSet) []ruleset.Record {
	p := newProber(seed, rules)
	records := []ruleset.Record{rules.Derive(make(ruleset.Record, len(rules.Features))), p.aimedAt(nil)}
	vary := func(base ruleset.Record, input int, values []ruleset.Value) {
		for _, v := range values {
			record := slices.Clone(base)
			record[input] = v
			records = append(records, rules.Derive(record))
		}
	}
	for i := range rules.Rules {
		base := p.aimedAt(rules.Rules[i].When)
		for _, t := range rules.Rules[i].When {
			if f := &rules.Features[t.Feature]; !f.Derived() {
				vary(base, t.Feature, around(f, t))
				continue
			}
			for _, input := range rules.Inputs(t.Feature) {
				vary(base, input, p.values[input])
			}
		}
	}
	return records
}

type prober struct {
	rules  *ruleset.RuleSet
	random *rand.Rand
	values [][]ruleset.Value
}

func newProber(seed uint64, rules *ruleset.RuleSet) prober {
	return prober{rules, rand.New(rand.NewPCG(seed, 2)), Values(rules)}
}

// aimedAt can only try its luck with tests on derived features.
func (p prober) aimedAt(tests []ruleset.Test) ruleset.Record {
	const tries = 20
	for try := 1; ; try++ {
		record := p.rules.Derive(p.inputsAimedAt(tests))
		fails := func(t ruleset.Test) bool {
			return p.rules.Features[t.Feature].Derived() && !t.Passes(record[t.Feature])
		}
		if try == tries || !slices.ContainsFunc(tests, fails) {
			return record
		}
	}
}

func (p prober) inputsAimedAt(tests []ruleset.Test) ruleset.Record {
	record := make(ruleset.Record, len(p.values))
	for i := range record {
		if p.random.IntN(10) > 0 {
			record[i] = pick(p.random, p.values[i])
		}
	}
	for _, t := range tests {
		values := p.values[t.Feature]
		start := p.random.IntN(len(values))
		for i := range values {
			v := values[(start+i)%len(values)]
			fails := func(other ruleset.Test) bool { return other.Feature == t.Feature && !other.Passes(v) }
			if !slices.ContainsFunc(tests, fails) {
				record[t.Feature] = v
				break
			}
		}
	}
	return record
}
