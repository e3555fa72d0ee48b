package browser_test

import (
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
)

// applicant is declined by the loans policy's rule high-debt.
var applicant = map[string]string{
	"Yearly income": "52000", "debt_ratio": "0.46", "credit_score": "640", "amount": "9000", "job": "nurse", "home_owner": "false",
}

// An answer is what the form shows for a record.
type answer struct {
	Decision, Rule string
	Score          string
	Points         []string // of all its lists
	Record         map[string]any
	Wrong, Remarks []string // the labels of the fields marked as wrong, and all remarks on fields
}

const boxes = `Object.fromEntries([...document.querySelectorAll("#fields label[for]")].map(label => [label.textContent, label.control]))`

// enter fills in each record by the fields' labels, leaving other fields as they are.
func (tab *tab) enter(t *testing.T, records ...map[string]string) []answer {
	t.Helper()
	return call[[]answer](t, tab, `async records => {
		const boxes = `+boxes+`, shown = document.querySelector("#answer"), answers = [];
		const text = selector => shown.querySelector(selector)?.textContent;
		for (const record of records) {
			for (const label in record) if (boxes[label]) boxes[label].value = record[label];
			await new Promise(done => {
				const observer = new MutationObserver(() => done(observer.disconnect()));
				observer.observe(shown, {childList: true});
				document.querySelector("#form").dispatchEvent(new Event("input"));
			});
			answers.push({
				Decision: text("#decision"), Rule: text("#rule"), Score: text("#score"), Record: JSON.parse(text("pre") ?? "null"),
				Points: [...shown.querySelectorAll("li")].map(point => point.textContent),
				Wrong: Object.keys(boxes).filter(label => boxes[label].ariaInvalid === "true"),
				Remarks: [...document.querySelectorAll(".remark:not(:empty)")].map(remark => remark.textContent),
			});
		}
		return answers;
	}`, records)
}

// retype replaces a field's text by pressing keys.
func (tab *tab) retype(t *testing.T, label, text string) {
	t.Helper()
	call[bool](t, tab, `label => { const box = `+boxes+`[label]; box.focus(); box.select(); return true }`, label)
	must(t, chromedp.Do(tab.ctx, chromedp.KeyEvent(text)))
}

func (tab *tab) wantEntries(t *testing.T, want map[string]string) {
	t.Helper()
	got := call[map[string]string](t, tab, `() => Object.fromEntries(Object.entries(`+boxes+`).map(([label, box]) => [label, box.value]))`, nil)
	for label, text := range want {
		if got[label] != text {
			t.Errorf("the field %s holds %q, want %q", label, got[label], text)
		}
	}
}

// onBothPages runs a test on the report, and on the service's page.
func (w *workshop) onBothPages(t *testing.T, rules, data string, test func(*testing.T, *tab)) {
	t.Run("report", func(t *testing.T) {
		test(t, w.openReport(t, "report", "--rules", rules, "--data", data, "--out", "page.html"))
	})
	t.Run("service", func(t *testing.T) { test(t, w.open(t, w.serve(t, rules))) })
}

func (w *workshop) formsKeepText(t *testing.T) {
	w.saveMarkup(t)
	w.onBothPages(t, "markup.yaml", "markup.csv", func(t *testing.T, tab *tab) {
		shop := "</title></script>" + script
		tab.enter(t, map[string]string{shop: "plain", "amount": script})
		tab.wantText(t, "#answer", script)
		tab.enter(t, map[string]string{shop: script, "amount": "10"})
		for _, selector := range []string{"title", "h1", ".when", ".reason", "#fields label", "#fields select", "#answer"} {
			tab.wantText(t, selector, script)
		}
		tab.wantText(t, ".then", image)
		tab.wantText(t, "#decision", image)
		tab.wantSound(t)
	})
}

func (w *workshop) formsTakeTyping(t *testing.T) {
	w.onBothPages(t, loans(t, "policy.yaml"), loans(t, "loans.csv"), func(t *testing.T, tab *tab) {
		tab.enter(t, applicant, map[string]string{"debt_ratio": "0.2", "amount": "30000"})
		tab.wantText(t, "#decision", "approved")
		tab.wantText(t, "#answer", "poor-credit")

		tab.retype(t, "job", "surgeon") // a list would pick "student", who is declined
		tab.await(t, "#answer", `"surgeon" is not a known value of job`)
		tab.wantText(t, "#decision", "approved")

		call[bool](t, tab, `() => { const list = document.querySelector("select"); list.value = "student";
			return list.dispatchEvent(new Event("input", {bubbles: true})) }`, nil)
		tab.await(t, "#rule", "no-salary")
		tab.wantEntries(t, map[string]string{"job": "student"})

		tab.retype(t, "credit_score", " 54.5\r")
		tab.await(t, "#answer", "54.5 is outside the usual range of credit_score, 450 to 850")
		tab.wantText(t, "#answer", "declined by rule poor-credit, with a confidence of 95.4%. It was right on 250 of 261 rows counted in the rule file; the confidence adds two rows")

		got := tab.enter(t, map[string]string{"credit_score": "five", "amount": "1e999", "home_owner": "perhaps"})[0]
		if got.Decision != "" || len(got.Remarks) != 3 || !slices.Equal(got.Wrong, []string{"credit_score", "amount", "home_owner"}) {
			t.Errorf("three wrong fields give %+v", got)
		}
		modes := call[[]string](t, tab, `() => Object.values(`+boxes+`).map(box => box.inputMode)`, nil)
		if want := []string{"decimal", "decimal", "decimal", "decimal", "", ""}; !slices.Equal(modes, want) {
			t.Errorf("the keyboards are %q, want %q", modes, want)
		}
		tab.wantSound(t)
	})
}

func (w *workshop) formsSurviveBack(t *testing.T) {
	w.onBothPages(t, loans(t, "policy.yaml"), loans(t, "loans.csv"), func(t *testing.T, tab *tab) {
		tab.enter(t, applicant)
		must(t, chromedp.Do(tab.ctx, chromedp.Click(chromedp.CSS("button"))))
		// A page that listens for unload is loaded anew, and not taken from the browser's memory.
		call[bool](t, tab, `() => { addEventListener("unload", () => {}); return true }`, nil)
		must(t, chromedp.Do(tab.ctx, chromedp.Navigate("data:text/html,elsewhere")))
		call[bool](t, tab, `() => { setTimeout(() => history.back()); return true }`, nil)
		tab.await(t, "#rule", "high-debt")
		tab.wantEntries(t, applicant)
		if address := call[string](t, tab, `() => location.search + location.hash`, nil); address != "" {
			t.Errorf("the address holds %s", address)
		}
	})
}
