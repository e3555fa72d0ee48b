package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

const (
	priorRows    = 4 // the strength of the prior that a part has the table's class rates
	chanceMargin = 1 // nats: more lets fewer tables of noise through, and loses weak signals
)

// beatsChance reports whether some part of the list shortens the description of
// the labels by more than it takes to describe (Rissanen's minimum description
// length). A part is one test, one rule, or the first so many rules. On labels
// that are pure noise this seldom holds, however hard the search tried.
func (f *finisher) beatsChance() bool {
	all := f.Examples.ClassWeights()
	prior := slices.Clone(all)
	floats.Scale(priorRows/floats.Sum(all), prior)
	unsplit := logEvidence(all, prior) + chanceMargin
	splitOff := func(rows rowset.Set) float64 {
		inside := f.classWeightsOf(rows)
		return logEvidence(inside, prior) + logEvidence(floats.SubTo(make([]float64, len(all)), all, inside), prior)
	}
	left, taken := slices.Clone(f.all), slices.Clone(f.all)
	var above float64 // the evidence of the rules so far, less their length
	for at, r := range f.list.rules {
		var length float64
		for i, t := range r.tests {
			own := f.Columns[t.Column].Length(t.Bins, len(f.Examples.Features))
			if splitOff(f.passes[at][i])-own > unsplit {
				return true
			}
			length += own + math.Ln2
		}
		clear(taken)
		left.Move(r.covers, taken)
		above += logEvidence(f.classWeightsOf(taken), prior) - length
		if max(splitOff(r.covers)-length, above+logEvidence(f.classWeightsOf(left), prior)) > unsplit {
			return true
		}
	}
	return false
}

func (f *finisher) classWeightsOf(rows rowset.Set) []float64 {
	weights := make([]float64, f.Examples.Classes)
	for row := range rows.Rows() {
		weights[f.Examples.Labels[row]] += f.Examples.Weights[row]
	}
	return weights
}

// logEvidence is the log probability of labels with these class weights, when
// their rates are drawn from a Dirichlet prior.
func logEvidence(weights, prior []float64) (evidence float64) {
	logGamma := func(x float64) float64 {
		value, _ := math.Lgamma(x)
		return value
	}
	for class, w := range weights {
		if prior[class] > 0 {
			evidence += logGamma(prior[class]+max(0, w)) - logGamma(prior[class])
		}
	}
	return evidence + logGamma(floats.Sum(prior)) - logGamma(floats.Sum(prior)+floats.Sum(weights))
}
