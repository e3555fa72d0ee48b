// Package calibration fits the log odds of a class as a straight line in a score (Platt scaling).
package calibration

import (
	"math"

	"github.com/neurorule/nrhost/ruleset"
)

// A Level holds the weights of the rows that have one score.
type Level struct{ Score, Positives, Negatives float64 }

// Fit maximises the likelihood by Newton's method. Each class's labels are smoothed by one
// row, so that the slope is finite where the score separates the classes. The slope is 0
// for a constant score.
func Fit(levels []Level) ruleset.Calibration {
	const maxIterations, tolerance = 100, 1e-10
	var positives, negatives, mean float64
	for _, l := range levels {
		positives, negatives, mean = positives+l.Positives, negatives+l.Negatives, mean+l.Score*(l.Positives+l.Negatives)
	}
	mean /= positives + negatives
	positiveTarget, negativeTarget := (positives+1)/(positives+2), 1/(negatives+2)
	centred := ruleset.Calibration{Intercept: math.Log((positives + 1) / (negatives + 1))}
	for range maxIterations {
		var gradient [2]float64
		var hessian [3]float64 // the weighted sums of 1, x and x²
		var maxDistance float64
		for _, l := range levels {
			x, weight := l.Score-mean, l.Positives+l.Negatives
			p, _ := centred.Probability(x)
			residual, curvature := l.Positives*positiveTarget+l.Negatives*negativeTarget-weight*p, weight*max(p*(1-p), 1e-12)
			gradient[0], gradient[1] = gradient[0]+residual, gradient[1]+residual*x
			hessian[0], hessian[1], hessian[2] = hessian[0]+curvature, hessian[1]+curvature*x, hessian[2]+curvature*x*x
			maxDistance = max(maxDistance, math.Abs(x))
		}
		determinant := hessian[0]*hessian[2] - hessian[1]*hessian[1]
		if len(levels) < 2 || !(determinant > 0) {
			break
		}
		interceptStep := (hessian[2]*gradient[0] - hessian[1]*gradient[1]) / determinant
		slopeStep := (hessian[0]*gradient[1] - hessian[1]*gradient[0]) / determinant
		// A full step can overshoot, so none changes any level's log odds by more than maxChange.
		const maxChange = 4
		change := math.Abs(interceptStep) + math.Abs(slopeStep)*maxDistance
		damping := min(1, maxChange/change)
		centred.Intercept, centred.Slope = centred.Intercept+damping*interceptStep, centred.Slope+damping*slopeStep
		if change < tolerance {
			break
		}
	}
	return ruleset.Calibration{Intercept: centred.Intercept - centred.Slope*mean, Slope: centred.Slope}
}

// FitIntercept returns what to add to scores that are log odds, so that they predict the weight of the positive rows.
func FitIntercept(levels []Level) (intercept float64) {
	const maxIterations, tolerance = 100, 1e-10
	for range maxIterations {
		var residual, curvature float64
		for _, l := range levels {
			p, _ := (&ruleset.Calibration{Intercept: intercept, Slope: 1}).Probability(l.Score)
			weight := l.Positives + l.Negatives
			residual, curvature = residual+l.Positives-weight*p, curvature+weight*p*(1-p)
		}
		step := max(-1, min(residual/max(curvature, 1e-12), 1))
		if intercept += step; math.Abs(step) < tolerance {
			break
		}
	}
	return intercept
}
