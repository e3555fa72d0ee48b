package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/ruleset"
)

// The kinds of rule set.
const (
	plainKind    = "plain"
	formulasKind = "formulas"
	pointsKind   = "points"
)

// formulas are a ratio, a product and a weighted sum.
var formulas = []string{"amount / income", "debt_ratio * amount", "credit_score - 2.5 * age - 0.004 * amount"}

func addFormulas(rules *ruleset.RuleSet) error {
	for i, text := range formulas {
		formula, err := rules.ParseFormula(text)
		if err != nil {
			return err
		}
		rules.Features = append(rules.Features, ruleset.FormulaFeature("f"+strconv.Itoa(i+1), formula))
	}
	return nil
}

// addScorecard adds 30 items of points, and cuts the sample into even bands.
func addScorecard(random *rand.Rand, rules *ruleset.RuleSet, bands int, sample []ruleset.Record) {
	items := make([]ruleset.Item, 30)
	for i := range items {
		test := newTest(random, rules, i%len(features), sample)
		items[i] = ruleset.Item{When: []ruleset.Test{test}, Add: random.IntN(81) - 30}
	}
	score := len(rules.Features)
	rules.Features = append(rules.Features, ruleset.PointsFeature("risk", items))
	rules.Target.Positive, rules.Target.Score = "declined", "risk"
	var scores []float64
	for _, record := range sample {
		scores = append(scores, rules.Derive(record)[score].Number)
	}
	slices.Sort(scores)
	share := len(sample) / (bands + 1)
	for band := range bands {
		rule := ruleset.Rule{When: []ruleset.Test{ruleset.Interval(score, scores[(bands-band)*share], math.Inf(1))}}
		rules.Rules = append(rules.Rules, conclude(rule, "r"+strconv.Itoa(band+1), 1-2*band/bands, share, rules))
	}
	rules.Default = conclude(ruleset.Rule{}, ruleset.DefaultID, 0, share, rules)
}
