package validation

import (
	"slices"

	"gonum.org/v1/gonum/stat"
)

// The chance estimate for one set fails where columns restate each other, and where copies
// inflate it. These tests look at all the sets of equal rows, and at their classes, instead.

// A repeatedRows relates the sets of rows that are equal in features and class to the cells, which ignore the class.
type repeatedRows struct {
	*equalRows
	features []*column
	labels   []int32
	cells    *equalRows
}

func (r *repeatedRows) getCellSize(set int) int {
	return r.cells.sizes[r.cells.setOf[r.firstRows[set]]]
}

// hasOtherClass reports whether a set's features also occur with another class or weight, which copying cannot cause.
func (r *repeatedRows) hasOtherClass(set int) bool { return r.getCellSize(set) > r.sizes[set] }

// isDense reports whether features recur by chance, as they do if repeated rows often occur with another class too.
func (r *repeatedRows) isDense() bool {
	const minMixedFraction = 0.25
	var repeatedCount, mixedCount float64
	for set, size := range r.sizes {
		if size > 1 {
			repeatedCount++
		}
		if size > 1 && r.hasOtherClass(set) {
			mixedCount++
		}
	}
	return mixedCount >= max(minDistinctRows/2, minMixedFraction*repeatedCount)
}

// findModes marks the sets in a few very common cells, such as that of the applicants with no record at all.
// Unless there are at most two such cells, one must also have several classes.
func (r *repeatedRows) findModes() (isMode []bool) {
	const minModeRows, maxModeFraction, maxPureModes = 10, 0.05, 2
	largeCount := len(slices.DeleteFunc(slices.Clone(r.cells.sizes), func(size int) bool { return size < minModeRows }))
	isMode = make([]bool, len(r.sizes))
	for set := range isMode {
		isMode[set] = r.getCellSize(set) >= minModeRows &&
			(largeCount <= maxPureModes || r.hasOtherClass(set) && float64(largeCount) <= maxModeFraction*float64(len(r.cells.sizes)))
	}
	return isMode
}

// isOversampled reports whether a class's rows nearly all repeat, far more than other classes' do, in scattered cells.
func (r *repeatedRows) isOversampled(class int32) bool {
	const minSetCount, maxSingleFraction, minSizeRatio = 5, 0.1, 3
	var sizes, otherSizes []float64
	isOccupied, singleCount := make([]bool, len(r.cells.sizes)), 0.0
	for set, row := range r.firstRows {
		if r.labels[row] != class {
			otherSizes = append(otherSizes, float64(r.sizes[set]))
			continue
		}
		sizes, isOccupied[r.cells.setOf[row]] = append(sizes, float64(r.sizes[set])), true
		if r.sizes[set] == 1 {
			singleCount++
		}
	}
	return len(sizes) >= minSetCount && len(otherSizes) >= minDistinctRows && singleCount <= maxSingleFraction*float64(len(sizes)) &&
		stat.Mean(sizes, nil) >= minSizeRatio*stat.Mean(otherSizes, nil) && len(r.features) > 1 && !r.formsRegion(isOccupied)
}

// formsRegion reports whether, along some feature, most of the cells beside the occupied ones are occupied too.
func (r *repeatedRows) formsRegion(isOccupied []bool) bool {
	const minNeighbourCount = 10
	for index, c := range r.features {
		lines := newPartition(len(isOccupied), func(cell int) (uint64, bool) { // cells that differ only in c
			row := r.cells.firstRows[cell]
			return r.cells.hashes[row] - hashCell(index, c.getBits(row)), true
		})
		occupiedCounts := make([]int, len(lines.sizes))
		for cell, line := range lines.setOf {
			if isOccupied[cell] {
				occupiedCounts[line]++
			}
		}
		neighbourCount, occupiedNeighbourCount := 0, 0
		for line, count := range occupiedCounts {
			neighbourCount, occupiedNeighbourCount = neighbourCount+count*(lines.sizes[line]-1), occupiedNeighbourCount+count*(count-1)
		}
		if neighbourCount >= minNeighbourCount && 2*occupiedNeighbourCount >= neighbourCount {
			return true
		}
	}
	return false
}

// findCopies returns the partition that keeps only the sets that are copies, and the one that keeps only modes. Either may be nil.
func (r *repeatedRows) findCopies(classCount int) (copies, modes *partition) {
	const maxExaminedClasses = 20
	isCopy, isMode := make([]bool, len(r.sizes)), r.findModes()
	if !r.isDense() {
		isCopy = r.markUnexplained(isMode)
	}
	for class := range int32(min(classCount, maxExaminedClasses)) {
		if !r.isOversampled(class) {
			continue
		}
		for set, row := range r.firstRows {
			isCopy[set] = isCopy[set] || r.labels[row] == class && r.sizes[set] > 1
		}
	}
	return r.keepSets(isCopy), r.keepSets(isMode)
}
