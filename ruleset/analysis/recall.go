package analysis

import "math/bits"

// A recall holds the reasons of recent records, by their cells. It grows with
// use, and a record takes the place of an earlier one that hashes alike.
type recall struct {
	slots  []recalled
	misses int
}

const fewestSlots, mostSlots = 1 << 6, 1 << 18

// A recalled fills half a cache line.
type recalled struct {
	key     uint64 // never 0 in a slot that is in use
	count   uint16
	reasons [11]uint16
}

func (r *recall) slot(key uint64) *recalled {
	if r.misses >= len(r.slots) && len(r.slots) < mostSlots {
		r.slots, r.misses = make([]recalled, max(fewestSlots, 8*len(r.slots))), 0
	}
	at, _ := bits.Mul64(key*0x9e3779b97f4a7c15, uint64(len(r.slots)))
	return &r.slots[at]
}

// reasons returns those kept for a key, or else those that search finds.
func (r *recall) reasons(key uint64, search func() []uint16) []uint16 {
	slot := r.slot(key)
	if slot.key == key {
		return slot.reasons[:slot.count]
	}
	found := search()
	r.misses++
	if len(found) <= len(slot.reasons) {
		slot.key, slot.count = key, uint16(copy(slot.reasons[:], found))
	}
	return found
}
