package validation

import (
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/ruleset"
)

// ManyValues is the number of distinct values from which a column can have values that the table lacks.
const ManyValues = 20

// Thresholds for reading a column's values as entities.
const (
	maxKeyCandidates = 100 // features; auxiliary columns are always tried
	minEntities      = 10

	minIdentificationRate = 0.5

	// An entity has few rows. A value with more can be learned as a category.
	maxEntityRows = 25
	// Below this many rows, a value whose class is constant may be an entity with no other evidence.
	minCategoryRows = 10

	minDependentKappa = 0.1  // the class depends on the value
	minLabelKappa     = 0.3  // so strongly that a number whose neighbouring values say nothing is a label
	minConstantKappa  = 0.97 // the class is a property of the value
)

// A keyReading is what a column's repeated values stand for.
type keyReading int

const (
	categoryKey keyReading = iota
	ambiguousKey
	entityKey
)

// A keyCandidate is a column whose values may identify entities.
type keyCandidate struct {
	*sampledColumn
	pairs        []pair // of rows with equal values
	valueCount   int
	rowsPerValue float64 // in the whole table, averaged over rows
	class        classAgreement
}

// isNamedLikeKey is a tie-breaker only.
func isNamedLikeKey(name string) bool {
	return cell.NamesPerson(name) || cell.NamesIdentifier(name) && !cell.NamesLookup(name)
}

// isAssigned reports whether the values are labels, not measurements.
func (k *keyCandidate) isAssigned() bool {
	return k.kind == ruleset.Category || k.isConsecutive(k.valueCount) || k.hasFixedWidth() || isNamedLikeKey(k.name)
}

// findKey returns the column whose values are entities, or nil. If there is
// none, it sets AmbiguousKey to the column that may be one.
func (a *analyzer) findKey(distinct *sample) *keyCandidate {
	featureCount := len(a.data.Features)
	var candidates []*keyCandidate
	for _, c := range slices.Concat(a.columns[:min(featureCount, maxKeyCandidates)], a.columns[featureCount:]) {
		if k := newKeyCandidate(distinct, c); k != nil {
			candidates = append(candidates, k)
		}
	}
	var best, ambiguous *keyCandidate
	for _, k := range candidates {
		switch reading := a.readKey(distinct, k); {
		case reading == categoryKey || slices.ContainsFunc(candidates, k.isAttributeOf):
		case reading == entityKey && (best == nil || isBetterKey(k, best)):
			best = k
		case reading == ambiguousKey && (ambiguous == nil || isBetterKey(k, ambiguous)):
			ambiguous = k
		}
	}
	if best == nil && ambiguous != nil {
		if a.options.GroupAmbiguousKey {
			return ambiguous
		}
		a.AmbiguousKey = ambiguous.name
	}
	return best
}

// isBetterKey prefers an assigned key to a measurement that happens to tell entities apart.
func isBetterKey(k, other *keyCandidate) bool { return k.isAssigned() && !other.isAssigned() }

// isAttributeOf reports whether k is a number that is constant within each value of a finer key, as an age is for a patient.
func (k *keyCandidate) isAttributeOf(finer *keyCandidate) bool {
	return k.kind == ruleset.Number && !isNamedLikeKey(k.name) && finer.isAssigned() && finer.valueCount > k.valueCount && k.getMatchRate(finer.pairs) >= minConstantRate
}

// newKeyCandidate returns nil if c has too few values, or too few repeats, to be a key.
func newKeyCandidate(s *sample, c *column) *keyCandidate {
	const minPairs = 10
	isCategory := c.kind == ruleset.Category && (c.cells.Levels == nil || len(c.cells.Levels) >= minEntities)
	if !isCategory && (!c.isInteger || c.maximum-c.minimum+1 < minEntities) {
		return nil
	}
	k := &keyCandidate{sampledColumn: s.getColumn(c)}
	k.pairs, k.valueCount = k.getSets().listPairs(), k.countValues()
	k.rowsPerValue, k.class = s.estimateSetSize(k.getSets()), s.measureAgreement(k.pairs)
	hasDominantValue := 2*slices.Max(k.getSets().sizes) > len(s.rows)
	if k.valueCount < minEntities || len(k.pairs) < minPairs || hasDominantValue || !k.isAssigned() && k.rowsPerValue < 2 {
		return nil
	}
	return k
}

// estimateSetSize returns the mean size, in the population, of the set that a random row is in.
func (s *sample) estimateSetSize(p *partition) float64 {
	otherRows := 0
	for _, size := range p.sizes {
		otherRows += size * (size - 1)
	}
	sampleSize := float64(len(s.rows))
	return 1 + float64(otherRows)/sampleSize*float64(s.populationSize-1)/(sampleSize-1)
}

// readKey decides what a candidate's values stand for.
func (a *analyzer) readKey(s *sample, k *keyCandidate) keyReading {
	others := slices.DeleteFunc(a.listFeatures(), func(c *column) bool { return c == k.column })
	hasFewRows, hasManyValues := k.rowsPerValue < maxEntityRows, k.valueCount >= ManyValues
	isDependent, isConstant := k.class.exceedsKappa(minDependentKappa), k.class.exceedsKappa(minConstantKappa)
	if len(others) == 0 || k.valueCount < minGroupsPerClass*len(a.data.Target.Classes) || !k.isAssigned() && !hasFewRows && !isConstant {
		return categoryKey
	}
	shared := s.findSharedColumns(k, s.getComparedColumns(others))
	measurements := slices.DeleteFunc(slices.Clone(shared), func(c sharedColumn) bool { return c.isConstant })
	isMeasured := len(measurements) >= 2 && s.measureIdentificationRate(k, measurements) >= minIdentificationRate
	isDescribed := hasManyValues && len(shared) > len(measurements) && s.measureIdentificationRate(k, shared) >= minIdentificationRate
	generalises := func() bool { return k.kind == ruleset.Number && s.predictsAdjacentValues(k.sampledColumn) }

	switch {
	case isMeasured && (hasFewRows || isConstant), isDescribed && len(shared) >= 2 && hasFewRows:
		return entityKey
	case len(measurements) >= 2 && hasManyValues && k.isAssigned() && (isConstant || isDependent && hasFewRows && !generalises()),
		len(measurements) >= 2 && hasManyValues && k.class.exceedsKappa(minLabelKappa) && hasFewRows && !generalises():
		return entityKey // the measurements are too noisy to identify a value, but enough to leak its class

	// From here on, the rows of one person and the rows of one store look alike.
	case k.isDeclared || !k.isAssigned():
		return categoryKey
	case cell.NamesPerson(k.name):
		return entityKey
	case cell.NamesLookup(k.name):
		return categoryKey
	case isMeasured:
		return ambiguousKey
	case !isDependent || !hasManyValues || generalises():
		return categoryKey
	case isDescribed && isConstant:
		return entityKey
	case isDescribed, isConstant && k.rowsPerValue < minCategoryRows:
		return ambiguousKey
	}
	return categoryKey
}
