package input

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// A rangeCheck counts a column's values against the range that its feature had
// in training, to catch a table in per cent or in thousands.
type rangeCheck struct {
	present, outside int64
	far              int64 // outside by ten times
	example          source.Example
}

func (r *rangeCheck) add(known ruleset.Range, special, values []float64, b *source.Block, column int) {
	const times = 10
	low, high := min(known.Min*times, known.Min/times), max(known.Max*times, known.Max/times)
	r.present += int64(len(values))
	for row, x := range values {
		switch {
		case known.Min <= x && x <= known.Max:
		case math.IsNaN(x), slices.Contains(special, x):
			r.present--
		default:
			if r.outside == 0 {
				r.example = b.Example(row, column)
			}
			r.outside++
			if x <= low || x >= high {
				r.far++
			}
		}
	}
}

func (r *rangeCheck) merge(block rangeCheck) {
	*r = rangeCheck{r.present + block.present, r.outside + block.outside, r.far + block.far, cmp.Or(r.example, block.example)}
}

func (c *numberColumn) describeOutside() string {
	return fmt.Sprintf("%s lies outside the rules' range of %s to %s in %s of %s, such as %s on %s", cell.Quote(c.title()),
		phrase.Number(c.known.Min), phrase.Number(c.known.Max), figure.Count(c.ranged.outside), figure.Of(c.ranged.present, "row"),
		cell.Quote(c.ranged.example.Text), c.reader.Line(c.ranged.example.Line))
}

// refuseOtherScales is for when all rows have been read, since the first rows
// of a sorted table may well lie outside.
func (s *Scanner) refuseOtherScales() error {
	const fewestRows = 20
	for _, typed := range s.columns {
		c, is := typed.(*numberColumn)
		if !is || s.reader.options.AllowOutOfRange {
			continue
		}
		if r := c.ranged; r.present >= fewestRows && 10*r.outside >= 9*r.present && 2*r.far > r.present {
			return s.reader.Errorf("%s, and mostly by ten times or more; convert it to the rules' unit, or pass %s to go on", c.describeOutside(), setting.AllowOutOfRange)
		}
	}
	return nil
}
