package validation

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/neurorule/nrhost/ruleset"
)

// maxPairs is the number of row pairs from which a mean distance or a rate is estimated.
const maxPairs = 128

// minConstantRate is the fraction of a key's row pairs that must be equal in a column for it to be an attribute.
const minConstantRate = 0.95

// A sharedColumn is a column whose values are more alike in rows with the same key.
type sharedColumn struct {
	*sampledColumn
	weight     float64 // of its distance in the log likelihood ratio that two rows have the same key
	isConstant bool    // an attribute of the key's value, not a measurement
}

// findSharedColumns omits the columns that restate the key, as a band or a second identifier does, or that restate each other.
func (s *sample) findSharedColumns(k *keyCandidate, columns []*sampledColumn) (shared []sharedColumn) {
	const maxDistanceRatio, minDistanceRatio, minRandomDistance = 0.7, 0.02, 0.05
	pairs, randomPairs := subsampleEvenly(k.pairs, maxPairs), s.listRandomPairs()
	for _, c := range columns {
		within, between := c.getMeanDistance(pairs), c.getMeanDistance(randomPairs)
		if within > maxDistanceRatio*between || between < minRandomDistance {
			continue
		}
		isConstant := c.getMatchRate(pairs) >= minConstantRate
		isAlias := isConstant && (c.kind == ruleset.Category || c.isConsecutive(k.valueCount)) && slices.Equal(c.getSets().setOf, k.getSets().setOf)
		if !isAlias && !slices.ContainsFunc(shared, c.isCollinear) && (k.kind != ruleset.Number || !c.isDerived(k.sampledColumn, randomPairs)) {
			shared = append(shared, sharedColumn{c, 1/max(within, minDistanceRatio*between) - 1/between, isConstant})
		}
	}
	return shared
}

// isCollinear reports whether the ranks of two numbers are almost perfectly correlated.
func (c *sampledColumn) isCollinear(other sharedColumn) bool {
	const minCorrelation = 0.95
	if c.ranks == nil || other.ranks == nil {
		return false
	}
	x, y := make([]float64, min(len(c.ranks), 2*maxPairs)), make([]float64, min(len(c.ranks), 2*maxPairs))
	for i := range x {
		x[i], y[i] = float64(c.ranks[i]), float64(other.ranks[i])
	}
	return math.Abs(stat.Correlation(x, y, nil)) >= minCorrelation
}

// isDerived reports whether c varies smoothly with another number.
func (c *sampledColumn) isDerived(number *sampledColumn, randomPairs []pair) bool {
	const maxDistanceRatio = 0.75
	adjacentPairs := subsampleEvenly(number.listAdjacentPairs(), maxPairs)
	return len(adjacentPairs) > 0 && c.getMeanDistance(adjacentPairs) < maxDistanceRatio*c.getMeanDistance(randomPairs)
}

// measureIdentificationRate returns the probability that, in the given columns,
// a row is nearer to another row of its own key than to one random row of every other key.
func (s *sample) measureIdentificationRate(k *keyCandidate, columns []sharedColumn) (rate float64) {
	const maxProbes, maxOtherRows, minKeyCount = 64, 512, 30
	getDistance := func(p pair, limit float64) (distance float64) {
		for i := 0; i < len(columns) && distance <= limit; i++ {
			distance += columns[i].weight * columns[i].getDistance(p)
		}
		return distance
	}
	probes, setOf := subsampleEvenly(k.pairs, maxProbes), k.getSets().setOf
	keyCount := float64(max(minKeyCount, min(k.valueCount, maxOtherRows)))
	for _, probe := range probes {
		ownDistance := getDistance(probe, math.Inf(1))
		var otherRows, nearer float64
		for other := 0; other < min(len(s.rows), maxOtherRows) && nearer < 0.1*maxOtherRows; other++ {
			if setOf[other] == setOf[probe[1]] {
				continue
			}
			otherRows++
			if getDistance(pair{probe[1], other}, ownDistance) <= ownDistance {
				nearer++
			}
		}
		rate += math.Pow(1-nearer/max(1, otherRows), keyCount) / float64(len(probes))
	}
	return rate
}

// predictsAdjacentValues reports whether a number predicts the class at values that are
// held out: rows with neighbouring values have the same class more often than by chance.
func (s *sample) predictsAdjacentValues(c *sampledColumn) bool {
	const neighbourCount = 4
	adjacent := c.listAdjacentPairs()
	var pairs []pair
	for i, p := range adjacent {
		for _, next := range adjacent[i:min(len(adjacent), i+neighbourCount)] {
			pairs = append(pairs, pair{p[0], next[1]})
		}
	}
	return s.measureAgreement(pairs).exceedsKappa(0)
}
