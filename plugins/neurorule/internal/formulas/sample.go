package formulas

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/ruleset/table"
)

const (
	screenRows = 1000 // more would find weaker formulas, and take longer
	cells      = 16   // that a column is cut into for screening, beside the missing one
)

// A sample is a few of the examples, for measuring how much a column tells of
// the class. Rare classes have more than their share of it.
type sample struct {
	rows    []int
	labels  []int32
	classes int
	scale   float64   // on every statistic: under 1 where rows weigh less than a row
	xLogX   []float64 // by count
}

func newSample(e *encode.Examples) *sample {
	s := &sample{rows: e.Stratified(screenRows), classes: e.Classes}
	s.labels = table.Pick(e.Labels, s.rows)
	for _, row := range s.rows {
		s.scale += min(1, e.Weights[row]) / float64(len(s.rows))
	}
	s.xLogX = make([]float64, len(s.rows)+1)
	for count := 1; count < len(s.xLogX); count++ {
		s.xLogX[count] = float64(count) * math.Log(float64(count))
	}
	return s
}

// information is the nats that knowing a row's cell saves on the labels, less
// what it would save by chance.
func (s *sample) information(cellOf []uint8) float64 {
	width := int(slices.Max(cellOf)) + 1
	counts := make([]int32, (width+1)*s.classes)
	totals := counts[width*s.classes:]
	for row, cell := range cellOf {
		counts[int(cell)*s.classes+int(s.labels[row])]++
	}
	nats, filled := s.xLogX[len(cellOf)], -1
	for cell := range slices.Chunk(counts[:width*s.classes], s.classes) {
		var size int32
		for class, count := range cell {
			nats += s.xLogX[count]
			size += count
			totals[class] += count
		}
		nats -= s.xLogX[size]
		filled += int(min(1, size))
	}
	for _, total := range totals {
		nats -= s.xLogX[total]
	}
	return s.scale * (nats - float64(filled*(s.classes-1))/2)
}

// quantize puts each value in one of the cells, which are about equally full,
// and a missing value in the cell after them.
func quantize(values []float64) []uint8 {
	const probes = 96
	sorted := make([]float64, 0, 2*probes)
	for row := 0; row < len(values); row += max(1, len(values)/probes) {
		if !math.IsNaN(values[row]) {
			sorted = append(sorted, values[row])
		}
	}
	slices.Sort(sorted)
	var edges [cells]float64
	for cell := 0; cell < cells && len(sorted) > 0; cell++ {
		edges[cell] = sorted[cell*len(sorted)/cells]
	}
	cellOf := make([]uint8, len(values))
	for row, x := range values {
		cell := 0
		for half := cells / 2; half > 0; half /= 2 {
			passed := 0
			if x > edges[(cell+half)%cells] {
				passed = 1
			}
			cell += half & -passed
		}
		if math.IsNaN(x) {
			cell = cells
		}
		cellOf[row] = uint8(cell)
	}
	return cellOf
}
