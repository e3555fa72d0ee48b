package analysis

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// breaks reports whether a pair of records, the second with the higher input, breaks the order.
func breaks(rules *ruleset.RuleSet, class string, lower, higher ruleset.Record) bool {
	if classOf(rules, lower) == class && classOf(rules, higher) != class {
		return true
	}
	score := rules.ScoreFeature()
	if score < 0 {
		return false
	}
	rise := rules.Derive(higher)[score].Number - rules.Derive(lower)[score].Number
	return rise < 0 && class == rules.Target.Positive || rise > 0 && class != rules.Target.Positive
}

func TestMonotoneProofsByBruteForce(t *testing.T) {
	verdicts := map[Verdict]int{}
	for seed := range uint64(400) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 1 + int(seed%5), Features: 4, Values: 3, Formulas: int(seed % 3), Points: 3 * int(seed/3%2)})
		class := rules.Target.Classes[seed/6%2]
		proof := ProveMonotone(t.Context(), rules, 0, class, DefaultLimit/50)
		if slices.Contains(rules.Used(), 0) {
			verdicts[proof.Verdict]++
		}
		if proof.Verdict == Broken {
			lower, higher := recordOf(rules, nil, proof.Lower.Record), recordOf(rules, nil, proof.Higher.Record)
			if lower[0].Number >= higher[0].Number || !slices.Equal(lower[1:], higher[1:]) || !breaks(rules, class, lower, higher) {
				t.Fatalf("seed %d: %v and %v do not break it", seed, proof.Lower, proof.Higher)
			}
		}
		if proof.Verdict != Proved {
			continue
		}
		values := grid(rules)
		for i, f := range rules.Features {
			if v, ok := proof.Within[f.Column]; ok {
				values[i] = slices.DeleteFunc(values[i], func(x ruleset.Value) bool { return x.Present && (x.Number < v[0] || x.Number > v[1]) })
			}
		}
		rising := slices.SortedFunc(slices.Values(values[0][1:]), func(p, q ruleset.Value) int { return cmp.Compare(p.Number, q.Number) })
		values[0] = values[0][:1]
		for record := range every(values) {
			for i := 1; i < len(rising); i++ {
				lower, higher := slices.Clone(record), slices.Clone(record)
				lower[0], higher[0] = rising[i-1], rising[i]
				if breaks(rules, class, lower, higher) {
					t.Fatalf("seed %d: proved, but %v and %v break it", seed, lower, higher)
				}
			}
		}
	}
	if verdicts[Proved] < 50 || verdicts[Broken] < 50 || verdicts[Undecided] > 8 {
		t.Errorf("the verdicts were %v", verdicts)
	}
}

func TestMonotoneThroughFormulas(t *testing.T) {
	const others = `, {name: debt, type: number, range: [0, 50000]}, {name: gain, type: number, range: [-9, 9]}, {name: free, type: number}`
	for _, c := range []struct {
		income, rule string
		want         Verdict
	}{
		{"[1000, 90000]", "debt / income > 0.4 => b", Proved},
		{"[0, 90000]", "debt / income > 0.4 => b", Broken}, // with no income the ratio is missing
		{"[0, 90000]", "(debt / income == nil or debt / income > 0.4) => b", Proved},
		{"[1000, 90000]", "gain / income > 0.001 => b", Proved},
		{"[1000, 90000]", "gain / income > -0.001 => b", Broken},
		{"[1000, 90000]", "income * debt < 5000000 and debt - income > 10 => b", Proved},
		{"[1000, 90000]", "income * gain < -50000 => b", Broken},
		{"[1000, 90000]", "0.02 * income - 0.5 * debt + 3 * gain + free < 7 => b", Proved},
		{"[1000, 90000]", "abs(income - debt) < 100 => b", Broken},
	} {
		rules := parse(t, "{name: income, type: number, monotone: a, range: "+c.income+"}"+others, c.rule)
		proof, err := ProveMonotone(t.Context(), rules, 0, "a", DefaultLimit), RequireMonotone(t.Context(), rules)
		if proof.Verdict != c.want || (err == nil) != (c.want == Proved) || err != nil && !strings.Contains(err.Error(), "income=") {
			t.Errorf("%+v: %+v, %v", c, proof, err)
		}
	}
}
