package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// measureShortfall is by how many points another regular value of an input could make a record less adverse.
func measureShortfall(rules *ruleset.RuleSet, record ruleset.Record, input int, values []ruleset.Value) (shortfall float64) {
	computeRank := func(r ruleset.Record) float64 {
		return rules.Derive(r)[rules.ScoreFeature()].Number * float64(rules.Target.ScoreSign())
	}
	f, changed := &rules.Features[input], slices.Clone(record)
	for _, v := range values {
		if v.Present && !f.IsSpecial(v.Number) && (f.Values == nil || slices.Contains(f.Values, v.Text)) {
			changed[input] = v
			shortfall = max(shortfall, computeRank(record)-computeRank(changed))
		}
	}
	return shortfall
}

func TestContributionsSumToTheScoreAndReasonsAreTheLargestShortfalls(t *testing.T) {
	reasonCount := 0
	for seed := range uint64(150) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 4, Features: 7, Points: 4 + int(seed%16), Scaled: true})
		for i := range rules.Features {
			rules.Features[i].Range, rules.Features[i].Step = nil, 0
		}
		rules.Features[0].Special = append(rules.Features[0].Special, -12345) // so that no other value is special by default
		e, values := NewExplainer(rules), rulesettest.Values(rules)
		for _, record := range rulesettest.Records(seed, rules, 30) {
			x := &Explanation{}
			e.addReasons(x, rules.Derive(record))
			sum := *x.Base
			for _, c := range x.Contributions {
				sum += c.Points
			}
			if score := rules.Derive(record)[rules.ScoreFeature()].Number; float64(sum) != score {
				t.Fatalf("seed %d: %d and %+v sum to %d, and the score is %v", seed, *x.Base, x.Contributions, sum, score)
			}
			position := rules.Match(record)
			if !scorecard.IsExplainedByPoints(rules, position) || x.Reasons == nil {
				continue
			}
			if !scorecard.IsAdverse(rules, position) {
				if len(x.ReasonCodes) > 0 || strings.Contains(strings.Join(x.Reasons, ""), "Reason for") {
					t.Fatalf("seed %d: a favourable decision has %q and %q", seed, x.ReasonCodes, x.Reasons)
				}
				continue
			}
			shortfalls := map[int]float64{}
			inputs := slices.DeleteFunc(rules.Features[rules.ScoreFeature()].Operands(), func(input int) bool {
				shortfalls[input] = measureShortfall(rules, record, input, values[input])
				return shortfalls[input] == 0
			})
			slices.SortStableFunc(inputs, func(a, b int) int { return int(shortfalls[b] - shortfalls[a]) })
			expectedCodes := []string{}
			for i, input := range inputs[:min(len(inputs), scorecard.MaxReasons)] {
				start := scorecard.FormatReasonPrefix(&rules.Features[input]) + subject(rules, input)
				if i >= len(x.Reasons) || !strings.HasPrefix(x.Reasons[i], start) {
					t.Fatalf("seed %d: reason %d of %q should start with %q; the shortfalls are %v", seed, i, x.Reasons, start, shortfalls)
				}
				if code := scorecard.GetReasonCode(rules, input); !slices.Contains(expectedCodes, code) {
					expectedCodes = append(expectedCodes, code)
				}
				reasonCount++
			}
			if !slices.Equal(x.ReasonCodes, expectedCodes) || len(x.Reasons) != max(1, min(len(inputs), scorecard.MaxReasons)) {
				t.Fatalf("seed %d: got %q and %q, expected the codes %q", seed, x.Reasons, x.ReasonCodes, expectedCodes)
			}
		}
	}
	if reasonCount < 1000 {
		t.Errorf("only %d reasons were checked", reasonCount)
	}
}

func parseCard(t *testing.T, feature, items string) *ruleset.RuleSet {
	t.Helper()
	rules, err := ruleset.Parse(fmt.Appendf(nil, `format: 3
target: {column: y, classes: [good, bad], positive: bad, score: s, score_order: descending}
features: [{name: x, %s}, {name: s, base: 600, points: [%s]}]
rules: [{id: worst, when: s < 500, then: bad}, {id: low, when: s < 601, then: bad}, {id: fair, when: s < 700, then: good}]
default: {then: good}`, feature, items))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestReasonsQuoteTheCardAndNameARegularBaseline(t *testing.T) {
	const steps = "{when: x >= 60, add: -25}, {when: x == -9, add: 30}"
	for _, c := range []struct {
		feature, items string
		value          any
		expected       string
	}{
		{"type: number, special: [-9]", steps, 72.0, "x is 72: -25 points, against 0 when under 60"},
		{"type: number", steps, 72.0, "x is 72: -25 points, against 0 when under 60"},
		{"type: number, special: []", steps, 72.0, "x is 72: -25 points, against +30 when -9"},
		{"type: number, special: [-9]", steps, 10.0, "no column scores worse than in its best range"},
		{"type: number", "{when: x == nil, add: 50}, {when: x >= 2, add: -1}", 2.0, "x is 2: -1 point, against 0 when under 2"},
		{"type: number, reason_code: R7, reason: Short history", "{when: x >= 24, add: 22}", 3.0, "R7 Short history: x is 3: 0 points, against +22 when at least 24"},
		{"type: number, reason: Short history", "{when: x >= 24, add: 22}", 30.0, "x is 30: +22 points, against 0 when under 24"},
		{"type: number, range: [0, 9]", "{when: x < 0, add: 40}, {when: x >= 5, add: -3}", 5.0, "x is 5: -3 points, against 0 when at least 0 and under 5"},
		{"type: number, range: [0, 1], step: 1", "{when: x == 0, add: -2}, {when: x == 1, add: -9}", 1.0, "x is 1: -9 points, against -2 when 0"},
		{"type: category, values: [a, b]", `{when: x == "a", add: -5}`, "a", `x is "a": -5 points, against 0 when "b"`},
		{"type: category", `{when: x == "a", add: -5}`, "a", `x is "a": -5 points, against 0 when not "a"`},
	} {
		rules := parseCard(t, c.feature, c.items)
		x := NewExplainer(rules).Explain(recordOf(rules, nil, map[string]any{"x": c.value}), nil)
		if !slices.Equal(x.Reasons, []string{c.expected}) || strings.Contains(strings.Join(x.WhyNot, ""), "matches too") {
			t.Errorf("{%s} with %s: got %q and %q, expected %s", c.feature, c.items, x.Reasons, x.WhyNot, c.expected)
		}
	}
}

func TestProofsAndChangesSkipSpecialValues(t *testing.T) {
	const items = "{when: x >= 60, add: -25}, {when: x == 999, add: 90}, {when: x < 5, add: 1}"
	for feature, expected := range map[string]struct {
		verdict Verdict
		change  float64
	}{"type: number, special: [999]": {Proved, 4}, "type: number": {Broken, 999}} {
		rules := parseCard(t, feature, items)
		if got := ProveMonotone(t.Context(), rules, 0, "bad", DefaultLimit).Verdict; got != expected.verdict {
			t.Errorf("{%s}: the proof is %s", feature, got)
		}
		if x := NewExplainer(rules).Explain(recordOf(rules, nil, map[string]any{"x": 900.0}), nil); x.Changes[0].Values["x"] != expected.change {
			t.Errorf("{%s}: the change is %v", feature, x.Changes[0].Values)
		}
	}
	if got := ProveMonotone(t.Context(), parseCard(t, "type: number", "{when: x >= 60, add: -1}"), 0, "good", DefaultLimit).Verdict; got != Broken {
		t.Errorf("a falling descending score is %s to favour good", got)
	}
}

func TestALongCardHasASmallestChangeWithinTheServiceLimit(t *testing.T) {
	const columnCount, cutoff = 50, 1500
	random := rand.New(rand.NewPCG(3, 0))
	rules := &ruleset.RuleSet{Target: ruleset.Target{Column: "y", Classes: []string{"a", "b"}, Positive: "b", Score: "s"}, Default: ruleset.Rule{Then: "a"}}
	var items []ruleset.Item
	totals := make([]int, columnCount)
	for i := range columnCount {
		name := fmt.Sprint("x", i)
		rules.Features = append(rules.Features, ruleset.Feature{Name: name, Column: name, Type: ruleset.Number, Range: &ruleset.Range{Max: 100}, Step: 1})
		for threshold := 20.0; threshold < 100; threshold += 20 {
			items = append(items, ruleset.Item{When: []ruleset.Test{ruleset.Interval(i, threshold, math.Inf(1))}, Add: 1 + random.IntN(30)})
			totals[i] += items[len(items)-1].Add
		}
	}
	rules.Features = append(rules.Features, ruleset.PointsFeature("s", items))
	rules.Rules = []ruleset.Rule{{When: []ruleset.Test{ruleset.Interval(columnCount, cutoff, math.Inf(1))}, Then: "b"}}
	slices.Sort(totals)
	expectedColumns := 0
	for sum := 0; sum < cutoff; expectedColumns++ {
		sum += totals[columnCount-1-expectedColumns]
	}
	x := NewExplainer(rules.Clone()).Explain(slices.Repeat(ruleset.Record{{Present: true, Number: 10}}, columnCount+1), nil)
	if len(x.Changes) != 1 || len(x.Changes[0].Values) != expectedColumns {
		t.Errorf("got %+v, undecided %q; expected a change of %d columns", x.Changes, x.Undecided, expectedColumns)
	}
}
