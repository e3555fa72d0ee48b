package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
)

type reportFlags struct {
	app.ScoreOptions
	rules, out string
	asJSON     bool
}

func newReport() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report --rules FILE --data FILE --out FILE",
		Short: "Write one offline HTML page about the rules, for a reviewer",
		Long: `Measure the rules on a labelled table, and write one HTML page that needs no
network: the rules with their coverage and precision, the confusion matrix,
any scorecard with its gains, each column's thresholds over its distribution,
and a form to try a record.`,
		Example: `  nrhost report --rules loans.rules.yaml --data loans.csv --out loans.html
  nrhost report --rules loans.rules.yaml --data march.xlsx --weight amount --out march.html`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	}
	addRulesFlag(cmd, &flags.rules)
	addDataFlag(cmd, &flags.Data)
	cobra.CheckErr(cmd.MarkFlagRequired("data"))
	cmd.Flags().StringVar(&flags.out, "out", "", "the HTML `file` to write, or - for stdout")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	cobra.CheckErr(cmd.MarkFlagFilename("out", "html"))
	addReferenceFlag(cmd, &flags.Reference)
	addWeightFlag(cmd, &flags.Weight)
	addTableFlags(cmd, &flags.Table)
	addJSONFlag(cmd, &flags.asJSON)
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command) error {
	toStdout := f.out == "" || f.out == standardStream
	if toStdout && f.asJSON {
		return errors.New("--json needs stdout; give --out a file")
	}
	rules, err := loadRules(cmd, f.rules)
	if err != nil {
		return err
	}
	f.Spell = spellFlags
	result := struct {
		Out string `json:"out"`
		*app.Scored
	}{Out: f.out}
	err = writeOutput(cmd, f.out, func(w io.Writer) (err error) {
		result.Scored, err = app.Report(cmd.Context(), w, rules, f.ScoreOptions)
		return err
	})
	if err != nil {
		return err
	}
	printNotices(cmd, result.Notices)
	if f.asJSON {
		return printJSON(cmd.OutOrStdout(), result)
	}
	switch {
	case toStdout:
	case result.Score == nil:
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s: drift on %s.\n", phrase.Printable(f.out), figure.Of(result.CurrentRows, "row"))
	default:
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s: %s right on %s.\n", phrase.Printable(f.out), figure.Percent(result.Accuracy), figure.Of(result.Rows, "row"))
	}
	return err
}
