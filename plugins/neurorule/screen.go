package neurorule

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/refine"
)

// A table of more than screenAbove columns is cut down to screenTo.
const (
	screenAbove = 128
	screenTo    = 96
	screenCuts  = 7
)

// screen returns the features that the network gets: all, or of a wide table
// those that a prior tests and those most related to the class.
func (j *job) screen(features []int) ([]int, error) {
	if len(features) <= screenAbove {
		return features, nil
	}
	columns := encode.Fit(j.examples, features, encode.Settings{Cuts: screenCuts, Rough: true})
	scores := make([]float64, len(j.Features))
	parallel.Each(len(columns), func(c int) { scores[features[c]] = relatedness(&columns[c], j.examples) })
	for _, feature := range features {
		if j.Features[feature].Derived() {
			scores[feature] = math.MaxFloat64 // the user offered it
		}
	}
	keep := screenTo
	if prior := j.Goal.Prior; prior != nil {
		for _, feature := range prior.Tested() {
			scores[feature] = math.Inf(1)
		}
		keep = max(keep, len(prior.Tested()))
		if keep > refine.MaxColumns {
			return nil, plugins.Refuse("the prior tests %d columns, and the limit is %d", keep, refine.MaxColumns)
		}
	}
	slices.SortStableFunc(features, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	j.result.Notices = append(j.result.Notices,
		fmt.Sprintf("of %d columns, the network got the %d that are most related to the class", len(features), keep))
	return slices.Sorted(slices.Values(features[:keep])), nil
}

// relatedness is the G statistic of a column against the class, in standard
// deviations above what chance gives.
func relatedness(column *encode.Column, e *encode.Examples) float64 {
	observed, sizes := make([]float64, column.Bins()*e.Classes), make([]float64, column.Bins())
	classWeights, total := make([]float64, e.Classes), 0.0
	for row, bin := range encode.Apply([]encode.Column{*column}, e.Table).Bins {
		observed[int(bin)*e.Classes+int(e.Labels[row])] += e.Weights[row]
	}
	for cell, w := range observed {
		sizes[cell/e.Classes] += w
		classWeights[cell%e.Classes] += w
		total += w
	}
	g, filled := 0.0, 0
	for cell, w := range observed {
		if w > 0 {
			g += 2 * w * math.Log(w*total/(sizes[cell/e.Classes]*classWeights[cell%e.Classes]))
		}
	}
	for _, size := range sizes {
		if size > 0 {
			filled++
		}
	}
	freedom := float64(max(1, filled-1) * (e.Classes - 1))
	return (g - freedom) / math.Sqrt(2*freedom)
}
