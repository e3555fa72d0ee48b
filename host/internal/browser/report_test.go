package browser_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

const (
	script = `<script>alert(1)</script>`
	image  = `"><img src=absent.png onerror=alert(2)>`
)

// saveMarkup writes rules and a table that have markup in every kind of text.
func (w *workshop) saveMarkup(t *testing.T) {
	w.save(t, "markup.yaml", fmt.Sprintf(`format: 1
name: %[1]q
target: {column: %[2]q, classes: [%[2]q, "fine"]}
features:
  - {name: shop, column: %[3]q, type: category, values: [%[1]q, "plain"]}
  - {name: amount, type: number}
rules:
  - {id: odd, when: 'shop == %[1]q and amount >= 10', then: %[2]q, reason: %[1]q}
default: {then: "fine"}
`, script, image, "</title></script>"+script))
	rows := [][]string{{"</title></script>" + script, "amount", image}}
	for i := range 200 {
		rows = append(rows, []string{"plain", fmt.Sprint(i), "fine"}, []string{script, fmt.Sprint(i + 10), image})
	}
	var table strings.Builder
	must(t, csv.NewWriter(&table).WriteAll(rows))
	w.save(t, "markup.csv", table.String())
}

func (w *workshop) fileURL(name string) string {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(w.dir, name)), "/")
	return (&url.URL{Scheme: "file", Path: path}).String()
}

// openReport runs a command that writes page.html.
func (w *workshop) openReport(t *testing.T, args ...string) *tab {
	t.Helper()
	w.output(t, args...)
	return w.open(t, w.fileURL("page.html"))
}

func loans(t *testing.T, file string) string {
	path, err := filepath.Abs("../../../examples/loans/" + file)
	must(t, err)
	return path
}

func (w *workshop) openLoans(t *testing.T) *tab {
	return w.openReport(t, "report", "--rules", loans(t, "policy.yaml"), "--data", loans(t, "loans.csv"), "--out", "page.html")
}

// reportDecides holds the page's script to Match, and to each derived value.
func (w *workshop) reportDecides(t *testing.T) {
	for seed := range uint64(8) {
		options := rulesettest.Options{Rules: 5 + 5*int(seed), Features: 10, Awkward: seed > 0}
		if seed >= 3 {
			options.Formulas, options.Dates, options.Points = 8, 2, 12*int(seed%2)
		}
		rules := w.saveWithOneRow(t, rulesettest.Rules(seed, options))
		tab := w.openReport(t, "report", "--rules", "random.yaml", "--data", "random.csv", "--out", "page.html")
		records := rulesettest.Records(seed, rules, 250)
		typed := make([]map[string]string, len(records))
		for i, record := range records {
			typed[i] = typedRecord(rules, record)
		}
		for i, got := range tab.enter(t, typed...) {
			rule := rules.Rule(rules.Match(records[i]))
			if got.Decision != phrase.Printable(rule.Then) || got.Rule != phrase.Printable(rule.ID) {
				t.Fatalf("seed %d: the page answers %+v, want rule %q, for %q", seed, got, rule.ID, typed[i])
			}
			wantDerived(t, got.Points, rules, rules.Derive(records[i]))
		}
		tab.wantSound(t)
	}
}

func typedRecord(rules *ruleset.RuleSet, record ruleset.Record) map[string]string {
	typed := map[string]string{}
	for _, i := range rules.Used() {
		f, text := &rules.Features[i], phrase.Printable(record[i].Text)
		switch {
		case record[i].Present && f.Type == ruleset.Number:
			text = strconv.FormatFloat(record[i].Number, 'e', -1, 64)
		case record[i].Present && f.Type == ruleset.Date:
			text = ruleset.FormatDate(record[i].Number)
		}
		typed[phrase.Printable(f.Column)] = text
	}
	return typed
}

// wantDerived reads the last points of an answer, which give the derived features in order.
func wantDerived(t *testing.T, points []string, rules *ruleset.RuleSet, record ruleset.Record) {
	t.Helper()
	derived := slices.DeleteFunc(rules.Needed(), func(i int) bool { return !rules.Features[i].Derived() })
	for i, point := range points[len(points)-len(derived):] {
		want := record[derived[i]]
		got, err := strconv.ParseFloat(strings.TrimPrefix(point, rules.Label(derived[i])+" is "), 64)
		if (err == nil) != want.Present || got != want.Number {
			t.Fatalf("the page says %q, want %+v", point, want)
		}
	}
}

// saveWithOneRow writes the rules, and a table whose one row has only a class.
// It returns the rules as they are read back.
func (w *workshop) saveWithOneRow(t *testing.T, rules *ruleset.RuleSet) *ruleset.RuleSet {
	file, err := rules.Marshal()
	must(t, err)
	w.save(t, "random.yaml", string(file))
	header, row := []string{rules.Target.Column}, []string{rules.Default.Then}
	for _, feature := range rules.Features {
		if !feature.Derived() {
			header, row = append(header, feature.Column), append(row, "")
		}
	}
	var table strings.Builder
	must(t, csv.NewWriter(&table).WriteAll([][]string{header, row}))
	w.save(t, "random.csv", table.String())
	rules, err = ruleset.Parse(file)
	must(t, err)
	return rules
}

// onPaper lays the page out as on A4 within its margins.
func (tab *tab) onPaper(t *testing.T) {
	_, err := chromedp.Call(tab.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	must(t, err)
	must(t, chromedp.Do(tab.ctx, chromedp.EmulateViewport(688, 1000)))
}

func (w *workshop) reportPrints(t *testing.T) {
	tab := w.openLoans(t)
	if pdf, err := chromedp.Run(tab.ctx, chromedp.PrintToPDF()); err != nil || !bytes.HasPrefix(pdf, []byte("%PDF")) {
		t.Errorf("printing failed: %v", err)
	}
	tab.onPaper(t)
	const shown = `() => [...document.querySelectorAll("section")].filter(s => s.offsetHeight).map(s => s.id).join()`
	if got := call[string](t, tab, shown, nil); got != "rules,confusion,growth,columns,reading" {
		t.Errorf("the sections on paper are %s", got)
	}
}
