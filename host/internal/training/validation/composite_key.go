package validation

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// minKeyColumns is the number of columns that can stand in for an identifier.
const minKeyColumns = 3

// findCompositeKey looks for entities without an identifier: rows that are equal
// or nearly equal in several columns and differ in the rest. It returns nil for none.
func (a *analyzer) findCompositeKey(s *sample) ([]*column, *partition) {
	exactColumns, exact := a.findExactKey(s)
	if exact == nil {
		exactColumns, exact = a.findDiscreteKey(s)
	}
	if columns, entities := a.findApproximateKey(s, exact != nil); entities != nil {
		return columns, entities
	}
	return exactColumns, exact
}

// areEntities reports whether the sets of a partition of the sample have a constant class, or few rows and a dependent class.
func (s *sample) areEntities(sets *partition) bool {
	class, rowsPerSet := s.measureAgreement(sets.listPairs()), s.estimateSetSize(sets)
	return rowsPerSet >= 2 && (class.exceedsKappa(minConstantKappa) || class.exceedsKappa(minDependentKappa) && rowsPerSet < maxEntityRows)
}

// findExactKey returns columns in which the rows of an entity are equal, and those entities, or nil.
func (a *analyzer) findExactKey(s *sample) ([]*column, *partition) {
	const maxAnchors, minMatchKappa = 3, 0.15
	compared := s.getComparedColumns(a.listFeatures())
	anchors := slices.DeleteFunc(slices.Clone(compared), func(c *sampledColumn) bool {
		return c.kind == ruleset.Category || !s.hasManyRepeats(c) || !s.measureAgreement(c.getSets().listPairs()).exceedsKappa(minDependentKappa/2)
	})
	slices.SortStableFunc(anchors, func(c, d *sampledColumn) int { return cmp.Compare(len(d.getSets().sizes), len(c.getSets().sizes)) })
	randomPairs := s.listRandomPairs()
	for _, anchor := range anchors[:min(len(anchors), maxAnchors)] {
		pairs := subsampleEvenly(anchor.getSets().listPairs(), 2*maxPairs)
		kappas := make([]float64, len(compared)) // of matching, in rows that match in the anchor
		for i, c := range compared {
			if chance := c.getMatchRate(randomPairs); c != anchor && chance < 0.8 {
				kappas[i] = (c.getMatchRate(pairs) - chance) / (1 - chance)
			}
		}
		var columns []*column
		for i, c := range compared {
			if c == anchor || kappas[i] >= max(minMatchKappa, slices.Max(kappas)/2) && !c.isDerived(anchor, randomPairs) {
				columns = append(columns, c.column)
			}
		}
		if len(columns) < 2 || len(columns) == len(compared) {
			continue
		}
		sets := s.partitionByColumns(columns)
		if !s.areEntities(sets) || len(columns) < minKeyColumns && !s.isMemorised(sets, columns) {
			continue
		}
		if entities := a.findImprobableSets(columns); entities != nil {
			return columns, entities
		}
	}
	return nil, nil
}

// findDiscreteKey is findExactKey for attributes that each have few values, so that none can be an anchor.
func (a *analyzer) findDiscreteKey(s *sample) ([]*column, *partition) {
	compared := s.getComparedColumns(a.listFeatures())
	var columns []*column
	for _, c := range compared {
		if (c.kind == ruleset.Category || c.isInteger) && c.countValues() < ManyValues {
			columns = append(columns, c.column)
		}
	}
	if len(columns) < minKeyColumns || len(columns) == len(compared) {
		return nil, nil
	}
	if sets := s.partitionByColumns(columns); !s.areEntities(sets) || !s.isMemorised(sets, columns) {
		return nil, nil
	}
	return columns, a.findImprobableSets(columns)
}

func (s *sample) partitionByColumns(columns []*column) *partition {
	sampled := make([]*column, len(columns))
	for i, c := range columns {
		sampled[i] = &column{cells: table.Column{Numbers: s.getColumn(c).values}}
	}
	return partitionByHash(hashRows(sampled, len(s.rows)))
}

// findImprobableSets returns the rows that are equal in some columns beyond chance, or nil unless they are half of the table.
func (a *analyzer) findImprobableSets(columns []*column) *partition {
	sets := newEqualRows(columns, a.data.Table.Rows).findUnexplained()
	if sets == nil || 2*sets.countRepeatedRows() < a.data.Table.Rows {
		return nil
	}
	return sets
}

// isMemorised reports whether a row shares its class with its own set far more often than with
// the sets that are nearest in the given columns, so that rules could only list the sets.
func (s *sample) isMemorised(sets *partition, columns []*column) bool {
	const minKappa, maxKappaRatio, neighbourCount, maxOtherSets = 0.5, 0.25, 4, 512
	within := s.measureAgreement(sets.listPairs()).kappa
	if within < minKappa {
		return false
	}
	compared, others := s.getComparedColumns(columns), subsampleEvenly(sets.firstRows, maxOtherSets)
	distances, order := make([]float64, len(others)), make([]int, len(others))
	var nearestPairs []pair
	for _, row := range subsampleEvenly(others, maxPairs) {
		clear(distances)
		for i, other := range others {
			for _, c := range compared {
				distances[i] += c.getDistance(pair{row, other})
			}
		}
		floats.Argsort(distances, order)
		for _, i := range order[1:min(len(order), 1+neighbourCount)] { // the first is the row itself
			nearestPairs = append(nearestPairs, pair{row, others[i]})
		}
	}
	return s.measureAgreement(nearestPairs).kappa < maxKappaRatio*within
}

// hasManyRepeats reports whether c has many values, and a typical one occurs at least twice in the population.
func (s *sample) hasManyRepeats(c *sampledColumn) bool {
	sets := c.getSets()
	return c.countValues() >= ManyValues && s.estimateSetSize(sets) >= 2 && 4*slices.Max(sets.sizes) < len(s.rows)
}
