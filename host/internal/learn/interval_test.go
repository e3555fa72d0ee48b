package learn_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/neurorule/nrhost/host/internal/learn"
)

func TestTheIntervalIsAsWideAsTheDrift(t *testing.T) {
	for name, errorRates := range map[string][]float64{ // by period
		"falling noise":                {0.3, 0.3, 0.3, 0.3, 0.05, 0.05, 0.05, 0.05, 0.05, 0.05},
		"one noisy period":             {0.02, 0.02, 0.3, 0.02, 0.02, 0.02, 0.02, 0.02, 0.02, 0.02},
		"no errors in the latest rows": {0, 0, 0.3, 0, 0, 0, 0, 0, 0, 0},
	} {
		o := learnTable(t, table("day,x,class", 3000, func(row int, r *rand.Rand) string {
			x := r.IntN(10)
			return fmt.Sprint(formatDay(row), ",", x, ",", (x >= 5) != (r.Float64() < errorRates[row/300]))
		}), learn.Settings{FormulasOff: true})
		v, expectedMargin := o.Validation, 2.262*stat.StdDev(errorRates, nil)
		if margin := v.Accuracy - v.AccuracyInterval[0]; v.OrderedBy != "day" || math.Abs(margin-expectedMargin) > 0.04 || o.Verdicts() != nil {
			t.Errorf("%s: accuracy %v %v, expected a margin of %v; %q", name, v.Accuracy, v.AccuracyInterval, expectedMargin, o.Verdicts())
		}
	}
}
