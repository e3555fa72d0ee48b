package refine

import (
	"cmp"
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
	"github.com/neurorule/nrhost/ruleset"
)

// A stake is a row whose class hangs on one threshold.
type stake struct {
	value, weight float64
	gain          float64 // for each unit of weight, if the rule takes the row
	flags         float64 // 1 if that makes the row positive, -1 if the reverse
}

// settle moves the low or the high end of an interval within the bins beside it.
func (f *finisher) settle(at, i int, low bool) {
	t, column := &f.written[at].When[i], &f.Columns[f.list.rules[at].tests[i].Column]
	bound := &t.High
	if low {
		bound = &t.Low
	}
	if !bound.Limits() || column.Feature < len(f.Goal.Cuts) && f.Goal.Cuts[column.Feature] != nil {
		return
	}
	here := slices.IndexFunc(column.Cuts, func(c encode.Cut) bool { return c.Value == bound.Value && c.Strict == (bound.Open == low) })
	reach := 1 + len(column.Cuts)/30
	from, to := math.Inf(-1), math.Inf(1)
	if here >= reach {
		from = column.Cuts[here-reach].Value
	}
	if here+reach < len(column.Cuts) {
		to = column.Cuts[here+reach].Value
	}
	if low {
		to = min(to, t.High.Value)
	} else {
		from = max(from, t.Low.Value)
	}
	values := f.Examples.Table.Columns[column.Feature].Numbers
	window := rowset.New(len(values))
	f.index.Passing(&encode.Condition{Column: f.list.rules[at].tests[i].Column, Bins: encode.Span(here-reach, min(here+reach+2, column.Missing()))}, window)
	cut, flagged := f.bestCut(column, column.Cuts[here], f.stakes(at, i, window, values, from, to), from, to, low)
	if cut == column.Cuts[here] {
		return
	}
	*bound, f.spare = ruleset.Bound{Value: cut.Value, Open: cut.Strict == low}, f.spare-flagged
	passes, covers := f.passes[at], f.list.rules[at].covers
	for row := range window.Rows() {
		if x := values[row]; from <= x && x <= to && t.Passes(ruleset.Value{Present: true, Number: x}) != passes[i].Has(row) {
			passes[i][row/64] ^= 1 << (row % 64)
		}
	}
	copy(covers, f.all)
	for _, passing := range passes {
		covers.Keep(passing)
	}
}

// stakes lists, by value, the rows in a window whose class one test decides.
func (f *finisher) stakes(at, i int, window rowset.Set, values []float64, from, to float64) (stakes []stake) {
	f.outcome.decide(f.list.without(at), at, f.all)
	class := f.list.rules[at].class
	for other, rows := range f.outcome.classes() {
		if other == class {
			continue
		}
		rows.Keep(window)
		for k, passing := range f.passes[at] {
			if k != i {
				rows.Keep(passing)
			}
		}
		for row := range rows.Rows() {
			if x := values[row]; from <= x && x < to {
				label := int(f.Examples.Labels[row])
				stakes = append(stakes, stake{
					value: x, weight: f.Examples.Weights[row],
					gain:  f.classWeights[label] * (indicator(label == class) - indicator(label == other)),
					flags: indicator(class == f.positive) - indicator(other == f.positive),
				})
			}
		}
	}
	slices.SortFunc(stakes, func(a, b stake) int { return cmp.Compare(a.value, b.value) })
	return stakes
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// What the labels must show for a threshold to move, in standard deviations.
const (
	snapPerGrade = 0.8 // a rounder cut may lose this much for each grade
	mostSnap     = 5   // rows, the largest deviation that a rounder cut is allowed
	leap         = 1.5 // any other cut must gain this much
)

// bestCut returns a rounder cut that the labels cannot tell from the present
// one, or any cut that they clearly prefer, or else the present one; and the
// weight that the move makes positive.
func (f *finisher) bestCut(column *encode.Column, now encode.Cut, stakes []stake, from, to float64, low bool) (best encode.Cut, flagged float64) {
	best = now
	var bestScore float64
	grader := column.Ruler.NewGrader(column.Cuts)
	if column.Fitted {
		now.Fine = 0
	}
	start, _ := slices.BinarySearchFunc(stakes, now.Least(), func(s stake, x float64) int { return cmp.Compare(s.value, x) })
	mixed := mixture(stakes, low)
	for _, way := range [...]int{-1, 1} {
		// Raising a low end, or lowering a high one, gives rows up.
		sign := float64(way) * (1 - 2*indicator(low))
		var gain, squares, weight, flags float64
		for gap := start; 0 <= gap && gap <= len(stakes); gap += way {
			if gap != start {
				s := stakes[min(gap, gap-way)]
				gain, squares = gain+sign*s.weight*s.gain, squares+s.weight*s.gain*s.gain
				weight, flags = weight+s.weight, flags+sign*s.weight*s.flags
			}
			below, above := from, to
			if gap > 0 {
				below = stakes[gap-1].value
			}
			if gap < len(stakes) {
				above = stakes[gap].value
			}
			noise := math.Sqrt(max(mixed*squares, min(1, 4*mixed)*(squares-gain*gain/max(weight, 1e-9))))
			allowance := costOfFineness*f.price + snapPerGrade*min(noise, mostSnap)
			if !(below < above) || math.IsInf(above-below, 0) || flags > f.spare || gain+allowance*now.Fine <= bestScore {
				continue
			}
			cut := grader.CutIn(below, above, gap > 0)
			score := gain + allowance*(now.Fine-cut.Fine)
			if cut.Fine >= now.Fine {
				score = gain - leap*noise - f.price*(1+costOfFineness*(cut.Fine-now.Fine))
			}
			if score > bestScore && from < cut.Value && cut.Value < to {
				best, bestScore, flagged = cut, score, flags
			}
		}
	}
	return best, flagged
}

// mixture says how mixed the classes are around a threshold, from 0 if some
// cut parts them cleanly to 1. Among mixed rows, a few in a row mean nothing.
func mixture(stakes []stake, low bool) float64 {
	var all, wrong, fewest float64
	for _, s := range stakes {
		// Start with the cut below all rows, then move it past each.
		gain := s.weight * s.gain * (2*indicator(low) - 1)
		all, fewest = all+math.Abs(gain), fewest+max(0, -gain)
	}
	wrong = fewest
	for _, s := range stakes {
		wrong += s.weight * s.gain * (2*indicator(low) - 1)
		fewest = min(fewest, wrong)
	}
	return min(1, 8*max(0, fewest)/max(all, 1e-9))
}
