package analysis

import (
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

// typable gives each feature a range, step or categories, and returns all the
// values that a change may then use. Steps of 3 leave some cells without one.
func typable(rules *ruleset.RuleSet) [][]ruleset.Value {
	values := make([][]ruleset.Value, len(rules.Features))
	for i := range rules.Features {
		switch f := &rules.Features[i]; f.Type {
		case ruleset.Number:
			f.Range, f.Step = &ruleset.Range{Min: -7, Max: 40}, 3
			for x := -6.0; x <= 40; x += 3 {
				values[i] = append(values[i], f.Number(x))
			}
		case ruleset.Category:
			f.Values = []string{"v1", "v2", "v3", "v4"}
			for _, text := range f.Values {
				values[i] = append(values[i], f.Text(text))
			}
		case ruleset.Boolean:
			values[i] = []ruleset.Value{f.Text(ruleset.False), f.Text(ruleset.True)}
		}
	}
	return values
}

func costOf(from, to ruleset.Record) (c solver.Cost) {
	for i, v := range from {
		switch {
		case v == to[i]:
			continue
		case to[i].Text != "":
			c.Distance++
		case !v.Present || math.IsInf(v.Number, 0):
			c.Distance += 1 + math.Abs(to[i].Number-16.5)/47
		default:
			c.Distance += math.Abs(to[i].Number-v.Number) / 47
		}
		c.Columns++
	}
	return c
}

func TestSmallestChangesByBruteForce(t *testing.T) {
	sizes := map[int]int{}
	for seed := range uint64(200) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: int(seed % 23), Features: 4, Values: 3})
		allowed, e := typable(rules), NewExplainer(rules)
		for n, record := range rulesettest.Records(seed, rules, 8) {
			fixed := []int{n}[:1-n/4]
			values := make([][]ruleset.Value, len(record))
			for i, v := range record {
				if values[i] = []ruleset.Value{v}; !slices.Contains(fixed, i) {
					values[i] = append(values[i], allowed[i]...)
				}
			}
			want := map[string]solver.Cost{}
			for other := range every(values) {
				class, c := classOf(rules, other), costOf(record, other)
				if best, ok := want[class]; !ok || c.Compare(best) < 0 {
					want[class] = c
				}
			}
			x := e.Explain(record, fixed)
			if len(x.Changes) != len(want)-1 || x.Decision != classOf(rules, record) || x.Undecided != nil {
				t.Fatalf("seed %d, %v: got %+v, want %v", seed, record, x, want)
			}
			for _, change := range x.Changes {
				changed := recordOf(rules, record, change.Values)
				got, best, rule := costOf(record, changed), want[change.Decision], rules.Rule(rules.Match(changed))
				for i, v := range changed {
					if !slices.Contains(values[i], v) {
						t.Fatalf("seed %d: %+v may not use %v", seed, change, v)
					}
				}
				if rule.ID != change.Rule || rule.Then != change.Decision || got.Columns != best.Columns || math.Abs(got.Distance-best.Distance) > 1e-9 {
					t.Fatalf("seed %d, %v: %+v costs %v and leads to %s; the best costs %v", seed, record, change, got, rule.ID, best)
				}
				sizes[got.Columns]++
			}
		}
	}
	if sizes[1] < 100 || sizes[2] < 100 || sizes[3] == 0 {
		t.Errorf("too few changes of some size: %v", sizes)
	}
}

func TestChangesHoldAmongAwkwardValues(t *testing.T) {
	var all sync.WaitGroup
	for seed := range uint64(40) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 40, Awkward: true})
		e := NewExplainer(rules)
		for _, record := range rulesettest.Records(seed, rules, 20) {
			all.Go(func() {
				x := e.Explain(record, nil)
				for _, change := range x.Changes {
					if got := rules.Rule(rules.Match(recordOf(rules, record, change.Values))); got.ID != change.Rule {
						t.Errorf("seed %d: %+v leads to %s", seed, change, got.ID)
					}
				}
				if text := strings.Join(slices.Concat(x.Reasons, x.WhyNot), ""); text == "" || strings.Contains(text, "\n") {
					t.Errorf("seed %d: reasons %q", seed, text)
				}
			})
		}
	}
	all.Wait()
}

func TestChangesAreWhatAPersonWouldType(t *testing.T) {
	for _, c := range []struct {
		feature, rule string
		from, want    any // no change for nil
	}{
		{"type: number", "x > 40", 30.0, 41.0},
		{"type: number", "x >= 40", 30.0, 40.0},
		{"type: number", "x < 0.45", 0.5, 0.44},
		{"type: number", "x < 1", 1.37, 0.99},
		{"type: number", "0 < x < 1", 5.0, 0.9},
		{"type: number", "x < 0", 3.0, -1.0},
		{"type: number", "0.3 < x <= 0.30000000000000004", 0.0, 0.30000000000000004},
		{"type: number, step: 0.1", "x > 0.2", 0.0, 0.3},
		{"type: number", "x < 2", 73.33333, 1.999},
		{"type: number, step: 1e-8", "x > 0", -1.99205, 0.001},
		{"type: number, step: 1e-8", "x >= 0.12345", 0.0, 0.12345},
		{"type: number, step: 1e-8, range: [0, 0.0002]", "x > 0", 0.0, 0.0001},
		{"type: number, step: 0.25", "x > 1", 0.0, 1.25},
		{"type: number, step: 500", "x < 20000", 20750.0, 19500.0},
		{"type: number, step: 1", "x > 40.5", 30.0, 41.0},
		{"type: number, step: 1", "1 < x < 2", 5.0, nil},
		{`type: number, step: 1, missing: ["-1"]`, "x < 0", 5.0, -2.0},
		{"type: number, range: [18, 75]", "x < 18", 30.0, nil},
		{"type: number, range: [18, 75]", "x > 20", 10.0, 21.0},
		{"type: number, range: [18, 75]", "x < 100", 200.0, 75.0},
		{"type: number", "x == nil", 5.0, nil},
		{"type: category, values: [p, q]", `x != "p"`, "p", "q"},
		{"type: category, values: [p]", `x != "p"`, "p", nil},
		{"type: category, values: [p]", `x == "typo"`, "p", nil},
		{"type: category", `x != "p"`, "p", "other"},
		{"type: boolean", "x == false", true, false},
	} {
		rules := parse(t, "{name: x, "+c.feature+"}", c.rule+" => b")
		got := map[string]any{}
		for _, change := range NewExplainer(rules).Explain(recordOf(rules, nil, map[string]any{"x": c.from}), nil).Changes {
			maps.Copy(got, change.Values)
		}
		if got["x"] != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestNearMisses(t *testing.T) {
	rules := parse(t, "{name: x, type: number}, {name: y, type: number}",
		"x < 0 and y < 0 => b", "x > 100 => b", "x > 200 => c", "x > 60 => c", "y == 1 => a", "y == nil => b")
	want := []string{ // r3 is dead, and r1 fails twice
		"rule r4 (c) does not apply: x is 50 and would have to be over 60",
		"rule r2 (b) does not apply: x is 50 and would have to be over 100",
		"rule r6 (b) does not apply: y is 0 and would have to be missing",
	}
	if got := NewExplainer(rules).Explain(recordOf(rules, nil, map[string]any{"x": 50.0, "y": 0.0}), nil).WhyNot; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAChangePastTheLimitIsUndecided(t *testing.T) {
	rules := pigeonholes(8)
	x := NewExplainer(rules).ExplainWithin(t.Context(), 10_000, make(ruleset.Record, len(rules.Features)), nil)
	if len(x.Changes) != 0 || !slices.Equal(x.Undecided, []string{"a"}) {
		t.Errorf("%+v", x)
	}
}
