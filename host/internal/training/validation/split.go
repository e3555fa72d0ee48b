package validation

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/setting"
)

// Defaults of the Auto method. Folds cost more fits, and pay where a hold-out would be small.
const (
	autoFolds        = 5
	minHoldoutRows   = 5_000
	minHoldoutGroups = 2_000
	autoFraction     = 0.1
	maxHoldoutRows   = 50_000
)

// A Part is rows to learn from, and rows to test on.
type Part struct{ Train, Test Subset }

func (p Part) isUsable() bool { return len(p.Train.Rows) > 0 && len(p.Test.Rows) > 0 }

// A Split divides a dataset for learning and validation.
type Split struct {
	Scheme    Scheme // never Auto
	OrderedBy string // the column by which Auto has chosen the latest rows, if it has

	Final Part   // gives the final rules; has test rows only under a hold-out
	Folds []Part // give rules that are only validated

	// IsHeldOut selects among all labelled rows. It is set only for a hold-out
	// from a sampled table, which is validated on the rows outside the sample too.
	IsHeldOut func(row int64) bool
}

// ListTestedParts returns the parts that have test rows.
func (s *Split) ListTestedParts() []Part {
	if len(s.Final.Test.Rows) > 0 {
		return []Part{s.Final}
	}
	return s.Folds
}

// A splitter assigns units to parts. A unit is a group, or a row of a table without groups.
type splitter struct {
	*Structure
	split      Split
	seed       int64
	unitOf     []int32
	unitLabels []int32 // of each unit's first row
}

// NewSplit divides the dataset by scheme. Under Auto, a table in order of time is tested on its latest rows.
func (s *Structure) NewSplit(scheme Scheme, seed int64) (*Split, error) {
	if scheme.Method == Auto && s.Order != nil && s.data.Rows >= minOrderedRows {
		sp, fraction := s.newSplitter(seed), s.chooseLatestFraction()
		if folds := sp.splitForward(s.selectLatest(fraction)); len(folds) > 0 {
			return &Split{Scheme: Scheme{Last, fraction}, OrderedBy: s.Order.Column, Final: sp.newPart(selectNone, selectNone), Folds: folds}, nil
		}
	}
	return s.NewUnorderedSplit(scheme, seed)
}

// NewUnorderedSplit is NewSplit for a table whose time order is to be disregarded.
func (s *Structure) NewUnorderedSplit(scheme Scheme, seed int64) (*Split, error) {
	sp := s.newSplitter(seed)
	split := &sp.split
	if split.Scheme = scheme; scheme.Method == Auto {
		split.Scheme = sp.chooseRandomScheme()
	}
	split.Final = sp.newPart(selectNone, selectNone)
	switch method, size := split.Scheme.Method, split.Scheme.Size; {
	case method == None:
		return split, nil
	case method == Folds && sp.dividesCounts():
		split.Folds = sp.divideCounts(slices.Repeat([]float64{1 / size}, int(size)))
	case method == Folds:
		for _, inFold := range sp.assignFolds(int(size)) {
			split.Folds = append(split.Folds, sp.newPart(inFold, inFold))
		}
	case method == Holdout && sp.dividesCounts():
		split.Final = sp.divideCounts([]float64{size})[0]
	default:
		isHeldOut := sp.selectHoldout()
		split.Final = sp.newPart(isHeldOut, isHeldOut)
	}
	if parts := append([]Part{split.Final}, split.Folds...); !parts[len(parts)-1].isUsable() {
		units := figure.Of(s.data.Rows, "row")
		if s.Groups != nil {
			units = figure.Of(len(sp.unitLabels), "group")
		}
		return nil, fmt.Errorf("a table of %s is too small for %s", units, setting.With(setting.Validate, split.Scheme))
	}
	return split, nil
}

func (s *Structure) newSplitter(seed int64) *splitter {
	sp := &splitter{Structure: s, seed: seed, unitOf: s.Groups}
	if s.Groups == nil {
		sp.unitOf = make([]int32, len(s.data.Labels))
		for row := range sp.unitOf {
			sp.unitOf[row] = int32(row)
		}
	}
	for row, unit := range sp.unitOf {
		if int(unit) == len(sp.unitLabels) {
			sp.unitLabels = append(sp.unitLabels, s.data.Labels[row])
		}
	}
	return sp
}

func selectNone(int) bool { return false }

// newPart tests some rows, and trains on all others that are not withheld.
func (sp *splitter) newPart(isTested, isWithheld func(row int) bool) Part {
	return Part{Train: sp.NewSubset(func(row int) bool { return !isTested(row) && !isWithheld(row) }), Test: sp.NewSubset(isTested)}
}

func (sp *splitter) chooseRandomScheme() Scheme {
	unitCount := len(sp.unitLabels)
	switch {
	case sp.data.Rows >= minHoldoutRows && unitCount >= minHoldoutGroups:
		return Scheme{Holdout, sp.getAutoFraction()}
	case sp.dividesCounts():
		total := 0.0
		for _, count := range sp.data.Weights {
			total += count
		}
		if total >= 20*autoFolds { // no fold will be empty
			unitCount = autoFolds
		}
	}
	return Scheme{Folds, float64(max(2, min(autoFolds, unitCount)))}
}

func (s *Structure) getAutoFraction() float64 {
	return min(autoFraction, math.Floor(1e6*maxHoldoutRows/float64(s.data.Rows))/1e6)
}

// getRowNumber returns the position of a row of the table among all labelled rows.
func (s *Structure) getRowNumber(row int) int64 {
	if s.data.RowNumbers == nil {
		return int64(row)
	}
	return s.data.RowNumbers[row]
}

func (sp *splitter) selectHoldout() func(row int) bool {
	split := &sp.split
	fraction := split.Scheme.Size
	switch isStreamed := sp.data.RowNumbers != nil && sp.Groups == nil; {
	case isStreamed && split.Scheme.Method == Last:
		first := sp.data.Rows - int64(math.Round(fraction*float64(sp.data.Rows)))
		split.IsHeldOut = func(row int64) bool { return row >= first }
	case isStreamed:
		split.IsHeldOut = func(row int64) bool { return drawUniform(row, sp.seed) < fraction }
	case split.Scheme.Method == Last:
		return sp.selectLastUnits(fraction)
	default:
		ranks := sp.rankStratified()
		return func(row int) bool {
			rank := float64(ranks[sp.unitOf[row]])
			return math.Floor((rank+1)*fraction) > math.Floor(rank*fraction)
		}
	}
	return func(row int) bool { return split.IsHeldOut(sp.getRowNumber(row)) }
}

// selectLastUnits selects the units that begin last, until they hold the fraction of the rows.
func (sp *splitter) selectLastUnits(fraction float64) func(row int) bool {
	units := slices.Sorted(slices.Values(sp.unitOf))
	first := len(units) - int(math.Round(fraction*float64(len(units))))
	return func(row int) bool { return first < len(units) && sp.unitOf[row] >= units[first] }
}

// assignFolds returns, for each fold, whether a row is in it.
func (sp *splitter) assignFolds(foldCount int) []func(row int) bool {
	ranks, folds := sp.rankStratified(), make([]func(int) bool, foldCount)
	for fold := range folds {
		folds[fold] = func(row int) bool { return int(ranks[sp.unitOf[row]])%foldCount == fold }
	}
	return folds
}

// rankStratified numbers the units class by class, at random within a class,
// so that units at even steps of the numbering have the table's mix of classes.
func (sp *splitter) rankStratified() []int32 {
	next := make([]int32, len(sp.data.Target.Classes)+1)
	for _, label := range sp.unitLabels {
		next[label+1]++
	}
	for class := range sp.data.Target.Classes {
		next[class+1] += next[class]
	}
	ranks := make([]int32, len(sp.unitLabels))
	for _, unit := range rand.New(rand.NewPCG(uint64(sp.seed), 1)).Perm(len(ranks)) {
		ranks[unit] = next[sp.unitLabels[unit]]
		next[sp.unitLabels[unit]]++
	}
	return ranks
}

func (sp *splitter) dividesCounts() bool { return sp.splitsCounts && sp.Groups == nil }

// divideCounts returns one part for each of fractions. It assigns the
// observations behind a row of a frequency table to the parts' test sets independently.
func (sp *splitter) divideCounts(fractions []float64) (parts []Part) {
	counts, random := sp.data.Weights, rand.NewPCG(uint64(sp.seed), 2)
	unassigned, unassignedFraction := slices.Clone(counts), 1.0
	newSubset := func(weights []float64) Subset {
		return Subset{listRows(len(weights)), weights}.FilterRows(func(row int) bool { return weights[row] > 0 })
	}
	for _, fraction := range fractions {
		train, test := make([]float64, len(counts)), make([]float64, len(counts))
		for row, count := range unassigned {
			if probability := fraction / unassignedFraction; probability < 1-1e-9 && count > 0 {
				count = distuv.Binomial{N: count, P: probability, Src: random}.Rand()
			}
			train[row], test[row], unassigned[row] = counts[row]-count, count, unassigned[row]-count
		}
		parts, unassignedFraction = append(parts, Part{newSubset(train), newSubset(test)}), unassignedFraction-fraction
	}
	return parts
}

// drawUniform returns a number in [0, 1) that depends only on row and seed.
func drawUniform(row, seed int64) float64 {
	var source rand.PCG
	source.Seed(uint64(seed)+0x5bd1e995, uint64(row)*0x9e3779b97f4a7c15)
	return float64(source.Uint64()>>11) / (1 << 53)
}
