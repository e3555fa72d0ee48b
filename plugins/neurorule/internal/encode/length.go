package encode

import (
	"math"

	"gonum.org/v1/gonum/stat/combin"
)

// Neighbouring thresholds say much the same, so they count as fewer choices.
const thresholdLength = 0.6

// Length is the nats that it takes to name a test of the column, in a table
// with so many features.
func (c *Column) Length(bins BinSet, features int) float64 {
	length := math.Log(float64(features)) * (1 + c.Charge)
	t := c.Test(bins)
	if c.Ordered {
		return length + float64(t.Conditions())*math.Log(float64(1+len(c.Cuts)))*thresholdLength
	}
	listed := min(t.Listed(), c.Categories)
	return length + combin.LogGeneralizedBinomial(float64(c.Categories), float64(listed)) + math.Log(float64(max(1, listed)))
}
