package lower

import (
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// Merge returns one test for each feature, for formats that have a single
// place to say what they ask of it. It reports false if no record can pass.
func Merge(tests []Test) (merged []Test, possible bool) {
	place := map[*Feature]int{}
	for _, t := range tests {
		if i, seen := place[t.Feature]; seen {
			merged[i] = intersect(merged[i], t)
		} else {
			place[t.Feature] = len(merged)
			merged = append(merged, intersect(anything(t.Feature), t))
		}
	}
	return merged, !slices.ContainsFunc(merged, func(t Test) bool { return t.OnlyMissing() && !t.OrMissing })
}

// anything is the test that all values pass. A boolean's lists them, so that
// merged tests of it do too.
func anything(f *Feature) Test {
	if f.Type == ruleset.Boolean {
		return Test{Values: []any{true, false}, Only: true, OrMissing: true}
	}
	return Test{OrMissing: true}
}

// intersect returns the test that passes what both pass. Its Values lie within
// the bounds of both, and it has Bounds only if it is not Only.
func intersect(a, b Test) Test {
	both := Test{Feature: b.Feature, Only: a.Only || b.Only, OrMissing: a.OrMissing && b.OrMissing}
	switch {
	case a.Only:
		both.Values = passing(a.Values, b)
	case b.Only:
		both.Values = passing(b.Values, a)
	default:
		both.Bounds = tightest(slices.Concat(a.Bounds, b.Bounds))
		both.Values = passing(slices.Concat(a.Values, b.Values), Test{Bounds: both.Bounds})
	}
	if ends := both.Bounds; len(ends) == 2 && !(ends[0].admits(ends[1].Threshold) && ends[1].admits(ends[0].Threshold)) {
		both.Bounds, both.Only = nil, true
	}
	return both
}

// passing returns those of the values that pass a test.
func passing(values []any, t Test) []any {
	listed := make(map[any]bool, len(t.Values))
	for _, value := range t.Values {
		listed[value] = true
	}
	return slices.DeleteFunc(slices.Clone(values), func(value any) bool {
		return listed[value] != t.Only || slices.ContainsFunc(t.Bounds, func(b Bound) bool { return !b.admits(value.(float64)) })
	})
}

// tightest returns the highest lower bound and the lowest upper one.
func tightest(bounds []Bound) []Bound {
	var low, high []Bound
	for _, b := range bounds {
		side := &high
		if b.IsLower() {
			side = &low
		}
		if *side == nil || !b.admits((*side)[0].Threshold) {
			*side = []Bound{b}
		}
	}
	return append(low, high...)
}

func (b Bound) admits(x float64) bool {
	if x == b.Threshold {
		return !b.IsOpen()
	}
	return x > b.Threshold == b.IsLower()
}

// ExclusiveRuns splits items into runs, in each of which no record passes two.
func ExclusiveRuns(items []Item) [][]Item {
	const longest = 100 // keeps the work linear
	var runs [][]Item
	for _, item := range items {
		overlaps := func(other Item) bool {
			_, possible := Merge(slices.Concat(item.Tests, other.Tests))
			return possible
		}
		if last := len(runs) - 1; last >= 0 && len(runs[last]) < longest && !slices.ContainsFunc(runs[last], overlaps) {
			runs[last] = append(runs[last], item)
		} else {
			runs = append(runs, []Item{item})
		}
	}
	return runs
}
