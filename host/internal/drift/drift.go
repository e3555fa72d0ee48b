// Package drift compares the rows that rules decide now with a reference table. It needs no labels.
package drift

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A Kind says what a [Shift] is a distribution of.
type Kind string

// The kinds of distribution.
const (
	Column Kind = "column"
	Score  Kind = "score"
	Rules  Kind = "rules"
)

// A Result holds the shift of the deciding rule, of any score, and of each used column, the largest first.
type Result struct {
	Shifts        []Shift `json:"drift"`
	CurrentRows   int64   `json:"current_rows"`
	ReferenceRows int64   `json:"reference_rows"`
}

// A Shift compares one distribution in the two tables.
type Shift struct {
	Column string  `json:"column"` // a column, the score's name, or "rule"
	Kind   Kind    `json:"kind"`
	PSI    float64 `json:"psi"` // the population stability index
	Bins   []Bin   `json:"bins"`
}

// A Bin is a range or a value, with its fraction of the rows in each table.
type Bin struct {
	Label     string  `json:"label"`
	Reference float64 `json:"reference"`
	Current   float64 `json:"current"`
}

func (b Bin) String() string {
	return fmt.Sprintf("%s, from %s to %s", phrase.Printable(b.Label), figure.Percent(b.Reference), figure.Percent(b.Current))
}

// GetTitle names the distribution for people.
func (s Shift) GetTitle() string {
	return map[Kind]string{Rules: "the deciding rule", Score: "the score", Column: phrase.Printable(s.Column)}[s.Kind]
}

// GetLargestChange returns the bin whose fraction of the rows changed most.
func (s Shift) GetLargestChange() Bin {
	return slices.MaxFunc(s.Bins, func(a, b Bin) int {
		return cmp.Compare(math.Abs(a.Current-a.Reference), math.Abs(b.Current-b.Reference))
	})
}

// GetLevel reads the PSI by the bounds that are usual in credit scoring.
func (s Shift) GetLevel() string {
	switch {
	case s.PSI < scoring.ModeratePSI:
		return "stable"
	case s.PSI < scoring.LargePSI:
		return "moderate"
	}
	return "large"
}

// A Scan streams every row of one table, typed by the rules' features.
type Scan func(each func(*input.Batch) error) error

// A distribution counts the rows of both tables in the bins of one variable.
type distribution struct {
	Shift
	binning   binning
	getValues func(*table.Table, scoring.Rows) table.Column
	counts    [2][]float64 // the reference's, then the current table's
}

// MeasureShifts reads reference twice, first to choose the bins, and current once. Neither may be empty.
func MeasureShifts(rules *ruleset.RuleSet, reference, current Scan) (*Result, error) {
	decider, err := scoring.NewDecider(rules)
	if err != nil {
		return nil, err
	}
	distributions := newDistributions(rules)
	visitValues := func(scan Scan, visit func(*distribution, *table.Column)) (rowCount int64, err error) {
		err = scan(func(b *input.Batch) error {
			decided := decider.Decide(b.Table, nil, nil)
			for _, d := range distributions {
				visit(d, new(d.getValues(b.Table, decided)))
			}
			rowCount += int64(b.Table.Rows)
			return nil
		})
		return rowCount, err
	}
	if _, err := visitValues(reference, func(d *distribution, values *table.Column) { d.binning.observeValues(values) }); err != nil {
		return nil, err
	}
	for _, d := range distributions {
		for _, label := range d.binning.fixBins() {
			d.Bins = append(d.Bins, Bin{Label: label})
		}
	}
	var rowCounts [2]int64
	for side, scan := range []Scan{reference, current} {
		for _, d := range distributions {
			d.counts[side] = make([]float64, len(d.Bins))
		}
		if rowCounts[side], err = visitValues(scan, func(d *distribution, values *table.Column) { d.binning.countValues(values, d.counts[side]) }); err != nil {
			return nil, err
		}
		if rowCounts[side] == 0 {
			return nil, fmt.Errorf("the table of %s has no rows, so drift cannot be measured", []string{setting.Reference, setting.Data}[side])
		}
	}
	result := &Result{ReferenceRows: rowCounts[0], CurrentRows: rowCounts[1]}
	for _, d := range distributions {
		for i := range d.Bins {
			d.Bins[i].Reference, d.Bins[i].Current = d.counts[0][i]/float64(rowCounts[0]), d.counts[1][i]/float64(rowCounts[1])
		}
		d.PSI = scoring.ComputePSI(d.counts[0], d.counts[1])
		d.Bins = slices.DeleteFunc(d.Bins, func(b Bin) bool { return b.Reference == 0 && b.Current == 0 })
		result.Shifts = append(result.Shifts, d.Shift)
	}
	slices.SortStableFunc(result.Shifts[len(result.Shifts)-len(rules.Used()):], func(a, b Shift) int { return cmp.Compare(b.PSI, a.PSI) })
	return result, nil
}

// newDistributions returns those of the deciding rule, of any score, and then of the used columns.
func newDistributions(rules *ruleset.RuleSet) []*distribution {
	var ids []string
	for position := range len(rules.Rules) + 1 {
		ids = append(ids, rules.Rule(position).ID)
	}
	distributions := []*distribution{{
		Shift: Shift{Column: "rule", Kind: Rules}, binning: newCategoryBinning(ids),
		getValues: func(_ *table.Table, decided scoring.Rows) table.Column {
			return table.Column{Codes: decided.Positions, Levels: ids}
		},
	}}
	if rules.Target.Score != "" {
		distributions = append(distributions, &distribution{
			Shift: Shift{Column: rules.Target.Score, Kind: Score}, binning: &numberBinning{format: phrase.Number},
			getValues: func(_ *table.Table, decided scoring.Rows) table.Column { return table.Column{Numbers: decided.Scores} },
		})
	}
	tests := rules.Tests()
	for _, feature := range rules.Used() {
		distributions = append(distributions, &distribution{
			Shift: Shift{Column: rules.Features[feature].Column, Kind: Column}, binning: newColumnBinning(&rules.Features[feature], tests[feature]),
			getValues: func(t *table.Table, _ scoring.Rows) table.Column { return t.Columns[feature] },
		})
	}
	return distributions
}
