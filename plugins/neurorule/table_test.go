package neurorule_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

var withNetwork = neurorule.Extractor{}

// A column is a feature and a way to draw its values: numbers, or for a
// category the index of a level. NaN is missing.
type column struct {
	name   string
	levels []string
	draw   func(*rand.Rand) float64
}

func number(name string, high, step float64) column {
	return column{name: name, draw: func(r *rand.Rand) float64 {
		return float64(r.IntN(int(high/step)+1)) / (1 / step)
	}}
}

func category(name string, levels ...string) column {
	return column{name, levels, func(r *rand.Rand) float64 { return float64(r.IntN(len(levels))) }}
}

func manyColumns(count int, newColumn func(name string) column) (columns []column) {
	for i := range count {
		columns = append(columns, newColumn("x"+strconv.Itoa(i)))
	}
	return columns
}

// newTask draws rows, and labels each "no" or "yes" by its values.
func newTask(rows int, label func(x []float64, r *rand.Rand) bool, columns ...column) *plugins.Task {
	random := rand.New(rand.NewPCG(7, 7))
	task := &plugins.Task{
		Target: ruleset.Target{Column: "class", Classes: []string{"no", "yes"}},
		Train:  &table.Table{Rows: rows, Columns: make([]table.Column, len(columns))}, Goal: plugins.Goal{Seed: 1},
	}
	for i, c := range columns {
		task.Features = append(task.Features, ruleset.Feature{Name: c.name, Column: c.name, Type: ruleset.Number, Values: c.levels})
		task.Train.Columns[i].Levels = c.levels
		if c.levels != nil {
			task.Features[i].Type = ruleset.Category
		}
	}
	x := make([]float64, len(columns))
	for range rows {
		for i, c := range columns {
			to := &task.Train.Columns[i]
			x[i] = c.draw(random)
			if c.levels == nil {
				to.Numbers = append(to.Numbers, x[i])
			} else {
				to.Codes = append(to.Codes, int32(x[i]))
			}
		}
		task.Labels = append(task.Labels, 0)
		if label(x, random) {
			task.Labels[len(task.Labels)-1] = 1
		}
	}
	return task
}

func extract(t *testing.T, task *plugins.Task) *plugins.Result {
	t.Helper()
	result, err := withNetwork.Extract(t.Context(), task, func(plugins.Progress) {})
	if err == nil {
		err = result.Rules.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func ruleTexts(rules *ruleset.RuleSet) (texts []string) {
	for _, r := range rules.Rules {
		texts = append(texts, rules.FormatWhen(r.When)+" => "+r.Then)
	}
	return texts
}

func decisions(rules *ruleset.RuleSet, rows *table.Table) []int32 {
	classes := make([]int32, rows.Rows)
	for row := range classes {
		classes[row] = int32(slices.Index(rules.Target.Classes, rules.Rule(rules.Match(rows.Record(row))).Then))
	}
	return classes
}

func agreement(these, those []int32) (share float64) {
	for i := range these {
		if these[i] == those[i] {
			share++
		}
	}
	return share / float64(len(these))
}

func wantOneOf(t *testing.T, result *plugins.Result, rules ...string) {
	t.Helper()
	if got := ruleTexts(result.Rules); len(got) != 1 || !slices.Contains(rules, got[0]) {
		t.Errorf("got %q, want one of %q", got, rules)
	}
}
