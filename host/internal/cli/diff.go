package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

type diffFlags struct {
	app.DiffOptions
	settings app.GenerateOptions // parses the flags that generate has too
	asJSON   bool
}

func newDiff() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Show the records whose decision differs between two rule files",
		Long: `Show the regions of input whose decision differs between two rule files, each with
an example. Files that decide alike are equal, however they are written. With
--data, also count the rows that change and, if the table has the target column,
compare the two on an aim, with precision, recall and AUC. The aim is the one that
you give, or the one that the old file records, or the one that generate would
choose for the table.

Exit status 0 is equal, 1 different, and 2 undecided or an error. With --no-worse,
0 is that the new file is no worse on that aim, and 1 that it is worse:
surely by more than 1 point, or by more than 10 as measured.`,
		Example: `  nrhost diff march.rules.yaml april.rules.yaml
  nrhost diff march.rules.yaml april.rules.yaml --data loans.csv
  nrhost diff march.rules.yaml april.rules.yaml --data held-out.csv --no-worse
  nrhost diff march.rules.yaml april.rules.yaml --data held-out.csv --no-worse --max-rate 1%
  git show HEAD:loans.rules.yaml | nrhost diff - loans.rules.yaml`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 2 {
				return errors.New("diff takes two rule files, the old and the new")
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              flags.run,
	}
	addDataFlag(cmd, &flags.Data)
	addTableFlags(cmd, &flags.Table)
	addWeightFlag(cmd, &flags.Weight)
	addWeightTypeFlag(cmd, &flags.settings)
	addAimFlags(cmd, &flags.settings, "the old file's, or else what generate would choose")
	cmd.Flags().BoolVar(&flags.NoWorse, "no-worse", false, "let the exit status say whether the new file is worse on the rows of --data")
	cmd.Flags().IntVar(&flags.MaxRegions, "max-regions", 10, "describe at most this `number` of regions")
	addWorkLimitFlag(cmd, &flags.WorkLimit)
	addJSONFlag(cmd, &flags.asJSON)
	return cmd
}

func (f *diffFlags) run(cmd *cobra.Command, args []string) error {
	if f.MaxRegions < 0 {
		return errors.New("--max-regions cannot be negative")
	}
	before, oldErr := loadRules(cmd, args[0])
	after, newErr := loadRules(cmd, args[1])
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	f.Settings = f.settings.Settings
	d, err := app.Diff(cmd.Context(), before, after, f.DiffOptions)
	if err != nil {
		return err
	}
	printNotices(cmd, d.Notices)
	if f.asJSON {
		err = printJSON(cmd.OutOrStdout(), d)
	} else {
		err = writeText(cmd, func(w io.Writer) { printDifference(w, d) })
	}
	switch {
	case err != nil, f.NoWorse && !d.Data.Worse:
		return err
	case f.NoWorse, d.Verdict == analysis.Different:
		return errCheckFailed
	case d.Verdict == analysis.Undecided:
		return errUndecided
	}
	return nil
}

func printDifference(w io.Writer, d *app.Difference) {
	regions := figure.Of(len(d.Regions)+d.Omitted, "region")
	switch {
	case d.Verdict == analysis.Equal:
		fmt.Fprintln(w, "Equal: the two files decide every possible record alike.")
	case d.Verdict == analysis.Undecided:
		fmt.Fprintln(w, "Undecided: no difference was found, but the files are not proved equal.")
	case len(d.Regions)+d.Omitted == 0:
		fmt.Fprintln(w, "Different: the two files do not read the same values.")
	case d.Partial:
		fmt.Fprintf(w, "Different: the decision changes in %s, and perhaps in more; the search stopped there.\n", regions)
	default:
		fmt.Fprintf(w, "Different: the decision changes in %s.\n", regions)
	}
	if t := d.Data; t != nil {
		fmt.Fprintf(w, "Rows that change: %s\n", movedWords(t.Moved, " of "+figure.Count(t.Rows), t.Labelled > 0))
		if t.Gate != nil {
			printGate(w, t.Gate, t.Labelled)
		}
	}
	for _, change := range d.OtherChanges {
		fmt.Fprintf(w, "Also, %s.\n", change)
	}
	if d.Points != nil {
		fmt.Fprintf(w, "\nPoints that changed: %s\n", figure.Of(len(d.Points), "line"))
	}
	for _, change := range d.Points {
		fmt.Fprintf(w, "  %s\n", change)
	}
	for i, r := range d.Regions {
		fmt.Fprintf(w, "\n%d. From %s to %s\n", i+1, phrase.Printable(r.From), phrase.Printable(r.To))
		printRegion(w, r.Region)
		if r.Moved != nil {
			fmt.Fprintf(w, "   rows:    %s\n", movedWords(*r.Moved, "", d.Data.Labelled > 0))
		}
	}
	if d.Omitted > 0 {
		fmt.Fprintf(w, "\nNot shown: %s; raise --max-regions.\n", figure.Of(d.Omitted, "smaller region"))
	}
	printPoints(w, "Also", capped(d.Notes))
}

func movedWords(m app.Moved, outOf string, labelled bool) string {
	if !labelled || m.Changed == 0 {
		return figure.Count(m.Changed) + outOf
	}
	return fmt.Sprintf("%s%s (%s now right, %s now wrong)", figure.Count(m.Changed), outOf, figure.Count(m.Gained), figure.Count(m.Lost))
}

func printRegion(w io.Writer, r analysis.Region) {
	const mostExceptions = 5
	field := func(label string, lines ...string) {
		for _, line := range lines {
			fmt.Fprintf(w, "   %-8s %s\n", label, line)
			label = ""
		}
	}
	if len(r.Pairs) > 1 {
		field("among:", orAnyRecord(r.Where)...)
	} else {
		field("where:", orAnyRecord(r.Where)...)
	}
	var exceptions []string
	for _, e := range r.Except[:min(len(r.Except), mostExceptions)] {
		exceptions = append(exceptions, fmt.Sprintf("%s (%s rule %s)", strings.Join(e.Where, ", and "), e.File, phrase.Printable(e.Rule)))
	}
	if more := len(r.Except) - mostExceptions; more > 0 {
		exceptions = append(exceptions, figure.Of(more, "more earlier rule")+", which --json lists")
	}
	field("unless:", exceptions...)
	field("was by:", analysis.RuleWords(r.OldRules...))
	field("now by:", analysis.RuleWords(r.NewRules...))
	if len(r.Example) > 0 {
		field("example:", r.Example.String())
	}
}

func orAnyRecord(where []string) []string {
	if len(where) == 0 {
		return []string{"any record"}
	}
	return where
}
