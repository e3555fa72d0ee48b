package validation

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/ruleset"
)

// An Order names a column of times by which the rows are sorted.
type Order struct {
	Column     string
	Descending bool // the latest rows come first
}

// A TimeRole says how a feature relates to time.
type TimeRole int

const (
	// Clock is a feature whose values in new rows lie beyond those in the table, such as a week number.
	Clock TimeRole = iota
	// Duration is a feature that falls as time advances, such as a tenure
	// measured on one day. New rows have values in the table's range.
	Duration
	// SortKey is a number by which a table without a time order is sorted. It may be a clock or a measurement.
	SortKey
)

// A TimeColumn is a feature that moves with time, or may do so.
type TimeColumn struct {
	Name string
	Role TimeRole
}

// findOrder takes the first column of times that the rows are sorted by. Dates of birth are not times of events.
func (a *analyzer) findOrder() {
	for _, kind := range []ruleset.Type{ruleset.Date, ruleset.Number} {
		for _, c := range a.columns {
			if c.kind != kind || kind == ruleset.Number && !isTimestamp(c) || cell.NamesBirth(c.name) {
				continue
			}
			if trend := measureTrend(c.cells.Numbers); trend != 0 {
				a.Order = &Order{Column: c.name, Descending: trend < 0}
				return
			}
		}
	}
}

// findTimeColumns excludes nothing: only rules that are tested on later rows show whether such a column generalises.
func (a *analyzer) findTimeColumns() {
	for _, c := range a.listFeatures() {
		role, trend := Clock, 0
		if c.kind == ruleset.Number {
			trend = measureTrend(c.cells.Numbers)
		}
		switch {
		case a.Order != nil && trend != 0 && a.Order.Descending == (trend > 0):
			role = Duration
		case c.isDeclared:
			continue
		case a.Order != nil && trend != 0, a.Order != nil && c.kind == ruleset.Category && labelsPeriods(c), isTimestamp(c):
		case trend != 0:
			role = SortKey
		default:
			continue
		}
		a.TimeColumns = append(a.TimeColumns, TimeColumn{c.name, role})
	}
}

// labelsPeriods reports whether the categories in the first third of the rows are absent from the last third.
func labelsPeriods(c *column) bool {
	codes := c.cells.Codes
	third, isEarly, reused := len(codes)/3, map[int32]bool{}, 0
	for _, code := range subsampleEvenly(codes[:third], maxSampleRows) {
		isEarly[code] = true
	}
	late := subsampleEvenly(codes[len(codes)-third:], maxSampleRows)
	for _, code := range late {
		if isEarly[code] {
			reused++
		}
	}
	return 20*reused < len(late)
}

// measureTrend returns 1 if values rise down the table, -1 if they fall, and
// otherwise 0. It compares distant rows, so a log with locally unordered rows
// has a trend, and a table that is sorted by another column first has none.
func measureTrend(values []float64) int {
	const minRows, minFarMoves, maxNearReversals = 20, 0.8, 0.01
	if len(values) < minRows {
		return 0
	}
	nearUp, nearDown := measureMoves(values, len(values)/minRows)
	farUp, farDown := measureMoves(values, len(values)/2)
	switch {
	case farUp >= minFarMoves && nearDown <= maxNearReversals:
		return 1
	case farDown >= minFarMoves && nearUp <= maxNearReversals:
		return -1
	}
	return 0
}

// measureMoves returns the fractions of rows whose value is higher, and lower, lag rows later.
func measureMoves(values []float64, lag int) (up, down float64) {
	const maxComparisons = 1000
	comparisons := 0.0
	for row := 0; row+lag < len(values); row += 1 + len(values)/maxComparisons {
		comparisons++
		if values[row+lag] > values[row] {
			up++
		} else if values[row+lag] < values[row] {
			down++
		}
	}
	return up / comparisons, down / comparisons
}

// isTimestamp reports whether a number is in the range of Unix times and is not rounded as amounts
// often are. The name breaks the tie for other numbers of ten digits or more, such as 20240305123000.
func isTimestamp(c *column) bool {
	if c.kind != ruleset.Number {
		return false
	}
	values := slices.DeleteFunc(slices.Clone(subsampleEvenly(c.cells.Numbers, maxPairs)), math.IsNaN)
	if len(values) == 0 {
		return false
	}
	if slices.Min(values) >= 1e9 && cell.NamesDate(c.name) {
		return true
	}
	ticksPerSecond := cell.FindEpochUnit(slices.Min(values), slices.Max(values))
	return ticksPerSecond > 0 && slices.ContainsFunc(values, func(x float64) bool { return math.Mod(x, 1000*ticksPerSecond) > 0 })
}
