package refine

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
)

// The scan must find what trying every possible test finds.
func TestScanFindsTheBestTest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := &encode.Column{Ordered: rapid.Bool().Draw(t, "ordered")}
		for range rapid.IntRange(1, 6).Draw(t, "values") {
			if c.Ordered {
				c.Cuts = append(c.Cuts, encode.Cut{Fine: float64(rapid.IntRange(0, encode.MaxFine).Draw(t, "fine"))})
			} else {
				c.Levels = append(c.Levels, []string{""})
			}
		}
		sp := &space{columns: []column{{Column: c, complexityCost: newComplexityCost(c)}}}
		s := scan{
			column: &sp.columns[0], gains: rapid.SliceOfN(rapid.Int32Range(-50, 50), c.Bins(), c.Bins()).Draw(t, "gains"),
			price: rapid.IntRange(1, 30).Draw(t, "price"), room: rapid.IntRange(1, 3).Draw(t, "room"),
			anchor: rapid.IntRange(noAnchor, c.Missing()).Draw(t, "anchor"),
		}
		valueOf := func(bins encode.BinSet) int {
			test := sp.newTest(encode.Condition{Bins: bins})
			present := bins.And(encode.Span(0, c.Missing()))
			if test.size > s.room || s.anchor != noAnchor && !bins.Has(s.anchor) || c.Ordered && len(present.Edges(nil)) > 2 {
				return minusInfinity
			}
			if written := c.Test(bins).Conditions(); written != test.size {
				t.Fatalf("bins %b count as %d conditions, and are written as %d", bins[0], test.size, written)
			}
			value := -s.price * test.cost
			for bin, gain := range s.gains {
				if bins.Has(bin) {
					value += costUnit * int(gain)
				}
			}
			return value
		}
		best := minusInfinity
		for bits := uint64(1); bits < 1<<c.Bins()-1; bits++ {
			best = max(best, valueOf(encode.BinSet{bits}))
		}
		if !s.run(minusInfinity/2) || s.value != best || valueOf(s.bins) != best {
			t.Fatalf("found %b utility %d, and the best is utility %d", s.bins[0], s.value, best)
		}
	})
}
