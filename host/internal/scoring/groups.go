package scoring

import (
	"cmp"
	"slices"
)

// A GroupScore says how the rules treat one group of rows. A rate of no rows is nil.
type GroupScore struct {
	Group string `json:"group"`
	Rows  int64  `json:"rows"`

	PositiveRate    float64  `json:"positive_rate"` // the share whose class is the positive one
	Flagged         float64  `json:"flagged"`       // the share decided as that class
	FlaggedInterval Interval `json:"flagged_interval"`

	ErrorRate             float64  `json:"error_rate"`
	ErrorInterval         Interval `json:"error_rate_interval"`
	FalsePositiveRate     *float64 `json:"false_positive_rate"`
	FalsePositiveInterval Interval `json:"false_positive_rate_interval"`
	FalseNegativeRate     *float64 `json:"false_negative_rate"`
	FalseNegativeInterval Interval `json:"false_negative_rate_interval"`

	AUC         *float64 `json:"auc"`
	AUCInterval Interval `json:"auc_interval"`
}

// Group returns the figures of the tally's rows as a group. The rules need a positive class.
func (t *Tally) Group(name string) GroupScore {
	s, positive := Pool(t), positiveClass(t.rules)
	var actual, wrong level
	for truth, decided := range s.confusion {
		isPositive := int32(truth) == positive
		for class, cell := range decided {
			actual.count(isPositive, cell)
			if isPositive != (int32(class) == positive) {
				wrong.count(isPositive, cell)
			}
		}
	}
	class := s.Classes[positive]
	g := GroupScore{
		Group: name, Rows: s.Rows, PositiveRate: class.Share, Flagged: class.DecidedShare, FlaggedInterval: class.DecidedInterval,
		ErrorRate: 1 - s.Accuracy, ErrorInterval: Interval{1 - s.AccuracyInterval[1], 1 - s.AccuracyInterval[0]}, AUCInterval: Interval{0, 1},
	}
	g.FalsePositiveRate, g.FalsePositiveInterval = actual.negative.rate(wrong.negative)
	g.FalseNegativeRate, g.FalseNegativeInterval = actual.positive.rate(wrong.positive)
	if s.Ranking != nil {
		g.AUC, g.AUCInterval = &s.AUC, s.AUCInterval
	}
	return g
}

func (m mass) rate(part mass) (*float64, Interval) {
	share, interval := m.share(part)
	if m.weight == 0 {
		return nil, interval
	}
	return &share, interval
}

// FewestInGroup is the number of rows under which a group's share flagged is too unsure for a ratio.
const FewestInGroup = 30

// A Disparity compares the groups that are flagged least and most.
type Disparity struct {
	Ratio   float64 `json:"flagged_ratio"`
	Lowest  string  `json:"lowest_group"`
	Highest string  `json:"highest_group"`
}

// Disparate passes over small groups if two large ones remain. It is nil for
// a single group, or if none is flagged.
func Disparate(groups []GroupScore) *Disparity {
	if large := slices.DeleteFunc(slices.Clone(groups), func(g GroupScore) bool { return g.Rows < FewestInGroup }); len(large) >= 2 {
		groups = large
	}
	if len(groups) < 2 {
		return nil
	}
	byShare := func(a, b GroupScore) int { return cmp.Compare(a.Flagged, b.Flagged) }
	lowest, highest := slices.MinFunc(groups, byShare), slices.MaxFunc(groups, byShare)
	if highest.Flagged == 0 {
		return nil
	}
	return &Disparity{lowest.Flagged / highest.Flagged, lowest.Group, highest.Group}
}
