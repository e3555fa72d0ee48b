package validation

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Limits that make the cost of a measurement independent of the table's size.
const (
	maxSampleRows      = 4096
	maxComparedColumns = 48
)

// A sample holds rows of the table in random order. Its pairs and partitions index into rows.
type sample struct {
	rows           []int
	populationSize int // the number of rows that it was drawn from
	labels         []int32
	columns        map[*column]*sampledColumn

	classRates      []float64
	chanceAgreement float64 // the probability that two random rows have the same class
}

// A sampledColumn is a column restricted to a sample.
type sampledColumn struct {
	*column
	values []float64
	ranks  []float32 // from 0 to 1, and missingRank for a missing value; nil for a category

	sets          *partition // see getSets
	adjacentPairs []pair     // see listAdjacentPairs
}

const missingRank = -0.5

// newSample draws from rows without replacement.
func newSample(rows []int, labels []int32) *sample {
	s := &sample{rows: slices.Clone(rows), populationSize: len(rows), columns: map[*column]*sampledColumn{}}
	random, size := rand.New(rand.NewPCG(1, 2)), min(len(rows), maxSampleRows)
	for i := range size {
		j := i + random.IntN(len(rows)-i)
		s.rows[i], s.rows[j] = s.rows[j], s.rows[i]
	}
	s.rows = s.rows[:size]
	s.labels = table.Pick(labels, s.rows)
	s.classRates = sumByKey(s.labels, func(int) float64 { return 1 / float64(size) })
	s.chanceAgreement = floats.Dot(s.classRates, s.classRates)
	return s
}

func listRows(rowCount int) []int {
	rows := make([]int, rowCount)
	for row := range rows {
		rows[row] = row
	}
	return rows
}

// getColumn caches its result.
func (s *sample) getColumn(c *column) *sampledColumn {
	if s.columns[c] == nil {
		sampled := &sampledColumn{column: c, values: make([]float64, len(s.rows))}
		for i, row := range s.rows {
			sampled.values[i] = c.getValue(row)
		}
		s.columns[c] = sampled
	}
	return s.columns[c]
}

// getComparedColumns returns the columns, ranked, by which rows are compared.
func (s *sample) getComparedColumns(columns []*column) (compared []*sampledColumn) {
	for _, c := range subsampleEvenly(columns, maxComparedColumns) {
		sampled := s.getColumn(c)
		if c.kind != ruleset.Category && sampled.ranks == nil {
			sampled.ranks = newRankScale(sampled.values).convertAll(sampled.values)
		}
		compared = append(compared, sampled)
	}
	return compared
}

// getSets returns the partition of the sample by the column's values.
func (c *sampledColumn) getSets() *partition {
	if c.sets == nil {
		c.sets = partitionByValue(&column{cells: table.Column{Numbers: c.values}}, len(c.values))
	}
	return c.sets
}

// countValues returns the number of distinct values, not counting missing ones.
func (c *sampledColumn) countValues() (valueCount int) {
	for _, row := range c.getSets().firstRows {
		if !math.IsNaN(c.values[row]) {
			valueCount++
		}
	}
	return valueCount
}

// getDistance is the difference in rank of two numbers, and 0 or 1 for categories.
func (c *sampledColumn) getDistance(p pair) float64 {
	switch {
	case c.ranks != nil:
		return math.Abs(float64(c.ranks[p[0]] - c.ranks[p[1]]))
	case cmp.Compare(c.values[p[0]], c.values[p[1]]) == 0:
		return 0
	}
	return 1
}

func (c *sampledColumn) getMeanDistance(pairs []pair) (mean float64) {
	for _, p := range pairs {
		mean += c.getDistance(p) / float64(len(pairs))
	}
	return mean
}

// getMatchRate returns the fraction of the pairs whose values are equal.
func (c *sampledColumn) getMatchRate(pairs []pair) float64 {
	matches := 0
	for _, p := range pairs {
		if cmp.Compare(c.values[p[0]], c.values[p[1]]) == 0 {
			matches++
		}
	}
	return float64(matches) / float64(len(pairs))
}

// listAdjacentPairs pairs one row of each value with one of the next higher value.
func (c *sampledColumn) listAdjacentPairs() []pair {
	if c.adjacentPairs != nil {
		return c.adjacentPairs
	}
	rows := slices.DeleteFunc(slices.Clone(c.getSets().firstRows), func(row int) bool { return math.IsNaN(c.values[row]) })
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(c.values[a], c.values[b]) })
	for i := 1; i < len(rows); i++ {
		c.adjacentPairs = append(c.adjacentPairs, pair{rows[i-1], rows[i]})
	}
	return c.adjacentPairs
}

// listRandomPairs returns pairs of unrelated rows.
func (s *sample) listRandomPairs() (pairs []pair) {
	for i := 1; i < min(len(s.rows), 2*maxPairs); i++ {
		pairs = append(pairs, pair{i - 1, i})
	}
	return pairs
}

// A classAgreement says how much more often than by chance paired rows have the same class.
type classAgreement struct {
	kappa  float64 // Cohen's: 0 at chance, 1 if the classes are always equal
	zScore float64
}

func (s *sample) measureAgreement(pairs []pair) classAgreement {
	if len(pairs) == 0 || s.chanceAgreement > 1-1e-9 {
		return classAgreement{}
	}
	equal := 0.0
	for _, p := range pairs {
		if s.labels[p[0]] == s.labels[p[1]] {
			equal++
		}
	}
	count, chance := float64(len(pairs)), s.chanceAgreement
	excess := equal/count - chance
	return classAgreement{excess / (1 - chance), excess / math.Sqrt(chance*(1-chance)/count)}
}

// exceedsKappa reports whether kappa is at least minKappa, and significant.
func (a classAgreement) exceedsKappa(minKappa float64) bool {
	const minZScore = 3
	return a.kappa >= minKappa && a.zScore >= minZScore
}

// A rankScale maps numbers to approximate quantiles, by linear interpolation between knots.
type rankScale struct{ knots, ranks []float64 }

func newRankScale(values []float64) (scale rankScale) {
	const intervalCount, maxValues = 16, 512
	sorted := slices.DeleteFunc(slices.Clone(subsampleEvenly(values, maxValues)), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
	slices.Sort(sorted)
	for i := 0; i <= intervalCount && len(sorted) > 0; i++ {
		knot, rank := sorted[i*(len(sorted)-1)/intervalCount], float64(i)/intervalCount
		if last := len(scale.knots) - 1; last >= 0 && scale.knots[last] == knot {
			scale.ranks[last] += 0.5 / intervalCount // a tied value gets its mid-rank
		} else {
			scale.knots, scale.ranks = append(scale.knots, knot), append(scale.ranks, rank)
		}
	}
	return scale
}

func (s rankScale) convertValue(x float64) float32 {
	if math.IsNaN(x) || len(s.knots) == 0 {
		return missingRank
	}
	above := 0
	for _, knot := range s.knots {
		if knot <= x {
			above++
		}
	}
	if above == 0 || above == len(s.knots) {
		return float32(s.ranks[max(0, above-1)])
	}
	fraction := (x - s.knots[above-1]) / (s.knots[above] - s.knots[above-1])
	return float32(s.ranks[above-1] + fraction*(s.ranks[above]-s.ranks[above-1]))
}

func (s rankScale) convertAll(values []float64) []float32 {
	ranks := make([]float32, len(values))
	for i, x := range values {
		ranks[i] = s.convertValue(x)
	}
	return ranks
}
