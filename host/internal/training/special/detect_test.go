package special

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func drawColumn(seed uint64, rowCount int, draw func(*rand.Rand) float64, codes ...float64) []float64 {
	random, numbers := rand.New(rand.NewPCG(seed, 0)), make([]float64, rowCount)
	for row := range numbers {
		if numbers[row] = draw(random); codes != nil && row%8 == 0 {
			numbers[row] = codes[row/8%len(codes)]
		}
	}
	return numbers
}

func drawInteger(low, high int) func(*rand.Rand) float64 {
	return func(r *rand.Rand) float64 { return float64(low + r.IntN(high-low+1)) }
}

func TestDetectFindsCodes(t *testing.T) {
	for _, c := range []struct {
		draw  func(*rand.Rand) float64
		codes []float64
	}{
		{drawInteger(0, 200), []float64{-9, -8, -7}},
		{drawInteger(0, 13), []float64{96, 98}},
		{drawInteger(0, 400), []float64{-1}},
		{drawInteger(-50, 50), []float64{-9999, -8888, 999}},
		{drawInteger(0, 3), []float64{-9}},
		{drawInteger(0, 1), []float64{-99}},
		{func(r *rand.Rand) float64 { return r.Float64() }, []float64{-2, -1}},
	} {
		if got := Detect(drawColumn(1, 2000, c.draw, c.codes...)); !slices.Equal(got, c.codes) {
			t.Errorf("got %v, expected %v", got, c.codes)
		}
	}
}

func TestDetectLeavesOrdinaryColumns(t *testing.T) {
	for name, draw := range map[string]func(*rand.Rand) float64{
		"rating":           drawInteger(-2, 2),
		"wide rating":      drawInteger(-5, 5),
		"sign":             func(r *rand.Rand) float64 { return float64(2*r.IntN(2) - 1) },
		"per cent":         drawInteger(0, 99),
		"high mark":        drawInteger(90, 99),
		"temperature":      func(r *rand.Rand) float64 { return math.Round(12 + 5*r.NormFloat64()) },
		"floor at -3":      func(r *rand.Rand) float64 { return max(-3, math.Round(2+6*r.NormFloat64())) },
		"multiples of ten": func(r *rand.Rand) float64 { return float64(10 * (r.IntN(12) - 2)) },
		"net change":       func(r *rand.Rand) float64 { return []float64{-10, -5, 0, 1, 2, 3, 4, 5, 6}[r.IntN(9)] },
		"common -1":        func(r *rand.Rand) float64 { return float64(max(-1, r.IntN(14)-7)) },
		"balance":          func(r *rand.Rand) float64 { return math.Round(900*r.ExpFloat64() - 40) },
		"price list":       func(r *rand.Rand) float64 { return []float64{9, 19, 29, 49, 99}[r.IntN(5)] },
		"change":           func(r *rand.Rand) float64 { return r.NormFloat64() },
	} {
		for seed := range uint64(10) {
			for _, rowCount := range []int{300, 5000} {
				if got := Detect(drawColumn(seed, rowCount, draw)); got != nil {
					t.Errorf("%s, seed %d, %d rows: got %v", name, seed, rowCount, got)
				}
			}
		}
	}
}
