package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/analysis"
)

type checkFlags struct {
	app.CheckOptions
	rules  string
	asJSON bool
}

func newCheck() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check --rules FILE [--require 'TESTS => CLASS']... [--monotone COLUMN=CLASS]...",
		Short: "Find errors and needless rules, and prove policies",
		Long: `Find errors in a rule file, rules and items of points that can never fire,
redundant rules and tests, and categories that are not declared. --require proves
a policy for every possible record, or shows one that breaks it. Each monotone key
of the file, and each --monotone, is proved or shown to be broken by two records.

Exit status 1 is a broken policy or order, something that can never fire or an
undeclared category. Exit status 2 is an invalid file, or a question left undecided.`,
		Example: `  nrhost check --rules loans.rules.yaml
  nrhost check --rules loans.rules.yaml --require 'age < 18 => declined'
  nrhost check --rules loans.rules.yaml --monotone income=approved
  nrhost check --rules loans.rules.yaml --strict --require 'job == "student" => not approved'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return flags.run(cmd) },
	}
	addRulesFlag(cmd, &flags.rules)
	cmd.Flags().StringArrayVar(&flags.Require, "require", nil, "a `policy` to prove, as 'TESTS => CLASS' or 'TESTS => not CLASS' (repeatable)")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("require", cobra.NoFileCompletions))
	cmd.Flags().StringArrayVar(&flags.Monotone, "monotone", nil, "prove that a rise in a column never takes a record out of a class, as `COLUMN=CLASS` (repeatable)")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("monotone", completeColumns("=")))
	cmd.Flags().BoolVar(&flags.Strict, "strict", false, "fail on redundant rules and tests too")
	addWorkLimitFlag(cmd, &flags.WorkLimit)
	addJSONFlag(cmd, &flags.asJSON)
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command) error {
	rules, err := loadRules(cmd, f.rules)
	if invalid, ok := errors.AsType[*ruleset.FileError](err); ok && f.asJSON {
		return cmp.Or(printJSON(cmd.OutOrStdout(), app.NewCheckup(invalid.Problems...)), err)
	} else if err != nil {
		return err
	}
	c, err := app.Check(cmd.Context(), rules, f.CheckOptions)
	if err != nil {
		return err
	}
	if f.asJSON {
		err = printJSON(cmd.OutOrStdout(), c)
	} else {
		err = writeText(cmd, func(w io.Writer) { printCheckup(w, rules, c) })
	}
	return cmp.Or(err, map[string]error{app.CheckFailed: errCheckFailed, app.CheckUndecided: errUndecided}[c.Result])
}

func printCheckup(w io.Writer, rules *ruleset.RuleSet, c *app.Checkup) {
	fmt.Fprintf(w, "The file is valid: %s with %s.\n", figure.Of(len(rules.Rules), "rule"), figure.Of(rules.Conditions(), "condition"))
	var faults, remarks, open []string
	for _, f := range c.Findings {
		if f.Fault {
			faults = append(faults, f.Message)
		} else {
			remarks = append(remarks, f.Message)
		}
	}
	if len(c.MaybeDead) > 0 {
		open = append(open, "whether "+analysis.RuleWords(c.MaybeDead...)+" can never fire")
	}
	for _, id := range c.MaybeDeadItems {
		open = append(open, "whether item "+phrase.Printable(id)+" can never fire")
	}
	if len(c.MaybeRedundant) > 0 {
		open = append(open, "whether anything is redundant in "+analysis.RuleWords(c.MaybeRedundant...))
	}
	if len(c.Findings)+len(open) == 0 {
		fmt.Fprintln(w, "Every rule can fire, and no rule or test is redundant.")
	}
	printPoints(w, "Faults", capped(faults))
	printPoints(w, "Could be simpler", capped(remarks))
	printPoints(w, "Undecided within the work limit", open)
	for _, p := range c.Policies {
		printPolicy(w, p)
	}
	for _, p := range c.Monotone {
		printMonotone(w, p, rules.Target.Score != "")
	}
}

func printMonotone(w io.Writer, p *analysis.MonotoneProof, scored bool) {
	column, class := phrase.Printable(p.Column), phrase.Printable(p.Class)
	fmt.Fprintf(w, "\nMonotone: a record that is %s stays so when %s rises", class, column)
	if scored {
		fmt.Fprintf(w, ", and its score never moves away from %s", class)
	}
	fmt.Fprintln(w, ".")
	known := "known"
	if len(p.Special) > 0 {
		known = "known and not special"
	}
	switch {
	case p.Verdict == analysis.Broken:
		for i, d := range []*analysis.Decided{p.Lower, p.Higher} {
			fmt.Fprintf(w, "  %s %s for\n    %s\n", []string{"Broken:", "but"}[i], d.Words(), d.Record)
		}
	case p.Verdict != analysis.Proved:
		fmt.Fprintln(w, "  Undecided within the work limit, so not proved.")
	case len(p.Within) == 0:
		fmt.Fprintf(w, "  Proved for every possible record in which %s is %s.\n", column, known)
	default:
		fmt.Fprintf(w, "  Proved for every record in which %s is %s, within the range of each column of its formulas:\n", column, known)
		for _, name := range slices.Sorted(maps.Keys(p.Within)) {
			fmt.Fprintf(w, "    %s from %s to %s\n", phrase.Printable(name), phrase.Number(p.Within[name][0]), phrase.Number(p.Within[name][1]))
		}
	}
}

func capped(points []string) []string {
	const most = 40
	if len(points) <= most+1 {
		return points
	}
	return append(points[:most], fmt.Sprintf("and %d more, which --json lists", len(points)-most))
}

func printPolicy(w io.Writer, p app.CheckedPolicy) {
	requires := phrase.Printable(p.Requires)
	fmt.Fprintf(w, "\nPolicy: if %s, the decision is %s.\n", strings.Join(p.Where, ", and "), requires)
	counterexample := func(o analysis.Outcome) string {
		return fmt.Sprintf("%s decides %s for\n    %s", analysis.RuleWords(o.Rule), phrase.Printable(o.Decision), o.Record)
	}
	switch p.Verdict {
	case analysis.Proved:
		fmt.Fprintln(w, "  Proved for every possible record.")
	case analysis.Broken:
		fmt.Fprintln(w, "  Broken:", counterexample(p.Outcome))
	default:
		fmt.Fprintln(w, "  Undecided within the work limit, so not proved.")
	}
	for _, m := range p.IfMissing {
		fmt.Fprintf(w, "  If %s is missing, the policy does not apply, ", phrase.Printable(m.Column))
		switch m.Verdict {
		case analysis.Proved:
			fmt.Fprintf(w, "but the decision is still always %s.\n", requires)
		case analysis.Broken:
			fmt.Fprintln(w, "and", counterexample(m.Outcome))
		default:
			fmt.Fprintln(w, "and what happens is undecided.")
		}
	}
}
