package formulas

import (
	"cmp"
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/ruleset"
)

// round writes a fit in the columns' own units. The weightiest term gets the
// weight 1, and each other in turn the roundest weight that the rows cannot tell from its own.
func (r *sumReader) round(f *fit) Proposal {
	const finest, coarsest = 0.005, 0.15 // of a weight, how far it may always move, and at most
	f = f.clone()
	order := make([]int, len(f.terms))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(f.weights[b]), math.Abs(f.weights[a])) })
	lead := r.operands[f.terms[order[0]]]
	unit := f.weights[order[0]] / lead.deviation
	f.fix(order[0], f.weights[order[0]])
	sum := ruleset.Ref(lead.feature)
	for _, i := range order[1:] {
		o := r.operands[f.terms[i]]
		toOwn := 1 / (o.deviation * unit)
		weight := f.weights[i] * toOwn
		size := math.Abs(weight)
		slack := max(finest*size, min(coarsest*size, roundingSlack*math.Sqrt(f.covariance.At(i, i))*math.Abs(toOwn)))
		if !(size > 0 && slack < math.MaxFloat32) {
			return Proposal{}
		}
		term, rounded := ruleset.Ref(o.feature), 1.0
		if math.Abs(size-1) > 2*slack {
			rounded = encode.Ruler(-ruleset.MaxDecimals).Roundest(size-slack, size+slack)
			term = ruleset.Call(ruleset.OpMultiply, ruleset.Constant(rounded), term)
		}
		f.fix(i, math.Copysign(rounded, weight)/toOwn)
		op := ruleset.OpAdd
		if weight < 0 {
			op = ruleset.OpSubtract
		}
		sum = ruleset.Call(op, sum, term)
	}
	intercept := len(f.terms)
	threshold := -f.weights[intercept] / unit
	for i, term := range f.terms {
		o := &r.operands[term]
		threshold += f.weights[i] / unit * o.mean / o.deviation
	}
	slack := roundingSlack * math.Sqrt(f.covariance.At(intercept, intercept)) / math.Abs(unit)
	if !(math.Abs(threshold)+slack < math.MaxFloat32) {
		return Proposal{}
	}
	return Proposal{sum, true, encode.Ruler(-ruleset.MaxDecimals).Roundest(threshold-slack, threshold+slack)}
}
