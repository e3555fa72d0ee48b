package encode

import (
	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// An Index finds the rows that pass a condition. It holds, by column and bin,
// the rows in all lower bins.
type Index [][]rowset.Set

// NewIndex indexes one or more rows.
func NewIndex(columns []Column, rows Rows) Index {
	all := make([]int, len(columns))
	for c := range all {
		all[c] = c
	}
	return NewIndexOn(all, columns, rows)
}

// NewIndexOn is NewIndex for only some of the columns.
func NewIndexOn(some []int, columns []Column, rows Rows) Index {
	index := make(Index, len(columns))
	parallel.Each(len(some), func(i int) {
		c := some[i]
		below := rowset.Several(columns[c].Bins()+1, rows.Len())
		for row, at := 0, c; at < len(rows.Bins); row, at = row+1, at+rows.Width {
			below[int(rows.Bins[at])+1].Add(row)
		}
		for bin := 1; bin < len(below); bin++ {
			below[bin].Toggle(below[bin-1])
		}
		index[c] = below
	})
	return index
}

// Passing sets out to the rows that pass a condition.
func (index Index) Passing(c *Condition, out rowset.Set) {
	var room [8]int
	clear(out)
	for _, edge := range c.Bins.Edges(room[:0]) {
		if edge > 0 {
			out.Toggle(index[c.Column][edge])
		}
	}
}
