// Package app does the work of nrhost's commands. It knows no flag and prints nothing.
package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/neurorule/nrhost/host"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/safefile"
	"github.com/neurorule/nrhost/host/internal/training/special"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

// DefaultExtractor is the extractor that Generate uses unless told otherwise.
const DefaultExtractor = "neurorule"

// GenerateOptions says what to learn from which table. Only Data is required.
type GenerateOptions struct {
	Data  string // a path, or "-" for stdin
	Table input.Options

	Target, Weight               string
	Ignore, Categorical, Numeric []string
	LabelsAsGiven                bool // each text in Target is a class of its own, even NA

	learn.Settings
	monotone []string // each COLUMN=CLASS, until the classes are known
	Special  []special.Declaration

	// The scale of a scorecard. Each of the three implies Points.
	BaseScore          *float64 // the score at BaseOdds; it makes the order descending
	BaseOdds           float64  // against the positive class; 0 is the default
	PointsToDoubleOdds float64  // 0 is the default

	Test      string // a second labelled table, to validate on
	TimeLimit time.Duration

	PriorPath string          // the file that Prior was read from, which no unnamed output replaces
	NoCarry   bool            // take none of the options that Prior records
	Given     map[string]bool // by mark, the settings that the user gave, which overrule those

	Extractor, PluginDir string
	Options              plugins.Values

	Out    string    // the rule file; by default named after Data, in the working folder
	Stdout io.Writer // receives the rule file if Out is "-"
	Export []string  // formats to write beside it
	Report string    // an HTML page to write

	Progress func(plugins.Progress)      // may be nil; called from several goroutines
	Spell    func(message string) string // puts the front end's words for the settings' marks, on a page
}

// Generated is what Generate learned and wrote.
type Generated struct {
	*learn.Outcome
	Format  string // of the table, in words
	LeftOut []input.LeftOut
	Carried []string // the options taken from the prior, each as name=value
	Files   []string // the rule file first
}

// Generate learns rules from a table and writes the rule file. It checks all
// that it can before training, and writes nothing unless all else succeeded.
func Generate(ctx context.Context, o GenerateOptions) (*Generated, error) {
	g := &generation{GenerateOptions: o, start: time.Now(), running: host.Plugins{Dir: o.PluginDir}}
	if g.Progress == nil {
		g.Progress = func(plugins.Progress) {}
	}
	defer g.close()
	generated, err := g.run(ctx)
	return generated, g.blameCarried(err)
}

func (g *generation) run(ctx context.Context) (*Generated, error) {
	if err := g.prepare(ctx); err != nil {
		return nil, err
	}
	if err := cmp.Or(g.annotateFeatures(), g.chooseScale(ctx)); err != nil {
		return nil, err
	}
	job := &learn.Job{
		Settings: g.Settings, Data: g.data, Extractor: g.extractor, Options: g.options[0], Numbers: g.Numeric,
		Progress: func(p plugins.Progress) { g.Progress(plugins.Progress{Stage: p.Stage, Done: 0.3 + 0.6*p.Done}) },
	}
	if err := g.suitExporters(&job.Settings); err != nil {
		return nil, err
	}
	read := plugins.Stage{Name: "read", Seconds: time.Since(g.start).Seconds()}
	if g.TimeLimit > 0 {
		// Counting takes at most as long as reading did.
		job.Deadline = g.start.Add(g.TimeLimit*9/10 - time.Since(g.start))
	}
	outcome, err := job.Run(ctx)
	if err != nil {
		return nil, err
	}
	outcome.Stages = append([]plugins.Stage{read}, outcome.Stages...)
	outcome.Notices = slices.Concat(g.data.Notices, g.notices, g.describeScorecard(outcome.Rules), outcome.Notices)
	if err := g.test(ctx, outcome); err != nil {
		return nil, err
	}
	g.describe(outcome)
	files, err := g.write(ctx, outcome)
	if err != nil {
		return nil, err
	}
	outcome.Stages = append(outcome.Stages, plugins.Stage{Name: "total", Seconds: time.Since(g.start).Seconds()})
	generated := &Generated{Outcome: outcome, Format: g.data.Format, LeftOut: slices.Concat(g.data.LeftOut, outcome.Exclusions), Files: files}
	for _, o := range g.carried {
		generated.Carried = append(generated.Carried, o.String())
	}
	return generated, nil
}

// A generation is one call of Generate.
type generation struct {
	GenerateOptions
	start     time.Time
	data      *input.Dataset
	running   host.Plugins
	extractor plugins.Extractor
	exporters []plugins.Exporter
	options   []plugins.Values // the extractor's, then each exporter's
	outputs   []output
	notices   []string

	carried, waiting []option // the prior's options: those taken, and those that need the table
	keepsCutoff      bool     // the prior's hand-set cut-off replaces the aim
	absent           []string // columns that the prior ignored and the table lacks
}

func (g *generation) close() {
	g.running.Close()
	if g.data != nil {
		g.data.Close()
	}
}

// prepare starts the plugins while it reads the table.
func (g *generation) prepare(ctx context.Context) error {
	if err := cmp.Or(g.checkTest(), g.carry()); err != nil {
		return err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return g.startPlugins(groupCtx) })
	group.Go(func() error { return g.read(groupCtx) })
	if err := group.Wait(); err != nil {
		return err
	}
	return g.checkTarget()
}

func (g *generation) checkTest() error {
	switch {
	case g.Test == "":
		return nil
	case g.Scheme.Method != validation.Auto && g.Scheme.Method != validation.None:
		return fmt.Errorf("%s and %s are two ways to validate; give one of them", setting.Test, setting.Validate)
	}
	g.Scheme.Method = validation.None
	training := input.Files(g.Data)
	isTraining := func(path string) bool {
		return slices.ContainsFunc(training, func(other string) bool { return safefile.Same(path, other) })
	}
	if g.Test == g.Data || g.Test != input.Stdin && slices.ContainsFunc(input.Files(g.Test), isTraining) {
		return errors.New(setting.Test + " names the training table, which would flatter the rules; give other rows")
	}
	for _, path := range input.Files(g.Test) {
		if _, err := os.Stat(path); err != nil && path != input.Stdin {
			return err
		}
	}
	return nil
}

func (g *generation) startPlugins(ctx context.Context) (err error) {
	if g.extractor, err = g.running.Extractor(ctx, cmp.Or(g.Extractor, DefaultExtractor)); err != nil {
		return err
	}
	infos := []plugins.Info{g.extractor.Describe()}
	for _, format := range g.Export {
		exporter, err := g.running.Exporter(ctx, format)
		if err != nil {
			return err
		}
		g.exporters, infos = append(g.exporters, exporter), append(infos, exporter.Describe().Info)
	}
	if g.options, err = ShareOptions(g.Options, infos...); err != nil {
		return err
	}
	return g.planOutputs(ctx)
}

func (g *generation) test(ctx context.Context, outcome *learn.Outcome) error {
	if g.Test == "" {
		return nil
	}
	table := g.Table.ForOtherTable(g.Test)
	if outcome.LockedRules != nil { // the table is read twice
		release, err := input.Spool(ctx, g.Test, outcome.Rules, &table)
		if err != nil {
			return fmt.Errorf("%s: %w", setting.Test, err)
		}
		defer release() //nolint:errcheck // it removes a temporary file
	}
	weightType := g.WeightType
	if outcome.IsFrequencyTable {
		weightType = validation.WeightCounts
	}
	scored, err := Score(ctx, outcome.Rules, ScoreOptions{Data: g.Test, Table: table, Weight: g.Weight, WeightType: weightType})
	if err != nil {
		return fmt.Errorf("%s: %w", setting.Test, err)
	}
	outcome.Validation = &learn.Validated{Method: "test", Score: scored.Score}
	for _, notice := range scored.Notices {
		outcome.Notices = append(outcome.Notices, "in the test table, "+notice)
	}
	if outcome.LockedRules == nil {
		return nil
	}
	traffic, err := countTraffic(ctx, outcome.LockedRules, outcome.Rules, DiffOptions{Data: g.Test, Table: table, Weight: g.Weight, Settings: learn.Settings{WeightType: weightType}})
	if err != nil {
		return fmt.Errorf("%s: %w", setting.Test, err)
	}
	objective := outcome.GetObjective()
	outcome.Validation.Gain = &learn.Gain{Objective: objective, Change: traffic.newComparison().MeasureObjective(objective)}
	return nil
}

// describe records where the rules came from.
func (g *generation) describe(outcome *learn.Outcome) {
	outcome.Rules = removeUnusedValues(outcome.Rules)
	rules := outcome.Rules
	rules.Name = g.tableName()
	rules.Source = &ruleset.Source{
		Data: g.data.Hash, Rows: g.data.Rows, Seed: g.Seed,
		Extractor: g.extractor.Describe().Name, Version: host.Version, Options: g.record(outcome),
	}
	rules.MarkCounted()
}
