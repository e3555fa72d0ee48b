package browser_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/ruleset/analysis"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

const creditPolicy = `format: 2
name: "credit"
target: {column: "Status", classes: ["good", "bad"], positive: "bad", score: risk}
features:
  - {name: age, type: number}
  - {name: amount, type: number}
  - {name: price, type: number}
  - {name: income, column: "Yearly income", type: number}
  - {name: records, type: boolean}
  - {name: opened, type: date}
  - {name: applied, type: date}
  - {name: ltv, formula: amount / price}
  - {name: tenure, formula: 'days(opened, applied)'}
  - name: risk
    points:
      - {id: p1, when: records == true, add: 45, reason: "Adverse records"}
      - {id: p2, when: ltv >= 0.8 and tenure < 365, add: 20}
      - {id: p3, when: income >= 90000, add: -15}
      - {id: p4, when: income >= 40000, add: -10}
      - {id: p5, when: ltv > 0.6, add: 12}
rules:
  - {id: minor, when: age < 18, then: "bad", counts: {"good": 1, "bad": 9}}
  - {id: high, when: risk >= 45, then: "bad", counts: {"good": 120, "bad": 260}}
  - {id: middle, when: risk >= 10, then: "good", counts: {"good": 410, "bad": 130}}
default: {then: "good", counts: {"good": 2600, "bad": 190}}
`

func (w *workshop) saveCredit(t *testing.T) {
	w.save(t, "credit.yaml", creditPolicy)
	w.saveTable(t, "credit.csv", "age,amount,price,Yearly income,records,opened,applied,Status", 1500, func(_ int, r *rand.Rand) string {
		amount, income, records, status := 2000+r.IntN(8000), 10000+r.IntN(100000), r.IntN(6) == 0, "good"
		if r.Float64() < either(records, 0.5, 0.05)+float64(amount)/float64(income)/2 {
			status = "bad"
		}
		return fmt.Sprintf("%d,%d,10000,%d,%t,%d-03-%02d,2024-06-01,%s", 17+r.IntN(50), amount, income, records, 2020+r.IntN(5), 1+r.IntN(28), status)
	})
}

func (w *workshop) formsScore(t *testing.T) {
	w.saveCredit(t)
	record := map[string]string{
		"age": "30", "amount": "$8,000", "price": "10000", "Yearly income": "41000", "records": "yes", "opened": "2023-03-02", "applied": "2024-02-29",
	}
	w.onBothPages(t, "credit.yaml", "credit.csv", func(t *testing.T, tab *tab) {
		got := tab.enter(t, record, map[string]string{"price": "0", "records": "no"}, record)
		if scores := []string{got[0].Score, got[1].Score}; !slices.Equal(scores, []string{"67", "-10"}) || got[0].Rule != "high" {
			t.Errorf("the answers are %+v", got)
		}
		tab.wantText(t, "#answer", "The probability of bad is 68.3%")
		if pulls := pullsAmong(got[0].Points); len(pulls) != 4 || pulls[0] != "Adverse records: records is true: +45 points, against 0 when false" {
			t.Errorf("the reasons are %q", pulls)
		}

		call[bool](t, tab, `() => { const calendar = document.querySelector("[type=date]"); calendar.value = "2023-03-01";
			return calendar.dispatchEvent(new Event("input", {bubbles: true})) }`, nil)
		tab.await(t, "#score", "47") // 365 days, with the leap day
		tab.wantEntries(t, map[string]string{"opened": "2023-03-01"})

		tab.wantText(t, "#formulas", "the number of days from opened to applied")
		tab.wantText(t, "#scorecard", "under 400000at least 40000 and under 90000-10at least 90000-25")
		tab.wantText(t, "#rules", "risk is at least 10 and under 45")
		tab.wantSound(t)
	})
}

func pullsAmong(reasons []string) []string {
	return slices.DeleteFunc(slices.Clone(reasons), func(reason string) bool { return !strings.Contains(reason, ", against ") })
}

// reportGivesReasons holds the reasons for a score to those of explain. Only the spelling of an extreme value may differ.
func (w *workshop) reportGivesReasons(t *testing.T) {
	compared := 0
	for seed := range uint64(4) {
		rules := w.saveWithOneRow(t, rulesettest.Rules(seed, rulesettest.Options{Rules: 4, Features: 8, Formulas: 2, Points: 16, Scaled: true}))
		tab := w.openReport(t, "report", "--rules", "random.yaml", "--data", "random.csv", "--out", "page.html")
		records, explainer := rulesettest.Records(seed, rules, 100), analysis.NewExplainer(rules)
		var typed []map[string]string
		for _, record := range records {
			typed = append(typed, typedRecord(rules, record))
		}
		value := regexp.MustCompile(` is \S*: `)
		for i, answer := range tab.enter(t, typed...) {
			got, want := strings.Join(pullsAmong(answer.Points), "\n"), strings.Join(pullsAmong(explainer.Reasons(records[i])), "\n")
			if value.ReplaceAllString(got, "") != value.ReplaceAllString(want, "") {
				t.Fatalf("seed %d: for %q the page gives\n%s\nwant\n%s", seed, typed[i], got, want)
			}
			compared += len(pullsAmong(answer.Points))
		}
	}
	if compared < 200 {
		t.Errorf("only %d reasons were compared", compared)
	}
}

func (w *workshop) reportRanks(t *testing.T) {
	w.saveCredit(t)
	var score scoring.Score
	must(t, json.Unmarshal([]byte(w.output(t, "score", "--rules", "credit.yaml", "--data", "credit.csv", "--json")), &score))
	tab := w.openReport(t, "report", "--rules", "credit.yaml", "--data", "credit.csv", "--out", "page.html")
	tab.wantText(t, ".figures", fmt.Sprintf("%.3f%.3f to %.3f", score.AUC, score.AUCInterval[0], score.AUCInterval[1]))
	tab.wantText(t, "#ranking", fmt.Sprintf("Gini, %.3f", score.Gini))
	tab.wantText(t, "#ranking", fmt.Sprintf("KS, %.3f", score.KS))
	tab.wantText(t, "#ranking table", fmt.Sprintf("20%%%s%.2f", figure.Percent(score.Gains[1].Caught), score.Gains[1].Lift))
	tab.wantText(t, "#gains", "the top 20% catch "+figure.Percent(score.Gains[1].Caught))
	tab.wantText(t, "#rates", "high: stated 68.3%, observed "+figure.Percent(score.ByRule[1].Rate))
	tab.wantText(t, "#scores", "≥45")
	if charts := call[int](t, tab, `() => document.querySelectorAll("#scores svg").length`, nil); charts != 2 {
		t.Errorf("the score has %d charts, want one for each class", charts)
	}
	drawn := call[[]string](t, tab, `() => [...document.querySelectorAll("#columns figure:has(rect)")].map(figure => figure.textContent)`, nil)
	if !strings.Contains(drawn[0]+drawn[1], "amount divided by price") {
		t.Errorf("the most tested features are drawn as %.100q", drawn)
	}
	tab.wantSound(t)
}
