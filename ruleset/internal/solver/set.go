package solver

import (
	"iter"
	"math/bits"
	"slices"
)

// A Set holds some cells of one axis, a bit for each.
type Set []uint64

// NewSet returns an empty set with room for so many cells.
func NewSet(cells int) Set { return make(Set, (cells+63)/64) }

// Has reports whether the cell is in the set.
func (s Set) Has(cell int) bool { return s[cell/64]>>(cell%64)&1 != 0 }

// Add puts the cell in the set.
func (s Set) Add(cell int) { s[cell/64] |= 1 << (cell % 64) }

// Drop takes the cell out of the set.
func (s Set) Drop(cell int) { s[cell/64] &^= 1 << (cell % 64) }

// addRun adds the cells from first up to, but not including, end.
func (s Set) addRun(first, end int) {
	for first < end {
		n := min(end-first, 64-first%64)
		s[first/64] |= ^uint64(0) >> (64 - n) << (first % 64)
		first += n
	}
}

// First returns the lowest cell of a set that has one.
func (s Set) First() int {
	i := slices.IndexFunc(s, func(word uint64) bool { return word != 0 })
	return i*64 + bits.TrailingZeros64(s[i])
}

// FirstAbsent returns the lowest cell that a set lacks. It must have room for one.
func (s Set) FirstAbsent() int {
	i := slices.IndexFunc(s, func(word uint64) bool { return ^word != 0 })
	return i*64 + bits.TrailingZeros64(^s[i])
}

func (s Set) last() int {
	i := len(s) - 1
	for s[i] == 0 {
		i--
	}
	return i*64 + bits.Len64(s[i]) - 1
}

// Empty reports whether the set has no cell.
func (s Set) Empty() bool {
	return !slices.ContainsFunc(s, func(word uint64) bool { return word != 0 })
}

// Shared counts the cells that are in both sets.
func (s Set) Shared(other Set) (n int) {
	for i, word := range other {
		n += bits.OnesCount64(s[i] & word)
	}
	return n
}

// Unite adds the cells of other.
func (s Set) Unite(other Set) {
	for i, word := range other {
		s[i] |= word
	}
}

// Intersect keeps only the cells of other.
func (s Set) Intersect(other Set) {
	for i, word := range other {
		s[i] &= word
	}
}

// Subtract drops the cells of other.
func (s Set) Subtract(other Set) {
	for i, word := range other {
		s[i] &^= word
	}
}

// Split reports whether s has cells inside other, and whether it has any outside.
func (s Set) Split(other Set) (inside, outside bool) {
	var in, out uint64
	for i, word := range other {
		in |= s[i] & word
		out |= s[i] &^ word
	}
	return in != 0, out != 0
}

// Cells yields the cells in order.
func (s Set) Cells() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i*64 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
