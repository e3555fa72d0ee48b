package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/neurorule/nrhost/internal/phrase"
)

// An axis maps the values from low to high onto the drawing's from to to.
type axis struct{ low, high, from, to float64 }

// A tick is a label at a place on an axis.
type tick struct {
	At, LabelX float64
	Label      string
}

// at keeps a value that lies outside at the nearer end.
func (a axis) at(value float64) float64 {
	share := ratio(value/2-a.low/2, a.high/2-a.low/2) // halves cannot overflow
	return a.from + max(0, min(1, share))*(a.to-a.from)
}

// roundValues returns at most n+1 values, no closer than finest.
func (a axis) roundValues(n int, finest float64) (values []float64) {
	step := max(finest, roundStep(a.high/float64(n)-a.low/float64(n)))
	first := math.Ceil(a.low/step - 1e-9)
	for i := range n + 1 {
		if value := multiple(first+float64(i), step); value <= a.high {
			values = append(values, value)
		}
	}
	return values
}

func (a axis) ticks(n int, finest float64, label func(float64) string) (ticks []tick) {
	for _, value := range a.roundValues(n, finest) {
		ticks = append(ticks, tick{At: a.at(value), Label: label(value)})
	}
	return ticks
}

// roundStep returns the least of 1, 2 and 5 times a power of ten that reaches
// step, or 1 for a step too small to draw.
func roundStep(step float64) float64 {
	if step < 1e-300 {
		return 1
	}
	power := math.Pow10(int(math.Floor(math.Log10(step))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= step*(1-1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

// multiple returns n steps as the decimal that it should be: 0.3, not
// 0.30000000000000004.
func multiple(n, step float64) float64 {
	x, _ := strconv.ParseFloat(strconv.FormatFloat(n*step, 'e', 14, 64), 64) // too large is infinite
	return x
}

// axisNumber keeps a label short. Only axes use it; thresholds stay exact.
func axisNumber(x float64) string {
	if text := phrase.Number(x); len(text) <= 8 {
		return text
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func wholePercent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
