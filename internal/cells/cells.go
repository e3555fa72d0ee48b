// Package cells cuts a feature's values into cells: sets of values that no
// test tells apart. The engine's index, the solver, the scorecard and the
// report are built on them.
package cells

import (
	"cmp"
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// A Run is the numbers between two bounds, which are written as a test has them.
type Run struct{ Low, High ruleset.Bound }

// Least returns the lowest float in the run.
func (r Run) Least() float64 { return inward(r.Low, math.Inf(1)) }

// Greatest returns the highest float in the run.
func (r Run) Greatest() float64 { return inward(r.High, math.Inf(-1)) }

func inward(b ruleset.Bound, towards float64) float64 {
	if b.Open {
		return math.Nextafter(b.Value, towards)
	}
	return b.Value
}

// Numbers cuts the number line, from -Inf to +Inf, wherever a test's answer can
// change. Each of the points, such as a missing code, gets a run to itself.
// Cuts are compared as floats, so x > 1 and x >= 1.0000000000000002 make one.
func Numbers(tests []ruleset.Test, points ...float64) []Run {
	runs := []Run{{Low: ruleset.Bound{Value: math.Inf(-1)}}}
	cut := func(x float64, after bool) {
		if !math.IsInf(x, 0) {
			runs = append(runs, Run{Low: ruleset.Bound{Value: x, Open: after}})
		}
	}
	points = slices.Clip(points)
	for _, t := range tests {
		points = append(points, t.Numbers...)
		if t.Kind == ruleset.Within {
			cut(t.Low.Value, t.Low.Open)
			cut(t.High.Value, !t.High.Open)
		}
	}
	for _, x := range points {
		cut(x, false)
		cut(x, true)
	}
	slices.SortStableFunc(runs, func(p, q Run) int { return cmp.Compare(p.Least(), q.Least()) })
	runs = slices.CompactFunc(runs, func(p, q Run) bool { return p.Least() == q.Least() })
	high := ruleset.Bound{Value: math.Inf(1)}
	for i, run := range slices.Backward(runs) {
		runs[i].High, high = high, ruleset.Bound{Value: run.Low.Value, Open: !run.Low.Open}
	}
	return runs
}

// Edges returns the least float of each run of [Numbers], so -Inf comes first.
func Edges(tests []ruleset.Test, points ...float64) []float64 {
	var edges []float64
	for _, run := range Numbers(tests, points...) {
		edges = append(edges, run.Least())
	}
	return edges
}

// CountUpTo returns how many of the sorted values are at most x. It searches
// by arithmetic, since a branch on varied records is mispredicted half the time.
// The last few are counted, as those comparisons need not wait for each other.
func CountUpTo[T cmp.Ordered](sorted []T, x T) int {
	count, n := 0, uint(len(sorted))
	for ; n > 7; n /= 2 {
		var all uint
		if sorted[count+int(n/2)] <= x {
			all = 1
		}
		count += int((n - n/2) & -all)
	}
	for _, v := range sorted[count:][:n] {
		var one int
		if v <= x {
			one = 1
		}
		count += one
	}
	return count
}

// Texts returns the categories that get a cell each, without repeats: false and
// true for a Boolean, then those declared, those tested, and those that aliases
// stand for. All other texts share one cell.
func Texts(f *ruleset.Feature, tests []ruleset.Test) []string {
	var texts []string
	seen := map[string]bool{}
	add := func(more ...string) {
		for _, text := range more {
			if !seen[text] {
				texts, seen[text] = append(texts, text), true
			}
		}
	}
	if f.Type == ruleset.Boolean {
		add(ruleset.False, ruleset.True)
	}
	add(f.Values...)
	for _, t := range tests {
		add(t.Texts...)
	}
	for _, alias := range f.Aliases {
		add(alias.Value)
	}
	return texts
}
