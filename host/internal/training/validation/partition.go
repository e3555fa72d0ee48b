package validation

import (
	"math"
	"math/bits"
	"slices"
)

// A partition assigns rows to disjoint sets, numbered in order of their first rows.
type partition struct {
	setOf     []int32 // by row
	firstRows []int   // by set
	sizes     []int   // by set
}

// newPartition puts rows with equal keys in one set. A row for which getKey returns false is a set of its own.
func newPartition(rowCount int, getKey func(row int) (uint64, bool)) *partition {
	p := &partition{setOf: make([]int32, rowCount)}
	index, setByKey := newKeyIndex(rowCount), []int32{}
	for row := range rowCount {
		set := int32(len(p.sizes))
		if key, hasKey := getKey(row); hasKey {
			if number := index.addKey(key); int(number) < len(setByKey) {
				set = setByKey[number]
			} else {
				setByKey = append(setByKey, set)
			}
		}
		if int(set) == len(p.sizes) {
			p.firstRows, p.sizes = append(p.firstRows, row), append(p.sizes, 0)
		}
		p.setOf[row] = set
		p.sizes[set]++
	}
	return p
}

func partitionByHash(hashes []uint64) *partition {
	return newPartition(len(hashes), func(row int) (uint64, bool) { return hashes[row], true })
}

// partitionByValue puts each row with a missing value in a set of its own.
func partitionByValue(c *column, rowCount int) *partition {
	return newPartition(rowCount, func(row int) (uint64, bool) { return c.getBits(row), !math.IsNaN(c.getValue(row)) })
}

// mergePartitions returns the finest partition that splits no set of p or q. Either may be nil.
func mergePartitions(p, q *partition) *partition {
	if p == nil {
		return q
	}
	if q == nil {
		return p
	}
	parents := make([]int32, len(p.sizes)) // a union-find forest over p's sets
	for set := range parents {
		parents[set] = int32(set)
	}
	findRoot := func(set int32) int32 {
		for parents[set] != set {
			parents[set] = parents[parents[set]]
			set = parents[set]
		}
		return set
	}
	for row, set := range q.setOf {
		parents[findRoot(p.setOf[row])] = findRoot(p.setOf[q.firstRows[set]])
	}
	return newPartition(len(p.setOf), func(row int) (uint64, bool) { return uint64(findRoot(p.setOf[row])), true })
}

// selectRows returns the partition of some rows, indexed by their position in rows.
func (p *partition) selectRows(rows []int) *partition {
	return newPartition(len(rows), func(i int) (uint64, bool) { return uint64(p.setOf[rows[i]]), true })
}

// countRepeatedRows returns the number of rows whose set has other rows too.
func (p *partition) countRepeatedRows() int {
	return len(p.setOf) - len(slices.DeleteFunc(slices.Clone(p.sizes), func(size int) bool { return size > 1 }))
}

// listPairs pairs each row with the previous row of its set.
func (p *partition) listPairs() []pair {
	pairs, previous := make([]pair, 0, len(p.setOf)-len(p.sizes)), slices.Clone(p.firstRows)
	for row, set := range p.setOf {
		if previous[set] != row {
			pairs, previous[set] = append(pairs, pair{previous[set], row}), row
		}
	}
	return pairs
}

// A pair holds two row indexes.
type pair [2]int

// subsampleEvenly returns at most limit evenly spaced items.
func subsampleEvenly[T any](items []T, limit int) []T {
	if len(items) <= limit {
		return items
	}
	picked := make([]T, limit)
	for i := range picked {
		picked[i] = items[i*len(items)/limit]
	}
	return picked
}

// A keyIndex numbers distinct keys from 0 in order of insertion. It uses open
// addressing in a table of fixed size, which takes a third of a map's time.
type keyIndex struct {
	slots []int32 // a key's number plus 1, or 0 for an empty slot
	keys  []uint64
	shift int
}

func newKeyIndex(maxKeys int) *keyIndex {
	slotBits := bits.Len(uint(2*maxKeys + 1))
	return &keyIndex{slots: make([]int32, 1<<slotBits), shift: 64 - slotBits}
}

func (x *keyIndex) findSlot(key uint64) *int32 {
	slot := int((key ^ key>>32) * 0x9e3779b97f4a7c15 >> x.shift)
	for x.slots[slot] != 0 && x.keys[x.slots[slot]-1] != key {
		slot = (slot + 1) & (len(x.slots) - 1)
	}
	return &x.slots[slot]
}

// findKey returns the key's number, or -1.
func (x *keyIndex) findKey(key uint64) int32 { return *x.findSlot(key) - 1 }

// addKey returns the key's number.
func (x *keyIndex) addKey(key uint64) int32 {
	slot := x.findSlot(key)
	if *slot == 0 {
		x.keys = append(x.keys, key)
		*slot = int32(len(x.keys))
	}
	return *slot - 1
}
