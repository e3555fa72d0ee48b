package rpc

import (
	"errors"
	"fmt"
	"time"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/rpc/internal/wire"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// encodeTask returns all of a task but its cells and options.
func encodeTask(task *plugins.Task, schemas *schemaCache) (*wire.Task, error) {
	if err := checkTask(task); err != nil {
		return nil, fmt.Errorf("invalid task: %w", err)
	}
	schema, err := schemas.encode(task)
	if err != nil {
		return nil, err
	}
	goal, err := encodeGoal(task.Goal, schemaFormat(task.Features))
	if err != nil {
		return nil, err
	}
	return &wire.Task{
		Schema:   schema,
		Train:    encodeTable(task.Train),
		Weighted: len(task.Weights) > 0,
		Holdout:  encodeTable(task.Holdout),
		Goal:     goal,
		Groups:   task.Groups,
	}, nil
}

// checkTask makes sure that both sides will cut the cells at the same places.
func checkTask(task *plugins.Task) error {
	switch {
	case task.Train == nil || len(task.Target.Classes) == 0:
		return errors.New("it has no table or no classes")
	case len(task.Labels) != task.Train.Rows, len(task.Weights) > 0 && len(task.Weights) != task.Train.Rows:
		return errors.New("it does not have one label and one weight for each row")
	case len(task.Groups) > 0 && len(task.Groups) != task.Train.Rows:
		return errors.New("it does not have one group for each row")
	}
	for _, t := range []*table.Table{task.Train, task.Holdout} {
		if t == nil {
			continue
		}
		if len(t.Columns) != len(task.Features) {
			return fmt.Errorf("it has %d columns for %d features", len(t.Columns), len(task.Features))
		}
		for i, c := range t.Columns {
			if n := len(c.Numbers) + len(c.Codes); n > 0 && (n != t.Rows || min(len(c.Numbers), len(c.Codes)) > 0) {
				return fmt.Errorf("column %q does not have one cell for each row", task.Features[i].Column)
			}
		}
	}
	return nil
}

// decodeTask returns a task with room for its cells.
func decodeTask(header *wire.Task, schemas *schemaCache) (*plugins.Task, error) {
	if header.GetTrain() == nil {
		return nil, errors.New("expected a task")
	}
	schema, err := schemas.decode(header.Schema)
	if err != nil {
		return nil, fmt.Errorf("the task's target and features: %w", err)
	}
	goal, err := decodeGoal(header.Goal)
	if err != nil {
		return nil, err
	}
	task := &plugins.Task{
		Target:   schema.Target,
		Features: schema.Features,
		Train:    decodeTable(header.Train),
		Labels:   make([]int32, header.Train.Rows),
		Holdout:  decodeTable(header.Holdout),
		Goal:     goal,
		Options:  header.Options,
		Groups:   header.Groups,
	}
	if header.Weighted {
		task.Weights = make([]float64, header.Train.Rows)
	}
	return task, nil
}

func encodeTable(t *table.Table) *wire.Table {
	if t == nil {
		return nil
	}
	return &wire.Table{Rows: int64(t.Rows), Columns: each(t.Columns, func(c table.Column) *wire.Column {
		column := &wire.Column{Levels: c.Levels}
		switch {
		case len(c.Numbers) > 0:
			column.Kind = wire.Column_NUMBERS
		case len(c.Codes) > 0:
			column.Kind = wire.Column_CODES
		}
		return column
	})}
}

func decodeTable(t *wire.Table) *table.Table {
	if t == nil {
		return nil
	}
	return &table.Table{Rows: int(t.Rows), Columns: each(t.Columns, func(c *wire.Column) table.Column {
		column := table.Column{Levels: c.Levels}
		switch c.Kind {
		case wire.Column_NUMBERS:
			column.Numbers = make([]float64, t.Rows)
		case wire.Column_CODES:
			column.Codes = make([]int32, t.Rows)
		}
		return column
	})}
}

func encodeGoal(g plugins.Goal, format int) (goal *wire.Goal, err error) {
	goal = &wire.Goal{
		Seed:                 g.Seed,
		Detail:               g.Detail,
		MaxRules:             int64(g.MaxRules),
		MaxConditions:        int64(g.MaxConditions),
		TimeLimitNanoseconds: int64(g.TimeLimit),
		ClassWeights:         g.ClassWeights,
		MaximizeF1:           g.MaximizeF1,
		MaxRate:              g.MaxRate,
		Exact:                g.Exact,
		Formulas:             g.Formulas,
		Points:               g.Points,
		Monotone:             g.Monotone,
		PointsToDoubleOdds:   g.PointsToDoubleOdds,
		Cuts:                 each(g.Cuts, func(points []float64) *wire.Cuts { return &wire.Cuts{Points: points} }),
	}
	if g.Prior != nil {
		goal.Prior, err = g.Prior.MarshalAs(max(format, g.Prior.Format()))
	}
	return goal, err
}

func decodeGoal(g *wire.Goal) (goal plugins.Goal, err error) {
	goal = plugins.Goal{
		Seed:               g.GetSeed(),
		Detail:             g.GetDetail(),
		MaxRules:           int(g.GetMaxRules()),
		MaxConditions:      int(g.GetMaxConditions()),
		TimeLimit:          time.Duration(g.GetTimeLimitNanoseconds()),
		ClassWeights:       g.GetClassWeights(),
		MaximizeF1:         g.GetMaximizeF1(),
		MaxRate:            g.GetMaxRate(),
		Exact:              g.GetExact(),
		Formulas:           g.GetFormulas(),
		Points:             g.GetPoints(),
		Monotone:           g.GetMonotone(),
		PointsToDoubleOdds: g.GetPointsToDoubleOdds(),
		Cuts:               each(g.GetCuts(), (*wire.Cuts).GetPoints),
	}
	if len(g.GetPrior()) > 0 {
		if goal.Prior, err = ruleset.Parse(g.Prior); err != nil {
			return goal, fmt.Errorf("the prior rules: %w", err)
		}
	}
	return goal, nil
}
