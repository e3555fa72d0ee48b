package points

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// A pool is the items that one round may choose from, with the weighted
// least-squares problem that stands for the loss around a model.
type pool struct {
	*search
	around    *model
	responses []float64 // by row: the working response, times the curvature

	items []*item // the first is the intercept
	start []int   // the items to start from
	order []int   // a histogram's bins, so ordered that most items are one run of them
}

func (s *search) newPool(around *model, start []*item) *pool {
	p := &pool{search: s, around: around, responses: make([]float64, len(s.targets)), order: make([]int, len(s.sizes))}
	floats.Add(floats.MulTo(p.responses, around.curvature, around.logits), around.residuals)
	for bin := range p.order {
		p.order[bin] = bin
	}
	p.items = slices.Concat([]*item{{rows: s.all, to: s.offsets[1]}}, s.steps, s.priors)
	for _, it := range start {
		at := slices.Index(p.items, it)
		if at < 0 {
			it.from, it.to = 0, 0 // its run was in an earlier order
			at, p.items = len(p.items), append(p.items, it)
		}
		p.start = append(p.start, at)
	}
	residuals, curvature := s.histogram(s.all, around.residuals), s.histogram(s.all, around.curvature)
	for c := range s.Columns {
		if !s.Columns[c].Ordered && s.Columns[c].Special == nil && s.Trends[s.Columns[c].Feature] != Untested {
			p.addSets(c, s.binsOf(residuals, c), s.binsOf(curvature, c))
		}
	}
	return p
}

// addSets orders a column's categories by the weight that each would like, and
// offers each alone, and all those below or above each place in that order. A
// set is the smaller side, so that an unseen category is scored as most rows are.
func (p *pool) addSets(c int, residuals, curvature []float64) {
	const doubt = 4 // curvature that holds a category at its present weight
	column, sizes := &p.Columns[c], p.binsOf(p.sizes, c)
	liked := make([]float64, len(column.Levels))
	for bin := range liked {
		liked[bin] = residuals[bin] / (curvature[bin] + doubt)
		for i, it := range p.around.items {
			if len(it.conditions) == 1 && it.column() == c && it.conditions[0].Bins.Has(bin) {
				liked[bin] += p.around.weights[i]
			}
		}
	}
	first := p.offsets[c]
	order := p.order[first:][:len(liked)]
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(liked[a-first], liked[b-first]) })
	offer := func(from, to int) {
		set, inside, named := encode.Condition{Column: c}, 0.0, 0
		for _, bin := range order[from:to] {
			set.Bins.Add(bin - first)
			inside, named = inside+sizes[bin-first], named+len(column.Levels[bin-first])
		}
		if p.divides(inside) && 2*inside <= p.total {
			cost := 1 + costOfChoice*math.Max(0, combin.LogGeneralizedBinomial(float64(column.Categories), float64(named))-math.Ln2)
			it := &item{conditions: []encode.Condition{set}, amount: amount{1, cost}, columns: []int{c}, from: first + from, to: first + to}
			if !slices.ContainsFunc(p.around.items, it.same) {
				p.items = append(p.items, it)
			}
		}
	}
	for at := range order {
		offer(at, at+1)
		if 1 < at {
			offer(0, at)
		}
		if 0 < at && at < len(order)-1 {
			offer(at, len(order))
		}
	}
}

// sums returns, for each item, the sum of the values of its rows that are among
// the given ones.
func (p *pool) sums(rows rowset.Set, values []float64) []float64 {
	histogram, below := p.histogram(rows, values), make([]float64, len(p.order)+1)
	for i, bin := range p.order {
		below[i+1] = below[i] + histogram[bin]
	}
	sums := make([]float64, len(p.items))
	for i, it := range p.items {
		if it.from < it.to {
			sums[i] = below[it.to] - below[it.from]
		} else {
			sums[i] = sumOverBoth(rows, p.rowsOf(it), values)
		}
	}
	return sums
}
