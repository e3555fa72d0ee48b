package cli

import (
	"fmt"
	"io"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/phrase"
)

func aucWords(auc float64, interval scoring.Interval) string {
	return fmt.Sprintf("%.3f (%.3f to %.3f)", auc, interval[0], interval[1])
}

func trackRecord(r scoring.RuleScore) string {
	if r.Rows == 0 {
		return "0 rows"
	}
	return figure.Of(r.Rows, "row") + ", right on " + figure.WithInterval(r.Precision, r.Interval)
}

// printHeadline leads with precision and recall where a class is positive.
func printHeadline(out io.Writer, s *scoring.Score) {
	if class, found := s.Class(s.Positive); found {
		name := phrase.Printable(class.Class)
		fmt.Fprintf(out, "  Precision  %s of the %s decided as %s\n", figure.WithInterval(class.Precision, class.PrecisionInterval), figure.Of(class.Decided, "row"), name)
		fmt.Fprintf(out, "  Recall     %s of the %s whose class is %s\n", figure.WithInterval(class.Recall, class.RecallInterval), figure.Of(class.Rows, "row"), name)
		fmt.Fprintf(out, "  F1         %.3f\n", class.F1)
	}
	if s.Ranking != nil {
		fmt.Fprintf(out, "  AUC        %s; Gini %.3f, KS %.3f\n", aucWords(s.AUC, s.AUCInterval), s.Gini, s.KS)
	}
	fmt.Fprintf(out, "  Accuracy   %s; balanced over the classes, %s\n", figure.WithInterval(s.Accuracy, s.AccuracyInterval), figure.Percent(s.BalancedAccuracy))
	fmt.Fprintf(out, "  Baseline   %s, by always deciding %s\n", figure.Percent(s.Baseline), phrase.Printable(s.BaselineClass))
}
