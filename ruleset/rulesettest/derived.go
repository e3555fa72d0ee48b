package rulesettest

import (
	"math"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/ruleset"
)

var (
	// Whole numbers that divide with a rest, a zero divisor, and decimals whose
	// sums are not exact in floats.
	operandNumbers = []float64{0, 1, -1, 2, 3, 7, 0.1, 0.2, 12.5, 100, -40}
	constants      = []float64{2, 0.5, -3, 0.1, 100}

	// Leap days, year ends, a Sunday and a Monday, and days before 1970.
	dates = []string{
		"2024-02-29", "2024-03-01T00:00:01", "2023-02-28T23:59:59", "2023-12-31T23:30:00", "2024-01-01",
		"2000-02-29T12:00:00", "1969-12-31T18:00:00", "1900-03-01", "2025-07-15T09:05:00",
	}

	arithmetic = []ruleset.Op{
		ruleset.OpAdd, ruleset.OpAdd, ruleset.OpSubtract, ruleset.OpSubtract, ruleset.OpMultiply, ruleset.OpDivide, ruleset.OpDivide,
		ruleset.OpMin, ruleset.OpMax, ruleset.OpAbs, ruleset.OpNegate,
	}
	dateParts = []ruleset.Op{ruleset.OpYear, ruleset.OpMonth, ruleset.OpDay, ruleset.OpWeekday, ruleset.OpHour, ruleset.OpDays}
)

// addDerived adds dates, formulas and points, and returns the features among
// them that rules may test.
func (g *generator) addDerived() (testable []int) {
	for i := range g.Dates {
		name := "d" + strconv.Itoa(i+1)
		g.add(ruleset.Feature{Name: name, Column: name, Type: ruleset.Date})
	}
	for i := range g.Formulas {
		f := ruleset.FormulaFeature("f"+strconv.Itoa(i+1), g.formula(1+g.random.IntN(2)))
		if g.oneIn(4) {
			f.Decimals = g.random.IntN(4)
		}
		testable = append(testable, g.add(f))
	}
	if g.Points == 0 {
		return testable
	}
	items := make([]ruleset.Item, g.Points)
	for i := range items {
		items[i] = ruleset.Item{ID: "p" + strconv.Itoa(i+1), Add: 5 * (g.random.IntN(17) - 6)}
		for _, feature := range sample(g.random, append(g.inputs(), testable...), 1+g.random.IntN(4)/3) {
			items[i].When = append(items[i].When, g.test(feature))
		}
	}
	g.rules.Target.Positive, g.rules.Target.Score = g.rules.Target.Classes[0], "points"
	points := ruleset.PointsFeature("points", items)
	if g.Scaled {
		points.Base = 100 * (g.random.IntN(8) - 1)
	}
	return append(testable, g.add(points))
}

// addScaling gives some features the same reason code, and some none.
func (g *generator) addScaling() {
	target := &g.rules.Target
	target.Descending = g.oneIn(2)
	slope := float64(target.ScoreSign()) * 0.034657
	target.Calibration = &ruleset.Calibration{Intercept: -1.25 - slope*float64(g.rules.Features[g.rules.ScoreFeature()].Base), Slope: slope}
	score, band := g.rules.ScoreFeature(), g.outcome("band")
	band.When, band.Then = []ruleset.Test{ruleset.Interval(score, g.numbers[score][len(g.numbers[score])/2], math.Inf(1))}, target.Positive
	g.rules.Rules = slices.Insert(g.rules.Rules, min(1, len(g.rules.Rules)), band)
	for i := range g.rules.Features {
		f := &g.rules.Features[i]
		if f.Points != nil {
			continue
		}
		if !g.oneIn(4) {
			f.ReasonCode, f.Reason = "R"+strconv.Itoa(g.random.IntN(len(g.rules.Features))), "Reason for "+f.Name
		}
		if f.Type == ruleset.Number && !f.Derived() && g.oneIn(2) {
			f.Special = slices.DeleteFunc([]float64{pick(g.random, g.numbers[i])}, func(x float64) bool { return !f.Number(x).Present })
		}
	}
}

// add gives a derived feature thresholds that records really reach.
func (g *generator) add(f ruleset.Feature) int {
	feature := len(g.rules.Features)
	g.rules.Features = append(g.rules.Features, f)
	thresholds := []float64{0}
	if f.Derived() {
		p := prober{g.rules, g.random, Values(g.rules)}
		for tries := 0; tries < 20*g.Values && len(thresholds) < g.Values; tries++ {
			v := p.aimedAt(nil)[feature]
			if v.Present && -1e6 < v.Number && v.Number < 1e6 && !slices.Contains(thresholds, v.Number) {
				thresholds = append(thresholds, v.Number)
			}
		}
	}
	slices.Sort(thresholds)
	g.numbers = append(g.numbers, thresholds)
	return feature
}

func (g *generator) formula(depth int) *ruleset.Formula {
	if g.Dates > 0 && g.oneIn(3) {
		date := func() *ruleset.Formula { return ruleset.Ref(g.Features + g.random.IntN(g.Dates)) }
		op := pick(g.random, dateParts)
		if op == ruleset.OpDays {
			return ruleset.Call(op, date(), date())
		}
		return ruleset.Call(op, date())
	}
	if depth == 0 {
		var numbers []int
		for i, f := range g.rules.Features {
			if f.Type == ruleset.Number {
				numbers = append(numbers, i)
			}
		}
		return ruleset.Ref(pick(g.random, numbers))
	}
	op, first := pick(g.random, arithmetic), g.formula(depth-1)
	if op == ruleset.OpAbs || op == ruleset.OpNegate {
		return ruleset.Call(op, first)
	}
	switch g.random.IntN(6) {
	case 0:
		return ruleset.Call(op, ruleset.Constant(pick(g.random, constants)), first)
	case 1:
		return ruleset.Call(op, first, ruleset.Constant(pick(g.random, constants)))
	}
	return ruleset.Call(op, first, g.formula(depth-1))
}
