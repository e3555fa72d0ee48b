package refine

import (
	"math"
	"math/bits"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// A rowGain is what a row gains if the rule takes it.
type rowGain struct{ row, gain int32 }

// A chunk is up to 64 neighbouring rows that would all get one other class.
type chunk struct {
	word, class int32
	rows        uint64
}

// A selection is a set's rows or, with all bits of flip on, the others.
type selection struct {
	set  rowset.Set
	flip uint64
}

func within(set rowset.Set) selection  { return selection{set, 0} }
func outside(set rowset.Set) selection { return selection{set, math.MaxUint64} }

func (s selection) of(c chunk) uint64 { return c.rows & (s.set[c.word] ^ s.flip) }

// findChunks lists the rows in or near the rule whose class it would change.
func (s *searcher) findChunks(class int) {
	chunks, inside, near, n := s.chunks[:cap(s.chunks)], s.inside, s.near[:len(s.inside)], 0
	for other, rows := range s.outcome.classes() {
		if other == class {
			continue
		}
		if len(chunks) < n+len(inside) {
			chunks = append(chunks, make([]chunk, len(inside))...)
		}
		for w, word := range rows[:len(inside)] {
			word &= inside[w] | near[w]
			chunks[n] = chunk{int32(w), int32(other), word}
			n += int((word | -word) >> 63) // without a branch, which would be unforeseeable
		}
	}
	s.chunks = chunks[:n]
}

func (s *searcher) countRows(which selection) (rows int) {
	for _, c := range s.chunks {
		rows += bits.OnesCount64(which.of(c))
	}
	return rows
}

// listGains fills the start of room with the gains of some rows of one chunk in each stride.
func (s *searcher) listGains(room []rowGain, which selection, stride int, t terms) []rowGain {
	mine, lossWeight, n := s.utility[t.class], int32(t.lossWeight), 0
	for i := stride / 2; i < len(s.chunks); i += stride {
		c := s.chunks[i]
		word := which.of(c)
		if word == 0 {
			continue
		}
		theirs := s.utility[c.class][:len(mine)]
		for ; word != 0; word &= word - 1 {
			row := 64*int(c.word) + bits.TrailingZeros64(word)
			gain := mine[row] - theirs[row]
			room[n] = rowGain{int32(row), min(gain, gain*lossWeight)}
			n++
		}
	}
	s.work += 4*n + len(s.chunks)/stride
	return room[:n]
}

// tally adds the gains to their rows' cells.
func (s *searcher) tally(h histogram, gains []rowGain) {
	for _, cells := range s.cells {
		tallyGroup(h, cells, gains)
	}
	s.work += len(gains)*4*len(s.cells) + 2*s.bins
}

func tallyGroup(h histogram, cells []cellGroup, gains []rowGain) {
	for _, g := range gains {
		c := &cells[g.row]
		h[c[0]] += g.gain
		h[c[1]] += g.gain
		h[c[2]] += g.gain
		h[c[3]] += g.gain
		h[c[4]] += g.gain
		h[c[5]] += g.gain
		h[c[6]] += g.gain
		h[c[7]] += g.gain
	}
}

// tallyColumn is tally for one column.
func (s *searcher) tallyColumn(h histogram, column int, gains []rowGain) {
	cells, lane := s.cells[column/groupSize], uint(column)%groupSize
	for _, g := range gains {
		h[cells[g.row][lane]] += g.gain
	}
	s.work += 2 * len(gains)
}

func (c *column) cellsOf(h histogram) []int32 { return h[c.first:][:c.Bins()] }

func sumOf(gains []int32) (sum int) {
	for _, gain := range gains {
		sum += int(gain)
	}
	return sum
}

// mostGain bounds the gain of any test on the column.
func (c *column) mostGain(h histogram) int {
	gains := c.cellsOf(h)
	var most, sum, least int
	if !c.Ordered {
		for _, gain := range gains {
			most += int(gain &^ (gain >> 31))
		}
		return most
	}
	for _, gain := range gains[:len(gains)-1] {
		sum += int(gain)
		least = min(least, sum)
		most = max(most, sum-least)
	}
	return most + int(max(0, gains[len(gains)-1]))
}
