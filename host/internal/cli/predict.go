package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/decisions"
)

type predictFlags struct {
	app.PredictOptions
	rules, data, out string
	asJSON           bool
}

func newPredict() *cobra.Command {
	var f predictFlags
	cmd := &cobra.Command{
		Use:   "predict --rules FILE --data FILE",
		Short: "Decide every row of a table",
		Long: `Decide every row of a table, and write a line for each, in order, under the
header decision,rule,confidence. Rules with a score add probability,score. The
table needs only the columns that the rules use, in any order. A row that cannot
be read stops the run, and never becomes a decision.`,
		Example: `  nrhost predict --rules loans.rules.yaml --data applicants.csv
  nrhost predict --rules loans.rules.yaml --data applicants.xlsx --keep id --reasons --out decisions.csv
  nrhost predict --rules loans.rules.yaml --data applicants.parquet --out decisions.parquet
  cat applicants.jsonl | nrhost predict --rules loans.rules.yaml --data - --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	addRulesFlag(cmd, &f.rules)
	addDataFlag(cmd, &f.data)
	cobra.CheckErr(cmd.MarkFlagRequired("data"))
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "the `file` to write, whose name gives the format (default stdout)")
	flags.StringVar(&f.Output.Format, "format", "", "the `format` to write: "+strings.Join(decisions.Formats(), ", "))
	flags.BoolVar(&f.asJSON, "json", false, "write JSON Lines, as --format jsonl does")
	flags.StringSliceVar(&f.Input.Keep, "keep", nil, "`columns` of the table to write before each decision")
	flags.BoolVar(&f.Output.Probability, "probability", false, "add the probability of the positive class")
	flags.BoolVar(&f.Output.Reasons, "reasons", false, "add the reasons for each decision")
	flags.BoolVar(&f.Output.Raw, "raw", false, "do not put ' before a cell that a spreadsheet would run as a formula")
	cmd.MarkFlagsMutuallyExclusive("format", "json")
	offerValues(cmd, "format", decisions.Formats()...)
	addTableFlags(cmd, &f.Input.Options)
	return cmd
}

func (f *predictFlags) run(cmd *cobra.Command) error {
	toStdout := f.out == "" || f.out == standardStream
	f.Output.Terminal = toStdout && term.IsTerminal(int(os.Stdout.Fd()))
	gzipped, err := f.chooseFormat()
	if err != nil {
		return err
	}
	rules, err := loadRules(cmd, f.rules)
	if err != nil {
		return err
	}
	progress := newProgress(cmd)
	if !toStdout {
		f.Input.Progress = progress.stage("predict")
	}
	var notices []string
	predict := func(w io.Writer) error {
		summary, err := app.Predict(cmd.Context(), w, rules, f.data, f.PredictOptions)
		if err == nil {
			notices = summary.Notices
		}
		return err
	}
	if gzipped {
		predict = throughGzip(predict)
	}
	err = writeOutput(cmd, f.out, predict)
	progress.finish()
	printNotices(cmd, notices)
	return err
}

func (f *predictFlags) chooseFormat() (gzipped bool, err error) {
	byName, gzipped := decisions.FormatOf(f.out)
	if f.asJSON {
		f.Output.Format = decisions.JSONLines
	}
	f.Output.Format = cmp.Or(f.Output.Format, byName)
	switch {
	case f.Output.Format == "":
		return false, fmt.Errorf("cannot write the format of %s; end its name in .csv, .tsv, .jsonl or .parquet", f.out)
	case f.Output.Format == decisions.Parquet && f.Output.Terminal:
		return false, errors.New("a terminal cannot show Parquet; name a file with --out")
	}
	return gzipped, nil
}

func throughGzip(fill func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		packer := gzip.NewWriter(w)
		if err := fill(packer); err != nil {
			return err
		}
		return packer.Close()
	}
}
