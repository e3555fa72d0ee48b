package formulas

import (
	"cmp"
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

const (
	mostDates = 12 // whose parts and spans are looked at
	mostSpans = 6

	secondsInDay = 24 * 60 * 60
	fewestDays   = 3   // that the rows must cover for an hour to recur
	fewestWeeks  = 3   // and for a weekday
	trendShare   = 0.8 // of a month's information that one step in time must give, to count as its cause
)

// Dates returns the months, weekdays and hours of the dates, and the most
// telling spans between two of them.
func Dates(e *encode.Examples) (found []Proposal) {
	var dates []int
	for i := range e.Features {
		if e.Features[i].Type == ruleset.Date && len(dates) < mostDates {
			dates = append(dates, i)
		}
	}
	if dates == nil {
		return nil
	}
	s := newSample(e)
	for _, date := range dates {
		for _, op := range s.recurringParts(table.Pick(e.Table.Columns[date].Numbers, s.rows)) {
			found = append(found, Proposal{Formula: ruleset.Call(op, ruleset.Ref(date))})
		}
	}
	for _, span := range s.spans(e, dates) {
		found = append(found, Proposal{Formula: span})
	}
	return found
}

// recurringParts returns the parts of a date that vary, and do not merely count time.
func (s *sample) recurringParts(times []float64) (parts []ruleset.Op) {
	known := slices.DeleteFunc(slices.Clone(times), math.IsNaN)
	if len(known) == 0 {
		return nil
	}
	varies := func(op ruleset.Op) bool {
		return slices.ContainsFunc(known, func(x float64) bool { return op.Apply(x, 0) != op.Apply(known[0], 0) })
	}
	days := (slices.Max(known) - slices.Min(known)) / secondsInDay
	if varies(ruleset.OpMonth) && s.isSeasonal(times) {
		parts = append(parts, ruleset.OpMonth)
	}
	if varies(ruleset.OpWeekday) && days >= 7*fewestWeeks {
		parts = append(parts, ruleset.OpWeekday)
	}
	if varies(ruleset.OpHour) && days >= fewestDays {
		parts = append(parts, ruleset.OpHour)
	}
	return parts
}

// isSeasonal is false where the month tells the class only because the class
// drifts with time, since a rule on it would fail on later rows.
func (s *sample) isSeasonal(times []float64) bool {
	const clearDrift, mostPeriods, monthsInYear = 20, 240, 12
	months, periods := make([]uint8, len(times)), make([]uint8, len(times))
	periodOf := map[[2]float64]int{}
	for row, x := range times {
		if math.IsNaN(x) {
			continue
		}
		key := [2]float64{ruleset.OpYear.Apply(x, 0), ruleset.OpMonth.Apply(x, 0)}
		if periodOf[key] == 0 {
			periodOf[key] = len(periodOf) + 1
		}
		months[row], periods[row] = uint8(key[1]), uint8(periodOf[key])
	}
	byMonth, byPeriod := s.information(months), s.information(periods)
	switch {
	case len(periodOf) <= monthsInYear && inOrder(times):
		return false // no month has come twice, so it only counts time
	case len(periodOf) > mostPeriods || byPeriod < clearDrift:
		return true
	case s.bestStep(times) >= trendShare*byMonth:
		return false
	}
	// Unrelated years would leave the months one year's share of the periods' information.
	oneYear := monthsInYear / float64(len(periodOf))
	return oneYear >= 1 || byMonth > (oneYear+(1-oneYear)/4)*byPeriod
}

// inOrder reports whether nearly all times follow one another, forwards or backwards.
func inOrder(times []float64) bool {
	var rises, falls int
	for i := 1; i < len(times); i++ {
		if times[i] > times[i-1] {
			rises++
		} else if times[i] < times[i-1] {
			falls++
		}
	}
	return min(rises, falls) <= max(rises, falls)/20
}

// bestStep is the most information in being before or after some time.
func (s *sample) bestStep(times []float64) (best float64) {
	eras, later := quantize(times), make([]uint8, len(times))
	for step := range uint8(cells) {
		for row, era := range eras {
			later[row] = min(1, era/(step+1))
		}
		best = max(best, s.information(later))
	}
	return best
}

// spans run from the earlier date to the later.
func (s *sample) spans(e *encode.Examples, dates []int) (found []*ruleset.Formula) {
	information := map[*ruleset.Formula]float64{}
	days := make([]float64, len(s.rows))
	for i, to := range dates {
		for _, from := range dates[:i] {
			var forward float64
			for at, row := range s.rows {
				days[at] = ruleset.OpDays.Apply(e.Table.Columns[from].Numbers[row], e.Table.Columns[to].Numbers[row])
				if !math.IsNaN(days[at]) {
					forward += float64(cmp.Compare(days[at], 0))
				}
			}
			span := ruleset.Call(ruleset.OpDays, ruleset.Ref(from), ruleset.Ref(to))
			if forward < 0 {
				span = ruleset.Call(ruleset.OpDays, ruleset.Ref(to), ruleset.Ref(from))
			}
			found, information[span] = append(found, span), s.information(quantize(days))
		}
	}
	slices.SortStableFunc(found, func(a, b *ruleset.Formula) int { return cmp.Compare(information[b], information[a]) })
	return found[:min(len(found), mostSpans)]
}
