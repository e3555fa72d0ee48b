package synth

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/neurorule/nrhost/ruleset"
)

// A Shape sets the sizes of a table for timing. Every fifth column holds
// categories, and the others numbers from 0 to 1000.
type Shape struct{ Columns, Categories, Classes int }

func isCategory(column int) bool { return column%5 == 4 }

// Table makes rows whose class goes by the first two numbers and the first
// category, but for 5% at random.
func (s Shape) Table() Source {
	header := make([]string, s.Columns, s.Columns+1)
	for c := range header {
		header[c] = "x" + strconv.Itoa(c)
	}
	return Source{
		Header: append(header, "class"),
		Row: func(random *rand.Rand) []string {
			shares, row := make([]float64, s.Columns), make([]string, s.Columns, s.Columns+1)
			for c := range row {
				shares[c] = random.Float64()
				if isCategory(c) {
					row[c] = "kind " + strconv.Itoa(int(shares[c]*float64(s.Categories)))
				} else {
					row[c] = cell(1000*shares[c], 2)
				}
			}
			class := int(shares[0] * float64(s.Classes))
			if shares[1] > 0.7 || shares[4] < 0.1 {
				class = 0
			}
			if random.Float64() < 0.05 {
				class = random.IntN(s.Classes)
			}
			return append(row, "class"+strconv.Itoa(class))
		},
	}
}

// Rules makes random rules of three or four tests over the table's columns.
func (s Shape) Rules(count int, seed uint64) *ruleset.RuleSet {
	random := rand.New(rand.NewPCG(seed, 0))
	rules := &ruleset.RuleSet{Target: ruleset.Target{Column: "class"}, Default: ruleset.Rule{Then: "class0"}}
	for class := range s.Classes {
		rules.Target.Classes = append(rules.Target.Classes, "class"+strconv.Itoa(class))
	}
	for c, name := range s.Table().Header[:s.Columns] {
		rules.Features = append(rules.Features, ruleset.Feature{Name: name, Column: name, Type: ruleset.Number})
		if isCategory(c) {
			rules.Features[c].Type = ruleset.Category
		}
	}
	for range count {
		rule := ruleset.Rule{Then: rules.Target.Classes[random.IntN(s.Classes)]}
		for _, c := range random.Perm(s.Columns)[:3+random.IntN(2)] {
			low := float64(10 * random.IntN(75))
			t := ruleset.Interval(c, low, low+250)
			if isCategory(c) {
				t = ruleset.Test{Feature: c, Kind: ruleset.In}
				for _, kind := range random.Perm(s.Categories)[:s.Categories/4] {
					t.Texts = append(t.Texts, "kind "+strconv.Itoa(kind))
				}
			}
			rule.When = append(rule.When, t)
		}
		rules.Rules = append(rules.Rules, rule)
	}
	return rules
}

// Visits is Table with a customer who has about five rows, and two dates, first.
func (s Shape) Visits(rows int) Source {
	table := s.Table()
	return Source{
		Header: append([]string{"customer_id", "opened", "applied"}, table.Header...),
		Row: func(random *rand.Rand) []string {
			opened := time.Date(2015, 1, 1+random.IntN(3000), 0, 0, 0, 0, time.UTC)
			applied := opened.AddDate(0, 0, random.IntN(600))
			customer := "c" + strconv.Itoa(random.IntN(1+rows/5))
			return append([]string{customer, opened.Format(time.DateOnly), applied.Format(time.DateOnly)}, table.Row(random)...)
		},
	}
}

// FormulaRules is Rules in which every fifth rule also tests a ratio, a difference or a weighted sum of its own.
func (s Shape) FormulaRules(count int, seed uint64) *ruleset.RuleSet {
	random, rules := rand.New(rand.NewPCG(seed, 1)), s.Rules(count, seed)
	number := func() *ruleset.Formula { return ruleset.Ref(5*random.IntN(s.Columns/5) + random.IntN(4)) }
	for i := 0; i < count; i += 5 {
		formula := ruleset.Call(ruleset.OpDivide, number(), number())
		if i%3 > 0 {
			formula = ruleset.Call(ruleset.OpSubtract, number(), number())
		}
		if i%3 > 1 {
			formula = ruleset.Call(ruleset.OpAdd, formula, ruleset.Call(ruleset.OpMultiply, &ruleset.Formula{Op: ruleset.OpNumber, Number: 0.25}, number()))
		}
		rules.Rules[i].When = append(rules.Rules[i].When, ruleset.Interval(len(rules.Features), 1, math.Inf(1)))
		rules.Features = append(rules.Features, ruleset.FormulaFeature("f"+strconv.Itoa(i), formula))
	}
	return rules
}

// Scorecard makes random items of one or two tests, and nine bands. The first column only adds points.
func (s Shape) Scorecard(count int, seed uint64) *ruleset.RuleSet {
	random, rules := rand.New(rand.NewPCG(seed, 2)), s.Rules(count, seed)
	var items []ruleset.Item
	for i, rule := range rules.Rules {
		item := ruleset.Item{When: rule.When[:1+i%2], Add: (1 + random.IntN(30)) * (1 - 2*random.IntN(2))}
		if slices.ContainsFunc(item.When, func(t ruleset.Test) bool { return t.Feature == 0 }) {
			item = ruleset.Item{When: []ruleset.Test{ruleset.Interval(0, float64(1+random.IntN(999)), math.Inf(1))}, Add: 5}
		}
		items = append(items, item)
	}
	rules.Rules, rules.Target.Positive, rules.Target.Score = nil, "class1", "risk"
	for band := range 9 {
		from := math.Round(float64(4-band) * 3 * math.Sqrt(float64(count)))
		rules.Rules = append(rules.Rules, ruleset.Rule{
			When: []ruleset.Test{ruleset.Interval(len(rules.Features), from, math.Inf(1))}, Then: rules.Target.Classes[1-band/5],
		})
	}
	rules.Features = append(rules.Features, ruleset.PointsFeature("risk", items))
	return rules
}
