package refine

import (
	"cmp"
	"math"
	"slices"
)

// Where F1 is the aim.
const (
	f1Threshold  = 0.43 // times F1: under the half that theory gives, since F1 on training rows flatters
	leastLift    = 0.7  // on the base rate; where little tells the class, the best F1 would flag every row
	f1Price      = 1.1  // times the usual price
	f1PriceSlope = 0.4  // how that grows with thousands of rows, which would otherwise buy a long list
)

// A tally counts the real rows of the positive class, and those flagged as it.
type tally struct{ positives, flagged, caught float64 }

func (s *searcher) tallyOf(l list, positive int) tally {
	s.decide(l, 0)
	return tally{
		positives: sumOfWeights(s.all, s.labelled[positive]),
		flagged:   sumOfWeights(s.outcome[positive], s.weight),
		caught:    sumOfWeights(s.outcome[positive], s.labelled[positive]),
	}
}

// aim sets the class weights that the goal starts from.
func (r *run) aim(e *evidence) {
	r.positive = slices.Index(r.Target.Classes, r.Target.Positive)
	r.classWeights = slices.Repeat([]float64{1}, r.Examples.Classes)
	if r.Goal.ClassWeights != nil {
		copy(r.classWeights, r.Goal.ClassWeights)
	}
	switch {
	case r.Goal.MaxRate > 0:
		// Where the rate leaves room, the weight rises later only if that catches more.
		r.classWeights[r.positive] = oddsAgainst(max(0.1, e.beliefAtRate(r.positive, r.Goal.MaxRate)))
	case r.Goal.MaximizeF1:
		r.f1 = 0.5
		r.classWeights[r.positive] = oddsAgainst(r.f1 / 2)
	}
}

// oddsAgainst is the weight at which a class is decided from this probability up.
func oddsAgainst(probability float64) float64 {
	probability = max(0.0005, min(probability, 0.95))
	return (1 - probability) / probability
}

// review brings the class weights and the price up to date with a list.
func (r *run) review(l list) {
	if r.Goal.MaximizeF1 {
		// The best F1, F, flags the rows whose probability is over F/2, so
		// the weight and the list are found in turns (Dinkelbach's method).
		t := r.searchers[0].tallyOf(l, r.positive)
		if len(l.rules) > 0 || r.price > 0 {
			r.f1 = max(2*t.caught/(t.positives+t.flagged), r.f1/2)
			baseRate := t.positives / sumOfWeights(r.space.all, r.space.weight)
			r.weighPositive(oddsAgainst(max(f1Threshold*r.f1, leastLift*baseRate)))
		}
	}
	r.reprice(l)
}

func (r *run) weighPositive(weight float64) {
	r.classWeights[r.positive] = weight
	r.space.setUtility(r.classWeights)
	for _, s := range r.searchers {
		clear(s.moves)
	}
}

// The price of a condition, in rows. A higher one gives shorter lists and more errors.
const (
	basePrice     = 0.5
	pricePerNoise = 0.1    // times the root of the errors, which is how gains by chance grow
	surerAbove    = 10_000 // rows outside the commonest class, past which the network is surer
	surerExponent = 0.35   // and the price falls
)

// reprice sets the price of a condition from the errors that a list leaves.
func (r *run) reprice(l list) {
	s := r.searchers[0]
	s.decide(l, 0)
	var commonest, errors, squares, rows, weighted float64
	for class, labelled := range s.labelled {
		all, w := sumOfWeights(s.all, labelled), r.classWeights[class]
		missed := w * w * max(0, all-sumOfWeights(s.outcome[class], labelled))
		errors, squares = errors+missed, squares+missed*missed
		commonest, rows, weighted = max(commonest, all), rows+all, weighted+w*all
	}
	// A rule parts two classes or so, and meets only their share of the errors.
	errors *= min(1, 2*squares/max(errors*errors, 1e-18))
	oneRow := weighted / rows
	r.price = basePrice*oneRow + pricePerNoise*math.Sqrt(errors)/math.Pow(1+(rows-commonest)/surerAbove, surerExponent)
	if r.Goal.MaximizeF1 {
		r.price *= f1Price * math.Pow(max(1, (rows-commonest)/1000), f1PriceSlope)
	}
	r.price /= cmp.Or(r.Goal.Detail, 1)
}
