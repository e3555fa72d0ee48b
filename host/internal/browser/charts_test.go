package browser_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func (tab *tab) onPhone(t *testing.T) {
	must(t, chromedp.Do(tab.ctx, chromedp.EmulateViewport(390, 800)))
}

func (w *workshop) reportDrawsNetwork(t *testing.T) {
	w.saveMarkup(t)
	_, tab := w.generate(t, "--data", "markup.csv", "--validate", "none")
	tab.wantText(t, ".network", "</title></script><script>")
	tab.wantText(t, "#network .curve", "links left")
	for _, selector := range []string{".network", ".matrix", ".legend"} {
		tab.wantText(t, selector, image)
	}
	tab.wantSound(t)
	const smallest = `() => Math.min(...[...document.querySelectorAll(".network span, svg text")].map(label =>
		parseFloat(getComputedStyle(label).fontSize) * (label.getScreenCTM?.().a ?? 1)))`
	for medium, layOut := range []func(*testing.T){tab.onPhone, tab.onPaper} {
		layOut(t)
		if pixels := call[float64](t, tab, smallest, nil); pixels < 9 {
			t.Errorf("on medium %d, a label is %.1f pixels high", medium, pixels)
		}
	}
}

func (w *workshop) reportFitsMatrix(t *testing.T) {
	for classes, want := range map[int]string{2: "decided", 4: "decided", 9: "taken for"} {
		var names []string
		for i := range classes {
			names = append(names, fmt.Sprint("existing_credits_paid_back_", i))
		}
		w.save(t, "classes.yaml", fmt.Sprintf("format: 1\ntarget: {column: class, classes: [%s]}\nfeatures: [{name: x, type: number}]\n"+
			"rules: [{id: a, when: x > 0, then: %s}]\ndefault: {then: %s}\n", strings.Join(names, ", "), names[0], names[1]))
		w.saveTable(t, "classes.csv", "x,w,class", 100, func(i int, r *rand.Rand) string { return fmt.Sprint(r.IntN(2), ",9999,", names[i%classes]) })
		tab := w.openReport(t, "report", "--rules", "classes.yaml", "--data", "classes.csv", "--weight", "w", "--out", "page.html")
		tab.onPhone(t)
		const cut = `() => [...document.querySelectorAll("#confusion :is(td, th)")]
			.filter(cell => cell.getBoundingClientRect().right > 390 || cell.scrollWidth > cell.clientWidth + 1).map(cell => cell.textContent)`
		if cells := call[[]string](t, tab, cut, nil); len(cells) > 0 {
			t.Errorf("with %d classes, these cells are cut off: %q", classes, cells)
		}
		if shown := call[string](t, tab, `() => [...document.querySelectorAll("#confusion table")].find(table => table.offsetHeight).innerText`, nil); !strings.Contains(shown, want) {
			t.Errorf("with %d classes, a phone shows %q", classes, shown)
		}
	}
}

// In these columns a row is "high" just where its value is above the cut.
var cutColumns = map[string]struct {
	when  string
	value func(high bool, r *rand.Rand) float64
}{
	"whole":   {"> 0", func(high bool, r *rand.Rand) float64 { return either(high, 1+float64(r.IntN(900)), 0) }},
	"real":    {"> 0", func(high bool, r *rand.Rand) float64 { return either(high, 0.001+r.Float64(), 0) }},
	"inside":  {"> 0.37", func(high bool, r *rand.Rand) float64 { return either(high, 0.38+r.Float64(), min(0.37, r.Float64())) }},
	"top":     {">= 7", func(high bool, r *rand.Rand) float64 { return either(high, 7, float64(r.IntN(7))) }},
	"million": {">= 43210987", func(high bool, r *rand.Rand) float64 { return 43210987 + either(high, 1, -1)*float64(1+r.IntN(3e7)) }},
}

func either(first bool, a, b float64) float64 {
	if first {
		return a
	}
	return b
}

func (w *workshop) reportDrawsColumns(t *testing.T) {
	var names, shops, tests []string
	features := "{name: shop, type: category}"
	for name, column := range cutColumns {
		names, tests, features = append(names, name), append(tests, name+" "+column.when), features+", {name: "+name+", type: number}"
	}
	for i := range 20 {
		shops = append(shops, strconv.Quote(fmt.Sprint("shop", 30+i)))
	}
	w.save(t, "cuts.yaml", fmt.Sprintf("format: 1\ntarget: {column: class, classes: [low, high]}\nfeatures: [%s]\n"+
		"rules: [{id: a, when: '%s and shop in [%s]', then: high}]\ndefault: {then: low}\n", features, strings.Join(tests, " and "), strings.Join(shops, ", ")))
	w.saveTable(t, "cuts.csv", strings.Join(names, ",")+",shop,class", 2000, func(i int, r *rand.Rand) (line string) {
		for _, name := range names {
			line += fmt.Sprintf("%.4f,", cutColumns[name].value(i%2 == 1, r))
		}
		return line + fmt.Sprint("shop", r.IntN(1+r.IntN(50)), ",", []string{"low", "high"}[i%2])
	})
	tab := w.openReport(t, "report", "--rules", "cuts.yaml", "--data", "cuts.csv", "--out", "page.html")
	tab.onPhone(t)
	const faults = `() => [...document.querySelectorAll("#columns figure:has(svg)")].flatMap(figure => {
		const name = figure.querySelector("h3").textContent, cut = figure.querySelector(".cut").getBBox().x, faults = [];
		const low = getComputedStyle(document.querySelector(".legend .class"), "::before").backgroundColor;
		for (const bar of figure.querySelectorAll("rect")) {
			const {x, width} = bar.getBBox(), isLow = getComputedStyle(bar).fill === low;
			if (width < 2 || (isLow ? x + width > cut + 0.2 : x < cut - 0.2)) faults.push(name + " has a bar on the wrong side: " + bar.parentNode.textContent);
		}
		const labels = [...figure.querySelectorAll("text:not(.threshold)")].map(label => label.getBoundingClientRect());
		if (labels.length < 2 || labels.some((label, i) => i > 0 && label.left < labels[i - 1].right)) faults.push(name + " has labels that overlap");
		return faults.length > 0 ? faults : ["sound"];
	}).join()`
	if got := call[string](t, tab, faults, nil); got != "sound"+strings.Repeat(",sound", len(names)-1) {
		t.Error(got)
	}
	if named := call[int](t, tab, `() => [...document.querySelectorAll(".tested")].filter(bar => /^shop[34]\d$/.test(bar.textContent)).length`, nil); named != len(shops) {
		t.Errorf("%d of the %d categories that the rule names have a bar", named, len(shops))
	}
}
