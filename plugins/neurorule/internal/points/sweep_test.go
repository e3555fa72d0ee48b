package points

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestSweepAgreesWithSolvingAfresh(t *testing.T) {
	const rows, items = 40, 9
	random := rand.New(rand.NewPCG(1, 1))
	x, y := mat.NewDense(rows, items, nil), mat.NewVecDense(rows, nil)
	x.Apply(func(int, int, float64) float64 { return float64(random.IntN(2)) }, x)
	for row := range rows {
		y.SetVec(row, random.NormFloat64())
	}
	solve := func(chosen []int) (weights *mat.VecDense, loss float64) {
		some := mat.NewDense(rows, len(chosen), nil)
		for i, at := range chosen {
			some.SetCol(i, mat.Col(nil, at, x))
		}
		weights = &mat.VecDense{}
		if err := weights.SolveVec(some, y); err != nil {
			t.Fatal(err)
		}
		var misses mat.VecDense
		misses.MulVec(some, weights)
		misses.SubVec(&misses, y)
		return weights, mat.Dot(&misses, &misses) / 2
	}
	var gram mat.Dense
	gram.Mul(x.T(), x)
	var s sweep
	for at := range items {
		s.variances, s.covariances = append(s.variances, gram.At(at, at)), append(s.covariances, mat.Dot(x.ColView(at), y))
	}
	var chosen []int
	for range 60 {
		at := random.IntN(items)
		switch index := slices.Index(chosen, at); {
		case index < 0:
			s.add(at, mat.Col(nil, at, &gram))
			chosen = append(chosen, at)
		case len(chosen) > 1:
			_, before := solve(chosen)
			chosen = slices.Delete(chosen, index, index+1)
			if _, after := solve(chosen); math.Abs(after-before-s.worth(index)) > 1e-9 {
				t.Fatalf("a term said to be worth %v was worth %v", s.worth(index), after-before)
			}
			s.drop(index)
		}
		weights, _ := solve(chosen)
		for i, term := range s.terms {
			if math.Abs(term.weight-weights.AtVec(i)) > 1e-9 {
				t.Fatalf("of the items %v, %d has the weight %v, want %v", chosen, term.at, term.weight, weights.AtVec(i))
			}
		}
	}
}
