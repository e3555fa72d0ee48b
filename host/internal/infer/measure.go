package infer

import (
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

// A Measure sums up all the values of a column, held or not.
type Measure struct {
	finite, others  int64   // the others are missing or infinite
	least, greatest float64 // of the finite numbers
}

// NewMeasure returns the measure of no values.
func NewMeasure() Measure { return Measure{least: math.Inf(1), greatest: math.Inf(-1)} }

// Add takes in some values.
func (m *Measure) Add(numbers []float64) {
	least, greatest, others := m.least, m.greatest, 0
	for _, x := range numbers {
		switch {
		case least <= x && x <= greatest:
		case math.IsNaN(x) || math.IsInf(x, 0):
			others++
		default:
			least, greatest = min(least, x), max(greatest, x)
		}
	}
	m.least, m.greatest = least, greatest
	m.others += int64(others)
	m.finite += int64(len(numbers) - others)
}

// Merge takes in what another measure has seen.
func (m *Measure) Merge(other *Measure) {
	m.least, m.greatest = min(m.least, other.least), max(m.greatest, other.greatest)
	m.finite += other.finite
	m.others += other.others
}

// Empty reports whether no value is finite.
func (m *Measure) Empty() bool { return m.finite == 0 }

// WhyUseless returns why the values cannot tell rows apart, or "".
func (m *Measure) WhyUseless() string {
	switch {
	case m.Empty():
		return reasonEmpty
	case m.least == m.greatest && m.others == 0:
		return reasonConstant
	}
	return ""
}

// stepOf returns the greatest power of ten that divides a column's values, or
// 0 if they have too many decimals for that to mean anything.
func stepOf(values []float64) float64 {
	const coarsest, finest, enough = 6, -9, 4096
	power, seen := coarsest, 0
	for _, x := range values {
		if x == 0 || math.IsNaN(x) {
			continue
		}
		for !isMultiple(x, power) {
			power--
			if power < finest {
				return 0
			}
		}
		seen++
		if seen == enough {
			break
		}
	}
	if seen == 0 {
		return 1
	}
	return math.Pow10(power)
}

func isMultiple(x float64, power int) bool {
	if power >= 0 {
		return math.Round(x/math.Pow10(power))*math.Pow10(power) == x
	}
	return math.Round(x*math.Pow10(-power))/math.Pow10(-power) == x
}

// FinishNumbers completes a column of numbers once its values have been read,
// with the words that stood for missing ones.
func (c *Column) FinishNumbers(m *Measure, missing []string) {
	f := &c.Feature
	for _, text := range slices.Sorted(slices.Values(missing)) {
		f.Missing = addText(f.Missing, text)
	}
	if m.least <= m.greatest {
		f.Range = &ruleset.Range{Min: m.least, Max: m.greatest}
	}
	if f.Step == 0 {
		f.Step = stepOf(c.Values.Numbers)
	}
	if !c.Given {
		c.LeftOut = m.WhyUseless()
	}
}
