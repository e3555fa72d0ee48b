package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// The categories that rules name have a bar each, up to maxNamedBars. The
// commonest others fill the list up to usualBars.
const maxNamedBars, usualBars = 60, 12

// A distribution shows one feature's values by class, and where rules cut them.
type distribution struct {
	Title      string
	Formula    string     // in words, if the feature is one
	Missing    float64    // share of the rows
	Histogram  *histogram // for a number
	Thresholds []string
	Categories []categoryBar
}

type categoryBar struct {
	Label  string
	Tested bool
	Share  float64 // of the rows
	Parts  []part  // their lengths are shares of the longest bar

	weights byClass
}

// A part is one class's stretch of a stacked bar.
type part struct {
	Class         string
	Start, Length float64
}

// byClass is the weight of some rows in each class that they have.
type byClass map[int32]float64

func (weights byClass) total() (total float64) {
	for _, class := range slices.Sorted(maps.Keys(weights)) {
		total += weights[class]
	}
	return total
}

// stack divides a length among the classes.
func (weights byClass) stack(classes []string, start, length float64) (parts []part) {
	total := weights.total()
	for _, class := range slices.Sorted(maps.Keys(weights)) {
		share := ratio(weights[class], total)
		parts = append(parts, part{classes[class], start, share * length})
		start += share * length
	}
	return parts
}

func newDistribution(rules *ruleset.RuleSet, s *sample, feature int, tests []ruleset.Test) distribution {
	f := &rules.Features[feature]
	known, missing, total := s.observations(feature)
	d := distribution{Title: rules.Label(feature), Missing: ratio(missing, total)}
	if f.Formula != nil {
		d.Formula = rules.FormulaWords(f.Formula)
	}
	cuts := cutsOf(tests)
	for _, c := range cuts {
		d.Thresholds = append(d.Thresholds, phrase.Number(c.Low.Value))
	}
	d.Thresholds = slices.Compact(d.Thresholds)
	switch {
	case len(known) == 0:
	case f.Type == ruleset.Number:
		d.Histogram = newHistogram(known, newBins(known, cuts), rules.Target.Classes)
	default:
		d.Categories = categoryBars(known, tests, rules.Target.Classes, total)
	}
	return d
}

// categoryBars never puts a category that rules name in one bar with those that they do not.
func categoryBars(known []observation, tests []ruleset.Test, classes []string, total float64) []categoryBar {
	weights, tested := map[string]byClass{}, map[string]bool{}
	for _, t := range tests {
		for _, text := range t.Texts {
			weights[text], tested[text] = byClass{}, true
		}
	}
	for _, o := range known {
		if weights[o.Text] == nil {
			weights[o.Text] = byClass{}
		}
		weights[o.Text][o.class] += o.weight
	}
	var named, others []categoryBar
	for text, held := range weights {
		if bar := (categoryBar{Label: text, Tested: tested[text], Share: ratio(held.total(), total), weights: held}); bar.Tested {
			named = append(named, bar)
		} else {
			others = append(others, bar)
		}
	}
	bars := slices.Concat(commonest(named, maxNamedBars, " that rules name"), commonest(others, max(1, usualBars-len(named)), ""))
	longest := slices.MaxFunc(bars, func(a, b categoryBar) int { return cmp.Compare(a.Share, b.Share) }).Share
	for i := range bars {
		bars[i].Parts = bars[i].weights.stack(classes, 0, ratio(bars[i].Share, longest))
	}
	return bars
}

// commonest sorts bars by size, and merges the smallest so that at most limit are left.
func commonest(bars []categoryBar, limit int, kind string) []categoryBar {
	slices.SortFunc(bars, func(a, b categoryBar) int {
		return cmp.Or(cmp.Compare(b.Share, a.Share), cmp.Compare(a.Label, b.Label))
	})
	if len(bars) <= limit {
		return bars
	}
	rest := categoryBar{Label: "(" + figure.Of(len(bars)-limit+1, "other") + kind + ")", Tested: bars[0].Tested, weights: byClass{}}
	for _, bar := range bars[limit-1:] {
		rest.Share += bar.Share
		for class, weight := range bar.weights {
			rest.weights[class] += weight
		}
	}
	return append(bars[:limit-1], rest)
}
