package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
)

func newShow() *cobra.Command {
	var path string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "show --rules FILE",
		Short:   "Print a rule file in words",
		Example: "  nrhost show --rules loans.rules.yaml\n  nrhost show --rules loans.rules.yaml --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			rules, err := loadRules(cmd, path)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), app.Show(rules))
			}
			return writeText(cmd, func(w io.Writer) { printRules(w, rules, scoring.Recorded(rules).Score().ByRule) })
		},
	}
	addRulesFlag(cmd, &path)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// printRules prints a list, or a scorecard and its bands, with each rule's figures.
func printRules(out io.Writer, rules *ruleset.RuleSet, figures []scoring.RuleScore) {
	if card := scorecard.Of(rules); card != nil {
		printScorecard(out, rules, card)
		printBands(out, rules, card, figures)
		return
	}
	fmt.Fprintf(out, "%s with %s; the first that matches decides\n", figure.Of(len(rules.Rules), "rule"), figure.Of(rules.Conditions(), "condition"))
	width := 0
	for _, r := range rules.Rules {
		width = max(width, len([]rune(phrase.Printable(r.ID))))
	}
	for position, counted := range figures {
		rule, then, record := rules.Rule(position), "otherwise", ""
		margin, word := phrase.Printable(rule.ID), "if"
		for _, t := range rule.When {
			fmt.Fprintf(out, "  %-*s  %s %s\n", width, margin, word, rules.Words(t))
			margin, word, then = "", "and", "then"
		}
		if rule.Counts != nil {
			record = "   [" + trackRecord(counted) + "]"
		}
		fmt.Fprintf(out, "  %-*s  %s %s%s\n", width, "", then, phrase.Printable(rule.Then), record)
	}
}

func printScorecard(out io.Writer, rules *ruleset.RuleSet, card *scorecard.Card) {
	direction := "more"
	if rules.Target.Descending {
		direction = "fewer"
	}
	fmt.Fprintf(out, "A scorecard with %s; %s points mean more likely %s\n", figure.Of(rules.Conditions(), "condition"), direction, phrase.Printable(rules.Target.Positive))
	if card.Scale != "" {
		fmt.Fprintln(out, card.Scale)
	}
	if card.Base != 0 {
		fmt.Fprintf(out, "  Base\n    %5d  every record\n", card.Base)
	}
	for _, group := range card.Groups {
		if reason := strings.TrimSpace(group.ReasonCode + " " + phrase.Printable(group.Reason)); reason != "" {
			group.Name += "   [" + reason + "]"
		}
		fmt.Fprintf(out, "  %s\n", group.Name)
		for _, line := range group.Lines {
			if line.IsSpecial {
				line.When += " (special)"
			}
			if line.Reason != "" {
				line.When += "   [" + phrase.Printable(line.Reason) + "]"
			}
			fmt.Fprintf(out, "    %5s  %s\n", line.FormatPoints(), line.When)
		}
	}
}

func printBands(out io.Writer, rules *ruleset.RuleSet, card *scorecard.Card, figures []scoring.RuleScore) {
	fmt.Fprintln(out, "\nBands; the first that matches decides")
	printTable(out, func(table io.Writer) {
		fmt.Fprintf(table, "  Rule\tScore\tDecides\tRows\tRate of %s\n", phrase.Printable(rules.Target.Positive))
		for position, counted := range figures {
			rule, when := rules.Rule(position), card.Bands[position]
			if when == "" {
				var words []string
				for _, t := range rule.When {
					words = append(words, rules.Words(t))
				}
				when = "any, if " + strings.Join(words, ", and ")
			}
			rows, rate := "-", "-"
			if counted.Rows > 0 {
				rows, rate = figure.Count(counted.Rows), figure.WithInterval(counted.Rate, counted.RateInterval)
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s\n", phrase.Printable(rule.ID), strings.TrimSuffix(when, ", if "), phrase.Printable(rule.Then), rows, rate)
		}
	})
}

// printTable lines up the cells that fill ends with tabs. Out is a buffer, which cannot fail.
func printTable(out io.Writer, fill func(table io.Writer)) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fill(table)
	_ = table.Flush()
}
