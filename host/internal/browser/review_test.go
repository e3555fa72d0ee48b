package browser_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/scoring"
)

func (w *workshop) checkTrainingRowCount(t *testing.T) {
	w.saveRisks(t, "train.csv", 400, 60)
	_, tab := w.generate(t, "--data", "train.csv", "--validate", "holdout:0.25")
	tab.wantText(t, "header p:not(.kicker)", "learned from 300 of the 400 rows")
	tab.wantText(t, "#answer", "(training rows, unless they were counted again); the confidence adds two rows")
	_, tab = w.generate(t, "--data", "train.csv")
	tab.wantText(t, "header p:not(.kicker)", "learned from 400 rows")
}

func (w *workshop) checkCalibrationCaption(t *testing.T) {
	w.saveRisks(t, "train.csv", 1000, 60)
	_, tab := w.generate(t, "--data", "train.csv", "--positive", "bad")
	tab.wantText(t, "#rates figcaption", "Every stated rate lies within its interval")
	w.saveRisks(t, "later.csv", 1000, 30)
	tab = w.openReport(t, "report", "--rules", "learned.yaml", "--data", "later.csv", "--out", "page.html")
	tab.wantText(t, "#rates figcaption", "They differ by more than chance: r1 states")
}

func (w *workshop) checkSizeChartCountsFormulas(t *testing.T) {
	w.saveCredit(t)
	w.save(t, "list.yaml", `format: 2
target: {column: Status, classes: [good, bad]}
features: [{name: amount, type: number}, {name: price, type: number}, {name: ltv, formula: amount / price}]
rules: [{when: ltv > 0.9, then: bad}, {when: amount < 3000, then: good}, {when: ltv > 0.8, then: bad}]
default: {then: good}`)
	tab := w.openReport(t, "report", "--rules", "list.yaml", "--data", "credit.csv", "--out", "page.html")
	tab.wantText(t, "header", "with 5 conditions")
	tab.wantText(t, "#growth", "up to r1, 3 conditions")
	tab.wantText(t, "#growth", "up to r3, 5 conditions")
}

func (w *workshop) checkCardShowsReasons(t *testing.T) {
	w.saveCredit(t)
	w.onBothPages(t, "credit.yaml", "credit.csv", func(t *testing.T, tab *tab) { tab.wantText(t, "#scorecard", "trueAdverse records+45") })
}

func (w *workshop) checkScaledCard(t *testing.T) {
	w.saveCredit(t)
	w.save(t, "scaled.yaml", `format: 3
target: {column: Status, classes: [good, bad], positive: bad, score: points, score_order: descending, calibration: {intercept: 16.882, slope: -0.034657}}
features:
  - {name: amount, type: number, range: [0, 10000], special: [-9], reason_code: R01, reason: <b>Large</b> loan}
  - {name: age, type: number}
  - {name: points, base: 600, points: [{when: amount >= 6000, add: -25}, {when: amount == -9, add: -40}, {when: age < 25, add: -10}]}
rules: [{id: decline, when: points < 580, then: bad}]
default: {then: good}`)
	w.onBothPages(t, "scaled.yaml", "credit.csv", func(t *testing.T, tab *tab) {
		answer := tab.enter(t, map[string]string{"amount": "-9", "age": "22"})[0]
		for _, expected := range []string{
			"R01 <b>Large</b> loan: amount is -9: -40 points, against 0 when under 6000", "base: 600", "amount is -9: -40", "age is 22: -10", "in all: 550",
		} {
			if !slices.Contains(answer.Points, expected) {
				t.Errorf("%q is not among %q", expected, answer.Points)
			}
		}
		if text := call[string](t, tab, `() => document.querySelector("#answer").textContent`, nil); strings.Contains(text, "usual range") {
			t.Errorf("a special value is doubted: %s", text)
		}
		tab.wantText(t, "#answer", "The probability of bad is 10.2%")
		tab.wantText(t, "#scorecard", "starts with 600 points")
		tab.wantText(t, "#scorecard", "R01 <b>Large</b> loan-9 special-40")
		tab.wantSound(t)
	})
	tab := w.openReport(t, "report", "--rules", "scaled.yaml", "--data", "credit.csv", "--out", "page.html")
	tab.wantText(t, "#cutoffs", "Score under")
	tab.wantText(t, "#rates", "decline: stated 4.")
}

func (w *workshop) checkMissingValueNote(t *testing.T) {
	w.saveCredit(t)
	record := map[string]string{
		"age": "30", "amount": "7000", "price": "10000", "Yearly income": "20000", "records": "", "opened": "2020-03-02", "applied": "2024-02-29",
	}
	const note = "with a value for records, the decision could be bad"
	w.onBothPages(t, "credit.yaml", "credit.csv", func(t *testing.T, tab *tab) {
		answers := tab.enter(t, record, map[string]string{"age": "17"}, map[string]string{"age": "30", "records": "no", "Yearly income": ""})
		if !slices.Contains(answers[0].Points, note) {
			t.Errorf("no note among %q", answers[0].Points)
		}
		for _, answer := range answers[1:] {
			if slices.ContainsFunc(answer.Points, func(point string) bool { return strings.HasPrefix(point, "with a value") }) {
				t.Errorf("a missing value that decides nothing has a note: %q", answer.Points)
			}
		}
	})
}

func (w *workshop) checkCutoffsAndReview(t *testing.T) {
	w.saveCredit(t)
	var scored app.Scored
	must(t, json.Unmarshal([]byte(w.output(t, "score", "--rules", "credit.yaml", "--data", "credit.csv", "--json")), &scored))
	current := scored.Cutoffs[slices.IndexFunc(scored.Cutoffs, func(c scoring.Cutoff) bool { return c.Current })]
	tab := w.openReport(t, "report", "--rules", "credit.yaml", "--data", "credit.csv", "--out", "page.html")
	tab.wantText(t, "#cutoffs .current", "45 current"+figure.Percent(current.Flagged)+figure.Percent(current.Recall))
	group := scored.Scorecard[0]
	tab.wantText(t, "#review caption", group.FormatInformationValue())
	tab.wantText(t, "#review tbody", figure.Count(group.Lines[0].Rows)+figure.FormatOptionalPercent(group.Lines[0].PositiveRate)+group.Lines[0].FormatEvidence())
	tab.wantSound(t)
}

func (w *workshop) checkMatrixFitsDesktop(t *testing.T) {
	classes := []string{"compensated_hypothyroidism", "negative_on_every_assay", "primary_hypothyroidism", "secondary_hypothyroidism"}
	w.save(t, "classes.yaml", fmt.Sprintf("format: 1\ntarget: {column: class, classes: [%s]}\nfeatures: [{name: x, type: number}]\n"+
		"rules: [{when: x > 0, then: %s}]\ndefault: {then: %s}\n", strings.Join(classes, ", "), classes[0], classes[1]))
	w.saveTable(t, "classes.csv", "x,class", 100, func(i int, r *rand.Rand) string { return fmt.Sprint(r.IntN(2), ",", classes[i%4]) })
	tab := w.openReport(t, "report", "--rules", "classes.yaml", "--data", "classes.csv", "--out", "page.html")
	for _, width := range []int64{1280, 800} {
		must(t, chromedp.Do(tab.ctx, chromedp.EmulateViewport(width, 800)))
		const getOverflow = `() => Math.round(document.querySelector(".matrix").getBoundingClientRect().right -
			Math.min(innerWidth, document.querySelector("#confusion").getBoundingClientRect().right))`
		if overflow := call[int](t, tab, getOverflow, nil); overflow > 0 {
			t.Errorf("at %d pixels, the matrix is %d pixels too wide", width, overflow)
		}
	}
}

func (w *workshop) checkDriftSection(t *testing.T) {
	w.saveRisks(t, "train.csv", 1000, 60)
	w.output(t, "generate", "--data", "train.csv", "--points", "--out", "learned.yaml")
	for name, header := range map[string]string{"labelled.csv": "debt,size,class", "unlabelled.csv": "debt,size,<b>other"} {
		w.saveTable(t, name, header, 500, func(i int, r *rand.Rand) string {
			return fmt.Sprint(40+r.IntN(60), ",3,", []string{"good", "bad"}[i%2])
		})
		psi := regexp.MustCompile(`debt +(\S+) +large`).FindStringSubmatch(w.output(t, "score", "--rules", "learned.yaml", "--data", name, "--reference", "train.csv"))
		if psi == nil {
			t.Fatalf("%s: score reports no large shift of debt", name)
		}
		tab := w.openReport(t, "report", "--rules", "learned.yaml", "--data", name, "--reference", "train.csv", "--out", "page.html")
		tab.wantText(t, "#drift", "debt"+psi[1]+"large")
		tab.wantText(t, "#drift", "500 rows of "+name)
		tab.wantText(t, "#rules", "points is")
		tab.onPhone(t)
		if width := call[int](t, tab, `() => document.documentElement.scrollWidth`, nil); width > 390 || tab.troubles() != "" {
			t.Errorf("%s: the page is %d pixels wide; %s", name, width, tab.troubles())
		}
	}
}
