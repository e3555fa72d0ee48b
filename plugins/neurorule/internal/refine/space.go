package refine

import (
	"slices"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// A histogram has a cell for each bin of each column, and a group's worth to spare.
type histogram = []int32

// A cellGroup holds a row's histogram cells in some neighbouring columns.
type cellGroup = [groupSize]uint16

const groupSize = 8

// MaxColumns is the most columns whose cells a uint16 can number.
const MaxColumns = 1<<16/encode.MaxBins - 1

// A space is evidence laid out for the search, with equal rows merged.
type space struct {
	columns []column
	bins    int // of all columns together
	rows    encode.Rows
	all     rowset.Set
	index   encode.Index

	cells [][]cellGroup // by group of columns, then row

	belief, labelled [][]float32 // by class, then row
	weight           []float32   // of the real rows

	utility     [][]int32    // by class, then row: the gain from deciding that class
	bestUtility []int32      // by row
	unit        float64      // the utility of one row of weight 1
	bestClass   []rowset.Set // by class: the rows for which it has most utility
}

type column struct {
	*encode.Column
	complexityCost
	first int // of its cells in a histogram
}

func newSpace(columns []encode.Column, e *evidence) *space {
	s := &space{columns: make([]column, len(columns))}
	for c := range columns {
		s.columns[c] = column{Column: &columns[c], complexityCost: newComplexityCost(&columns[c]), first: s.bins}
		s.bins += columns[c].Bins()
	}
	s.merge(e)
	s.all = rowset.All(s.rows.Len())
	parallel.Each(2, func(half int) {
		if half == 0 {
			s.indexByRow()
		} else {
			s.index = encode.NewIndex(columns, s.rows)
		}
	})
	return s
}

// merge sums equal rows.
func (s *space) merge(e *evidence) {
	distinct, groupOf := encode.Distinct(e.rows)
	s.rows = encode.Rows{Width: e.rows.Width, Bins: make([]uint8, 0, len(distinct)*e.rows.Width)}
	for _, row := range distinct {
		s.rows.Bins = append(s.rows.Bins, e.rows.Row(int(row))...)
	}
	s.belief, s.labelled = byClass[float32](e.classes, len(distinct)), byClass[float32](e.classes, len(distinct))
	s.weight = make([]float32, len(distinct))
	for row, at := range groupOf {
		for class, belief := range e.beliefOf(row) {
			s.belief[class][at] += belief
		}
		s.labelled[e.labels[row]][at] += e.weights[row]
		s.weight[at] += e.weights[row]
	}
}

func byClass[T any](classes, length int) [][]T {
	return slices.Collect(slices.Chunk(make([]T, classes*length), length))
}

func sumOfUtility(s rowset.Set, utility []int32) int       { return rowset.Sum[int](s, utility) }
func sumOfWeights(s rowset.Set, weights []float32) float64 { return rowset.Sum[float64](s, weights) }

func (s *space) indexByRow() {
	s.cells = byClass[cellGroup]((len(s.columns)+groupSize-1)/groupSize, s.rows.Len())
	for group, cells := range s.cells {
		for lane := range groupSize {
			c := group*groupSize + lane
			if c >= len(s.columns) {
				for row := range cells {
					cells[row][lane] = uint16(s.bins + lane) // a cell that nothing reads
				}
				continue
			}
			first, bins := uint16(s.columns[c].first), s.rows.Bins[c:]
			for row := range cells {
				cells[row][lane] = first + uint16(bins[row*s.rows.Width])
			}
		}
	}
}

// setUtility works out each row's utility for each class, in integers so
// that sums are exact, and so small that none overflows.
func (s *space) setUtility(classWeights []float64) {
	total := 0.0
	for class, belief := range s.belief {
		total += classWeights[class] * sumOfWeights(s.all, belief)
	}
	s.bestUtility = make([]int32, s.rows.Len())
	s.unit = (1 << 28) / total
	s.utility, s.bestClass = byClass[int32](len(s.belief), s.rows.Len()), rowset.Several(len(s.belief), s.rows.Len())
	for row := range s.rows.Len() {
		bestClass := 0
		for class, belief := range s.belief {
			s.utility[class][row] = int32(classWeights[class]*s.unit*float64(belief[row]) + 0.5)
			if s.utility[class][row] > s.utility[bestClass][row] {
				bestClass = class
			}
		}
		s.bestClass[bestClass].Add(row)
		s.bestUtility[row] = s.utility[bestClass][row]
	}
}
