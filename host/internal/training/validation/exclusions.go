package validation

import (
	"math"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/ruleset"
)

// Why a feature is excluded.
const (
	reasonIdentifier = "it is an identifier"
	reasonRowCounter = "it counts the rows"
)

// excludeIdentifiers excludes the features whose values do not occur in other
// groups, unless they are numbers whose order predicts the class. The last feature stays.
func (a *analyzer) excludeIdentifiers() {
	const minRows = 10
	for _, c := range a.listFeatures() {
		if c.isDeclared || a.data.Table.Rows < minRows || len(a.listFeatures()) == 1 {
			continue
		}
		if reason := a.findExclusionReason(c); reason != "" {
			c.isFeature, a.Exclusions = false, append(a.Exclusions, input.LeftOut{Column: c.name, Reason: reason})
		}
	}
}

func (a *analyzer) findExclusionReason(c *column) string {
	// In a short table, a run such as 1990, 1991, 1992 is a measurement.
	const maxSeriesRows = 500
	if c.kind == ruleset.Category {
		if a.Groups != nil && len(c.cells.Levels) >= minEntities && a.isUnseenWhenHeldOut(partitionByValue(c, a.data.Table.Rows), c) {
			return reasonIdentifier
		}
		return ""
	}
	if !c.isInteger {
		return ""
	}
	isKey, isNamed, isSorted := c.name == a.GroupedBy, isNamedLikeKey(c.name) || cell.NamesIdentifier(c.name), isStrictlyIncreasing(c.cells.Numbers)
	if isSorted && !isNamed && c.isConsecutive(int(a.data.Rows)) && (c.minimum == 0 || c.minimum == 1 || a.data.Rows > maxSeriesRows) {
		if a.AmbiguousCounter == "" && a.dependsOnRowPosition() {
			a.AmbiguousCounter = c.name
		}
		return reasonRowCounter
	}
	if !isKey && !isNamed {
		return ""
	}
	values := partitionByValue(c, a.data.Table.Rows)
	if !a.isUnseenWhenHeldOut(values, c) {
		return ""
	}
	// Numbers that were assigned in the order of a table sorted by class predict that class, but not on new rows.
	if c.isConsecutive(len(values.sizes)) || isSorted {
		return reasonIdentifier
	}
	if oneRowPerValue := newSample(values.firstRows, a.data.Labels); (isNamed || c.hasFixedWidth()) && !oneRowPerValue.predictsAdjacentValues(oneRowPerValue.getColumn(c)) {
		return reasonIdentifier
	}
	return ""
}

// dependsOnRowPosition reports whether the other rows of its tenth of the table predict a row's class.
func (a *analyzer) dependsOnRowPosition() bool {
	const blockCount, minZScore = 10, 3
	rowCount := a.data.Table.Rows
	s, blocks := newSample(listRows(rowCount), a.data.Labels), &sampledColumn{}
	for _, row := range s.rows {
		blocks.values = append(blocks.values, float64(row*blockCount/rowCount))
	}
	same, _ := s.measureValueEffects(blocks, nil)
	return same.kappa*math.Sqrt(same.pairCount) >= minZScore
}

// isUnseenWhenHeldOut reports whether nearly every row's value occurs in no other group.
func (a *analyzer) isUnseenWhenHeldOut(values *partition, c *column) bool {
	const minUnseenFraction = 0.9
	isShared := make([]bool, len(values.sizes))
	for row, set := range values.setOf {
		first := values.firstRows[set]
		isShared[set] = isShared[set] || row != first && (a.Groups == nil || a.Groups[row] != a.Groups[first])
	}
	var present, unseen float64
	for set, size := range values.sizes {
		if !math.IsNaN(c.getValue(values.firstRows[set])) {
			present += float64(size)
			if !isShared[set] {
				unseen += float64(size)
			}
		}
	}
	return present > 0 && unseen >= minUnseenFraction*present
}

func isStrictlyIncreasing(values []float64) bool {
	for i := 1; i < len(values); i++ {
		if !(values[i] > values[i-1]) {
			return false
		}
	}
	return true
}
