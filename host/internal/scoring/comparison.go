package scoring

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A Metric is what an [Objective] maximises.
type Metric string

// The metrics.
const (
	Accuracy         Metric = "accuracy"
	WeightedAccuracy Metric = "weighted_accuracy" // a row counts by the cost of missing its class
	F1               Metric = "f1"
	Recall           Metric = "recall" // within a fraction flagged
)

// An Objective is the measure on which rules are learned and compared.
type Objective struct {
	Metric   Metric             `json:"aim"`
	Positive string             `json:"positive,omitempty"`
	Costs    map[string]float64 `json:"costs,omitempty"` // of missing each class; one that is not listed costs 1
	MaxRate  float64            `json:"max_rate,omitempty"`
}

// NewObjective chooses the metric: maxRate takes precedence over maximizeF1, and that over costs.
func NewObjective(positive string, maximizeF1 bool, costs map[string]float64, maxRate float64) Objective {
	o := Objective{Metric: Accuracy, Positive: positive, Costs: costs, MaxRate: maxRate}
	switch {
	case maxRate > 0:
		o.Metric = Recall
	case maximizeF1:
		o.Metric = F1
	case len(costs) > 0:
		o.Metric = WeightedAccuracy
	}
	return o
}

// String names the objective within a sentence.
func (o Objective) String() string {
	switch o.Metric {
	case F1:
		return "F1 of " + phrase.Printable(o.Positive)
	case Recall:
		return "recall of " + phrase.Printable(o.Positive) + " with at most " + figure.Percent(o.MaxRate) + " flagged"
	case WeightedAccuracy:
		var costs []string
		for _, class := range slices.Sorted(maps.Keys(o.Costs)) {
			costs = append(costs, phrase.Printable(class)+"="+phrase.Number(o.Costs[class]))
		}
		return "accuracy with the costs " + strings.Join(costs, ", ")
	}
	return "accuracy"
}

// A Change is one metric under an old and a new rule set, on the same rows.
type Change struct {
	Old        float64  `json:"old"`
	New        float64  `json:"new"`
	Difference float64  `json:"difference"`
	Interval   Interval `json:"interval"` // of the difference: paired, 95%
}

func (c *Change) String() string {
	return fmt.Sprintf("from %s to %s (%+.1f points; 95%% interval %+.1f to %+.1f)",
		figure.Percent(c.Old), figure.Percent(c.New), 100*c.Difference, 100*c.Interval[0], 100*c.Interval[1])
}

// A Comparison holds the decisions of an old and a new rule set on the same labelled rows.
type Comparison struct{ cells []comparisonCell }

type comparisonCell struct {
	label           string
	decisions       [2]string
	weight, squares float64
}

// AddRows adds rows with one label and one pair of decisions, given the sum of their weights and of the squared weights.
func (c *Comparison) AddRows(label string, decisions [2]string, weight, squares float64) {
	c.cells = append(c.cells, comparisonCell{label, decisions, weight, squares})
}

// MeasureObjective returns the change in the objective's metric.
func (c *Comparison) MeasureObjective(o Objective) *Change {
	switch o.Metric {
	case F1:
		return c.measureRatio(func(_ int, label, decision string) (float64, float64) {
			actual, flagged := toIndicator(label == o.Positive), toIndicator(decision == o.Positive)
			return 2 * actual * flagged, actual + flagged
		})
	case Recall:
		// Rules that flag too many rows are credited with a random selection of their flags.
		flagged := c.MeasureFlagged(o.Positive)
		scales := [2]float64{min(1, o.MaxRate/flagged.Old), min(1, o.MaxRate/flagged.New)}
		return c.measureRatio(func(side int, label, decision string) (float64, float64) {
			return scales[side] * toIndicator(label == o.Positive && decision == label), toIndicator(label == o.Positive)
		})
	}
	return c.measureRatio(func(_ int, label, decision string) (float64, float64) {
		cost, isListed := o.Costs[label]
		if !isListed {
			cost = 1
		}
		return cost * toIndicator(decision == label), cost
	})
}

// MeasurePrecision returns the change in the precision of a class.
func (c *Comparison) MeasurePrecision(class string) *Change {
	return c.measureRatio(func(_ int, label, decision string) (float64, float64) {
		return toIndicator(label == class && decision == class), toIndicator(decision == class)
	})
}

// MeasureRecall returns the change in the recall of a class.
func (c *Comparison) MeasureRecall(class string) *Change {
	return c.MeasureObjective(Objective{Metric: Recall, Positive: class, MaxRate: 1})
}

// MeasureFlagged returns the change in the fraction of rows that are decided as a class.
func (c *Comparison) MeasureFlagged(class string) *Change {
	return c.measureRatio(func(_ int, _, decision string) (float64, float64) { return toIndicator(decision == class), 1 })
}

// measureRatio measures Σ w·numerator / Σ w·denominator under both rule sets; a
// ratio of no rows is 0. The interval is by the delta method, from each row's
// influence on the new ratio less that on the old.
func (c *Comparison) measureRatio(getTerms func(side int, label, decision string) (numerator, denominator float64)) *Change {
	var ratios, denominators [2]float64
	for side := range ratios {
		for _, cell := range c.cells {
			numerator, denominator := getTerms(side, cell.label, cell.decisions[side])
			ratios[side] += cell.weight * numerator
			denominators[side] += cell.weight * denominator
		}
		denominators[side] = cmp.Or(denominators[side], 1)
		ratios[side] /= denominators[side]
	}
	variance := 0.0
	for _, cell := range c.cells {
		var influences [2]float64
		for side, decision := range cell.decisions {
			numerator, denominator := getTerms(side, cell.label, decision)
			influences[side] = (numerator - ratios[side]*denominator) / denominators[side]
		}
		variance += cell.squares * (influences[1] - influences[0]) * (influences[1] - influences[0])
	}
	difference := ratios[1] - ratios[0]
	return &Change{ratios[0], ratios[1], difference, NormalInterval(difference, variance)}
}

func toIndicator(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// AddDecisions adds the same rows as two rule sets with the same classes decided them. The labels and weights are those of oldRows.
func (c *Comparison) AddDecisions(oldRules, newRules *ruleset.RuleSet, oldRows, newRows Rows) {
	for row, label := range oldRows.Labels {
		m := oldRows.mass(row)
		decisions := [2]string{oldRules.Rule(int(oldRows.Positions[row])).Then, newRules.Rule(int(newRows.Positions[row])).Then}
		c.AddRows(oldRules.Target.Classes[label], decisions, m.weight, m.squares)
	}
}
