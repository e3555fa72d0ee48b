package app

import (
	"cmp"
	"context"
	"fmt"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
	"github.com/neurorule/nrhost/ruleset/table"
)

// DiffOptions are the settings of [Diff].
type DiffOptions struct {
	Data       string // a table to count rows in; may be empty
	Table      input.Options
	Weight     string         // the column of row weights, if any
	NoWorse    bool           // the caller needs the Gate, so the table must have classes
	Settings   learn.Settings // the aim, the positive class and the weight type
	MaxRegions int
	WorkLimit  int64
}

// needsGate reports whether a table that cannot measure the objective is an error.
func (o *DiffOptions) needsGate() bool {
	return o.NoWorse || o.Settings.HasAim() || o.Settings.Positive != ""
}

// A Difference is an [analysis.Comparison], with what it does to a table's rows.
type Difference struct {
	Verdict      analysis.Verdict   `json:"verdict"`
	Regions      []DiffRegion       `json:"regions"`
	Omitted      int                `json:"omitted"`
	Partial      bool               `json:"partial"`
	Notes        []string           `json:"notes"`
	Points       []scorecard.Change `json:"points,omitzero"`         // nil unless both have a scorecard
	OtherChanges []string           `json:"other_changes,omitempty"` // in the score's order and calibration, and in reason codes
	Data         *DiffData          `json:"data,omitempty"`
	Notices      []string           `json:"-"` // on reading the table
}

// A DiffRegion is a changed region, with its rows if there is a table.
type DiffRegion struct {
	analysis.Region
	*Moved
}

// Moved counts the rows whose decision changed, and of those with a class, the
// ones that are now right and the ones that no longer are.
type Moved struct {
	Changed int64 `json:"changed"`
	Gained  int64 `json:"gained"`
	Lost    int64 `json:"lost"`
}

// DiffData holds the figures of the whole table. Accuracy and the Gate are over
// the labelled rows, and nil without any. The Gate is also nil if they cannot measure the objective.
type DiffData struct {
	Rows     int64 `json:"rows"`
	Labelled int64 `json:"labelled"`
	Moved
	OldAccuracy *float64 `json:"old_accuracy"`
	NewAccuracy *float64 `json:"new_accuracy"`
	*Gate
}

// Diff finds where two rule sets decide differently.
func Diff(ctx context.Context, before, after *ruleset.RuleSet, o DiffOptions) (*Difference, error) {
	d := &Difference{Regions: []DiffRegion{}, Points: scorecard.ComparePoints(before, after), OtherChanges: scorecard.DescribeOtherChanges(before, after)}
	changed, rows := map[analysis.Pair]Moved{}, map[analysis.Pair]int64{}
	if o.Data == "" && (o.needsGate() || o.Weight != "") {
		return nil, fmt.Errorf("%s, %s and an aim need a table: give %s", setting.NoWorse, setting.Weight, setting.Data)
	}
	if err := o.Settings.CheckAim(); err != nil {
		return nil, err
	}
	if o.Data != "" {
		var err error
		if changed, err = d.measure(ctx, before, after, o); err != nil {
			return nil, err
		}
	}
	for pair, moved := range changed {
		rows[pair] = moved.Changed
	}
	c := analysis.Compare(ctx, before, after, analysis.CompareOptions{Limit: o.WorkLimit, MaxRegions: o.MaxRegions, Rows: rows})
	d.Verdict, d.Omitted, d.Partial, d.Notes = c.Verdict, c.Omitted, c.Partial, c.Notes
	for _, region := range c.Regions {
		var moved *Moved
		if d.Data != nil {
			moved = &Moved{}
			for _, pair := range region.Pairs {
				*moved = moved.plus(changed[pair])
			}
		}
		d.Regions = append(d.Regions, DiffRegion{region, moved})
	}
	return d, ctx.Err()
}

// measure fills in the table's figures, and returns the rows that change, by their rules.
func (d *Difference) measure(ctx context.Context, before, after *ruleset.RuleSet, o DiffOptions) (map[analysis.Pair]Moved, error) {
	recorded, err := parseRecordedOptions(before)
	if err != nil {
		return nil, err
	}
	o.Settings.WeightType = cmp.Or(o.Settings.WeightType, recorded.WeightType)
	t, err := countTraffic(ctx, before, after, o)
	if err != nil {
		return nil, err
	}
	if err := t.checkClasses(&o.Settings); err != nil {
		return nil, err
	}
	d.Data, d.Notices = &DiffData{}, t.notices
	changed := map[analysis.Pair]Moved{}
	for r, f := range t.flows {
		d.Data.Rows += f.rows
		if r.class != table.Missing {
			d.Data.Labelled += f.rows
		}
		if truth, decided := t.outcome(r); decided[0] != decided[1] {
			moved := Moved{Changed: f.rows}
			switch truth {
			case decided[1]:
				moved.Gained = f.rows
			case decided[0]:
				moved.Lost = f.rows
			}
			changed[r.Pair], d.Data.Moved = changed[r.Pair].plus(moved), d.Data.plus(moved)
		}
	}
	switch {
	case o.NoWorse && t.unknownClass != "":
		return nil, fmt.Errorf("%s cannot judge these rows, since neither file has the class %q; correct it, or name it with %s to leave its rows out",
			setting.NoWorse, t.unknownClass, setting.Missing)
	case d.Data.Labelled > 0:
		accuracy := t.newComparison().MeasureObjective(scoring.Objective{})
		d.Data.OldAccuracy, d.Data.NewAccuracy = &accuracy.Old, &accuracy.New
		if d.Data.Gate, err = t.newGate(&o.Settings, &recorded.Settings); err != nil {
			if o.needsGate() {
				return nil, err
			}
			d.Notices = append(d.Notices, err.Error())
		}
	case o.needsGate():
		return nil, fmt.Errorf("%s or an aim needs rows with a class in %q, and the table has none", setting.NoWorse, before.Target.Column)
	}
	if recorded.Weight != "" && o.Weight == "" && d.Data.Labelled > 0 {
		d.Notices = append(d.Notices, "the old rules were learned with row weights; to count them here, give "+setting.With(setting.Weight, phrase.Printable(recorded.Weight)))
	}
	return changed, nil
}

func (m Moved) plus(other Moved) Moved {
	return Moved{m.Changed + other.Changed, m.Gained + other.Gained, m.Lost + other.Lost}
}
