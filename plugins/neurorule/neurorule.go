// Package neurorule is the NeuroRule extractor (Lu, Setiono and Liu, 1995): it
// trains a network on a table, prunes it, and extracts rules from what is left.
package neurorule

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/formulas"
	"github.com/neurorule/nrhost/ruleset"
)

// Extractor is the plugin. Its zero value is the one that nrhost serves.
type Extractor struct {
	// WithoutNetwork refines rules from the labels alone. It exists so that
	// the benchmark can show what the network adds.
	WithoutNetwork bool
}

// Describe implements [plugins.Extractor].
func (Extractor) Describe() plugins.Info {
	return plugins.Info{
		Name:       "neurorule",
		Version:    "0.2.0",
		Summary:    "Trains a neural network, prunes it, and extracts a short list of rules",
		RuleFormat: ruleset.NewestFormat,
		Options:    options(),
	}
}

const mostCuts = 62

// A job is one extraction under way.
type job struct {
	*plugins.Task
	result   plugins.Result
	random   *rand.Rand
	progress func(plugins.Progress)
	start    time.Time
	cutShort bool // by the time limit

	given int // the task's own features, after which formulas are added
	pairs []formulas.Pair

	coding    encode.Settings
	examples  *encode.Examples
	exampleOf []int32 // by row of the task; nil if not every row has one
	columns   []encode.Column
	rows      encode.Rows
}

// Extract implements [plugins.Extractor].
func (e Extractor) Extract(ctx context.Context, task *plugins.Task, progress func(plugins.Progress)) (*plugins.Result, error) {
	j := &job{Task: task, given: len(task.Features), progress: progress, start: time.Now(), random: rand.New(rand.NewPCG(uint64(task.Goal.Seed), 0))}
	j.result.Rules = &ruleset.RuleSet{Target: task.Target, Features: task.Features, Default: ruleset.Rule{ID: ruleset.DefaultID}}
	exact, err := readOptions(task)
	if err != nil {
		return nil, err
	}
	j.coding = encode.Settings{Cuts: mostCuts, Refined: true, Given: task.Goal.Cuts, Prior: task.Goal.Prior, SeparatesSpecial: task.Goal.Points}
	if task.Goal.Exact {
		j.coding.Cuts, j.coding.Refined = exact.cuts, false
	}
	j.stage(ctx, "encode", 0, 1, func(context.Context) { err = j.encode() })
	switch {
	case err != nil:
	case task.Goal.Points:
		err = j.extractPoints(ctx, !e.WithoutNetwork)
	case task.Goal.Exact:
		err = j.extractExact(ctx, exact)
	case e.WithoutNetwork:
		j.refine(ctx, nil)
	default:
		j.extractRefined(ctx)
	}
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	j.noteCaps()
	j.finishFeatures()
	if j.cutShort {
		j.result.Notices = append(j.result.Notices, "stopped at the time limit with the best rules so far")
	}
	return &j.result, nil
}

func (j *job) encode() error {
	if (j.Goal.MaximizeF1 || j.Goal.MaxRate > 0) && !slices.Contains(j.Target.Classes, j.Target.Positive) {
		return plugins.Refuse("a goal of F1 or of a rate needs a positive class")
	}
	j.examples, j.exampleOf = mergeEqualRows(j.Task)
	if len(j.examples.Labels) == 0 || len(j.Features) == 0 {
		return plugins.Refuse("there is nothing to learn from: no column, or no row with a weight above 0")
	}
	if sample := limitCells(j.examples, j.Goal.TimeLimit); sample != j.examples {
		j.examples, j.exampleOf = sample, nil
	}
	features, err := j.screen(j.testable())
	if err != nil {
		return err
	}
	j.addColumns(features)
	if j.Goal.Formulas {
		j.addEarlyFormulas(features)
	}
	if len(j.columns) == 0 {
		return plugins.Refuse("there is nothing to learn from: no column that a rule can test")
	}
	return nil
}

// noteCaps names each tested column that had more to say than its bins could hold.
func (j *job) noteCaps() {
	rules := j.result.Rules
	tested := rules.Tested()
	for _, c := range j.columns {
		if !c.Capped || !slices.Contains(tested, c.Feature) {
			continue
		}
		const most = encode.MaxBins - 2
		name := rules.Label(c.Feature)
		notice := fmt.Sprintf("the class changes at more values of %q than the limit of %d cuts for a column, so some of its bands are merged", name, most)
		if !c.Ordered {
			notice = fmt.Sprintf("%q has %d categories, past the limit of %d, so the rarer ones with like classes are tested only together", name, c.Categories, most)
		}
		j.result.Notices = append(j.result.Notices, notice)
	}
}

// stage does the part of the work between two shares of the whole. The context
// that work gets ends when the later share of the time limit is spent.
func (j *job) stage(ctx context.Context, name string, from, to float64, work func(context.Context)) {
	j.progress(plugins.Progress{Stage: name, Done: from})
	ctx, cancel := j.untilShare(ctx, to)
	defer cancel()
	start := time.Now()
	work(ctx)
	j.cutShort = j.cutShort || ctx.Err() != nil
	j.result.Stages = append(j.result.Stages, plugins.Stage{Name: name, Seconds: time.Since(start).Seconds()})
}

func (j *job) untilShare(ctx context.Context, share float64) (context.Context, context.CancelFunc) {
	if j.Goal.TimeLimit == 0 {
		return context.WithCancel(ctx)
	}
	// The network must classify every row at the end, which takes long with many classes.
	const perCell = 6 * time.Nanosecond
	kept := min(j.Goal.TimeLimit/2, perCell*time.Duration(j.Train.Rows*len(j.Target.Classes)))
	return context.WithDeadline(ctx, j.start.Add(time.Duration(share*float64(j.Goal.TimeLimit-kept))))
}
