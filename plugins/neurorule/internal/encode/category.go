package encode

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

const (
	categoryBins = MaxBins - 2
	mostPools    = categoryBins / 2 // the other bins go to the commonest categories
	poolAbove    = 5                // standard deviations of association with the class
)

// A category is one level of a column, with the weight of its rows by class.
type category struct {
	code    int
	weight  float64
	byClass []float64
	named   bool // by a prior
}

// fitCategory gives a bin to each category that occurs or that a prior names.
// Where there are too many, the commonest keep theirs. The rest are pooled by
// their mix of classes if the column clearly tells the class, and are otherwise
// treated as unseen.
func fitCategory(e *Examples, feature int, prior []ruleset.Test) Column {
	source := &e.Table.Columns[feature]
	categories := tallyCategories(e, source, prior)
	c := Column{Feature: feature, Categories: len(categories)}
	var pools [][]int
	if len(categories) > categoryBins {
		informative := association(categories, e.ClassWeights()) > poolAbove
		slices.SortStableFunc(categories, func(a, b category) int {
			return cmp.Or(compareBools(b.named, a.named), cmp.Compare(b.weight, a.weight))
		})
		own := categoryBins
		if informative {
			own -= mostPools
			pools = poolByClass(categories[own:], e.ClassWeights())
		}
		categories = categories[:own]
		slices.SortFunc(categories, func(a, b category) int { return a.code - b.code })
	}
	var members [][]int
	for _, single := range categories {
		members = append(members, []int{single.code})
	}
	members = append(members, pools...)

	c.binOf = slices.Repeat([]uint8{uint8(len(members))}, len(source.Levels)+1)
	for bin, codes := range members {
		c.Levels = append(c.Levels, table.Pick(source.Levels, codes))
		for _, code := range codes {
			c.binOf[code+1] = uint8(bin)
		}
	}
	c.binOf[table.Missing+1] = uint8(c.Missing())
	c.Capped = pools != nil
	return c
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func tallyCategories(e *Examples, source *table.Column, prior []ruleset.Test) []category {
	named := map[string]bool{}
	for _, t := range prior {
		for _, text := range t.Texts {
			named[text] = true
		}
	}
	categories := make([]category, len(source.Levels))
	sums := make([]float64, len(categories)*e.Classes)
	for row, code := range source.Codes {
		if code != table.Missing {
			sums[int(code)*e.Classes+int(e.Labels[row])] += e.Weights[row]
		}
	}
	for code, level := range source.Levels {
		byClass := sums[code*e.Classes:][:e.Classes]
		categories[code] = category{code, floats.Sum(byClass), byClass, named[level]}
	}
	return slices.DeleteFunc(categories, func(c category) bool { return c.weight == 0 && !c.named })
}

// association is Pearson's chi-squared of the categories against the class, in
// standard deviations above what chance gives. Unlike G, it keeps its mean when
// most categories have only a few rows.
func association(categories []category, classWeights []float64) float64 {
	total, statistic := floats.Sum(classWeights), 0.0
	for _, c := range categories {
		for class, observed := range c.byClass {
			if expected := c.weight * classWeights[class] / total; expected > 0 {
				statistic += (observed - expected) * (observed - expected) / expected
			}
		}
	}
	freedom := float64((len(categories) - 1) * (len(classWeights) - 1))
	return (statistic - freedom) / math.Sqrt(2*freedom)
}

// poolByClass groups categories by the class that each most favours, and within
// a class by how strongly, so that a test can take whole pools.
func poolByClass(categories []category, classWeights []float64) (pools [][]int) {
	type ranked struct {
		code int
		rate float64
	}
	total := floats.Sum(classWeights)
	favouring := make([][]ranked, min(len(classWeights), mostPools))
	excess := make([]float64, len(classWeights))
	for _, c := range categories {
		floats.AddScaledTo(excess, c.byClass, -c.weight/total, classWeights)
		class := floats.MaxIdx(excess)
		at := class % len(favouring)
		favouring[at] = append(favouring[at], ranked{c.code, (c.byClass[class] + classWeights[class]/total) / (c.weight + 1)})
	}
	const mostBands = 16
	bands := min(mostBands, mostPools/len(favouring))
	for _, members := range favouring {
		slices.SortStableFunc(members, func(a, b ranked) int { return cmp.Compare(a.rate, b.rate) })
		for band := range slices.Chunk(members, max(1, (len(members)+bands-1)/bands)) {
			codes := make([]int, len(band))
			for i, member := range band {
				codes[i] = member.code
			}
			pools = append(pools, codes)
		}
	}
	return pools
}
