// Package logistic reads the logistic function and its logarithm from a table,
// which is several times as fast as an exponential and a logarithm.
package logistic

import (
	"math"
	"sync"
)

const (
	steps = 64 // for each unit of log odds
	end   = 24 // past which the unlikelier outcome has no probability worth a row
)

// A Table holds the function at even steps.
type Table [steps*end + 1]struct{ unlikely, loss float64 }

// Shared returns the one table.
var Shared = sync.OnceValue(func() *Table {
	var t Table
	for i := range t {
		odds := math.Exp(-float64(i) / steps)
		t[i].unlikely, t[i].loss = odds/(1+odds), math.Log1p(odds)
	}
	return &t
})

// At returns the probability at some log odds, and ln(1 + e^logit), both to within 1e-7.
func (t *Table) At(logit float64) (probability, softplus float64) {
	size := math.Abs(logit)
	near := size
	if !(near < end) {
		near = end
	}
	i := int(near*steps + 0.5)
	d, q := near-float64(i)/steps, t[i].unlikely
	slope := q * (1 - q)
	unlikely := q - d*slope*(1-d*(0.5-q))
	return 0.5 + math.Copysign(0.5-unlikely, logit), (logit+size)/2 + t[i].loss - d*(q-d*slope/2)
}
