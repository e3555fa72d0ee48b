package refine

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

const (
	toppedUpRows = 4000
	partnerDraws = 10   // a row is blended with the nearest of so many
	blendShare   = 0.38 // of its values that come from that partner
	blendWeight  = 0.55 // of all blends together, at most, against the real rows
)

// topUp adds blends of nearby rows, labelled by the teacher. They show the
// search what the network believes between and around the real rows.
func (e *evidence) topUp(p *Problem, random *rand.Rand) {
	own := e.rows.Len()
	count := toppedUpRows - own
	if count <= 0 || p.Teacher == nil {
		return
	}
	blends := encode.Rows{Width: e.rows.Width, Bins: make([]uint8, count*e.rows.Width)}
	origins := byClass[int](blends.Width, count) // by column, the real row that each blend's value is from
	distance := newDistance(p)
	if p.Trial != nil {
		e.partners = p.Trial.partners
	}
	for i := range count {
		first := i % own
		if i == len(e.partners) {
			e.partners = append(e.partners, distance.nearRow(e.rows, first, random))
		}
		second := e.partners[i]
		for c := range origins {
			origins[c][i] = first
			if c < len(distance) && random.Float32() < blendShare {
				origins[c][i] = second
			}
			blends.Row(i)[c] = e.rows.Row(origins[c][i])[c]
		}
	}
	recomputeFormulas(p, blends, origins)
	belief := p.Teacher.Probabilities(blends)
	scale := float32(blendWeight * min(1, float64(own)/float64(count)))
	for i := range belief {
		belief[i] *= scale * e.weights[i/e.classes%own]
	}
	e.rows.Bins = slices.Concat(e.rows.Bins, blends.Bins)
	e.belief = append(e.belief, belief...)
	e.labels = slices.Concat(e.labels, make([]int32, count))
	e.weights = append(e.weights, make([]float32, count)...)
}

// recomputeFormulas gives each formula the value that a blend's own operands lead to.
func recomputeFormulas(p *Problem, blends encode.Rows, origins [][]int) {
	operands := &table.Table{Rows: blends.Len(), Columns: make([]table.Column, len(p.Examples.Features))}
	for c, column := range p.Columns {
		f := &p.Examples.Features[column.Feature]
		if f.Formula == nil {
			continue
		}
		blended := false
		for _, operand := range f.Operands() {
			from := slices.IndexFunc(p.Columns, func(other encode.Column) bool { return other.Feature == operand })
			if from < 0 {
				from = c // a date, say, which moves only with its formula
			}
			blended = blended || from != c
			operands.Columns[operand].Numbers = table.Pick(p.Examples.Table.Columns[operand].Numbers, origins[from])
		}
		if !blended {
			continue
		}
		operands.Columns[column.Feature].Numbers = operands.Compute(f)
		for row, bin := range encode.Apply(p.Columns[c:c+1], operands).Bins {
			blends.Row(row)[c] = bin
		}
	}
}

// A distance counts how far apart two rows are: for each column, the cost of
// a step from bin to bin, and the most that the column can add.
type distance []struct{ step, most int }

func newDistance(p *Problem) distance {
	const apart = 1024
	// The formulas at the end add nothing to their operands.
	width := len(p.Columns)
	for width > 0 && p.Columns[width-1].Size > 0 && !isOnDates(&p.Examples.Features[p.Columns[width-1].Feature]) {
		width--
	}
	d := make(distance, width)
	for c := range d {
		d[c].step, d[c].most = apart, apart
		if column := &p.Columns[c]; column.Ordered {
			d[c].step = 2 * apart / column.Missing()
		}
	}
	return d
}

// nearRow returns the nearest to one row of a few drawn at random.
func (d distance) nearRow(rows encode.Rows, row int, random *rand.Rand) (near int) {
	least := math.MaxInt
	for range partnerDraws {
		other := random.IntN(rows.Len())
		if apart := d.between(rows.Row(row), rows.Row(other)); apart < least {
			near, least = other, apart
		}
	}
	return near
}

func (d distance) between(a, b []uint8) (sum int) {
	for c, column := range d {
		steps := int(a[c]) - int(b[c])
		sum += min(column.most, max(steps, -steps)*column.step)
	}
	return sum
}

func isOnDates(f *ruleset.Feature) bool { return f.Formula != nil && f.Formula.Op.OnDates() }
