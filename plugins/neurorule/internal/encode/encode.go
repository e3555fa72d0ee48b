// Package encode turns a typed table into one byte a cell: the bin that the
// value falls in. A number's bins stand for the paper's thermometer bits, and
// a category's for its one-hot bits; the bits themselves are never built.
package encode

import (
	"github.com/neurorule/nrhost/internal/parallel"
	"github.com/neurorule/nrhost/ruleset"
)

// MaxBins is the most bins that a column can have, the missing one included.
const MaxBins = 256

// Settings say how finely columns are cut.
type Settings struct {
	Cuts    int              // the most cuts to find for a number
	Refined bool             // also give typical values, and add the cuts that the labels need
	Fitted  map[int]float64  // by feature: the threshold that a weighted sum was fitted for
	Rough   bool             // cut at bare quantiles, which is enough to screen columns
	Given   [][]float64      // by feature: cut points that replace the found ones
	Prior   *ruleset.RuleSet // its thresholds and categories all get bins

	SeparatesSpecial bool // take special values out of a number's order, into a column of their own
}

// A Column says how one feature's values map to bins. The last bin is always
// the missing one.
type Column struct {
	Feature int
	Ordered bool
	Boolean bool
	Fitted  bool // a weighted sum, whose thresholds gain nothing by being round
	Striped bool // the class changes within its quantile bins, so it has cuts from the labels
	Capped  bool // the labels would have used more bins than MaxBins

	Monotone Monotone
	Special  []float64 // nil unless Settings.SeparatesSpecial

	// For a derived feature: the conditions that its columns add to a list's
	// size, and those that its first use is priced at.
	Size   int
	Charge float64

	Ruler Ruler
	Cuts  []Cut // if Ordered: bin b lies between Cuts[b-1] and Cuts[b]

	// Values holds a typical value for each bin but the missing one, with long
	// tails drawn in. It is nil unless Settings.Refined asks for it.
	Values []float64

	// If not Ordered: bin b holds the categories Levels[b], and the bin after
	// them holds all others, seen or not.
	Levels     [][]string
	Categories int     // that occur
	binOf      []uint8 // by the table's code, plus one
}

// Monotone says that a column's rising, or with a Sign of -1 its falling, must
// never count against a class. A Sign of 0 asks for nothing.
type Monotone struct{ Class, Sign int }

// Ends says which ends an interval may have in a rule that decides a class.
func (m Monotone) Ends(class int) (low, high bool) {
	favours := (m.Sign > 0) == (class == m.Class)
	return m.Sign == 0 || favours, m.Sign == 0 || !favours
}

// Admits reports whether a rule that decides a class may pass these bins.
func (c *Column) Admits(bins BinSet, class int) bool {
	low, high := c.Monotone.Ends(class)
	none := bins.And(Span(0, c.Missing())) == BinSet{}
	return none || (low || bins.Has(0)) && (high || bins.Has(c.Missing()-1))
}

// Bins is the number of bins, the missing one included.
func (c *Column) Bins() int { return len(c.Cuts) + len(c.Levels) + 2 }

// Missing is the bin of a missing value.
func (c *Column) Missing() int { return c.Bins() - 1 }

// Other is the bin of the categories that have none to themselves.
func (c *Column) Other() int { return len(c.Levels) }

// Fit chooses the bins of the given features from the examples. Any columns of special values come last.
func Fit(examples *Examples, features []int, settings Settings) []Column {
	columns := make([]Column, len(features))
	sample := quantileSample(examples, 48*max(settings.Cuts, examples.Classes))
	parallel.Each(len(columns), func(c int) {
		i := features[c]
		prior := priorTests(settings.Prior, i)
		if f := &examples.Features[i]; f.Type != ruleset.Number {
			columns[c] = fitCategory(examples, i, prior)
			columns[c].Boolean = f.Type == ruleset.Boolean
			return
		}
		switch special := examples.Features[i].Special; {
		case len(special) == 0:
		case settings.SeparatesSpecial:
			columns[c] = fitNumber(maskSpecialValues(examples, i), i, sample, prior, settings)
			columns[c].Special = special
			return
		default:
			prior = append(prior, ruleset.Test{Kind: ruleset.In, Numbers: special}) // for a bin each
		}
		columns[c] = fitNumber(examples, i, sample, prior, settings)
	})
	for c := range features {
		if special := columns[c].Special; special != nil {
			columns = append(columns, newSpecialColumn(features[c], special))
		}
	}
	return columns
}

func fitNumber(e *Examples, feature int, sample []weighted, prior []ruleset.Test, settings Settings) Column {
	sorted := observe(e, feature, sample)
	atoms := distinctValues(sorted)
	if settings.Rough {
		return Column{Feature: feature, Ordered: true, Cuts: roughCuts(atoms, settings.Cuts)}
	}
	c := Column{Feature: feature, Ordered: true, Ruler: newRuler(atoms)}
	if feature < len(settings.Given) && settings.Given[feature] != nil {
		c.Cuts = givenCuts(settings.Given[feature])
	} else {
		c.Cuts = c.Ruler.findCuts(atoms, settings.Cuts)
		if settings.Refined && needsLabelCuts(sorted, c.Cuts, e.Classes) {
			c.addLabelCuts(e)
		}
	}
	if threshold, fitted := settings.Fitted[feature]; fitted {
		c.Fitted = true
		c.favour(threshold)
	}
	c.addPriorCuts(prior)
	if settings.Refined && len(c.Cuts) > 1 && len(atoms) > 2 {
		c.Values = typicalValues(atoms, c.Cuts)
	}
	return c
}

func priorTests(prior *ruleset.RuleSet, feature int) (tests []ruleset.Test) {
	if prior == nil {
		return nil
	}
	for _, rule := range prior.Rules {
		for _, t := range rule.When {
			if t.Feature == feature {
				tests = append(tests, t)
			}
		}
	}
	return tests
}
