package analysis

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
)

// A learner makes rule sets of the shape that generate writes, with thresholds
// at the values of rows of its own.
type learner struct {
	random *rand.Rand
	rules  *ruleset.RuleSet
	rows   []ruleset.Record
}

const learnedNumbers, learnedCategories = 10, 3

// newLearner gives the same inputs and formulas for the same seed.
func newLearner(seed uint64) *learner {
	g := &learner{random: rand.New(rand.NewPCG(seed, 3)), rules: &ruleset.RuleSet{
		Target: ruleset.Target{Column: "class", Classes: []string{"good", "bad"}, Positive: "bad"}, Default: ruleset.Rule{ID: "default", Then: "good"},
	}}
	add := func(f ruleset.Feature) {
		f.Name = fmt.Sprint("x", len(g.rules.Features))
		if !f.Derived() {
			f.Column = f.Name
		}
		g.rules.Features = append(g.rules.Features, f)
	}
	for i := range learnedNumbers {
		size := math.Pow10(1 + i%5)
		add(ruleset.Feature{Type: ruleset.Number, Range: &ruleset.Range{Min: size * []float64{0.1, 0, -0.5}[i%3], Max: size}, Step: min(1, size/100)})
	}
	for range learnedCategories {
		add(ruleset.Feature{Type: ruleset.Category, Values: []string{"a", "b", "c", "d"}})
	}
	from, to := ruleset.Ref(len(g.rules.Features)), ruleset.Ref(len(g.rules.Features)+1)
	add(ruleset.Feature{Type: ruleset.Date})
	add(ruleset.Feature{Type: ruleset.Date})
	for _, f := range []*ruleset.Formula{ruleset.Call(ruleset.OpDays, from, to), ruleset.Call(ruleset.OpMonth, to), ruleset.Call(ruleset.OpWeekday, from)} {
		add(ruleset.FormulaFeature("", f))
	}
	for _, op := range []ruleset.Op{ruleset.OpDivide, ruleset.OpDivide, ruleset.OpSubtract, ruleset.OpMultiply} {
		pair := g.random.Perm(learnedNumbers)
		add(ruleset.FormulaFeature("", ruleset.Call(op, ruleset.Ref(pair[0]), ruleset.Ref(pair[1]))))
	}
	for range 3 {
		var sum *ruleset.Formula
		for _, i := range g.random.Perm(learnedNumbers)[:3+g.random.IntN(4)] {
			term := ruleset.Call(ruleset.OpMultiply, ruleset.Constant(float64(2*g.random.IntN(99)-99)/g.rules.Features[i].Range.Max), ruleset.Ref(i))
			if sum != nil {
				term = ruleset.Call(ruleset.OpAdd, sum, term)
			}
			sum = term
		}
		add(ruleset.FormulaFeature("", sum))
	}
	for range 300 {
		g.rows = append(g.rows, g.row())
	}
	return g
}

func (g *learner) row() ruleset.Record {
	record := make(ruleset.Record, len(g.rules.Features))
	for i, f := range g.rules.Features {
		switch {
		case f.Range != nil:
			record[i] = f.Number(ruleset.Round(math.Round((f.Range.Min+g.random.Float64()*(f.Range.Max-f.Range.Min))/f.Step)*f.Step, 1))
		case f.Type == ruleset.Category:
			record[i] = f.Text(f.Values[g.random.IntN(4)])
		case f.Type == ruleset.Date:
			record[i] = f.Number(86400 * float64(19000+g.random.IntN(700)))
		}
	}
	return g.rules.Derive(record)
}

func (g *learner) tests(n int) []ruleset.Test {
	var tests []ruleset.Test
	row := g.rows[g.random.IntN(len(g.rows))]
	for _, i := range g.random.Perm(len(row)) {
		t := ruleset.Interval(i, row[i].Number, math.Inf(1))
		switch f := &g.rules.Features[i]; {
		case f.Type == ruleset.Date || len(tests) == n:
			continue
		case f.Type == ruleset.Category:
			t = ruleset.Test{Feature: i, Kind: ruleset.In, Texts: []string{row[i].Text}}
		case g.random.IntN(2) == 0:
			t = ruleset.Interval(i, math.Inf(-1), row[i].Number)
		}
		t.OrMissing = g.random.IntN(8) == 0
		tests = append(tests, t)
	}
	return tests
}

// list has about 60 conditions.
func (g *learner) list() *ruleset.RuleSet {
	rules := g.rules.Clone()
	for i := range 18 {
		rules.Rules = append(rules.Rules, ruleset.Rule{ID: fmt.Sprint("r", i), When: g.tests(2 + g.random.IntN(3)), Then: rules.Target.Classes[g.random.IntN(2)]})
	}
	return rules
}

// scorecard has 30 items of one to three tests, and ten bands.
func (g *learner) scorecard() *ruleset.RuleSet {
	rules, items := g.rules.Clone(), make([]ruleset.Item, 30)
	for i := range items {
		items[i] = ruleset.Item{ID: fmt.Sprint("p", i), When: g.tests([]int{1, 1, 1, 2, 2, 3}[i%6]), Add: g.random.IntN(61) - 25}
	}
	score := len(rules.Features)
	rules.Features, rules.Target.Score = append(rules.Features, ruleset.PointsFeature("risk", items)), "risk"
	var scores []float64
	for _, row := range g.rows {
		scores = append(scores, rules.Derive(row)[score].Number)
	}
	slices.Sort(scores)
	for band := 9; band > 0; band-- {
		when := []ruleset.Test{ruleset.Interval(score, scores[band*len(scores)/10], math.Inf(1))}
		rules.Rules = append(rules.Rules, ruleset.Rule{ID: fmt.Sprint("band", band), When: when, Then: rules.Target.Classes[band/7]})
	}
	return rules
}

// retrained moves some thresholds and most points a little.
func (g *learner) retrained(rules *ruleset.RuleSet) *ruleset.RuleSet {
	c := rules.Clone()
	shift := func(tests []ruleset.Test) {
		if t := &tests[0]; t.Kind == ruleset.Within && g.random.IntN(3) == 0 {
			t.Low.Value, t.High.Value = ruleset.Round(t.Low.Value*1.1, 2), ruleset.Round(t.High.Value*1.1, 2)
			if math.IsNaN(t.Low.Value) {
				t.Low.Value = math.Inf(-1)
			} else {
				t.High.Value = math.Inf(1)
			}
		}
	}
	for _, rule := range c.Rules {
		shift(rule.When)
	}
	for _, f := range c.Features {
		for i := range f.Points {
			shift(f.Points[i].When)
			f.Points[i].Add += g.random.IntN(7) - 3
		}
	}
	return c
}

func TestNothingIsUndecidedOnRulesSuchAsGenerateWrites(t *testing.T) {
	for seed := range uint64(2) {
		g := newLearner(seed)
		for shape, rules := range map[string]*ruleset.RuleSet{"list": g.list(), "scorecard": g.scorecard()} {
			other := newLearner(seed + 1000).retrained(rules)
			name := fmt.Sprint(shape, seed)
			t.Run("check/"+name, func(t *testing.T) {
				if r := Check(t.Context(), rules, DefaultLimit); r.MaybeDead != nil || r.MaybeRedundant != nil || r.MaybeDeadItems != nil {
					t.Errorf("%v %v %v", r.MaybeDead, r.MaybeRedundant, r.MaybeDeadItems)
				}
			})
			t.Run("diff/"+name, func(t *testing.T) {
				c := Compare(t.Context(), rules, other, CompareOptions{Limit: DefaultLimit, MaxRegions: 3})
				if c.Partial || slices.ContainsFunc(c.Regions, func(r Region) bool { return r.Example == nil }) {
					t.Errorf("%s, partial: %v, %d regions", c.Verdict, c.Partial, len(c.Regions)+c.Omitted)
				}
			})
			t.Run("explain/"+name, func(t *testing.T) {
				e := NewExplainer(rules)
				for _, row := range g.rows[:8] {
					if x := e.Explain(row, nil); x.Undecided != nil || len(x.Changes) != 1 {
						t.Errorf("%+v", x)
					}
				}
			})
			t.Run("monotone/"+name, func(t *testing.T) {
				for input := range 4 {
					if proof := ProveMonotone(t.Context(), rules, input, "bad", DefaultLimit); proof.Verdict == Undecided {
						t.Errorf("%+v", proof)
					}
				}
			})
			t.Run("consult/"+name, func(t *testing.T) {
				iv, answers := newInterviewer(t, rules), map[int]ruleset.Value{}
				step := iv.Next(t.Context(), answers)
				for ; !step.Decided; step = iv.Next(t.Context(), answers) {
					if _, again := answers[step.Feature]; again || rules.Features[step.Feature].Derived() {
						t.Fatalf("asked for %d after %v", step.Feature, answers)
					}
					answers[step.Feature] = g.rows[0][step.Feature]
				}
				if step.Decision != classOf(rules, g.rows[0]) {
					t.Errorf("%+v", step)
				}
			})
		}
	}
}
