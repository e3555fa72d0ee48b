package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/neurorule/nrhost/host"
	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

type generateFlags struct {
	app.GenerateOptions
	asJSON bool
}

func newGenerate() *cobra.Command {
	var f generateFlags
	cmd := &cobra.Command{
		Use:   "generate --data FILE",
		Short: "Learn rules from a table",
		Long: `Learn rules from a table, print them with an estimate of their accuracy on new
rows, and write them to NAME.rules.yaml in the current folder.`,
		Example: `  nrhost generate --data loans.csv
  nrhost generate --data loans.xlsx --target Status --ignore Notes --max-rules 5
  nrhost generate --data payments.parquet --max-rate 1% --validate last:20%
  nrhost generate --data loans.csv --points --monotone income=approved
  nrhost generate --data loans.csv --points --base-score 600 --pdo 20 --special -9 --monotone auto
  nrhost generate --data march.csv --prior policy.yaml --export sql,drools --report march.html`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.addTableFlags(cmd)
	f.addGoalFlags(cmd)
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.Out, "out", "", "write the rules to this `file`, replacing it")
	flags.StringSliceVar(&f.Export, "export", nil, "also write these `formats` beside the rule file")
	flags.StringVar(&f.Report, "report", "", "also write an HTML report to this `file`")
	addJSONFlag(cmd, &f.asJSON)
	flags.StringVar(&f.Extractor, "extractor", app.DefaultExtractor, "the `name` of the extractor")
	addSetFlag(cmd, &f.Options)
	addPluginDirFlag(cmd, &f.PluginDir)
	completePluginNames(cmd, "export", host.FormatNames)
	completePluginNames(cmd, "extractor", host.ExtractorNames)
	return cmd
}

func (f *generateFlags) addTableFlags(cmd *cobra.Command) {
	addDataFlag(cmd, &f.Data)
	cobra.CheckErr(cmd.MarkFlagRequired("data"))
	flags := cmd.Flags()
	flags.StringVar(&f.Target, "target", "", "the `column` to decide (default: the last)")
	flags.StringSliceVar(&f.Ignore, "ignore", nil, "`columns` to leave out")
	flags.StringSliceVar(&f.Categorical, "categorical", nil, "`columns` to read as categories, such as codes made of digits")
	flags.StringSliceVar(&f.Numeric, "numeric", nil, "`columns` to read as numbers")
	flags.BoolVar(&f.LabelsAsGiven, "labels-as-given", false, "for a front end that has typed the labels: each text in --target is a class")
	cobra.CheckErr(flags.MarkHidden("labels-as-given"))
	addTableFlags(cmd, &f.Table)
	addWeightFlag(cmd, &f.Weight)
	addSetting(cmd, &f.GenerateOptions, setting.WeightType, "`what` a weight is: auto, counts (of rows) or relative (default auto)", "auto", "counts", "relative")
	flags.StringVar(&f.Group, "group", "", "the `column` whose rows belong together, such as a customer's id, or none, or near-duplicates (default found from the table)")
	addSetting(cmd, &f.GenerateOptions, setting.Validate, "`how` to estimate accuracy: auto, none, folds:K, holdout:P or last:P (default auto)",
		"auto", "none", "folds:5", "holdout:0.2", "last:0.2")
	flags.StringVar(&f.Test, "test", "", "estimate accuracy on this labelled `file`")
}

func (f *generateFlags) addGoalFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Float64Var(&f.Detail, "detail", 1, "above 1 for more conditions, below for fewer: 2 halves the price of one")
	flags.IntVar(&f.MaxRules, "max-rules", 0, "at most this `number` of rules")
	flags.IntVar(&f.MaxConditions, "max-conditions", 0, "at most this `number` of conditions")
	flags.DurationVar(&f.TimeLimit, "time-limit", 0, "stop with the best rules so far after this `time`, such as 30s")
	addAimFlags(cmd, &f.GenerateOptions, "auto")
	flags.BoolVar(&f.Points, "points", false, "learn a scorecard: whole-number points that rank by risk, and bands as its rules")
	addSetting(cmd, &f.GenerateOptions, setting.BaseScore, "scale the scorecard so that this `score` has --base-odds, and a lower one is riskier")
	addSetting(cmd, &f.GenerateOptions, setting.BaseOdds, "the `odds` against the positive class at --base-score (default 50)")
	addSetting(cmd, &f.GenerateOptions, setting.PDO, "the `points` that double the odds (default 20)")
	addSetting(cmd, &f.GenerateOptions, setting.Special, "`values` outside a number's order, each as VALUE or COLUMN=VALUE; none turns off detection")
	addSetting(cmd, &f.GenerateOptions, setting.Formulas, "`whether` rules may test ratios, sums and parts of dates: auto or off (default auto)", "auto", "off")
	addSetting(cmd, &f.GenerateOptions, setting.Formula, "a formula of your own to try, as `NAME=FORMULA` (repeatable)")
	addSetting(cmd, &f.GenerateOptions, setting.Monotone, "a number whose rise may only favour a class, as `COLUMN=CLASS` (repeatable), or auto for the directions in the data")
	flags.StringVar(&f.PriorPath, "prior", "", "start from the rules in this `file`; those marked locked stay first and unchanged")
	cobra.CheckErr(cmd.MarkFlagFilename("prior", "yaml", "yml"))
	flags.BoolVar(&f.NoCarry, "no-carry", false, "take only the rules from the prior, and none of the options that it records")
	flags.BoolVar(&f.Exact, "exact", false, "the paper's method: the network's own rules, with no refinement")
	addSetting(cmd, &f.GenerateOptions, setting.Cuts, "the thresholds to use for a column, as `COLUMN=V1,V2` (repeatable)")
	flags.Int64Var(&f.Seed, "seed", 1, "the same `number` and table give the same rules")
}

func (f *generateFlags) check(cmd *cobra.Command) error {
	for name, value := range map[string]float64{
		"detail": f.Detail, "max-rules": float64(f.MaxRules), "max-conditions": float64(f.MaxConditions), "time-limit": f.TimeLimit.Seconds(),
	} {
		if cmd.Flags().Changed(name) && value <= 0 {
			return errors.New(setting.Mark(name) + " must be above 0")
		}
	}
	if f.asJSON && (f.Out == standardStream || f.Report == standardStream) {
		return errors.New("--json needs stdout to itself; give --out and --report a file")
	}
	return nil
}

func (f *generateFlags) run(cmd *cobra.Command) (err error) {
	if err := f.check(cmd); err != nil {
		return err
	}
	var priorText []byte
	if f.PriorPath != "" {
		if f.Prior, priorText, err = readRules(cmd, f.PriorPath); err != nil {
			return err
		}
	}
	f.Given, f.Spell = map[string]bool{}, spellFlags
	cmd.Flags().Visit(func(flag *pflag.Flag) { f.Given[setting.Mark(flag.Name)] = true })
	progress := newProgress(cmd)
	f.Stdout, f.Progress = cmd.OutOrStdout(), progress.step
	generated, err := app.Generate(cmd.Context(), f.GenerateOptions)
	progress.finish()
	if absent, ok := errors.AsType[*input.DeclaredError](err); ok {
		return fmt.Errorf("%s: line %d: %w", f.PriorPath, ruleset.FeatureLine(priorText, absent.Column), err)
	}
	if err != nil {
		return err
	}
	printNotices(cmd, generated.Notices)
	if f.asJSON {
		return printJSON(cmd.OutOrStdout(), newGenerateJSON(generated))
	}
	if f.Out == standardStream || f.Report == standardStream {
		cmd.SetOut(cmd.ErrOrStderr())
	}
	return writeText(cmd, func(w io.Writer) { printGenerated(w, generated) })
}
