package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

var sizes = []int{200, 2000}

func mixed(seed uint64, n int) *ruleset.RuleSet {
	return rulesettest.Rules(seed, rulesettest.Options{Rules: n, Features: 20})
}

// overlapping is the hard kind: wide rules of one-sided tests, half of which a
// missing value passes, so that leaving a column out is no easy way round them.
func overlapping(seed uint64, n int) *ruleset.RuleSet {
	random, rules := rand.New(rand.NewPCG(seed, 9)), mixed(seed, n)
	for i := range rules.Features {
		f := &rules.Features[i]
		*f = ruleset.Feature{Name: f.Name, Column: f.Column, Type: ruleset.Number, Range: &ruleset.Range{Max: 100}, Step: 1}
	}
	for i := range rules.Rules {
		rules.Rules[i].When = nil
		for _, feature := range random.Perm(20)[:3+random.IntN(3)] {
			test := ruleset.Interval(feature, float64(20+random.IntN(80)), math.Inf(1))
			if random.IntN(2) == 0 {
				test = ruleset.Interval(feature, math.Inf(-1), float64(1+random.IntN(80)))
			}
			test.OrMissing = random.IntN(2) == 0
			rules.Rules[i].When = append(rules.Rules[i].When, test)
		}
	}
	return rules
}

var shapes = map[string]func(uint64, int) *ruleset.RuleSet{"mixed": mixed, "overlapping": overlapping}

// reordered shuffles each run of rules of one class.
func reordered(rules *ruleset.RuleSet) *ruleset.RuleSet {
	c := copyOf(rules)
	for start, end := 0, 1; end <= len(c.Rules); end++ {
		if end == len(c.Rules) || c.Rules[end].Then != c.Rules[start].Then {
			slices.Reverse(c.Rules[start:end])
			start = end
		}
	}
	return c
}

// rewritten reorders, and splits each rule in two at a threshold of its own.
func rewritten(rules *ruleset.RuleSet) *ruleset.RuleSet {
	c := copyOf(rules)
	c.Rules = nil
	for i, rule := range reordered(rules).Rules {
		feature, at := 3*(i%7), float64(i%97) // every third feature is a number
		below, above := ruleset.Interval(feature, math.Inf(-1), at), ruleset.Interval(feature, at, math.Inf(1))
		below.OrMissing = true
		for _, half := range []ruleset.Test{below, above} {
			c.Rules = append(c.Rules, ruleset.Rule{ID: "n" + strconv.Itoa(len(c.Rules)), When: append(slices.Clone(rule.When), half), Then: rule.Then})
		}
	}
	return c
}

// moved lowers the first threshold whose move alters a probing record's decision.
func moved(rules *ruleset.RuleSet) *ruleset.RuleSet {
	for position := 0; ; position++ {
		c := copyOf(rules)
		tests := c.Rules[position].When
		i := slices.IndexFunc(tests, func(t ruleset.Test) bool { return t.Kind == ruleset.Within && t.Low.Limits() })
		if i < 0 {
			continue
		}
		tests[i].Low.Value -= 3
		edit := ruleset.RuleSet{Features: c.Features, Rules: c.Rules[position : position+1]}
		if slices.ContainsFunc(rulesettest.Probes(1, &edit), func(r ruleset.Record) bool { return classOf(rules, r) != classOf(c, r) }) {
			return c
		}
	}
}

type comparisonCase struct {
	before, after *ruleset.RuleSet
	verdict       Verdict
}

func comparisons(shape func(uint64, int) *ruleset.RuleSet, n int) map[string]comparisonCase {
	rules := shape(1, n)
	return map[string]comparisonCase{
		"reordered": {rules, reordered(rules), Equal},
		"rewritten": {rules, rewritten(rules), Equal},
		"moved":     {rules, moved(rules), Different},
		"unrelated": {rules, shape(2, n), Different},
	}
}

func eachSize(b *testing.B, sizes []int, run func(b *testing.B, shape func(uint64, int) *ruleset.RuleSet, n int)) {
	for _, n := range sizes {
		for _, name := range []string{"mixed", "overlapping"} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) { run(b, shapes[name], n) })
		}
	}
}

func BenchmarkCheck(b *testing.B) {
	eachSize(b, append(sizes, ruleset.MaxRules), func(b *testing.B, shape func(uint64, int) *ruleset.RuleSet, n int) {
		rules, open := shape(1, n), 0
		for b.Loop() {
			review := Check(b.Context(), rules, DefaultLimit)
			open = len(review.MaybeDead) + len(review.MaybeRedundant)
		}
		b.ReportMetric(float64(open), "undecided")
	})
}

func BenchmarkCompare(b *testing.B) {
	eachSize(b, sizes, func(b *testing.B, shape func(uint64, int) *ruleset.RuleSet, n int) {
		cases := comparisons(shape, n)
		for _, name := range []string{"reordered", "rewritten", "moved", "unrelated"} {
			b.Run(name, func(b *testing.B) {
				c := cases[name]
				for b.Loop() {
					if got := Compare(b.Context(), c.before, c.after, CompareOptions{Limit: DefaultLimit, MaxRegions: 10}); got.Verdict != c.verdict {
						b.Fatal(got.Verdict)
					}
				}
			})
		}
	})
}

func benchmarkRecords(b *testing.B, explain func(*Explainer, ruleset.Record)) {
	eachSize(b, sizes, func(b *testing.B, shape func(uint64, int) *ruleset.RuleSet, n int) {
		rules := shape(1, n)
		e, records := NewExplainer(rules), rulesettest.Records(1, rules, 256)
		e.prepared()
		b.ReportAllocs()
		for i := 0; b.Loop(); i++ {
			explain(e, records[i%len(records)])
		}
	})
}

func BenchmarkExplain(b *testing.B) {
	benchmarkRecords(b, func(e *Explainer, record ruleset.Record) { e.Explain(record, nil) })
}

func BenchmarkReasons(b *testing.B) {
	benchmarkRecords(b, func(e *Explainer, record ruleset.Record) { e.Reasons(record) })
}

// BenchmarkLearned times each question on rules of the shapes that generate writes.
func BenchmarkLearned(b *testing.B) {
	g := newLearner(1)
	for i, rules := range []*ruleset.RuleSet{g.list(), g.scorecard()} {
		other, e := g.retrained(rules), NewExplainer(rules)
		for _, c := range []struct {
			name string
			ask  func(row ruleset.Record)
		}{
			{"check", func(ruleset.Record) { Check(b.Context(), rules, DefaultLimit) }},
			{"diff", func(ruleset.Record) {
				Compare(b.Context(), rules, other, CompareOptions{Limit: DefaultLimit, MaxRegions: 10})
			}},
			{"monotone", func(ruleset.Record) { ProveMonotone(b.Context(), rules, 0, "bad", DefaultLimit) }},
			{"explain", func(row ruleset.Record) { e.Explain(row, nil) }},
			{"reasons", func(row ruleset.Record) { e.Reasons(row) }},
		} {
			b.Run([]string{"list/", "scorecard/"}[i]+c.name, func(b *testing.B) {
				for n := 0; b.Loop(); n++ {
					c.ask(g.rows[n%len(g.rows)])
				}
			})
		}
	}
}
