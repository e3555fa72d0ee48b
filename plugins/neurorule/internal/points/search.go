package points

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/rowset"
)

// The price of a condition, in nats, and the network's share in a row's target.
// A table's information is the summed variance of its labels. With more of it,
// a nat adds less to the ranking, and the labels need the network less.
const (
	usualInformation = 150.0
	leastPlenty      = 0.3  // of the usual information; a smaller table counts as this
	basePrice        = 0.24 // a higher one gives fewer items
	priceExponent    = 0.6
	teacherShare     = 0.93 // where the labels are all noise
	shareExponent    = 0.3
	untaughtMarkup   = 4.0 // on the price, where only the labels teach
	changeMarkup     = 2.0 // and where the prior is a scorecard, which should change only for cause
)

// The price grows with the root of the first round's size, so that a long card must earn more.
const (
	usualSize = 25.0
	smallSize = 18.0 // a smaller card gets no further discount
)

// A search holds what stays the same from round to round.
type search struct {
	*Problem
	labels  []float64 // by row: 1 for the positive class, and otherwise 0
	targets []float64 // by row: its label, blended with the teacher's probability
	total   float64   // of the rows' weights
	price   float64
	room    int // the most conditions that the items may have

	all     rowset.Set
	index   encode.Index
	offsets []int     // by column: where its bins start in a histogram; then the end
	sizes   []float64 // the histogram of the rows' weights

	steps  []*item // the tests of one threshold, or for a missing or special value
	priors []*item
}

func newSearch(p *Problem) *search {
	s := &search{
		Problem: p, labels: make([]float64, p.Rows.Len()), total: floats.Sum(p.Examples.Weights), room: math.MaxInt,
		all: rowset.All(p.Rows.Len()), index: encode.NewIndex(p.Columns, p.Rows), offsets: []int{0},
	}
	for row, label := range p.Examples.Labels {
		if int(label) == p.Positive {
			s.labels[row] = 1
		}
	}
	s.setTargetsAndPrice()
	if most := p.Goal.MaxConditions; most > 0 {
		s.room = most - max(1, min(most/5, s.mostBands()-1))
	}
	for c := range p.Columns {
		s.offsets = append(s.offsets, s.offsets[c]+p.Columns[c].Bins())
	}
	s.sizes = s.histogram(s.all, p.Examples.Weights)
	s.steps, s.priors = s.stepItems(), s.priorItems()
	return s
}

func (s *search) setTargetsAndPrice() {
	positives := floats.Dot(s.labels, s.Examples.Weights)
	information := max(1e-9, positives*(1-positives/s.total))
	plenty := max(leastPlenty, information/usualInformation)
	s.targets, s.price = s.labels, basePrice*math.Pow(plenty, priceExponent)/cmp.Or(s.Goal.Detail, 1)
	if prior := s.Goal.Prior; prior != nil && prior.ScoreFeature() >= 0 {
		s.price *= changeMarkup
	}
	if s.Teacher == nil {
		s.price *= max(1, untaughtMarkup/math.Pow(plenty, shareExponent))
		return
	}
	gaps := floats.SubTo(make([]float64, len(s.labels)), s.Teacher, s.labels)
	var noise float64 // the share of the information that the network leaves unexplained
	for row, gap := range gaps {
		noise += s.Examples.Weights[row] * gap * gap / information
	}
	s.targets = floats.AddScaledTo(gaps, s.labels, teacherShare*min(1, noise)/math.Pow(max(1, plenty), shareExponent), gaps)
	s.price /= math.Sqrt(max(0.25, min(1, noise)))
}

// findModel returns the model that the search settles on, before it is calibrated and rounded.
func (s *search) findModel(ctx context.Context) *model { return s.sharpened(ctx, s.bestModel(ctx)) }

// bestModel does at least one round, and more for as long as they gain.
func (s *search) bestModel(ctx context.Context) *model {
	const mostRounds, enoughGain = 6, 4 // the gain is in conditions
	best, start := s.emptyModel(), s.priors
	for round := 0; round < mostRounds && (round == 0 || ctx.Err() == nil); round++ {
		p := s.newPool(best, start)
		if round > 0 {
			p.addPairs()
		}
		m := s.fit(newSelection(p).improve(ctx))
		gain := s.objective(best) - s.objective(m)
		if gain > 0 {
			best, start = m, m.items
		}
		if round == 0 {
			s.price *= math.Sqrt(max(smallSize, float64(s.billFor(best.items).size)) / usualSize)
		} else if gain < enoughGain*s.price {
			break
		}
	}
	return best
}

// objective is what the search lowers: the loss, plus the price of the items.
func (s *search) objective(m *model) float64 {
	cost := s.billFor(m.items).cost
	for i, it := range m.items {
		cost += bendCost(it, m.weights[i], m.items[:i], m.weights[:i])
	}
	return m.loss + s.price*cost
}

// histogram sums the values of some rows, for each bin of each column.
func (s *search) histogram(rows rowset.Set, values []float64) []float64 {
	sums, offsets := make([]float64, s.offsets[len(s.Columns)]), s.offsets[:s.Rows.Width]
	for row := range rows.Rows() {
		value := values[row]
		for c, bin := range s.Rows.Row(row)[:len(offsets)] {
			sums[offsets[c]+int(bin)] += value
		}
	}
	return sums
}

// binsOf returns one column's part of a histogram.
func (s *search) binsOf(histogram []float64, column int) []float64 {
	return histogram[s.offsets[column]:s.offsets[column+1]]
}
