package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/consult"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
)

type explainFlags struct {
	app.ExplainOptions
	rules  string
	asJSON bool
}

func newExplain() *cobra.Command {
	var flags explainFlags
	cmd := &cobra.Command{
		Use:   "explain --rules FILE [--data FILE --row N] [COLUMN=VALUE...]",
		Short: "Say why a record gets its decision, and what would alter it",
		Long: `Say why a record gets its decision, why not another, and the smallest change
that leads to each other class.

Give every column that the rules test as COLUMN=VALUE, with nothing after the
sign for a missing value. Or take a row of a table; values given beside it
replace the row's.`,
		Example: `  nrhost explain --rules loans.rules.yaml credit_score=640 debt_ratio=0.5 'Yearly income='
  nrhost explain --rules loans.rules.yaml --data loans.csv --row 7 --fixed age,job
  nrhost explain --rules loans.rules.yaml --data loans.csv --row 7 amount=5000 --json`,
		ValidArgsFunction: completeColumns("="),
		RunE:              flags.run,
	}
	addRulesFlag(cmd, &flags.rules)
	addDataFlag(cmd, &flags.Data)
	cmd.Flags().Int64Var(&flags.Row, "row", 0, "the row of --data, by `number`; the first after the header is 1")
	cmd.MarkFlagsRequiredTogether("data", "row")
	cmd.Flags().StringSliceVar(&flags.Fixed, "fixed", nil, "`columns` that a change must leave alone")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("fixed", completeColumns("")))
	addTableFlags(cmd, &flags.Table)
	addWorkLimitFlag(cmd, &flags.WorkLimit)
	addJSONFlag(cmd, &flags.asJSON)
	return cmd
}

func (f *explainFlags) run(cmd *cobra.Command, args []string) error {
	rules, err := loadRules(cmd, f.rules)
	if err != nil {
		return err
	}
	f.Values = args
	x, err := app.Explain(cmd.Context(), rules, f.ExplainOptions)
	if err != nil {
		return err
	}
	printNotices(cmd, x.Notices)
	if f.asJSON {
		return printJSON(cmd.OutOrStdout(), x)
	}
	return writeText(cmd, func(w io.Writer) { printExplanation(w, x, rules.Target.Positive, len(f.Fixed) > 0) })
}

func printExplanation(w io.Writer, x *app.Explanation, positive string, someFixed bool) {
	if len(x.Record) > 0 {
		fmt.Fprintln(w, "Record:", x.Record)
	}
	printDecision(w, x.Decision, []string{x.Rule}, x.Confidence)
	if x.Score != nil {
		fmt.Fprintln(w, "Score:", phrase.Number(*x.Score))
	}
	if x.Probability != nil {
		fmt.Fprintf(w, "Probability of %s: %s\n", phrase.Printable(positive), figure.Percent(*x.Probability))
	}
	if x.Counts != nil {
		var rows int64
		for _, n := range x.Counts {
			rows += n
		}
		fmt.Fprintf(w, "Track record: right on %s of %s\n", figure.Count(x.Counts[x.Decision]), figure.Of(rows, "row"))
	}
	for _, section := range consult.Account(x.Explanation, someFixed) {
		printPoints(w, section.Title, section.Points)
	}
	if len(x.Undecided) > 0 {
		fmt.Fprintln(w, "\nTo search further, raise --work-limit.")
	}
}
