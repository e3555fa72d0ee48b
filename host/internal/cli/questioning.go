package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

// This file holds what explain, consult, check and diff have in common.

// workLimit is a number of steps, typed in millions.
type workLimit int64

const workUnit = 1e6

func addWorkLimitFlag(cmd *cobra.Command, limit *int64) {
	*limit = analysis.DefaultLimit
	cmd.Flags().Var((*workLimit)(limit), "work-limit", "answer \"undecided\" after this many `millions` of search steps")
}

func (w *workLimit) Type() string   { return "millions" }
func (w *workLimit) String() string { return phrase.Number(float64(*w) / workUnit) }

func (w *workLimit) Set(text string) error {
	millions, err := strconv.ParseFloat(text, 64)
	if valid := err == nil && 0 < millions && millions <= 1e12; !valid {
		return errors.New("give a number above 0 and at most 1e12")
	}
	*w = workLimit(millions * workUnit)
	return nil
}

var errUndecided = errors.New("undecided within the work limit; raise --work-limit")

// completeColumns offers the columns that the rules of --rules test.
func completeColumns(suffix string) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, _ string) (columns []string, _ cobra.ShellCompDirective) {
		if rules, err := ruleset.Load(cmd.Flag("rules").Value.String()); err == nil {
			for _, i := range rules.Used() {
				columns = append(columns, phrase.Printable(rules.Features[i].Column)+suffix)
			}
		}
		return columns, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveNoSpace
	}
}

func printDecision(w io.Writer, class string, rules []string, confidence *float64) {
	fmt.Fprintf(w, "Decision: %s, by %s", phrase.Printable(class), analysis.RuleWords(rules...))
	if confidence != nil {
		fmt.Fprintf(w, " (confidence %s)", figure.Percent(*confidence))
	}
	fmt.Fprintln(w)
}

func printPoints(w io.Writer, heading string, points []string) {
	if len(points) > 0 {
		fmt.Fprintf(w, "\n%s:\n", heading)
	}
	for _, point := range points {
		fmt.Fprintln(w, "  -", point)
	}
}

// writeText prints to stdout, and reports a write that failed.
func writeText(cmd *cobra.Command, fill func(io.Writer)) error {
	w := bufio.NewWriter(cmd.OutOrStdout())
	fill(w)
	return w.Flush()
}
