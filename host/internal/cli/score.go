package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/scorecard"
)

type scoreFlags struct {
	app.ScoreOptions
	settings app.GenerateOptions // parses the flags that generate has too
	rules    string
	asJSON   bool
}

func newScore() *cobra.Command {
	var f scoreFlags
	cmd := &cobra.Command{
		Use:   "score --rules FILE --data FILE",
		Short: "Measure rules on labelled rows",
		Long:  "Measure rules on labelled rows: accuracy, ranking, drift, the confusion matrix, and each rule's record.\nWith --reference, also measure drift against that table, which needs no labels.",
		Example: `  nrhost score --rules loans.rules.yaml --data april.csv
  nrhost score --rules loans.rules.yaml --data april.csv --by region
  nrhost score --rules loans.rules.yaml --data unlabelled.csv --reference loans.csv
  nrhost score --rules policy.yaml --data loans.csv --update
  nrhost score --rules card.yaml --data loans.csv --update --cutoff 580`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	addRulesFlag(cmd, &f.rules)
	addDataFlag(cmd, &f.Data)
	cobra.CheckErr(cmd.MarkFlagRequired("data"))
	addTableFlags(cmd, &f.Table)
	addWeightFlag(cmd, &f.Weight)
	addWeightTypeFlag(cmd, &f.settings)
	addReferenceFlag(cmd, &f.Reference)
	cmd.Flags().StringVar(&f.By, "by", "", "also score each group of this `column`; a date goes by month")
	cmd.Flags().StringVar(&f.Positive, "positive", "", "the `class` that precision, AUC and the share flagged speak of (default the rule file's)")
	cmd.Flags().BoolVar(&f.Update, "update", false, "write these rows' counts into the rule file, keeping its comments")
	cmd.Flags().Func("cutoff", "measure with the cut-off at this `score`; with --update, move it there in the file", func(text string) (err error) {
		f.Cutoff = new(0.0)
		*f.Cutoff, err = app.ParseNumberWithin(text, -1e14, 1e14)
		return err
	})
	addJSONFlag(cmd, &f.asJSON)
	return cmd
}

func (f *scoreFlags) run(cmd *cobra.Command) error {
	if f.rules == standardStream && f.Update {
		return errors.New("with --update, --rules must be a file")
	}
	rules, err := loadRules(cmd, f.rules)
	if err != nil {
		return err
	}
	progress := newProgress(cmd)
	f.Progress, f.WeightType = progress.stage("score"), f.settings.WeightType
	scored, err := app.Score(cmd.Context(), rules, f.ScoreOptions)
	progress.finish()
	if err != nil {
		return err
	}
	if f.Update {
		if err := app.UpdateCounts(f.rules, rules); err != nil {
			return err
		}
		scored.Notices = append(scored.Notices, "updated the counts in "+f.rules)
		if cutoff, isFound := scorecard.FindCutoff(rules); isFound && f.Cutoff != nil {
			scored.Notices = append(scored.Notices, "moved its cut-off to "+phrase.Number(cutoff))
		}
	}
	printNotices(cmd, scored.Notices)
	if f.asJSON {
		return printJSON(cmd.OutOrStdout(), scored)
	}
	return writeText(cmd, func(w io.Writer) { printScore(w, scored, &rules.Target) })
}
