package validation

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// findDuplicates returns the sets of rows that are equal in every feature and
// in the class, or nil if the columns' few values explain all such rows.
// It returns the sets of [repeatedRows.findModes] apart.
func (a *analyzer) findDuplicates() (duplicates, modes *partition) {
	rowCount, features := a.data.Table.Rows, a.listFeatures()
	outcomes := []*column{newLabelColumn(a.data.Labels)}
	if a.data.Weights != nil {
		outcomes = append(outcomes, &column{cells: table.Column{Numbers: a.data.Weights}})
	}
	repeats := newEqualRows(slices.Concat(features, outcomes), rowCount)

	// A column that enumerates the distinct rows makes each of them look
	// improbable, or hides copies behind new row numbers.
	distinctCount, featureCount := len(repeats.sizes), len(features)
	features = slices.DeleteFunc(features, func(c *column) bool { return enumeratesRows(c, rowCount, distinctCount) })
	if len(features) < featureCount {
		repeats = newEqualRows(slices.Concat(features, outcomes), rowCount)
	}
	if len(repeats.sizes) == rowCount {
		return nil, nil
	}
	return (&repeatedRows{repeats, features, a.data.Labels, newEqualRows(features, rowCount)}).findCopies(len(a.data.Target.Classes))
}

// enumeratesRows reports whether c has a category or a consecutive integer for nearly each distinct row.
func enumeratesRows(c *column, rowCount, distinctCount int) bool {
	minValues := 0.9 * float64(distinctCount)
	if c.kind == ruleset.Category {
		return float64(len(c.cells.Levels)) >= minValues
	}
	if !c.isConsecutive(distinctCount) || c.maximum-c.minimum+1 < minValues {
		return false
	}
	valueCount := len(partitionByValue(c, rowCount).sizes)
	return c.isConsecutive(valueCount) && float64(valueCount) >= minValues
}

// equalRows partitions the rows by their values in some columns.
type equalRows struct {
	*partition
	columns []*column
	hashes  []uint64 // by row
}

func newEqualRows(columns []*column, rowCount int) *equalRows {
	hashes := hashRows(columns, rowCount)
	return &equalRows{partitionByHash(hashes), columns, hashes}
}

// Thresholds on the number of rows that are expected to equal a row by chance.
const (
	denseCellRows    = 3   // from here on, the columns' few values explain any number of repeats
	maxControlSets   = 256 // random distinct rows, from which the number of chance repeats is estimated
	excessFactor     = 4   // repeated rows must outnumber the chance repeats by this factor
	minResampledRows = 0.1 // otherwise, the fraction of rows that must be in improbably large sets
)

// findUnexplained returns the partition that keeps only the sets that chance does not explain, or nil.
func (r *equalRows) findUnexplained() *partition {
	return r.keepSets(r.markUnexplained(make([]bool, len(r.sizes))))
}

// keepSets returns the partition in which the rows of each set that is not marked stand alone, or nil if none is marked.
func (r *equalRows) keepSets(isMarked []bool) *partition {
	if !slices.Contains(isMarked, true) {
		return nil
	}
	return newPartition(len(r.setOf), func(row int) (uint64, bool) { return uint64(r.setOf[row]), isMarked[r.setOf[row]] })
}

// markUnexplained marks the repeated sets that neither isExplained nor chance explains.
func (r *equalRows) markUnexplained(isExplained []bool) []bool {
	var repeatedSets []int
	for set, size := range r.sizes {
		if size > 1 && !isExplained[set] {
			repeatedSets = append(repeatedSets, set)
		}
	}
	isUnexplained, unexplainedRows := make([]bool, len(r.sizes)), 0
	if len(repeatedSets) == 0 || len(r.sizes) < minDistinctRows {
		return isUnexplained
	}
	controlSets := subsampleEvenly(listRows(len(r.sizes)), maxControlSets)
	expected := r.estimateChanceMatches(slices.Concat(repeatedSets, controlSets))
	chanceRepeats := 0.0
	for _, matches := range expected[len(repeatedSets):] {
		chanceRepeats -= math.Expm1(-matches) * float64(len(r.sizes)) / float64(len(controlSets))
	}
	hasExcess := float64(len(repeatedSets)) > excessFactor*chanceRepeats

	for i, set := range repeatedSets {
		copies := float64(r.sizes[set] - 1)
		if expected[i] < denseCellRows && (hasExcess && copies > 2*expected[i] || copies > 3+10*expected[i]) {
			isUnexplained[set] = true
			unexplainedRows += r.sizes[set]
		}
	}
	if !hasExcess && float64(unexplainedRows) < minResampledRows*float64(len(r.setOf)) {
		clear(isUnexplained)
	}
	return isUnexplained
}

// estimateChanceMatches returns, for each of sets, the number of rows expected
// to have its values by chance. That is the greater of two estimates. One takes
// the columns as independent. The other allows for correlation: it counts the
// rows that differ in exactly one column, each times the odds of matching there too.
func (r *equalRows) estimateChanceMatches(sets []int) []float64 {
	independent, correlated := slices.Repeat([]float64{float64(len(r.setOf))}, len(sets)), make([]float64, len(sets))
	marginalRows, rows := subsampleEvenly(r.firstRows, maxSampleRows), table.Pick(r.firstRows, sets)
	similarSets := r.listSimilarSets(rows)
	similarRows, similarSizes := table.Pick(r.firstRows, similarSets), table.Pick(r.sizes, similarSets)
	for columnIndex, c := range r.columns {
		valueCounts := countMatches(rows, marginalRows, nil, c.getBits)
		otherColumnCounts := countMatches(rows, similarRows, similarSizes, func(row int) uint64 { return r.hashes[row] - hashCell(columnIndex, c.getBits(row)) })
		for i, set := range sets {
			probability := float64(max(1, valueCounts[i])) / float64(len(marginalRows)+1)
			independent[i] *= probability
			correlated[i] += float64(otherColumnCounts[i]-r.sizes[set]) * probability / (1 - probability)
		}
	}
	for i := range independent {
		independent[i] = max(independent[i], correlated[i])
	}
	return independent
}

// listSimilarSets returns the sets that equal one of rows in the first half of the
// columns or in the second. They include every set that differs from one of rows in at most one column.
func (r *equalRows) listSimilarSets(rows []int) (sets []int) {
	firstHalf, index := hashRows(r.columns[:len(r.columns)/2], len(r.setOf)), newKeyIndex(4*len(rows))
	for _, row := range rows {
		index.addKey(firstHalf[row])
		index.addKey(r.hashes[row] - firstHalf[row])
	}
	for set, row := range r.firstRows {
		if index.findKey(firstHalf[row]) >= 0 || index.findKey(r.hashes[row]-firstHalf[row]) >= 0 {
			sets = append(sets, set)
		}
	}
	return sets
}

// countMatches returns, for each of rows, the summed sizes of the candidates with the same key. Nil sizes are 1.
func countMatches(rows, candidates, sizes []int, getKey func(row int) uint64) []int {
	index, numbers := newKeyIndex(4*len(rows)), make([]int, len(rows)) // sparse, since most lookups miss
	for i, row := range rows {
		numbers[i] = int(index.addKey(getKey(row)))
	}
	counts := make([]int, len(rows))
	for i, row := range candidates {
		switch number := index.findKey(getKey(row)); {
		case number < 0:
		case sizes == nil:
			counts[number]++
		default:
			counts[number] += sizes[i]
		}
	}
	return table.Pick(counts, numbers)
}
