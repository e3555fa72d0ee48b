package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

func printScore(out io.Writer, s *app.Scored, target *ruleset.Target) {
	if s.Score != nil {
		printLabelledScore(out, s, target)
	}
	if s.Result == nil {
		return
	}
	if s.Score != nil {
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "Drift of %s against %s of the reference\n", figure.Of(s.CurrentRows, "row"), figure.Count(s.ReferenceRows))
	printTable(out, func(table io.Writer) {
		fmt.Fprint(table, "  Distribution of\tPSI\tShift\tLargest change\n")
		for _, shift := range s.Shifts {
			fmt.Fprintf(table, "  %s\t%.3f\t%s\t%s\n", shift.GetTitle(), shift.PSI, shift.GetLevel(), shift.GetLargestChange())
		}
	})
}

func printLabelledScore(out io.Writer, s *app.Scored, target *ruleset.Target) {
	fmt.Fprintf(out, "Scored on %s\n", figure.Of(s.Rows, "row"))
	printHeadline(out, s.Score)
	if s.PSI != nil {
		fmt.Fprintf(out, "  PSI        %.3f: the rules' shares of the rows %s their counts\n", *s.PSI, describePSI(*s.PSI))
	}
	printTable(out, func(table io.Writer) {
		printClasses(table, s.Score)
		fmt.Fprint(table, "\nRule\tDecides\tRows\tRight\tPrecision\n")
		for _, r := range s.ByRule {
			precision := "-"
			if r.Rows > 0 {
				precision = figure.WithInterval(r.Precision, r.Interval)
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", phrase.Printable(r.Rule), phrase.Printable(r.Then), figure.Count(r.Rows), figure.Count(r.Right), precision)
		}
	})
	printGains(out, s.Score, "")
	printCutoffs(out, s, target)
	printReview(out, s)
	printGroups(out, s)
}

func printCutoffs(out io.Writer, s *app.Scored, target *ruleset.Target) {
	if s.Cutoffs == nil {
		return
	}
	side := "from it up"
	if target.Descending {
		side = "below it"
	}
	printTable(out, func(table io.Writer) {
		fmt.Fprintf(table, "\nCut-off\tFlagged %s\tRecall\tRate of %s in the rest\n", side, phrase.Printable(s.Positive))
		for _, c := range s.Cutoffs {
			label := phrase.Number(c.Score)
			if c.Current {
				label += " (current)"
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", label, figure.Percent(c.Flagged), figure.Percent(c.Recall), figure.Percent(c.UnflaggedPositiveRate))
		}
	})
}

// printReview puts each line's description last, since it may be long.
func printReview(out io.Writer, s *app.Scored) {
	for _, group := range s.Scorecard {
		fmt.Fprintf(out, "\n%s\n", strings.TrimSuffix(group.Name+": "+group.FormatInformationValue(), ": "))
		printTable(out, func(table io.Writer) {
			fmt.Fprintf(table, "  Points\tRows\tRate of %s\tWoE\tValues\n", phrase.Printable(s.Positive))
			for _, line := range group.Lines {
				fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s\n", line.FormatPoints(), figure.Count(line.Rows), figure.FormatOptionalPercent(line.PositiveRate), line.FormatEvidence(), line.When)
			}
		})
	}
}

// describePSI reads a PSI by the bounds that are usual in credit scoring.
func describePSI(psi float64) string {
	switch {
	case psi < scoring.ModeratePSI:
		return "are much as in"
	case psi < scoring.LargePSI:
		return "have shifted from"
	}
	return "have shifted far from"
}

func printClasses(table io.Writer, s *scoring.Score) {
	const widest = 12 // classes; the matrix of more is only in the JSON
	columns := s.Classes
	if len(columns) > widest {
		columns = nil
	}
	fmt.Fprint(table, "\nClass\tRows\tPrecision\tRecall")
	for _, class := range columns {
		fmt.Fprintf(table, "\tDecided %s", phrase.Printable(class.Class))
	}
	for i, class := range s.Classes {
		fmt.Fprintf(table, "\n%s\t%s\t%s\t%s", phrase.Printable(class.Class), figure.Count(class.Rows),
			rateOf(class.Precision, class.Decided), rateOf(class.Recall, class.Rows))
		for _, weight := range s.Confusion[i][:len(columns)] {
			fmt.Fprintf(table, "\t%s", figure.Count(weight))
		}
	}
	fmt.Fprintln(table)
}

func rateOf(share float64, rows int64) string {
	if rows == 0 {
		return "-"
	}
	return figure.Percent(share)
}

func printGains(out io.Writer, s *scoring.Score, indent string) {
	if s.Ranking == nil {
		return
	}
	printTable(out, func(table io.Writer) {
		fmt.Fprintf(table, "\n%sGains\tShare of %s caught\tLift\tRate in this tenth\n", indent, phrase.Printable(s.Positive))
		for _, g := range s.Gains {
			fmt.Fprintf(table, "%sTop %.0f%%\t%s\t%.2f\t%s\n", indent, 100*g.Share, figure.Percent(g.Caught), g.Lift, figure.Percent(g.Rate))
		}
	})
}

func printGroups(out io.Writer, s *app.Scored) {
	if s.Groups == nil {
		return
	}
	rate := func(share *float64, interval scoring.Interval) string {
		if share == nil {
			return "-"
		}
		return figure.WithInterval(*share, interval)
	}
	printTable(out, func(table io.Writer) {
		fmt.Fprintf(table, "\n%s\tRows\tFlagged as %s\tFalse positives\tFalse negatives\tAUC\n", phrase.Printable(s.By), phrase.Printable(s.Positive))
		for _, g := range s.Groups {
			auc := "-"
			if g.AUC != nil {
				auc = aucWords(*g.AUC, g.AUCInterval)
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", phrase.Printable(g.Group), figure.Count(g.Rows), figure.WithInterval(g.Flagged, g.FlaggedInterval),
				rate(g.FalsePositiveRate, g.FalsePositiveInterval), rate(g.FalseNegativeRate, g.FalseNegativeInterval), auc)
		}
	})
	if d := s.Disparity; d != nil {
		fmt.Fprintf(out, "The ratio of the lowest share flagged (%s) to the highest (%s) is %.2f.\n", phrase.Printable(d.Lowest), phrase.Printable(d.Highest), d.Ratio)
	}
}
