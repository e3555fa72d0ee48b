package validation

import (
	"cmp"
	"math"
	"slices"
)

// Defaults for testing on the latest rows.
const (
	minOrderedRows      = 100
	smallLatestFraction = 0.2 // of a table with fewer than minHoldoutRows rows
	maxLatestFraction   = 0.5
	forwardFolds        = 3 // of the groups, where they span the whole period
)

// SelectLatest returns whether a row is among the latest, or nil if time does not order the table.
func (s *Structure) SelectLatest() func(row int) bool {
	if s.Order == nil || s.data.Rows < minOrderedRows {
		return nil
	}
	return s.selectLatest(s.chooseLatestFraction())
}

// ListRowsByTime returns a few rows that span the table, in order of time or, without one, of values.
func (s *Structure) ListRowsByTime(values []float64) []int {
	const maxRows = 50
	rows := subsampleEvenly(listRows(s.data.Table.Rows), maxSampleRows)
	if s.Order == nil {
		rows = slices.DeleteFunc(rows, func(row int) bool { return math.IsNaN(values[row]) })
		slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	}
	return subsampleEvenly(rows, maxRows)
}

// SplitByTimeColumn returns parts that test on the latest rows by rules learned
// from earlier ones. Without a time order, the latest rows are those with the highest values.
func (s *Structure) SplitByTimeColumn(values []float64, seed int64) []Part {
	const latestFraction = 1.0 / 3 // so that even a few long periods include a change
	if s.Order != nil {
		return s.newSplitter(seed).splitForward(s.selectLatest(latestFraction))
	}
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(subsampleEvenly(values, maxSampleRows))), math.IsNaN)
	if len(sorted) == 0 {
		return nil
	}
	threshold := sorted[int((1-latestFraction)*float64(len(sorted)))]
	isLatest := func(row int) bool { return values[row] >= threshold }
	return s.newSplitter(seed).splitForward(isLatest)
}

// chooseLatestFraction grows the fraction while the latest rows hold only one class, which would test nothing.
func (s *Structure) chooseLatestFraction() float64 {
	fraction := smallLatestFraction
	if s.data.Rows >= minHoldoutRows {
		fraction = s.getAutoFraction()
	}
	for fraction < maxLatestFraction && !s.hasSeveralClasses(s.selectLatest(fraction)) {
		fraction = math.Floor(10*fraction+1.01) / 10
	}
	return fraction
}

// hasSeveralClasses reports whether enough of the selected rows are outside their commonest class.
func (s *Structure) hasSeveralClasses(isSelected func(row int) bool) bool {
	const minMinorityRows = 5
	counts, rowCount := make([]int64, len(s.data.ClassRows)), int64(0)
	for row, label := range s.data.Labels {
		if isSelected(row) {
			counts[label]++
			rowCount++
		}
	}
	minorityRows := s.data.Rows - slices.Max(s.data.ClassRows)
	return rowCount-slices.Max(counts) >= min(minMinorityRows, minorityRows/20)
}

func (s *Structure) selectLatest(fraction float64) func(row int) bool {
	latestCount := int64(math.Round(fraction * float64(s.data.Rows)))
	return func(row int) bool {
		if s.Order.Descending {
			return s.getRowNumber(row) < latestCount
		}
		return s.getRowNumber(row) >= s.data.Rows-latestCount
	}
}

// splitForward returns parts whose training rows share neither the period nor
// a group with their test rows. That takes several parts if most groups reach into the latest rows.
func (sp *splitter) splitForward(isLatest func(row int) bool) []Part {
	isTestedUnit, earlierCount := make([]bool, len(sp.unitLabels)), 0
	for row, unit := range sp.unitOf {
		if isLatest(row) {
			isTestedUnit[unit] = true
		} else {
			earlierCount++
		}
	}
	parts := []Part{sp.newPart(isLatest, func(row int) bool { return isTestedUnit[sp.unitOf[row]] })}
	if forwardFolds*len(parts[0].Train.Rows) < (forwardFolds-1)*earlierCount {
		parts = nil
		for _, inFold := range sp.assignFolds(forwardFolds) {
			parts = append(parts, sp.newPart(func(row int) bool { return isLatest(row) && inFold(row) }, func(row int) bool { return isLatest(row) || inFold(row) }))
		}
	}
	return slices.DeleteFunc(parts, func(p Part) bool { return !p.isUsable() })
}
