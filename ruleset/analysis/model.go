package analysis

import (
	"slices"

	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// A model says which records to expect: each rule decides its share of them by
// the counts, and within a rule they follow the chances. Without counts the
// chances alone hold.
type model struct {
	*solver.Space
	chances chances
	passes  [][]float64 // by position and literal, the chance of passing it
	density []float64   // by position, the rule's share by counts over its share by chance
}

// A state is what is left to decide: the rules that the answers have not ruled
// out, none after the first that they satisfy, and the axes asked for.
type state struct {
	rules []*solver.Box
	asked solver.Set
}

func newState(rules []*solver.Box, asked solver.Set) state {
	st := state{rules, asked}
	if i := slices.IndexFunc(rules, func(b *solver.Box) bool { return st.firstOpen(b) < 0 }); i >= 0 {
		st.rules = rules[:i+1]
	}
	return st
}

// firstOpen returns an axis of the box that is not yet asked for, or -1.
func (st state) firstOpen(b *solver.Box) int {
	for _, l := range b.Literals {
		if !st.asked.Has(l.Axis) {
			return l.Axis
		}
	}
	return -1
}

// after returns the state that an answer leads to.
func (st state) after(axis int, part solver.Set) state {
	asked := slices.Clone(st.asked)
	asked.Add(axis)
	return newState(given(st.rules, axis, part), asked)
}

func newModel(sp *solver.Space) *model {
	l := sp.Lists[0]
	m := &model{Space: sp, chances: newChances(sp), passes: make([][]float64, len(l.Boxes)), density: make([]float64, len(l.Boxes))}
	rows, counted, total := make([]float64, len(l.Boxes)), 0.0, 0.0
	for i, b := range l.Boxes {
		for _, lit := range b.Literals {
			m.passes[i] = append(m.passes[i], m.chances.of(lit.Axis, lit.Cells))
		}
		if counts := l.Rules.Rule(i).Counts; counts != nil {
			rows[i] = 0.5 // a rule that no row reached may still be met
			for _, n := range counts {
				rows[i] += float64(n)
			}
			counted, total = counted+1, total+rows[i]
		}
	}
	const allowance = 2_000_000
	shares := make([]float64, len(l.Boxes))
	m.spread(newState(l.Boxes, solver.NewSet(len(sp.Axes))), 1, allowance, shares)
	for i, share := range shares {
		switch {
		case counted == 0:
			m.density[i] = 1
		case share < 1e-100: // the rule is dead, or as good as
		case rows[i] == 0:
			m.density[i] = total / counted / share
		default:
			m.density[i] = rows[i] / share
		}
	}
	return m
}

// spread adds to each rule's share the chance of coming to a state and being
// decided by it: exactly while the allowance lasts, and then by estimate.
func (m *model) spread(st state, chance float64, allowance int, shares []float64) {
	if len(st.rules) == 1 || allowance < len(st.rules)*len(st.rules) {
		for i, share := range m.estimateShares(st) {
			shares[st.rules[i].Position] += chance * share
		}
		return
	}
	axis := st.firstOpen(st.rules[0])
	parts := partition(m.Space, st.rules, axis)
	for _, part := range parts {
		m.spread(st.after(axis, part), chance*m.chances.of(axis, part), allowance/len(parts), shares)
	}
}

// estimateShares gives the chance that each rule decides, were they independent.
func (m *model) estimateShares(st state) []float64 {
	shares, left := make([]float64, len(st.rules)), 1.0
	for i, b := range st.rules[:len(st.rules)-1] {
		shares[i] = left
		for k, l := range b.Literals {
			if !st.asked.Has(l.Axis) {
				shares[i] *= m.passes[b.Position][k]
			}
		}
		left -= shares[i]
	}
	shares[len(shares)-1] = max(left, 0)
	return shares
}

// partition groups an axis's cells by the answers that the rules tell apart.
func partition(sp *solver.Space, rules []*solver.Box, axis int) []solver.Set {
	parts := []solver.Set{slices.Clone(sp.Axes[axis].All)}
	for _, b := range rules {
		l := b.On(axis)
		if l == nil {
			continue
		}
		for _, part := range parts {
			if inside, outside := part.Split(l.Cells); inside && outside {
				rest := slices.Clone(part)
				rest.Subtract(l.Cells)
				part.Intersect(l.Cells)
				parts = append(parts, rest)
			}
		}
	}
	return parts
}

// given returns the rules that an answer in one part of a partition leaves.
func given(rules []*solver.Box, axis int, part solver.Set) []*solver.Box {
	left := make([]*solver.Box, 0, len(rules))
	for _, b := range rules {
		inside := true
		if l := b.On(axis); l != nil {
			inside, _ = part.Split(l.Cells)
		}
		if inside {
			left = append(left, b)
		}
	}
	return left
}
