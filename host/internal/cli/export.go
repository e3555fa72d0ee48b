package cli

import (
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host"
	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/ruleset/cases"
)

type exportFlags struct {
	app.ExportOptions
	rules, cases string
	raw          bool
}

func newExport() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:   "export --rules FILE --format NAME",
		Short: "Write the rules for another engine",
		Long: `Write the rules for another engine, in which they decide exactly as they do here.
What a format cannot express is refused. "nrhost plugins" lists the formats and
their options.`,
		Example: `  nrhost export --rules loans.rules.yaml --format prolog
  nrhost export --rules loans.rules.yaml --format sql --set dialect=postgres --out loans.sql
  nrhost export --rules loans.rules.yaml --format drools --out loans.drl --cases cases.csv`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	}
	addRulesFlag(cmd, &flags.rules)
	cmd.Flags().StringVar(&flags.Format, "format", "", "the `name` of the format, such as prolog, drools or sql")
	cobra.CheckErr(cmd.MarkFlagRequired("format"))
	cmd.Flags().StringVar(&flags.Out, "out", "", "write to this `file`, not to stdout")
	cmd.Flags().StringVar(&flags.cases, "cases", "", "also write test records with their expected decisions to this `file`")
	cmd.Flags().BoolVar(&flags.raw, "raw", false, "in the cases, leave text that a spreadsheet would run as a formula unguarded")
	addSetFlag(cmd, &flags.Options)
	addPluginDirFlag(cmd, &flags.PluginDir)
	completePluginNames(cmd, "format", host.FormatNames)
	return cmd
}

func (f *exportFlags) run(cmd *cobra.Command) error {
	if strings.Contains(f.Format, ",") {
		return errors.New("--format takes one format; run export once for each")
	}
	rules, file, err := readRules(cmd, f.rules)
	if err != nil {
		return err
	}
	noteStaleCounts(cmd, rules)
	export, err := app.Export(cmd.Context(), rules, file, f.ExportOptions)
	if err != nil {
		return err
	}
	printNotices(cmd, export.Warnings)
	if f.cases != "" {
		write := cases.Write
		if f.raw {
			write = cases.WriteRaw
		}
		if err := writeOutput(cmd, f.cases, func(w io.Writer) error { return write(w, rules) }); err != nil {
			return err
		}
	}
	return writeOutput(cmd, f.Out, func(w io.Writer) error {
		_, err := w.Write(export.Text)
		return err
	})
}
