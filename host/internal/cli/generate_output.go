package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

type generateJSON struct {
	Out        string                `json:"out"`
	Files      []string              `json:"files"`
	Target     string                `json:"target"`
	Rows       int64                 `json:"rows"`
	Rules      int                   `json:"rules"`
	Conditions int                   `json:"conditions"`
	Validation *learn.Validated      `json:"validation"`
	Counts     *scoring.Score        `json:"counts"`
	Network    *learn.Network        `json:"network"`
	WeightType validation.WeightType `json:"weight_type,omitempty"`
	Prior      []learn.PriorFate     `json:"prior,omitempty"`
	Carried    []string              `json:"carried,omitempty"`
	LeftOut    []input.LeftOut       `json:"left_out,omitempty"`
	Seconds    map[string]float64    `json:"seconds"`
	Notices    []string              `json:"notices"`
}

func newGenerateJSON(g *app.Generated) generateJSON {
	result := generateJSON{
		Out: g.Files[0], Files: g.Files, Target: g.Rules.Target.Column, Rows: g.Counted.Rows,
		Rules: len(g.Rules.Rules), Conditions: g.Rules.Conditions(),
		Validation: g.Validation, Counts: g.Counted, Network: g.Network, WeightType: g.WeightType, Prior: g.Priors, Carried: g.Carried, LeftOut: g.LeftOut,
		Seconds: map[string]float64{}, Notices: append([]string{}, g.Notices...),
	}
	result.Notices = append(result.Notices, g.Verdicts()...)
	for _, stage := range g.Stages {
		result.Seconds[stage.Name] += stage.Seconds
	}
	return result
}

func printGenerated(out io.Writer, g *app.Generated) {
	printTableRead(out, g)
	if n := g.Network; n != nil {
		fmt.Fprintf(out, "\nNetwork\n  Before pruning  %s\n  After pruning   %s\n",
			networkSize(n.LinksBefore, n.HiddenBefore, n.InputsBefore), networkSize(n.Links, n.Hidden, n.Inputs))
		rows := "its training rows"
		if n.HeldOut {
			rows = "rows it has not seen"
		}
		fmt.Fprintf(out, "  It is right on %s of %s; the rules agree with it on %s in training.\n", figure.Percent(n.Accuracy), rows, figure.Percent(n.Fidelity))
	}
	fmt.Fprintln(out)
	printRules(out, g.Rules, g.Counted.ByRule)
	printPriorFates(out, g.Priors)
	if g.Validation == nil {
		fmt.Fprintln(out, "\nNot validated: these figures are from the training rows, and flatter the rules")
		printHeadline(out, g.Counted)
	} else {
		fmt.Fprintf(out, "\n%s\n", g.Validation.Title())
		printHeadline(out, g.Validation.Score)
		for _, detail := range g.Validation.ListDetails() {
			fmt.Fprintf(out, "  %s\n", detail)
		}
	}
	for _, verdict := range g.Verdicts() {
		fmt.Fprintf(out, "  %s\n", spellFlags(verdict))
	}
	if g.Validation != nil && len(g.Rules.Rules) > 0 {
		printGains(out, g.Validation.Score, "  ")
	}
	if files := slices.DeleteFunc(slices.Clone(g.Files), func(path string) bool { return path == standardStream }); len(files) > 0 {
		fmt.Fprintf(out, "\nWrote %s\n", strings.Join(files, ", "))
	}
}

func printTableRead(out io.Writer, g *app.Generated) {
	fmt.Fprintf(out, "Table: %s, %s\n", g.Format, figure.Of(g.Counted.Rows, "row"))
	var classes, leftOut []string
	for _, class := range g.Counted.Classes {
		classes = append(classes, fmt.Sprintf("%s (%s)", phrase.Printable(class.Class), figure.Count(class.Rows)))
	}
	columns := map[ruleset.Type][]string{}
	for _, f := range g.Rules.Features {
		if !f.Derived() {
			columns[f.Type] = append(columns[f.Type], phrase.Printable(f.Column))
		}
	}
	for _, column := range g.LeftOut {
		leftOut = append(leftOut, phrase.Printable(column.Column))
	}
	line := func(label, lead string, items []string) {
		const most = 12
		if len(items) > most+1 {
			items = append(items[:most:most], fmt.Sprintf("and %d more", len(items)-most))
		}
		if len(items) > 0 {
			fmt.Fprintf(out, "  %-11s %s%s\n", label, lead, strings.Join(items, ", "))
		}
	}
	line("Target", phrase.Printable(g.Rules.Target.Column)+": ", classes)
	line("Numbers", "", columns[ruleset.Number])
	line("Categories", "", columns[ruleset.Category])
	line("Booleans", "", columns[ruleset.Boolean])
	line("Dates", "", columns[ruleset.Date])
	line("Left out", "", leftOut)
	if len(g.Carried) > 0 {
		fmt.Fprintln(out, "\nCarried over from the prior")
	}
	for _, option := range g.Carried {
		fmt.Fprintf(out, "  %s\n", phrase.Printable(option))
	}
}

func networkSize(links, hidden, inputs int) string {
	return figure.Of(links, "link") + ", " + figure.Of(hidden, "hidden unit") + ", " + figure.Of(inputs, "input")
}

func printPriorFates(out io.Writer, fates []learn.PriorFate) {
	if len(fates) > 0 {
		fmt.Fprintln(out, "\nThe prior's rules, and how they do on this table in their own order")
	}
	for _, f := range fates {
		fmt.Fprintf(out, "  %s %s: %s => %s   [%s]\n", phrase.Printable(f.Rule), f.Fate, phrase.Printable(f.When), phrase.Printable(f.Then), trackRecord(f.RuleScore))
	}
}
