package drift

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/reservoir"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A binning chooses bins from the reference table's values, and then counts values in them.
type binning interface {
	observeValues(*table.Column)
	// fixBins ends the observation, and returns the bins' labels. The last bin is for missing values.
	fixBins() []string
	countValues(values *table.Column, counts []float64)
}

const missingLabel = "missing"

func newColumnBinning(f *ruleset.Feature, tests []ruleset.Test) binning {
	switch f.Type {
	case ruleset.Date:
		return &numberBinning{format: ruleset.FormatDate}
	case ruleset.Number:
		b := &numberBinning{format: phrase.Number}
		for _, t := range tests {
			b.points = append(b.points, t.Numbers...)
		}
		if len(b.points) > maxCategoryBins { // a long list of codes
			b.points = nil
		}
		b.points = append(b.points, f.Special...)
		return b
	}
	return newCategoryBinning(nil)
}

// A numberBinning cuts at the reference's deciles. A value that fills a twentieth
// of the rows, that is special, or that a test lists, is a bin of its own.
type numberBinning struct {
	format  func(float64) string
	sampler reservoir.Sampler
	sample  []float64
	points  []float64 // ascending once fixed
	cuts    []float64 // each is the lowest value of a range
}

func (b *numberBinning) observeValues(values *table.Column) {
	for _, x := range values.Numbers {
		if math.IsNaN(x) {
			continue
		}
		if slot, isKept := b.sampler.Next(); isKept {
			b.sample = reservoir.Put(b.sample, slot, x)
		}
	}
}

func (b *numberBinning) fixBins() (labels []string) {
	const rangeCount, minPointFraction = 10, 0.05
	slices.Sort(b.sample)
	sampleSize, step := len(b.sample), int(math.Ceil(minPointFraction*float64(len(b.sample))))
	for i := 0; i+max(2, step) <= sampleSize; i++ {
		if b.sample[i] == b.sample[i+max(2, step)-1] {
			b.points = append(b.points, b.sample[i])
		}
	}
	slices.Sort(b.points)
	b.points = slices.Compact(b.points)
	others := slices.DeleteFunc(b.sample, func(x float64) bool { _, isPoint := slices.BinarySearch(b.points, x); return isPoint })
	cutCount := rangeCount * len(others) / max(1, sampleSize)
	for i := 1; i < cutCount; i++ {
		if cut := others[i*len(others)/cutCount]; cut > others[0] {
			b.cuts = append(b.cuts, cut)
		}
	}
	b.cuts = slices.Compact(b.cuts)

	for _, x := range b.points {
		labels = append(labels, b.format(x))
	}
	for i := range len(b.cuts) + 1 {
		labels = append(labels, b.formatRange(i))
	}
	return append(labels, missingLabel)
}

func (b *numberBinning) formatRange(index int) string {
	low, high, label := math.Inf(-1), math.Inf(1), "values"
	switch {
	case len(b.cuts) == 0:
	case index == 0:
		high, label = b.cuts[0], "under "+b.format(b.cuts[0])
	case index == len(b.cuts):
		low, label = b.cuts[index-1], b.format(b.cuts[index-1])+" or more"
	default:
		low, high = b.cuts[index-1], b.cuts[index]
		label = b.format(low) + " to under " + b.format(high)
	}
	if slices.ContainsFunc(b.points, func(x float64) bool { return low <= x && x < high }) {
		return "other " + label
	}
	return label
}

func (b *numberBinning) countValues(values *table.Column, counts []float64) {
	for _, x := range values.Numbers {
		bin, isPoint := slices.BinarySearch(b.points, x)
		switch {
		case math.IsNaN(x):
			bin = len(counts) - 1
		case !isPoint:
			bin = len(b.points) + sort.Search(len(b.cuts), func(i int) bool { return b.cuts[i] > x })
		}
		counts[bin]++
	}
}

// maxCategoryBins bounds the PSI that sampling alone gives, which grows with the number of bins.
const maxCategoryBins = 20

// A categoryBinning gives a bin to each of the reference's commonest categories,
// and one to all other values, known or new.
type categoryBinning struct {
	rowCounts map[string]int64
	labels    []string
	binOf     map[string]int
}

// newCategoryBinning takes the categories that get bins, or nil to choose them from the reference.
func newCategoryBinning(labels []string) *categoryBinning {
	return &categoryBinning{rowCounts: map[string]int64{}, labels: labels, binOf: map[string]int{}}
}

// visitLevels calls visit with each category that occurs and its number of rows, and returns the number of missing values.
func visitLevels(values *table.Column, visit func(level string, rowCount int64)) (missingCount int64) {
	rowCounts := make([]int64, len(values.Levels)+1)
	for _, code := range values.Codes {
		rowCounts[code+1]++
	}
	for code, level := range values.Levels {
		if rowCounts[code+1] > 0 {
			visit(level, rowCounts[code+1])
		}
	}
	return rowCounts[table.Missing+1]
}

func (b *categoryBinning) observeValues(values *table.Column) {
	visitLevels(values, func(level string, rowCount int64) {
		if _, isKnown := b.rowCounts[level]; isKnown || len(b.rowCounts) < infer.MaxCategories {
			b.rowCounts[level] += rowCount
		}
	})
}

func (b *categoryBinning) fixBins() []string {
	if b.labels == nil {
		b.labels = slices.SortedFunc(maps.Keys(b.rowCounts), func(p, q string) int { return cmp.Or(cmp.Compare(b.rowCounts[q], b.rowCounts[p]), cmp.Compare(p, q)) })
		b.labels = b.labels[:min(len(b.labels), maxCategoryBins)]
	}
	for bin, label := range b.labels {
		b.binOf[label] = bin
	}
	return append(slices.Clip(b.labels), "other values", missingLabel)
}

func (b *categoryBinning) countValues(values *table.Column, counts []float64) {
	missingCount := visitLevels(values, func(level string, rowCount int64) {
		bin, isListed := b.binOf[level]
		if !isListed {
			bin = len(b.labels)
		}
		counts[bin] += float64(rowCount)
	})
	counts[len(counts)-1] += float64(missingCount)
}
