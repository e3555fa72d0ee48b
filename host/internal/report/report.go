// Package report writes the offline HTML page that presents rules to a
// reviewer. [Measure] reads a table once, and [Report.Write] makes the page.
package report

import (
	"cmp"
	_ "embed"
	"errors"
	"io"
	"slices"

	"github.com/neurorule/nrhost/host/internal/drift"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/page"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/ruleset"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed figures.html
	figuresHTML string
	//go:embed charts.html
	chartsHTML string
	//go:embed review.html
	reviewHTML string
	//go:embed drift.html
	driftHTML string
	//go:embed unlabelled.html
	unlabelledHTML string
	//go:embed style.css
	style string
	//go:embed read.js
	readScript string
	//go:embed formula.js
	formulaScript string
	//go:embed reasons.js
	reasonsScript string
	//go:embed decide.js
	decideScript string
)

var layout = page.Layout{
	HTML: pageHTML + figuresHTML + chartsHTML + reviewHTML + driftHTML, Style: style, Functions: functions,
	Modules: []string{readScript, formulaScript, reasonsScript, decideScript},
}

// A Report is what was measured on one table.
type Report struct {
	Score   *scoring.Score
	Cutoffs []scoring.Cutoff
	Review  []scorecard.ReviewedGroup

	rules   *ruleset.RuleSet
	counted *ruleset.RuleSet // the rules with this table's counts
	sample  *sample
}

// About holds what a page says beside its own measurements.
type About struct {
	Version  string // of nrhost
	File     string // the table's name
	Format   string // how it was read
	Notices  []string
	Warnings []string // stand at the top

	Drift         *drift.Result // nil without a reference table
	ReferenceFile string

	// TrainingRows is 0 unless the rules have just been learned from so many rows
	// of this table. Only then can there be a network and a validation.
	TrainingRows int64
	Network      *plugins.Network
	Validation   *learn.Validated
}

// Measure scores the rules on labelled rows. Its memory does not grow with the rows.
func Measure(rules *ruleset.RuleSet, rows learn.Rows) (*Report, error) {
	counted := *rules
	counted.Rules = slices.Clone(rules.Rules)
	r := &Report{rules: rules, counted: &counted, sample: newSample(rules)}
	tally, review := scoring.NewTally(r.counted), scorecard.NewReview(rules)
	err := learn.Decide(rules, rows, func(batch *input.Batch, decided scoring.Rows) {
		tally.AddRows(decided)
		review.AddRows(batch.Table, batch.Labels, batch.Weights)
		r.sample.add(batch.Table, decided)
	})
	if err != nil {
		return nil, err
	}
	if r.sample.Seen == 0 {
		return nil, errors.New("the table has no labelled rows to report on")
	}
	r.Score = tally.Score() // ranks by the file's counts, which Record replaces
	r.Cutoffs, r.Review = tally.ListCutoffs(), review.ListGroups()
	tally.Record()
	return r, nil
}

// Write writes the page. The same report always gives the same bytes.
func (r *Report) Write(w io.Writer, about About) error {
	return layout.Write(w, r.rules, r.view(about))
}

// WriteUnlabelled writes the page for a table without classes, which shows only about.Drift and the rules.
func WriteUnlabelled(w io.Writer, rules *ruleset.RuleSet, about About) error {
	unlabelled := page.Layout{HTML: unlabelledHTML + driftHTML, Style: style}
	return unlabelled.Write(w, rules, view{About: about, Title: cmp.Or(rules.Name, rules.Target.Column), Rules: rules})
}
