package cli

import (
	"fmt"
	"io"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/phrase"
)

// printGate puts the objective first, so that no other metric passes for the verdict.
func printGate(w io.Writer, g *app.Gate, labelled int64) {
	positive := phrase.Printable(g.Positive)
	verdict := "no worse"
	switch {
	case g.OverRate:
		verdict = "worse, as it flags too many"
	case g.Worse:
		verdict = "worse"
	}
	heading := "\nThe old file aims at %s. On %s, the new one is %s.\n"
	if g.AimFrom == app.AimFromFlags {
		heading = "\nThe aim is %s. On %s, the new file is %s.\n"
	}
	fmt.Fprintf(w, heading, g.Objective, figure.Of(labelled, "labelled row"), verdict)
	line := func(name string, change *scoring.Change) {
		if change != nil {
			fmt.Fprintf(w, "  %s: %s\n", name, change)
		}
	}
	line(map[scoring.Metric]string{
		scoring.Accuracy: "Accuracy", scoring.WeightedAccuracy: "Accuracy with the costs", scoring.F1: "F1 of " + positive, scoring.Recall: "Recall within that rate",
	}[g.Metric], g.OnAim)
	line("Recall of "+positive, g.Recall)
	line("Precision of "+positive, g.Precision)
	line("Share flagged as "+positive, g.Flagged)
	if f := g.AUC; f != nil {
		fmt.Fprintf(w, "  AUC: from %.3f to %.3f (%+.3f; 95%% interval %+.3f to %+.3f)\n", f.Old, f.New, f.Difference, f.Interval[0], f.Interval[1])
	}
	if g.Metric != scoring.Accuracy {
		line("Accuracy", g.Accuracy)
	}
	if g.AimFrom == app.AimFromTable {
		fmt.Fprintln(w, "  That aim is not recorded in the file; it is the one that generate would choose for this table.")
	}
}
