package learn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A column leaks the target if it alone is wrong on at most leakError of the
// rows, and makes at most leakRemainder of the errors of having no column.
const (
	leakError     = 0.01
	leakRemainder = 0.2
	fewestToTell  = 15 // rows outside the commonest class

	// A small sample of each class clears most columns, by this looser bound.
	screenRows, screenRemainder = 200, 0.5
	confirmRows                 = 10_000
)

// leakageWarnings points out each column that all but tells the class by itself.
func (l *learner) leakageWarnings(train []int) (warnings []string) {
	small, large := l.sampleByClass(train, screenRows), l.sampleByClass(train, confirmRows)
	if len(large.rows)-slices.Max(large.counts) < fewestToTell {
		return nil
	}
	small.weights = slices.Repeat([]float64{1}, len(small.counts))
	for c, feature := range l.Data.Features {
		column, how := &l.Data.Table.Columns[c], ""
		ordersRows := l.structure.Order != nil && l.structure.Order.Column == feature.Column // then the class drifts, and nothing leaks
		if large.toldByGaps(column) {
			how = ", by being missing or not"
		} else if ordersRows || !small.toldBy(column, 1, screenRemainder) || !large.toldBy(column, leakError, leakRemainder) {
			continue
		}
		warnings = append(warnings, fmt.Sprintf("the column %q alone gives the answer away%s; if it is not known before the decision, leave it out with %s",
			feature.Column, how, setting.Ignore))
	}
	return warnings
}

// A classSample holds a limited number of rows of each class.
type classSample struct {
	labels  []int32 // of the whole table
	rows    []int
	counts  []int     // by class
	weights []float64 // by class, the share of the table that a sampled row stands for
}

func (l *learner) sampleByClass(train []int, eachClass int) classSample {
	s := classSample{labels: l.Data.Labels, counts: make([]int, len(l.target.Classes))}
	for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(len(train)) {
		if label := s.labels[train[i]]; s.counts[label] < eachClass {
			s.rows = append(s.rows, train[i])
			s.counts[label]++
		}
	}
	for class, rows := range l.Data.ClassRows {
		s.weights = append(s.weights, float64(rows)/float64(l.Data.Rows)/float64(max(1, s.counts[class])))
	}
	return s
}

// valueAt is a category's code or a number, and NaN for a missing value.
func valueAt(column *table.Column, row int) float64 {
	switch {
	case column.Codes == nil:
		return column.Numbers[row]
	case column.Codes[row] < 0:
		return math.NaN()
	}
	return float64(column.Codes[row])
}

// toldByGaps reports whether the rows that lack a value, or those that have one,
// are nearly all of one minority class, and hold most of that class.
func (s classSample) toldByGaps(column *table.Column) bool {
	const purity = 0.98
	missing, present := make([]int, len(s.counts)), slices.Clone(s.counts)
	for _, row := range s.rows {
		if math.IsNaN(valueAt(column, row)) {
			missing[s.labels[row]]++
			present[s.labels[row]]--
		}
	}
	for _, side := range [][]int{missing, present} {
		var total float64
		for class, rows := range side {
			total += float64(rows) * s.weights[class]
		}
		for class, rows := range side {
			minority := float64(s.counts[class])*s.weights[class] <= 0.6 // with room for classes that are about even
			if minority && rows >= fewestToTell && 2*rows > s.counts[class] && float64(rows)*s.weights[class] >= purity*total {
				return true
			}
		}
	}
	return false
}

// toldBy reports whether the column alone is wrong on at most the given shares
// of the rows and of a constant's errors.
func (s classSample) toldBy(column *table.Column, ofRows, ofConstant float64) bool {
	values := make([]float64, len(s.rows))
	for i, row := range s.rows {
		values[i] = valueAt(column, row)
	}
	alone, constant := scoring.Sample{Labels: table.Pick(s.labels, s.rows), Weights: s.weights}.GuessErrors(values, column.Codes == nil)
	return alone <= min(ofRows, ofConstant*constant)
}
