package solver

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset/internal/arith"
)

// An Item adds points to the records of a box.
type Item struct {
	*Box
	Add int
}

// A sum is the points of an axis or, if less is set, those points less the
// other axis's. Two scorecards that are much alike have a difference that is
// bounded far more tightly than either of them.
type sum struct {
	axis, less *Axis
	items      []Item
}

// maxCompared is the most sums whose differences are worth following.
const maxCompared = 4

func (sp *Space) addDifferences() {
	own := sp.sums
	for i := 0; i < len(own) && len(own) <= maxCompared && len(sp.Lists) > 1; i++ {
		for _, other := range own[:i] {
			items := slices.Clone(own[i].items)
			for _, item := range other.items {
				items = append(items, Item{item.Box, -item.Add})
			}
			sp.sums = append(sp.sums, &sum{own[i].axis, other.axis, merged(items)})
		}
	}
}

// merged adds up the items that have the same tests.
func merged(items []Item) []Item {
	var distinct []Item
	numbers := map[string]int{}
	for _, item := range items {
		i := number(numbers, (&Box{Literals: item.Literals}).Key())
		if i == len(distinct) {
			distinct = append(distinct, Item{Box: item.Box})
		}
		distinct[i].Add += item.Add
	}
	return slices.DeleteFunc(distinct, func(item Item) bool { return item.Add == 0 })
}

func (sp *Space) sumOf(a *Axis) *sum {
	return sp.sums[slices.IndexFunc(sp.sums, func(u *sum) bool { return u.axis == a })]
}

// The two ends of a sum, and the sign that makes each a maximum.
const lowEnd, highEnd = 0, 1

var endSigns = [2]int{lowEnd: -1, highEnd: 1}

// A reach bounds a sum within a region. The sum is base plus a multiple of stride.
type reach struct {
	ends         [2]int
	base, stride int
	open         []openAxis
}

// An openAxis has items that are not settled. Its best is the most that one of
// its cells moves the sum towards each end.
type openAxis struct {
	*Axis
	best [2]int
}

func (b reach) interval() arith.Interval {
	return arith.Interval{Low: float64(b.ends[lowEnd]), High: float64(b.ends[highEnd])}
}

// has reports whether the sum may lie in a cell.
func (b reach) has(c Cell) bool {
	v := b.interval().Intersect(arith.Interval{Low: c.Least(), High: c.Greatest()})
	stride := float64(max(b.stride, 1))
	return !v.Empty() && math.Ceil((math.Ceil(v.Low)-float64(b.base))/stride)*stride+float64(b.base) <= v.High
}

// gain returns, by cell, how far the last call of bounds found the axis to move
// the sum towards an end.
func (s *Solver) gain(end int, a *Axis) []int { return s.gains[end][64*a.at:][:len(a.Cells)] }

// bounds is exact where each item has at most one open test, since the items
// of an axis are added up cell by cell. An item with more counts on the axis of
// its last, but only towards the end that it favours.
func (s *Solver) bounds(r Region, u *sum) reach {
	if s.gains[lowEnd] == nil {
		s.gains = [2][]int{make([]int, 64*len(r)), make([]int, 64*len(r))}
	}
	var b reach
	for _, item := range u.items {
		meets, open, last := r.Against(item.Box)
		if !meets {
			continue
		}
		if open == 0 {
			b.base += item.Add
			continue
		}
		a := s.Axes[last.Axis]
		if !slices.ContainsFunc(b.open, func(o openAxis) bool { return o.Axis == a }) {
			b.open = append(b.open, openAxis{Axis: a})
			clear(s.gain(lowEnd, a))
			clear(s.gain(highEnd, a))
		}
		b.stride = gcd(b.stride, max(item.Add, -item.Add))
		for end, sign := range endSigns {
			if gain := s.gain(end, a); open == 1 || sign*item.Add > 0 {
				for cell := range last.Cells.Cells() {
					gain[cell] += sign * item.Add
				}
			}
		}
		s.Spend(10 + len(a.Cells))
	}
	s.Spend(20 + 4*len(u.items))
	b.ends = [2]int{b.base, b.base}
	for i := range b.open {
		o := &b.open[i]
		for end, sign := range endSigns {
			o.best[end] = math.MinInt
			for cell := range o.Of(r).Cells() {
				o.best[end] = max(o.best[end], s.gain(end, o.Axis)[cell])
			}
			b.ends[end] += sign * o.best[end]
		}
	}
	return b
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// wanted returns the whole numbers between the ends of the sum's cells in r.
func (u *sum) wanted(r Region) arith.Interval {
	ends := func(a *Axis) (low, high float64) {
		return math.Ceil(a.Cells[a.Of(r).First()].Least()), math.Floor(a.Cells[a.Of(r).last()].Greatest())
	}
	low, high := ends(u.axis)
	if u.less != nil {
		otherLow, otherHigh := ends(u.less)
		low, high = low-otherHigh, high-otherLow
	}
	return arith.Interval{Low: low, High: high}
}

// boundSums drops the cells that a sum cannot reach, and those of its items'
// axes that would leave it short. It reports whether it dropped any, and
// whether an axis has none left.
func (s *Solver) boundSums(r Region) (narrowed, empty bool) {
	for _, u := range s.sums {
		if s.Independent || u.less == nil && slices.Equal(u.axis.Of(r), u.axis.All) {
			continue
		}
		b, wanted := s.bounds(r, u), u.wanted(r)
		if wanted.Intersect(b.interval()).Empty() {
			return true, true
		}
		drop := func(a *Axis, useless func(cell int) bool) {
			for cell := range a.Of(r).Cells() {
				if useless(cell) {
					a.Of(r).Drop(cell)
					narrowed = true
				}
			}
			empty = empty || a.Of(r).Empty()
		}
		spare := [2]float64{lowEnd: wanted.High - float64(b.ends[lowEnd]), highEnd: float64(b.ends[highEnd]) - wanted.Low}
		for _, o := range b.open {
			low, high := s.gain(lowEnd, o.Axis), s.gain(highEnd, o.Axis)
			drop(o.Axis, func(cell int) bool {
				return float64(o.best[lowEnd]-low[cell]) > spare[lowEnd] || float64(o.best[highEnd]-high[cell]) > spare[highEnd]
			})
		}
		if u.less == nil {
			drop(u.axis, func(cell int) bool { return !b.has(u.axis.Cells[cell]) })
		}
		if empty {
			return true, true
		}
	}
	return narrowed, false
}
