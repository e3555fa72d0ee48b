package synth

import (
	"math"
	"math/rand/v2"
	"strconv"
	"time"
)

// amidNoise adds 20 numbers that say nothing to a row's own cells, and gives
// one row in twenty the wrong class.
func amidNoise(header []string, draw func(*rand.Rand) (cells []string, yes bool)) Source {
	const noiseColumns, wrongShare = 20, 0.05
	for c := range noiseColumns {
		header = append(header, "noise"+strconv.Itoa(c))
	}
	return Source{Header: append(header, "class"), Row: func(random *rand.Rand) []string {
		cells, yes := draw(random)
		for c := range noiseColumns {
			cells = append(cells, cell(math.Pow10(c%5)*math.Exp(random.NormFloat64()), 2))
		}
		if yes != (random.Float64() < wrongShare) {
			return append(cells, "yes")
		}
		return append(cells, "no")
	}}
}

// PlantedRatio is decided by debt / income >= 0.4.
func PlantedRatio() Source {
	return amidNoise([]string{"debt", "income"}, func(random *rand.Rand) ([]string, bool) {
		income := math.Round(40_000 * math.Exp(0.7*random.NormFloat64()))
		debt := math.Round(income * uniform(random, 0, 0.7))
		return []string{cell(debt, 0), cell(income, 0)}, debt/income >= 0.4
	})
}

// PlantedSpan is decided by days(opened, applied) < 180.
func PlantedSpan() Source {
	return amidNoise([]string{"opened", "applied"}, func(random *rand.Rand) ([]string, bool) {
		opened, days := time.Date(2015, 1, 1+random.IntN(3000), 0, 0, 0, 0, time.UTC), random.IntN(600)
		return []string{opened.Format(time.DateOnly), opened.AddDate(0, 0, days).Format(time.DateOnly)}, days < 180
	})
}

// PlainRules is decided by one to three rules, of up to three plain tests each
// on six related numbers. The seed picks the rules.
func PlainRules(seed uint64) Source {
	const columns = 6
	type test struct {
		column          int
		threshold, sign float64
	}
	shape := rand.New(rand.NewPCG(seed, 2))
	rules := make([][]test, 1+shape.IntN(3))
	for i := range rules {
		tests := 1 + shape.IntN(3)
		for _, column := range shape.Perm(columns)[:tests] {
			sign := float64(2*shape.IntN(2) - 1)
			rules[i] = append(rules[i], test{column, sign * uniform(shape, 0.5, 1.2) * (2/float64(tests) - 1), sign})
		}
	}
	return amidNoise([]string{"a", "b", "c", "d", "e", "f"}, func(random *rand.Rand) (cells []string, yes bool) {
		var x [columns]float64
		shared := random.NormFloat64()
		for c := range x {
			x[c] = 0.5*shared + 0.85*random.NormFloat64()
			cells = append(cells, cell(100+20*x[c], 1))
		}
		for _, rule := range rules {
			passes := true
			for _, t := range rule {
				passes = passes && t.sign*(x[t.column]-t.threshold) > 0
			}
			yes = yes || passes
		}
		return cells, yes
	})
}
