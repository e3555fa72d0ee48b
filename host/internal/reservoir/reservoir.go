// Package reservoir draws an even sample from a stream (Vitter's algorithm R).
package reservoir

import "math/rand/v2"

// Size is the most items that a sample holds.
const Size = 20_000

// A Sampler chooses the items. The zero value is ready, and always chooses alike.
type Sampler struct {
	Seen   int64
	random rand.PCG
}

// Next returns the slot in the sample that the next item takes, if any.
func (s *Sampler) Next() (slot int, kept bool) {
	s.Seen++
	if s.Seen <= Size {
		return int(s.Seen - 1), true
	}
	slot = int(s.random.Uint64() % uint64(s.Seen))
	return slot, slot < Size
}

// Put stores an item in the slot that [Sampler.Next] gave it.
func Put[T any](sample []T, slot int, item T) []T {
	if slot == len(sample) {
		return append(sample, item)
	}
	sample[slot] = item
	return sample
}
