package learn

import (
	"gonum.org/v1/gonum/stat"

	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/ruleset/table"
)

// optimismFraction is how far each interval's upper end extends towards the final rules' figure
// on the same rows. The validators learn from fewer rows, so their figure is biased low, and that of the
// final rules is biased high. The fraction was calibrated on the validation benchmark.
const optimismFraction = 0.5

// scoreValidation scores the validators on their test rows.
func (r *trainingRun) scoreValidation() *scoring.Score {
	if r.driftVariance = 0; r.split.OrderedBy != "" {
		r.driftVariance = r.measureDriftVariance()
	}
	tests, finals := make([]scoring.Rows, len(r.validators)), make([]scoring.Rows, len(r.validators))
	for i, f := range r.validators {
		tests[i], finals[i] = r.selectRows(f.decided, f.Test), r.selectRows(r.final.decided, f.Test)
	}
	return r.scoreWithIntervals(tests, finals)
}

// scoreWithIntervals takes some test rows of each validator, as it and the final rules decided them.
// Its intervals are for the final rules on new rows, so they allow for drift and for bias too.
func (r *trainingRun) scoreWithIntervals(tests, finals []scoring.Rows) *scoring.Score {
	score := r.scoreTests(r.validators, tests)
	if r.driftVariance > 0 {
		inflation := computeInflation(score.Accuracy, score.GetEffectiveRows(), r.driftVariance)
		for i := range tests {
			tests[i] = tests[i].InflateVariance(inflation)
		}
		score = r.scoreTests(r.validators, tests)
	}
	final := scoring.NewTally(r.Rules)
	for _, rows := range finals {
		final.AddRows(rows)
	}
	score.ExtendIntervals(final.Score(), optimismFraction)
	return score
}

// computeInflation returns the factor on the sampling variance that adds at most driftVariance at either end
// of accuracy's interval. Wilson's interval takes a row's variance p(1-p) at its ends, not at accuracy,
// so the divisor is that variance at the p nearest to 0.5 that the interval can reach.
func computeInflation(accuracy, effectiveRows, driftVariance float64) float64 {
	interval := scoring.NormalInterval(accuracy, driftVariance+accuracy*(1-accuracy)/effectiveRows)
	p := min(max(0.5, interval[0]), interval[1])
	return 1 + effectiveRows*driftVariance/(p*(1-p))
}

// measureDriftVariance returns the variance of the final rules' accuracy
// between periods of the table, beyond what sampling explains. It is
// estimated from few periods, so it is scaled to give Student's interval and not the normal one.
func (r *trainingRun) measureDriftVariance() float64 {
	const periodCount, quantileRatio = 10, 2.262 / 1.96 // t with 9 degrees of freedom over z, at 97.5%
	train := r.final.Train
	var accuracies, samplingVariances []float64
	for period := range periodCount {
		rows := train.SliceRows(period*len(train.Rows)/periodCount, (period+1)*len(train.Rows)/periodCount)
		var correct agreement
		correct.add(r.complete.classesOf(rows.Rows), table.Pick(r.Data.Labels, rows.Rows), rows.Weights)
		accuracy := correct.share()
		accuracies, samplingVariances = append(accuracies, accuracy), append(samplingVariances, accuracy*(1-accuracy)/float64(len(rows.Rows)))
	}
	return quantileRatio * quantileRatio * max(0, stat.Variance(accuracies, nil)-stat.Mean(samplingVariances, nil))
}
