// Package scoring measures rules against labelled rows.
package scoring

import (
	"math"
	"slices"
)

// A Score says how well rules decide labelled rows. Rates are fractions, and
// weighted where the rows have weights. Rows always count rows.
type Score struct {
	Rows             int64        `json:"rows"`
	Accuracy         float64      `json:"accuracy"`
	AccuracyInterval Interval     `json:"accuracy_interval"`
	BalancedAccuracy float64      `json:"balanced_accuracy"` // mean recall of the classes that occur
	Baseline         float64      `json:"baseline"`          // accuracy of always deciding BaselineClass
	BaselineClass    string       `json:"baseline_class"`
	Positive         string       `json:"positive,omitempty"`
	Classes          []ClassScore `json:"classes"`
	Confusion        [][]float64  `json:"confusion"` // [true class][decided class], weighted
	ByRule           []RuleScore  `json:"by_rule"`   // the default last

	*Ranking // nil without a positive class, or unless it and another occur

	// PSI is the population stability index of the rules' shares of the rows,
	// against their shares in the rules' own counts. It is nil without counts.
	PSI *float64 `json:"psi,omitempty"`

	confusion [][]mass
}

// Class returns the figures of the named class.
func (s *Score) Class(name string) (ClassScore, bool) {
	at := slices.IndexFunc(s.Classes, func(c ClassScore) bool { return c.Class == name })
	if at < 0 {
		return ClassScore{}, false
	}
	return s.Classes[at], true
}

// GetEffectiveRows returns the number of equal, independent rows that would give the same intervals.
func (s *Score) GetEffectiveRows() float64 {
	var all mass
	for _, decided := range s.confusion {
		all.add(sum(decided))
	}
	return all.effectiveRows()
}

// ExtendIntervals raises the upper end of each interval by fraction of the amount by which other's figure is higher.
func (s *Score) ExtendIntervals(other *Score, fraction float64) {
	extend := func(interval *Interval, figure, otherFigure float64) {
		interval[1] = min(1, interval[1]+fraction*max(0, otherFigure-figure))
	}
	extend(&s.AccuracyInterval, s.Accuracy, other.Accuracy)
	for i := range s.Classes {
		class, otherClass := &s.Classes[i], other.Classes[i]
		extend(&class.PrecisionInterval, class.Precision, otherClass.Precision)
		extend(&class.RecallInterval, class.Recall, otherClass.Recall)
	}
	if s.Ranking != nil && other.Ranking != nil {
		extend(&s.AUCInterval, s.AUC, other.AUC)
	}
}

// WeightedAccuracy returns the accuracy, and that of the best constant
// decision, when a row counts by the cost of missing its class. Nil costs are 1.
func (s *Score) WeightedAccuracy(costs []float64) (accuracy float64, interval Interval, baseline float64) {
	var all, right mass
	for class, decided := range s.confusion {
		cost := 1.0
		if costs != nil {
			cost = costs[class]
		}
		actual := sum(decided).times(cost)
		all.add(actual)
		right.add(decided[class].times(cost))
		baseline = max(baseline, actual.weight)
	}
	accuracy, interval = all.share(right)
	baseline, _ = all.share(mass{weight: baseline})
	return accuracy, interval, baseline
}

// A ClassScore holds the figures of one class. A rate of no rows is 0.
type ClassScore struct {
	Class             string   `json:"class"`
	Rows              int64    `json:"rows"`
	Decided           int64    `json:"decided"`
	Precision         float64  `json:"precision"`
	PrecisionInterval Interval `json:"precision_interval"`
	Recall            float64  `json:"recall"`
	RecallInterval    Interval `json:"recall_interval"`
	F1                float64  `json:"f1"`

	Share           float64  `json:"share"`         // of all rows, those of the class
	DecidedShare    float64  `json:"decided_share"` // of all rows, those decided as the class
	DecidedInterval Interval `json:"decided_share_interval"`
}

// A RuleScore holds the figures of the rows that one rule decides.
type RuleScore struct {
	Rule      string   `json:"rule"`
	Then      string   `json:"then"`
	Rows      int64    `json:"rows"`
	Right     int64    `json:"right"`
	Coverage  float64  `json:"coverage"` // share of all rows
	Precision float64  `json:"precision"`
	Interval  Interval `json:"precision_interval"`
	Counts    []int64  `json:"counts"` // by true class

	// Rate is the share of the rule's rows whose class is the positive one, if there is one.
	Rate         float64  `json:"rate,omitzero"`
	RateInterval Interval `json:"rate_interval,omitzero"`

	StatedRate *float64 `json:"stated_rate,omitempty"` // the mean probability of the positive class that the rule gives its rows
}

// An Interval is the low and high end of a 95% interval, which for a share is Wilson's.
type Interval [2]float64

// A mass is a number of rows, with the sum of their weights and of the squares.
type mass struct {
	rows            int64
	weight, squares float64
}

func (m *mass) add(other mass) {
	m.rows += other.rows
	m.weight += other.weight
	m.squares += other.squares
}

func (m mass) times(factor float64) mass {
	return mass{m.rows, m.weight * factor, m.squares * factor * factor}
}

// effectiveRows is Kish's: the number of equal, independent rows that m is worth.
func (m mass) effectiveRows() float64 { return m.weight * m.weight / m.squares }

// share returns part's share of m.
func (m mass) share(part mass) (float64, Interval) {
	if m.weight == 0 {
		return 0, Interval{0, 1}
	}
	p := min(1, part.weight/m.weight)
	return p, wilson(p, m.effectiveRows())
}

// z is the number of standard errors on each side of a 95% interval.
const z = 1.959964

// NormalInterval is that of an estimate whose error is normal, with the given variance.
func NormalInterval(estimate, variance float64) Interval {
	margin := z * math.Sqrt(variance)
	return Interval{estimate - margin, estimate + margin}
}

func wilson(p, n float64) Interval {
	centre := p + z*z/(2*n)
	spread := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	scale := 1 + z*z/n
	interval := Interval{(centre - spread) / scale, (centre + spread) / scale}
	if p == 0 || p == 1 {
		interval[int(p)] = p // exactly, whatever the rounding
	}
	return interval
}
