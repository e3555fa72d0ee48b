package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
)

// Past either bound, rules are learned from a sample and counted on all rows.
const (
	sampleRows  = 250_000
	sampleCells = 25_000_000
)

// read reads the table, and settles the options that depend on its columns.
func (g *generation) read(ctx context.Context) (err error) {
	options := input.LearnOptions{
		Options: g.Table, Target: g.Target, Weight: g.Weight,
		MaxRows: sampleRows, MaxCells: sampleCells, Seed: g.Seed, Dates: !g.FormulasOff || len(g.Formulas) > 0,
		Progress: func(done float64) { g.Progress(plugins.Progress{Stage: "read", Done: 0.3 * done}) },
	}
	if validation.NamesColumn(g.Group) {
		options.Group = g.Group
	}
	var priorErr error
	options.Complete = func(has func(column string) bool, o *input.LearnOptions) {
		if g.Prior != nil {
			g.carryLists(has)
			priorErr = g.dropIgnoredRules()
			declarePrior(g.Prior, o)
		}
		o.Ignore, o.Categorical, o.Numeric, o.Missing, o.KeepCase = g.Ignore, g.Categorical, g.Numeric, g.Table.Missing, g.Table.KeepCase
		if g.LabelsAsGiven {
			o.Categorical, o.KeepCase = append(slices.Clip(o.Categorical), o.Target), append(slices.Clip(o.KeepCase), o.Target)
		}
	}
	g.data, err = input.Learn(ctx, g.Data, options)
	if err := cmp.Or(priorErr, err); err != nil {
		return err
	}
	if g.WeightType != validation.WeightAuto && g.Weight == "" {
		return fmt.Errorf("%s needs %s to name the column of weights", setting.WeightType, setting.Weight)
	}
	if g.absent != nil {
		g.notices = append(g.notices, fmt.Sprintf("the prior left out %q, which this table lacks; if it has a new name, add that to %s", g.absent, setting.Ignore))
		g.Ignore = slices.Concat(g.Ignore, g.absent) // in case it comes back
	}
	return cmp.Or(g.carryByColumn(), g.readMonotone(g.data.Target.Classes))
}
