package encode

import (
	"math"
	"math/bits"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Rows holds encoded rows, one after another.
type Rows struct {
	Width int
	Bins  []uint8
}

// Len is the number of rows.
func (r Rows) Len() int { return len(r.Bins) / r.Width }

// Row returns the bins of one row.
func (r Rows) Row(i int) []uint8 { return r.Bins[i*r.Width : (i+1)*r.Width] }

// Select returns a copy of the given rows.
func (r Rows) Select(rows []int) Rows {
	selected := Rows{Width: r.Width, Bins: make([]uint8, 0, len(rows)*r.Width)}
	for _, row := range rows {
		selected.Bins = append(selected.Bins, r.Row(row)...)
	}
	return selected
}

// Beside returns the rows with the columns of others after their own.
func (r Rows) Beside(others Rows) Rows {
	if r.Width == 0 {
		return others
	}
	both := Rows{Width: r.Width + others.Width, Bins: make([]uint8, 0, len(r.Bins)+len(others.Bins))}
	for row := range r.Len() {
		both.Bins = append(append(both.Bins, r.Row(row)...), others.Row(row)...)
	}
	return both
}

// KeepColumns returns a copy of the rows with only the given columns.
func (r Rows) KeepColumns(columns []int) Rows {
	kept := Rows{Width: len(columns), Bins: make([]uint8, r.Len()*len(columns))}
	parallel.Ranges(r.Len(), 4096, func(from, to int) {
		for row := from; row < to; row++ {
			all, some := r.Row(row), kept.Row(row)
			for i, c := range columns {
				some[i] = all[c]
			}
		}
	})
	return kept
}

// Apply encodes a table whose levels are those that the columns were fitted on.
func Apply(columns []Column, t *table.Table) Rows {
	rows := Rows{Width: len(columns), Bins: make([]uint8, t.Rows*len(columns))}
	searches := make([]*cutSearch, len(columns))
	for i := range columns {
		searches[i] = newCutSearch(columns[i].Cuts)
	}
	parallel.Ranges(t.Rows, 2048, func(from, to int) {
		for i := range columns {
			c, out := &columns[i], rows.Bins[from*rows.Width+i:]
			if !c.Ordered && c.Special == nil {
				for row, code := range t.Columns[c.Feature].Codes[from:to] {
					out[row*rows.Width] = c.binOf[code+1]
				}
				continue
			}
			values := t.Columns[c.Feature].Numbers[from:to]
			searches[i].fill(out, rows.Width, values, uint8(c.Missing()))
			if c.Special != nil {
				c.binSpecialValues(out, rows.Width, values)
			}
		}
	})
	return rows
}

// A cutSearch holds the least value above each cut, as a key. It is padded with
// a key that no value reaches, so that the search needs no branch.
type cutSearch struct {
	keys [MaxBins]uint64
	half uint8 // of the keys in use, rounded up to a power of two
}

// orderKey compares as the numbers do, and is the same for both zeros.
func orderKey(x float64) uint64 {
	key := math.Float64bits(x + 0)
	return key ^ (uint64(int64(key)>>63) | 1<<63)
}

func newCutSearch(cuts []Cut) *cutSearch {
	s := &cutSearch{half: uint8(uint(1) << bits.Len(uint(len(cuts))) / 2)}
	for i := range s.keys {
		s.keys[i] = math.MaxUint64
		if i < len(cuts) {
			s.keys[i] = orderKey(cuts[i].Least())
		}
	}
	return s
}

// step moves a search up by half, if the key reaches so far.
func (s *cutSearch) step(bin, half uint8, key uint64) uint8 {
	_, below := bits.Sub64(key, s.keys[bin+half-1], 0)
	return bin + half&uint8(below-1)
}

// fill writes the values' bins so many bytes apart. It makes four searches at
// once, since each step of one must wait for the step before.
func (s *cutSearch) fill(out []uint8, stride int, values []float64, missing uint8) {
	for row := 0; row < len(values); row += 4 {
		some := values[row:min(row+4, len(values))]
		last := len(some) - 1
		k0, k1, k2, k3 := orderKey(some[0]), orderKey(some[min(1, last)]), orderKey(some[min(2, last)]), orderKey(some[last])
		var b0, b1, b2, b3 uint8
		for half := s.half; half > 0; half /= 2 {
			b0, b1, b2, b3 = s.step(b0, half, k0), s.step(b1, half, k1), s.step(b2, half, k2), s.step(b3, half, k3)
		}
		bins := [...]uint8{b0, b1, b2, b3}
		for i, x := range some {
			if math.IsNaN(x) {
				bins[i] = missing
			}
			out[(row+i)*stride] = bins[i]
		}
	}
}
