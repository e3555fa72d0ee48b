package synth

import (
	"math"
	"math/rand/v2"
	"strconv"
)

// Noise returns a kind of table whose class has nothing to do with its columns,
// and a number of rows for it. The seed picks the size, the class rates and
// the columns' types.
func Noise(seed uint64) (source Source, rows int) {
	shape := rand.New(rand.NewPCG(seed, 1))
	logUniform := func(low, high float64) float64 { return math.Exp(uniform(shape, math.Log(low), math.Log(high))) }
	rows = int(logUniform(40, 20_000))
	rate, rareClasses := logUniform(max(0.01, 8/float64(rows)), 0.5), 1
	if shape.IntN(5) == 0 {
		rareClasses = 2 + shape.IntN(3)
	}
	var columns []func(*rand.Rand) string
	for c := range int(logUniform(1, 40)) {
		values := int(logUniform(2, min(1000, float64(rows)/4)))
		kinds := []func(*rand.Rand) string{
			func(r *rand.Rand) string { return cell(r.NormFloat64(), 3) },
			func(r *rand.Rand) string { return cell(1000*r.ExpFloat64(), 0) },
			func(r *rand.Rand) string { return strconv.Itoa(r.IntN(values)) },
			func(r *rand.Rand) string { return "v" + strconv.Itoa(r.IntN(values)) },
			func(r *rand.Rand) string { return [...]string{"", "low", "high", "high"}[r.IntN(4)] },
		}
		columns = append(columns, kinds[shape.IntN(len(kinds))])
		source.Header = append(source.Header, "x"+strconv.Itoa(c))
	}
	source.Header = append(source.Header, "class")
	source.Row = func(random *rand.Rand) (row []string) {
		for _, draw := range columns {
			row = append(row, draw(random))
		}
		if random.Float64() < rate {
			return append(row, "rare"+strconv.Itoa(random.IntN(rareClasses)))
		}
		return append(row, "usual")
	}
	return source, rows
}
