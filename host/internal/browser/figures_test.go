package browser_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// saveTable writes a CSV file whose lines come from row.
func (w *workshop) saveTable(t *testing.T, name, header string, rows int, row func(i int, r *rand.Rand) string) {
	lines, r := []string{header}, rand.New(rand.NewPCG(1, uint64(rows)))
	for i := range rows {
		lines = append(lines, row(i, r))
	}
	w.save(t, name, strings.Join(lines, "\n")+"\n")
}

// saveRisks writes noisy rows, of which more are bad the lower the bar is.
func (w *workshop) saveRisks(t *testing.T, name string, rows int, bar float64) {
	w.saveTable(t, name, "debt,size,class", rows, func(_ int, r *rand.Rand) string {
		debt, class := r.IntN(100), "good"
		if float64(debt)+20*r.NormFloat64() > bar {
			class = "bad"
		}
		return fmt.Sprintf("%d,%d,%s", debt, 1+r.IntN(9), class)
	})
}

// generate returns what the command printed, and its report.
func (w *workshop) generate(t *testing.T, args ...string) (string, *tab) {
	t.Helper()
	printed := w.output(t, append([]string{"generate", "--out", "learned.yaml", "--report", "page.html"}, args...)...)
	return printed, w.open(t, w.fileURL("page.html"))
}

func (w *workshop) reportLeadsAsGenerate(t *testing.T) {
	w.saveRisks(t, "train.csv", 400, 60)
	w.saveRisks(t, "test.csv", 200, 90)
	printedAs := map[string]string{
		"#basis": `(?m)^((?:Not v|V)alidated.*)$`, "#precision": `Precision +(\S+)`, "#recall": `Recall +(\S+)`, "#auc": `AUC +(\S+)`,
		"#accuracy": `Accuracy +(\S+)`, "#balanced": `over the classes, (\S+)`, "#baseline": `Baseline +(\S+%)`, "#ranking p": `Gini (\S+),`,
		".matrix tbody": `Recall +(\S+)`,
	}
	for _, mode := range []string{"--validate=none", "--validate=auto", "--validate=folds:3", "--validate=holdout:0.3", "--validate=last:0.3", "--test=test.csv", "--group=size"} {
		t.Run(mode, func(t *testing.T) {
			printed, tab := w.generate(t, "--data", "train.csv", "--positive", "bad", mode)
			for selector, pattern := range printedAs {
				found := regexp.MustCompile(pattern).FindStringSubmatch(printed)
				if found == nil {
					t.Fatalf("generate printed no %s:\n%s", pattern, printed)
				}
				tab.wantText(t, selector, found[1])
			}
			for _, selector := range []string{"#rules h2", "#growth h2", "#columns h2", "#scores h3"} {
				tab.wantText(t, selector, "training rows")
			}
			if mode != "--validate=none" {
				tab.wantText(t, "#confusion h2", "validated")
			}
		})
	}
}

func (w *workshop) reportWarns(t *testing.T) {
	w.saveTable(t, "noise.csv", "x,class", 300, func(_ int, r *rand.Rand) string { return fmt.Sprint(r.IntN(50), ",", r.IntN(2)) })
	printed, tab := w.generate(t, "--data", "noise.csv", "--aim", "accuracy")
	tab.wantText(t, "header .notice", regexp.MustCompile(`Nothing .*|$`).FindString(printed))
	tab.wantText(t, "header .notice", "beats the commonest class")

	w.saveTable(t, "leak.csv", "x,paid,class", 300, func(_ int, r *rand.Rand) string {
		class := r.IntN(2)
		return fmt.Sprint(r.IntN(50), ",", 100*class+r.IntN(50), ",", class)
	})
	_, tab = w.generate(t, "--data", "leak.csv", "--validate", "none")
	tab.wantText(t, "header .notice", `"paid"`)
	tab.wantText(t, "header .notice", "--ignore")

	w.warnOfStaleCounts(t)
}

// warnOfStaleCounts edits the thresholds of the rules that were learned last.
func (w *workshop) warnOfStaleCounts(t *testing.T) {
	w.save(t, "edited.yaml", regexp.MustCompile(`paid (<|>=|<=|>) `).ReplaceAllString(w.read(t, "learned.yaml"), "paid $1 1"))
	w.onBothPages(t, "edited.yaml", "leak.csv", func(t *testing.T, tab *tab) {
		tab.enter(t, map[string]string{"paid": "3"})
		tab.wantText(t, "#answer", "no confidence")
		tab.wantText(t, "header", "score --update")
	})
}

func (w *workshop) reportNamesWeights(t *testing.T) {
	tab := w.openReport(t, "report", "--rules", loans(t, "policy.yaml"), "--data", loans(t, "loans.csv"), "--weight", "age", "--out", "page.html")
	tab.wantText(t, "#confusion", "Sums of weights")
	tab.wantText(t, "#rules .aside", "share of the weight")
	for _, selector := range []string{"#confusion", "#columns"} {
		if text := call[string](t, tab, `s => document.querySelector(s).textContent`, selector); strings.Contains(strings.ToLower(text), "rows") {
			t.Errorf("%s speaks of rows: %s", selector, text)
		}
	}
}
