package learn_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/bench/synth"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule"
	"github.com/neurorule/nrhost/ruleset"
)

func formulasOf(rules *ruleset.RuleSet) (texts []string) {
	for _, f := range rules.Features {
		if f.Formula != nil {
			texts = append(texts, f.Name+"="+rules.FormatFormula(f.Formula))
		}
	}
	return texts
}

func ratios(t *testing.T) *input.Dataset {
	t.Helper()
	return read(t, generated(t, synth.PlantedRatio(), 800), input.LearnOptions{})
}

func TestFormulasAreFoundUnlessOff(t *testing.T) {
	data := ratios(t)
	found, _ := run(t, data, learn.Settings{Scheme: unvalidated})
	if got := formulasOf(found.Rules); !slices.Equal(got, []string{"debt_per_income=debt / income"}) {
		t.Errorf("found %q", got)
	}
	plain, _ := run(t, data, learn.Settings{Scheme: unvalidated, FormulasOff: true})
	if plain.Rules.Format() != 1 || len(plain.Rules.Rules) == 0 {
		t.Errorf("with formulas off: format %d, %q", plain.Rules.Format(), whens(plain.Rules))
	}
}

func TestOnlyTheUsersFormulasThatPayAreKept(t *testing.T) {
	outcome, _ := run(t, ratios(t), learn.Settings{
		Scheme: unvalidated, Formulas: []string{"idle=noise1 + noise2", "burden = 100 * debt / income"}, Cuts: map[string][]float64{"burden": {20, 40}},
	})
	if got := formulasOf(outcome.Rules); !slices.Equal(got, []string{"burden=100 * debt / income"}) || !strings.HasSuffix(whens(outcome.Rules)[0], " 40") {
		t.Errorf("%q in %q", got, whens(outcome.Rules))
	}
}

func TestAPriorsFormulasStayAsWritten(t *testing.T) {
	prior, err := ruleset.Parse([]byte(`format: 2
target: {column: class, classes: ["no", "yes"]}
features:
  - {name: debt, type: number}
  - {name: income, type: number}
  - {name: dti, formula: debt / income}
rules:
  - {id: cap, when: debt - income > 50000, then: "yes", locked: true}
  - {id: high, when: dti >= 0.4, then: "yes"}
default: {then: "no"}
`))
	if err != nil {
		t.Fatal(err)
	}
	outcome, _ := run(t, ratios(t), learn.Settings{Scheme: unvalidated, Prior: prior})
	if got := whens(outcome.Rules); !slices.Equal(got, []string{"debt - income > 50000", "dti >= 0.4"}) || outcome.Priors[1].Fate != "kept" {
		t.Errorf("%q, with the fates %+v", got, outcome.Priors)
	}
}

// An olderExtractor knows neither dates nor monotone columns.
type olderExtractor struct{ neurorule.Extractor }

func (e olderExtractor) Describe() plugins.Info {
	info := e.Extractor.Describe()
	info.RuleFormat = 1
	return info
}

func (e olderExtractor) Extract(ctx context.Context, task *plugins.Task, progress func(plugins.Progress)) (*plugins.Result, error) {
	if task.Goal.Formulas || slices.ContainsFunc(task.Features, func(f ruleset.Feature) bool { return f.Type == ruleset.Date }) {
		return nil, fmt.Errorf("format 2 in %+v", task.Goal)
	}
	task.Goal.Monotone = nil
	return e.Extractor.Extract(ctx, task, progress)
}

func TestAnOlderExtractorGetsFormat1AndIsHeldToTheGoal(t *testing.T) {
	data := read(t, table("day,age,class", 500, func(_ int, r *rand.Rand) string {
		age := r.IntN(60)
		return fmt.Sprintf("2024-%02d-15,%d,%v", 1+r.IntN(12), age, 20 <= age && age < 40)
	}), input.LearnOptions{Dates: true})
	for wantError, settings := range map[string]learn.Settings{
		"":              {},
		"only format 1": {Formulas: []string{"twice=2 * age"}},
		"do not keep":   {Monotone: map[string]string{"age": "true"}},
	} {
		settings.Scheme = unvalidated
		job := learn.Job{Settings: settings, Data: data, Extractor: olderExtractor{}, Progress: func(plugins.Progress) {}}
		if _, err := job.Run(t.Context()); (err == nil) != (wantError == "") || !strings.Contains(fmt.Sprint(err), wantError) {
			t.Errorf("got %v, want %q", err, wantError)
		}
	}
}

func TestMonotoneRulesCarryTheirKey(t *testing.T) {
	outcome, _ := run(t, ratios(t), learn.Settings{Scheme: unvalidated, Monotone: map[string]string{"income": "no", "debt": "yes"}})
	if f := outcome.Rules.Features; f[0].Monotone != "yes" || f[1].Monotone != "no" || len(formulasOf(outcome.Rules)) != 1 {
		t.Errorf("%+v", f)
	}
}
