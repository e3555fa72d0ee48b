package main

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"
)

// riskFigures are in per cent, but for conditions and seconds. NaN is unknown.
type riskFigures struct {
	auc, conditions, seconds float64

	f1             float64
	miscalibration float64 // the expected calibration error of the pooled test rows
	overconfidence float64 // the flagged rows' stated rate, less their precision
}

const riskHeader = "AUC\tconditions\tseconds\tF1\tcalibration error\tconfidence over precision"

func (f riskFigures) String() string {
	shown := func(format string, x float64) string {
		if math.IsNaN(x) || x == 0 {
			return "-"
		}
		return fmt.Sprintf(format, x)
	}
	return fmt.Sprintf("%.2f\t%s\t%.3f\t%s\t%s\t%s", f.auc, shown("%.1f", f.conditions), f.seconds,
		shown("%.1f", f.f1), shown("%.1f", f.miscalibration), shown("%.1f", f.overconfidence))
}

// overallRisk averages tables: size and time geometrically, and the rest plainly.
func overallRisk(tables []riskFigures) (mean riskFigures) {
	n := float64(len(tables))
	mean.conditions, mean.seconds = 1, 1
	for _, f := range tables {
		mean.auc += f.auc / n
		mean.f1 += f.f1 / n
		mean.miscalibration += f.miscalibration / n
		mean.overconfidence += f.overconfidence / n
		mean.conditions *= math.Pow(f.conditions, 1/n)
		mean.seconds *= math.Pow(f.seconds, 1/n)
	}
	return mean
}

// A riskPool gathers the trials on one table.
type riskPool struct {
	aucs, conditions, seconds, f1s []float64

	stated                 []float64 // by test row: the probability of the positive class
	isPositive             []bool
	flagged, flaggedExcess float64
}

func (p *riskPool) add(r *ranking, truth []string, positive string) {
	isPositive := make([]bool, len(truth))
	for i, class := range truth {
		isPositive[i] = class == positive
	}
	p.aucs, p.conditions, p.seconds = append(p.aucs, auc(r.ranks, isPositive)), append(p.conditions, float64(r.conditions)), append(p.seconds, r.seconds)
	p.stated, p.isPositive = append(p.stated, r.stated...), append(p.isPositive, isPositive[:len(r.stated)]...)
	var positives, flagged, caught float64
	for i, stated := range r.stated {
		observed := 0.0
		if isPositive[i] {
			observed = 1
		}
		positives += observed
		if r.decisions[i] == positive {
			flagged, caught = flagged+1, caught+observed
			p.flaggedExcess += stated - observed
		}
	}
	p.flagged, p.f1s = p.flagged+flagged, append(p.f1s, 200*caught/(positives+flagged))
}

func (p *riskPool) figures() riskFigures {
	return riskFigures{
		miscalibration: measureCalibrationError(p.stated, p.isPositive),
		auc:            stat.Mean(p.aucs, nil), conditions: stat.Mean(p.conditions, nil), seconds: stat.Mean(p.seconds, nil),
		f1: stat.Mean(p.f1s, nil), overconfidence: 100 * p.flaggedExcess / p.flagged,
	}
}

// measureCalibrationError is the mean gap, in points, between the stated and the observed rate in
// ten bins of equal size by stated probability. Rows with one probability share a bin.
func measureCalibrationError(stated []float64, isPositive []bool) (gap float64) {
	const binCount = 10
	stated, isPositive = slices.Clone(stated), slices.Clone(isPositive)
	stat.SortWeightedLabeled(stated, isPositive, nil)
	var excess [binCount]float64
	bin := 0
	for i, probability := range stated {
		if i > 0 && probability != stated[i-1] {
			bin = i * binCount / len(stated)
		}
		if excess[bin] += probability; isPositive[i] {
			excess[bin]--
		}
	}
	for _, binExcess := range excess {
		gap += 100 * math.Abs(binExcess) / float64(len(stated))
	}
	return gap
}

// auc is the area under the ROC curve, in per cent. A tie counts half.
func auc(ranks []float64, positive []bool) float64 {
	ranks, positive = slices.Clone(ranks), slices.Clone(positive)
	stat.SortWeightedLabeled(ranks, positive, nil)
	caught, falseAlarms, _ := stat.ROC(nil, ranks, positive, nil)
	return 100 * integrate.Trapezoidal(falseAlarms, caught)
}
