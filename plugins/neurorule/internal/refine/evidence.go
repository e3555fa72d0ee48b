package refine

import (
	"math"
	"math/rand/v2"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

const (
	trustInTeacher = 0.45 // the rest of the belief in a real row goes to its label
)

// evidence is the rows that a list is judged on.
type evidence struct {
	rows    encode.Rows
	classes int
	belief  []float32 // row after row: the row's weight, shared out among the classes
	labels  []int32
	weights []float32 // 0 for a blend

	partners []int // by blend: the second of its real rows
}

func (e *evidence) beliefOf(row int) []float32 { return e.belief[row*e.classes:][:e.classes] }

// gatherEvidence believes each row's label in part, and the teacher for the rest.
func gatherEvidence(p *Problem) *evidence {
	examples := p.Examples
	e := &evidence{rows: p.Rows, classes: examples.Classes, labels: examples.Labels}
	trust := float32(0)
	if p.Teacher != nil {
		trust, e.belief = trustInTeacher, p.Teacher.Probabilities(p.Rows)
	} else {
		e.belief = make([]float32, len(e.labels)*e.classes)
	}
	e.weights = make([]float32, len(e.labels))
	for row, label := range e.labels {
		w, belief := float32(examples.Weights[row]), e.beliefOf(row)
		for class := range belief {
			belief[class] *= w * trust
		}
		belief[label] += w * (1 - trust)
		e.weights[row] = w
	}
	return e
}

// thinningFactors draws about so many of the rows, and returns for each row the
// factor by which it then stands for all, or 0. Rows in doubt and rows of rare
// classes are the likeliest to stay.
func (e *evidence) thinningFactors(rows int, random *rand.Rand) []float64 {
	classWeight := make([]float32, e.classes)
	for row, label := range e.labels {
		classWeight[label] += e.weights[row]
	}
	interest, rarity := make([]float64, len(e.labels)), make([]float64, e.classes)
	for class, weight := range classWeight {
		rarity[class] = 1 / math.Sqrt(float64(weight))
	}
	for row, label := range e.labels {
		w := e.weights[row]
		doubt := math.Abs(float64(1 - e.beliefOf(row)[label]/w))
		interest[row] = float64(w) * (0.15 + math.Sqrt(doubt)) * rarity[label]
	}
	scale, factors := inclusionScale(interest, float64(rows)), interest
	due := random.Float64()
	for row := range interest {
		chance := min(1, scale*interest[row])
		due, factors[row] = due+chance, 0
		if due >= 1 {
			due--
			factors[row] = 1 / chance
		}
	}
	return factors
}

// thinned returns about so many of the rows, reweighted to stand for all.
func (e *evidence) thinned(rows int, random *rand.Rand) *evidence {
	thin := &evidence{
		rows: encode.Rows{Width: e.rows.Width, Bins: make([]uint8, 0, (rows+1)*e.rows.Width)}, classes: e.classes,
		belief: make([]float32, 0, (rows+1)*e.classes), labels: make([]int32, 0, rows+1), weights: make([]float32, 0, rows+1),
	}
	for row, factor := range e.thinningFactors(rows, random) {
		if factor == 0 {
			continue
		}
		thin.rows.Bins = append(thin.rows.Bins, e.rows.Row(row)...)
		for _, belief := range e.beliefOf(row) {
			thin.belief = append(thin.belief, belief*float32(factor))
		}
		thin.labels, thin.weights = append(thin.labels, e.labels[row]), append(thin.weights, e.weights[row]*float32(factor))
	}
	return thin
}

// inclusionScale finds the factor at which chances, none above 1, sum to about rows.
func inclusionScale(interest []float64, rows float64) (scale float64) {
	for range 3 {
		certain, rest := 0.0, 0.0
		for _, x := range interest {
			if scale*x >= 1 {
				certain++
			} else {
				rest += x
			}
		}
		scale = max(scale, (rows-certain)/rest)
	}
	return scale
}
