package solver

import (
	"encoding/binary"
	"slices"
)

// A Region is a set of cells for every axis, laid end to end. It stands for
// the records that have each value in its axis's set, and no set is empty.
type Region []uint64

// A Literal says that one axis's value is in a set of cells.
type Literal struct {
	Axis  int
	at    int // where the axis starts in a region
	Cells Set
}

// A Box is the records that pass a rule: at most one literal for each axis.
// The default is a box with none.
type Box struct {
	Literals []Literal
	Position int // as RuleSet.Match gives it
	Class    string
}

// Clone returns a copy.
func (r Region) Clone() Region { return slices.Clone(r) }

// under returns the region's cells on the literal's axis.
func (r Region) under(l *Literal) Set { return Set(r[l.at:])[:len(l.Cells)] }

// LeavesOpen reports whether some record of the region fails the literal.
func (r Region) LeavesOpen(l *Literal) bool {
	_, outside := r.under(l).Split(l.Cells)
	return outside
}

// Against reports whether the region meets the box and, if so, how many of the
// box's literals are open: true of some of the region's records, but not all.
// With none open, the region lies inside the box.
func (r Region) Against(b *Box) (meets bool, open int, last *Literal) {
	for i := range b.Literals {
		l := &b.Literals[i]
		inside, outside := r.under(l).Split(l.Cells)
		if !inside {
			return false, 0, nil
		}
		if outside {
			open, last = open+1, l
		}
	}
	return true, open, last
}

// Meets reports whether some record of the region is in the box.
func (r Region) Meets(b *Box) bool {
	meets, _, _ := r.Against(b)
	return meets
}

// Within returns the part of the region inside the box, or nil.
func (r Region) Within(b *Box) Region {
	if !r.Meets(b) {
		return nil
	}
	part := r.Clone()
	for i := range b.Literals {
		part.under(&b.Literals[i]).Intersect(b.Literals[i].Cells)
	}
	return part
}

// Without returns the part of the region that fails the literal, or nil.
func (r Region) Without(l *Literal) Region {
	if !r.LeavesOpen(l) {
		return nil
	}
	part := r.Clone()
	part.under(l).Subtract(l.Cells)
	return part
}

// split takes one side of an open literal out of the region, and returns it.
func (r Region) split(l *Literal, inside bool) Region {
	part := r.Clone()
	in, out := r, part
	if inside {
		in, out = part, r
	}
	in.under(l).Intersect(l.Cells)
	out.under(l).Subtract(l.Cells)
	return part
}

// On returns the box's literal on an axis, or nil.
func (b *Box) On(axis int) *Literal {
	for i := range b.Literals {
		if b.Literals[i].Axis == axis {
			return &b.Literals[i]
		}
	}
	return nil
}

// ApartFrom returns the box without its literal on an axis.
func (b *Box) ApartFrom(axis int) *Box {
	wider := *b
	wider.Literals = slices.DeleteFunc(slices.Clone(b.Literals), func(l Literal) bool { return l.Axis == axis })
	return &wider
}

// Key is the same for boxes that give the same records the same class.
func (b *Box) Key() string {
	var key []byte
	for _, l := range slices.SortedFunc(slices.Values(b.Literals), func(p, q Literal) int { return p.Axis - q.Axis }) {
		key = binary.AppendUvarint(key, uint64(l.Axis)+1)
		for _, word := range l.Cells {
			key = binary.AppendUvarint(key, word)
		}
	}
	return string(key) + "\x00" + b.Class
}
