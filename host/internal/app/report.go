package app

import (
	"bytes"
	"context"
	"io"
	"slices"

	"github.com/neurorule/nrhost/host"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/report"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
)

// Report is [Score], and also writes an HTML page. It leaves the rules' counts as they are.
func Report(ctx context.Context, w io.Writer, rules *ruleset.RuleSet, o ScoreOptions) (*Scored, error) {
	if err := scorecard.CheckOrder(rules); err != nil {
		return nil, err
	}
	check := &driftCheck{hasLabels: true}
	if o.Reference != "" {
		release, err := input.Spool(ctx, o.Data, rules, &o.Table)
		if err != nil {
			return nil, err
		}
		defer release() //nolint:errcheck // it removes a temporary file
		if check, err = o.checkDrift(ctx, rules); err != nil {
			return nil, err
		}
	}
	var summary input.Summary
	var measured *report.Report
	scored := &Scored{Notices: []string{}}
	if check.hasLabels {
		var err error
		if measured, err = report.Measure(rules, o.rows(ctx, &summary)); err != nil {
			return nil, err
		}
		scored.Score, scored.Notices = measured.Score, append(scored.Notices, summary.Notices...)
		scored.Cutoffs, scored.Scorecard = measured.Cutoffs, measured.Review
	}
	check.addTo(scored)
	about := aboutTable(o.Data, summary.Format)
	about.Notices, about.Drift, about.ReferenceFile = spelled(scored.Notices, o.Spell), check.Result, input.Name(o.Reference)
	if !check.hasLabels {
		return scored, report.WriteUnlabelled(w, rules, about)
	}
	if stale := scoring.StaleNotice(rules); stale != "" {
		about.Warnings = spelled([]string{stale}, o.Spell)
	}
	if rules.Source != nil && rules.Source.Rows == scored.Rows {
		about.Warnings = append(about.Warnings, "The rules were learned from a table of as many rows. If it was this one, all figures here flatter them.")
	}
	return scored, measured.Write(w, about)
}

// reportPage is the text of `generate --report`.
func (g *generation) reportPage(ctx context.Context, o *learn.Outcome) ([]byte, error) {
	measured, err := report.Measure(o.Rules, learn.DatasetRows(ctx, g.data))
	if err != nil {
		return nil, err
	}
	about := aboutTable(g.Data, g.data.Format)
	about.TrainingRows, about.Validation = o.TrainingRows, o.Validation
	about.Warnings = spelled(slices.Concat(o.Verdicts(), o.Warnings), g.Spell)
	about.Notices = spelled(slices.DeleteFunc(slices.Clone(o.Notices), func(notice string) bool { return slices.Contains(o.Warnings, notice) }), g.Spell)
	if o.Network != nil {
		about.Network = o.Network.Drawing
	}
	var page bytes.Buffer
	err = measured.Write(&page, about)
	return page.Bytes(), err
}

// aboutTable names a table without its folder or password, as a page is for passing on.
func aboutTable(path, format string) report.About {
	return report.About{Version: host.Version, File: input.Name(path), Format: format}
}

// spelled puts the front end's words for the settings that messages name.
func spelled(messages []string, spell func(string) string) []string {
	messages = slices.Clone(messages)
	for i, message := range messages {
		messages[i] = spell(message)
	}
	return messages
}
