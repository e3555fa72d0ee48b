package learn_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/neurorule/nrhost/bench/synth"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/host/internal/training/validation"
	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/neurorule"
	"github.com/neurorule/nrhost/ruleset"
)

// addNoise negates label with probability 0.05.
func addNoise(random *rand.Rand, label bool) bool { return label != (random.Float64() < 0.05) }

func formatDay(day int) string {
	return time.Date(2020, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func learnTable(t *testing.T, text string, settings learn.Settings) *learn.Outcome {
	t.Helper()
	outcome, _ := run(t, read(t, text, input.LearnOptions{Dates: true}), settings)
	return outcome
}

func drawDependentTable(seed uint64) string {
	rows := synth.DrawDependentTable(seed, 0).Train
	return table(strings.Join(rows[0], ","), len(rows)-1, func(row int, _ *rand.Rand) string { return strings.Join(rows[row+1], ",") })
}

func checkRefusal(t *testing.T, text string, expectedParts ...string) {
	t.Helper()
	job := learn.Job{Data: read(t, text, input.LearnOptions{}), Extractor: neurorule.Extractor{}, Progress: func(plugins.Progress) {}}
	_, err := job.Run(t.Context())
	for _, part := range expectedParts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, expected one with %q", err, part)
		}
	}
}

func TestPredictorsThatLookLikeKeysOrTimesAreKept(t *testing.T) {
	for name, text := range map[string]string{
		"seniority on a sorted table": table("hired,seniority,hours,class", 1500, func(row int, r *rand.Rand) string {
			seniority, hours := (1500-row)/25, r.IntN(60)
			return fmt.Sprint(formatDay(row), ",", seniority, ",", hours, ",", addNoise(r, seniority < 25 && hours > 15))
		}),
		"seniority that matters only in the latest rows": table("hired,seniority,hours,class", 1500, func(row int, r *rand.Rand) string {
			seniority, hours := (1500-row)/25, r.IntN(60)
			return fmt.Sprint(formatDay(row), ",", seniority, ",", hours, ",", addNoise(r, seniority < 8 || hours > 45))
		}),
		"a sorted measurement that is named like a time": table("lead_time,load,class", 1000, func(row int, r *rand.Rand) string {
			return fmt.Sprint(row/10, ",", r.Float64(), ",", addNoise(r, row > 300 && row < 750))
		}),
		"height and derived columns": table("height,size,tall,class", 1500, func(_ int, r *rand.Rand) string {
			height := 150 + r.IntN(50)
			return fmt.Sprint(height, ",s", height/20, ",", height > 190, ",", addNoise(r, height > 165 && height < 185))
		}),
		"amounts in the range of Unix times": table("assets,staff,class", 1000, func(_ int, r *rand.Rand) string {
			assets := 1e9 + r.IntN(1e9)
			return fmt.Sprint(assets, ",", r.IntN(900), ",", addNoise(r, assets > 13e8))
		}),
	} {
		o := learnTable(t, text, learn.Settings{})
		if o.Exclusions != nil || o.Validation.Grouped || o.Counted.Accuracy < 0.92 || math.Abs(o.Validation.Accuracy-o.Counted.Accuracy) > 0.04 {
			t.Errorf("%s: accuracy %v, validated %v; %s", name, o.Counted.Accuracy, o.Validation.Accuracy, notices(o))
		}
	}
}

func TestNoiseWithDependentRowsGetsNoRules(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	originals := strings.Split(table("a,b,c,class", 600, func(row int, r *rand.Rand) string {
		return fmt.Sprintf("%.3f,%.3f,%.3f,%v", r.Float64(), r.Float64(), r.Float64(), row%10 == 0)
	}), "\n")[1:]
	isPositive := random.Perm(90)
	for name, text := range map[string]string{
		"oversampled": table("a,b,c,class", 1100, func(row int, r *rand.Rand) string {
			if row >= 600 {
				row = 10 * r.IntN(60)
			}
			return originals[row]
		}),
		"repeated measurements": table("tag,a,b,c,class", 900, func(row int, r *rand.Rand) string {
			var a, b, c float64
			fmt.Sscanf(originals[row%90], "%f,%f,%f", &a, &b, &c) //nolint:errcheck // the test wrote the text
			return fmt.Sprintf("t%d,%.3f,%.3f,%.3f,%v", row%90, a+r.Float64()/50, b+r.Float64()/50, c+r.Float64()/50, isPositive[row%90] < 45)
		}),
	} {
		if o := learnTable(t, text, learn.Settings{}); len(o.Rules.Rules) > 0 || !o.Validation.Grouped || o.Validation.AccuracyInterval[0] > o.Validation.Baseline {
			t.Errorf("%s: %q, validated at %v", name, whens(o.Rules), o.Validation.AccuracyInterval)
		}
	}
}

func TestFewEntitiesGetRulesThatHoldOnHeldOutEntities(t *testing.T) {
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 9))
		var traits [40][6]float64
		for person := range traits {
			for i := range traits[person] {
				traits[person][i] = random.NormFloat64()
			}
		}
		o := learnTable(t, table("tag,a,b,c,d,e,f,class", 600, func(row int, r *rand.Rand) string {
			line, own := fmt.Sprint("t", row%40), traits[row%40]
			for _, x := range own {
				line += fmt.Sprintf(",%.2f", x+r.NormFloat64()/5)
			}
			return fmt.Sprint(line, ",", own[0] > -0.5 && own[1] > -0.5)
		}), learn.Settings{})
		if v := o.Validation; v.GroupedBy != "tag" || len(o.Rules.Rules) == 0 || v.Accuracy <= v.Baseline {
			t.Errorf("seed %d: %q, validated at %v", seed, whens(o.Rules), v.Accuracy)
		}
	}
}

func TestPeriodsAreNotListed(t *testing.T) {
	for name, getTimes := range map[string]func(row int) string{
		"week":          func(row int) string { return fmt.Sprint(formatDay(row/3), ",", row/21) },
		"batch":         func(row int) string { return fmt.Sprint(formatDay(row/3), ",b", row/50) },
		"unix time":     func(row int) string { return fmt.Sprint("same,", 1_600_000_000+977*row) },
		"shuffled time": func(row int) string { return fmt.Sprint("same,", 1_600_000_000+977*row) },
	} {
		text := table("day,t,x,class", 1200, func(row int, r *rand.Rand) string {
			if name == "shuffled time" {
				row = row * 517 % 1200
			}
			return fmt.Sprint(getTimes(row), ",", r.Float64(), ",", addNoise(r, row/150%2 == 0))
		})
		for _, scheme := range []validation.Scheme{{}, unvalidated} {
			o := learnTable(t, text, learn.Settings{Scheme: scheme, FormulasOff: true})
			if len(o.Rules.Rules) > 0 || len(o.Exclusions) != 1 || o.Exclusions[0].Column != "t" || o.Validation != nil && o.Validation.Accuracy > o.Validation.Baseline {
				t.Errorf("%s, %s: %q; %s", name, scheme, whens(o.Rules), notices(o))
			}
		}
	}
}

func TestPeriodsAreNotListedByAClockAndMonthsTogether(t *testing.T) {
	o := learnTable(t, drawDependentTable(2033), learn.Settings{Seed: 1}) // the class alternates between periods
	if len(o.Exclusions) != 1 || o.Exclusions[0].Column != "t" {
		t.Errorf("%q; %s", whens(o.Rules), notices(o))
	}
}

func TestASeasonDoesNotExcludeAClockThatTracksATrend(t *testing.T) {
	o := learnTable(t, table("day,week,x,class", 4400, func(row int, r *rand.Rand) string {
		x, isWinter := r.Float64(), row/3%365 < 90
		return fmt.Sprint(formatDay(row/3), ",", row/21, ",", x, ",", isWinter || row > 1800 && x > 0.4)
	}), learn.Settings{})
	if o.Exclusions != nil || o.Counted.Accuracy < 0.97 {
		t.Errorf("%q; %s", whens(o.Rules), notices(o))
	}
}

func TestAClockThatTracksATrendIsKept(t *testing.T) {
	o := learnTable(t, table("day,week,x,class", 3000, func(row int, r *rand.Rand) string {
		x := r.Float64()
		return fmt.Sprint(formatDay(row/3), ",", row/21, ",", x, ",", x > 0.1+0.8*float64(row)/3000)
	}), learn.Settings{FormulasOff: true})
	if o.Exclusions != nil || o.Counted.Accuracy < 0.93 || o.Validation.OrderedBy != "day" {
		t.Errorf("%q; %s", whens(o.Rules), notices(o))
	}
}

func TestAnAmbiguousSortKeyNamesBothFlags(t *testing.T) {
	checkRefusal(t, table("n,x,class", 1200, func(row int, r *rand.Rand) string {
		return fmt.Sprint(row/12, ",", r.Float64(), ",", row/120%2 == 0)
	}), "‹numeric n›", "‹ignore n›")
}

func TestARowCounterIsRefusedOnlyIfTheReadingsDiffer(t *testing.T) {
	ranked := table("rank,x,class", 800, func(row int, r *rand.Rand) string {
		return fmt.Sprint(row+1, ",", r.Float64(), ",", addNoise(r, row < 300))
	})
	checkRefusal(t, ranked, "‹numeric rank›", "‹ignore rank›")
	if o, _ := run(t, read(t, ranked, input.LearnOptions{Numeric: []string{"rank"}}), learn.Settings{}); o.Validation.Accuracy < 0.92 {
		t.Errorf("accuracy %v with the rank declared", o.Validation.Accuracy)
	}
	// The table is sorted by class, which x predicts as well as the row number does.
	o := learnTable(t, table("n,x,class", 800, func(row int, r *rand.Rand) string {
		return fmt.Sprint(row+1, ",", float64(row/400)+r.Float64(), ",", row/400 == 1)
	}), learn.Settings{})
	if len(o.Exclusions) != 1 || o.Exclusions[0].Column != "n" || o.Validation.Accuracy < 0.98 {
		t.Errorf("%q; %s", whens(o.Rules), notices(o))
	}
}

func TestAnEffectWithinEntitiesIsLearnedFromFewOfThem(t *testing.T) {
	// Of 40 people, 12 always have one class and 16 the other. The rest are decided by the dose, or at random.
	for _, hasEffect := range []bool{true, false} {
		text := table("person,dose,hour,class", 800, func(row int, r *rand.Rand) string {
			person, dose, isPositive := row%40, r.Float64(), r.IntN(2) == 0
			if hasEffect {
				isPositive = dose > 0.5
			}
			return fmt.Sprintf("p%d,%.3f,%d,%v", person, dose, r.IntN(24), person < 12 || person >= 28 && isPositive)
		})
		o, _ := run(t, read(t, text, input.LearnOptions{Group: "person"}), learn.Settings{Group: "person", FormulasOff: true})
		if hasEffect != (len(o.Rules.Rules) > 0) || hasEffect && o.Counted.Accuracy < 0.62 {
			t.Errorf("effect %v: %q has an accuracy of %v", hasEffect, whens(o.Rules), o.Counted.Accuracy)
		}
	}
}

func TestFewEntitiesGetRulesWhoseRecallsExceedChance(t *testing.T) {
	if o := learnTable(t, drawDependentTable(420), learn.Settings{Seed: 1}); len(o.Rules.Rules) == 0 || !o.Validation.Grouped {
		t.Errorf("%q; %s", whens(o.Rules), notices(o))
	}
}

// newProducts has 40 products of 50 rows, each with two attributes.
func newProducts(getLabel func(product int, price float64) bool) string {
	return table("product,mass,length,price,class", 2000, func(row int, r *rand.Rand) string {
		product, price := row%40, r.Float64()
		return fmt.Sprint("p", product, ",", float64(product*37%101)/8, ",", float64(product*53%89)/4, ",", price, ",", addNoise(r, getLabel(product, price)))
	})
}

func TestAnAmbiguousKeyIsRefusedOnlyIfTheReadingsDiffer(t *testing.T) {
	ranks := rand.New(rand.NewPCG(4, 4)).Perm(40)
	text := newProducts(func(product int, _ float64) bool { return ranks[product] < 20 })
	checkRefusal(t, text, "‹group product›", "‹group none›")
	if o := learnTable(t, text, learn.Settings{Group: validation.NoGroup}); o.Validation.Accuracy < 0.92 {
		t.Errorf("accuracy %v for known products", o.Validation.Accuracy)
	}
	o := learnTable(t, newProducts(func(product int, _ float64) bool { return product*37%101 > 50 }), learn.Settings{})
	if o.Validation.Grouped || o.Validation.Accuracy < 0.92 {
		t.Errorf("accuracy %v where the mass decides; %s", o.Validation.Accuracy, notices(o))
	}
}

func TestLargeClustersAreNotSilentlyDuplicates(t *testing.T) {
	centres := rand.New(rand.NewPCG(8, 8))
	var towns [30][3]float64
	for town := range towns {
		towns[town] = [3]float64{50 * centres.Float64(), 50 * centres.Float64(), centres.Float64()}
	}
	text := table("north,east,class", 1500, func(row int, r *rand.Rand) string {
		town := towns[row%30]
		return fmt.Sprintf("%.3f,%.3f,%v", town[0]+r.Float64()/10, town[1]+r.Float64()/10, addNoise(r, town[2] < 0.5))
	})
	checkRefusal(t, text, "‹group none›", "‹group near-duplicates›")
	if v := learnTable(t, text, learn.Settings{Group: validation.NearDuplicates}).Validation; !v.Grouped || v.Accuracy > 0.75 {
		t.Errorf("%s: accuracy %v", v.Title(), v.Accuracy)
	}
}

func TestAManyValuedCategoryHasFiguresForKnownAndNewValues(t *testing.T) {
	ranks := rand.New(rand.NewPCG(4, 4)).Perm(50)
	for _, prefix := range []string{"b", "7"} {
		text := table("branch,price,class", 1500, func(_ int, r *rand.Rand) string {
			branch := r.IntN(50)
			return fmt.Sprintf("%s%02d,%v,%v", prefix, branch, r.Float64(), addNoise(r, ranks[branch] < 22))
		})
		o := learnTable(t, text, learn.Settings{})
		c := o.Validation.Categories
		if len(c) != 1 || c[0].Known.Accuracy < 0.92 || c[0].New.Accuracy > 0.65 || c[0].New.AccuracyInterval[1]-c[0].New.AccuracyInterval[0] < 0.15 || o.Rules.Conditions() != 1 {
			t.Fatalf("%s: %q; %q", prefix, whens(o.Rules), o.Validation.ListDetails())
		}
		// The prior declares the column's type, and its list must survive.
		data := read(t, text, input.LearnOptions{Declared: o.Rules.Features[:1]})
		if again, _ := run(t, data, learn.Settings{Prior: o.Rules}); !slices.Equal(whens(again.Rules), whens(o.Rules)) {
			t.Errorf("%s: retraining gave %q", prefix, whens(again.Rules))
		}
	}
}

func TestAFigureThatTheTrainingRowsContradictIsReplaced(t *testing.T) {
	// Only in the latest tenth does x decide the class, which is further from the mean than the drift allows for.
	text := table("day,x,class", 6000, func(row int, r *rand.Rand) string {
		x := r.Float64()
		return fmt.Sprint(formatDay(row), ",", x, ",", x > 0.5 && (row >= 5400 || r.IntN(10) < 7) || row < 5400 && r.IntN(4) == 0)
	})
	o := learnTable(t, text, learn.Settings{FormulasOff: true})
	if v := o.Validation; v.OrderedBy != "" || v.Accuracy > o.Counted.Accuracy+0.02 || !strings.Contains(notices(o), "not typical") {
		t.Errorf("validated at %v, and %v in training; %s", v.Accuracy, o.Counted.Accuracy, notices(o))
	}
	o = learnTable(t, text, learn.Settings{FormulasOff: true, Scheme: validation.Scheme{Method: validation.Last, Size: 0.1}})
	if o.Validation != nil || !strings.Contains(notices(o), "the held-out rows are not typical") {
		t.Error(notices(o))
	}
}

// unstableExtractor flags more rows if it learns from the whole table than if rows are held out.
type unstableExtractor struct {
	neurorule.Extractor
	finalRules, foldRules *ruleset.RuleSet
}

func (e unstableExtractor) Extract(_ context.Context, task *plugins.Task, _ func(plugins.Progress)) (*plugins.Result, error) {
	if task.Holdout == nil {
		return &plugins.Result{Rules: e.finalRules.Clone()}, nil
	}
	return &plugins.Result{Rules: e.foldRules.Clone()}, nil
}

func TestAFigureOutsideTheAimDescribesTheFinalRulesOrIsWithheld(t *testing.T) {
	data := read(t, table("x,class", 1000, func(_ int, r *rand.Rand) string {
		x := r.Float64()
		return fmt.Sprint(x, ",", r.Float64() < 0.6*x*x)
	}), input.LearnOptions{})
	newRules := func(flaggedFrom, passedFrom float64) *ruleset.RuleSet {
		return parseRules(t, fmt.Sprintf(`{format: 1, target: {column: class, classes: ["false", "true"]}, features: [{name: x, type: number}],
rules: [{id: r1, when: x >= %v, then: "true"}, {id: r2, when: x >= %v, then: "false"}], default: {then: "false"}}`, flaggedFrom, passedFrom))
	}
	for name, c := range map[string]struct {
		finalRules, foldRules *ruleset.RuleSet
		isWithheld            bool
	}{
		"similar rules":                       {newRules(0.68, 0.1), newRules(0.7, 0.1), false},
		"folds that can flag as many rows":    {newRules(0.45, 0.1), newRules(0.7, 0.45), false},
		"folds that cannot flag as many rows": {newRules(0.45, 0.1), newRules(0.7, 0.01), true},
	} {
		job := learn.Job{Data: data, Extractor: unstableExtractor{finalRules: c.finalRules, foldRules: c.foldRules}, Progress: func(plugins.Progress) {}}
		job.Aim, job.Positive = learn.AimF1, "true"
		o, err := job.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if v := o.Validation; (v == nil) != c.isWithheld || strings.Contains(notices(o), "no validated figure") != c.isWithheld || v != nil && math.Abs(v.Accuracy-o.Counted.Accuracy) > 0.02 {
			t.Errorf("%s: validation %v, and accuracy %v in training; %s", name, v, o.Counted.Accuracy, notices(o))
		}
	}
}

func TestAFrequencyTableLearnsAsItsRowsWould(t *testing.T) {
	data := read(t, "tier,n,class\na,4000,keep\na,1000,lost\nb,700,keep\nb,2800,lost\nc,2000,keep\nc,500,lost\n", input.LearnOptions{Weight: "n"})
	o, _ := run(t, data, learn.Settings{})
	if v := o.Validation; len(o.Rules.Rules) != 1 || math.Abs(v.Accuracy-0.8) > 1e-9 || v.AccuracyInterval[1]-v.AccuracyInterval[0] > 0.02 {
		t.Errorf("%q, validated at %v %v", whens(o.Rules), v.Accuracy, v.AccuracyInterval)
	}
}

func TestAmountsOnASummaryTableAreNotValidatedOnTheirOwnRows(t *testing.T) {
	data := read(t, table("region,product,revenue,class", 120, func(row int, r *rand.Rand) string {
		return fmt.Sprint("r", row%10, ",p", row/10, ",", 5000+r.IntN(5000), ",", r.IntN(2))
	}), input.LearnOptions{Weight: "revenue"})
	if o, _ := run(t, data, learn.Settings{}); o.Validation.Accuracy > 0.7 {
		t.Errorf("random classes are validated at %v", o.Validation.Accuracy)
	}
}

func parseRules(t *testing.T, text string) *ruleset.RuleSet {
	t.Helper()
	rules, err := ruleset.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestAPriorFromTheSameRowsDoesNotRaiseTheFigure(t *testing.T) {
	text := table("a,b,c,d,class", 400, func(_ int, r *rand.Rand) string {
		a, b := r.Float64(), r.Float64()
		return fmt.Sprint(a, ",", b, ",", r.Float64(), ",", r.Float64(), ",", a+b+r.NormFloat64()/2 > 1)
	})
	settings := learn.Settings{Detail: 20, FormulasOff: true}
	first := learnTable(t, text, settings)
	if first.Counted.Accuracy < first.Validation.Accuracy+0.08 {
		t.Fatalf("the prior must overfit, and has %v against %v", first.Counted.Accuracy, first.Validation.Accuracy)
	}
	for _, isLocked := range []bool{false, true} {
		settings.Prior = first.Rules.Clone()
		settings.Prior.Source = &ruleset.Source{Extractor: "neurorule", Rows: 400}
		for i := range settings.Prior.Rules {
			settings.Prior.Rules[i].Locked = isLocked
		}
		if v := learnTable(t, text, settings).Validation; !v.WithoutPrior || math.Abs(v.Accuracy-first.Validation.Accuracy) > 0.03 {
			t.Errorf("locked %v: validated at %v, and at %v without a prior", isLocked, v.Accuracy, first.Validation.Accuracy)
		}
	}
}

func TestLockedRulesGetAGainAndNoObsoleteRule(t *testing.T) {
	var large, early float64 // among the latest fifth of the rows
	text := table("day,amount,channel,hour,class", 4000, func(row int, r *rand.Rand) string {
		amount, channel, hour := r.IntN(1000), []string{"web", "shop", "app", "fax"}[r.IntN(4-row/2400)], r.IntN(24)
		switch {
		case row < 3200:
		case amount >= 900:
			large++
		case hour < 2:
			early++
		}
		return fmt.Sprint(formatDay(row/4), ",", amount, ",", channel, ",", hour, ",", amount >= 900 || hour < 2 || channel == "fax" && amount < 300)
	})
	prior := parseRules(t, `{format: 1, target: {column: class, classes: ["false", "true"]}, features: [{name: amount, type: number}],
rules: [{id: large, when: amount >= 900, then: "true", locked: true}], default: {then: "false"}}`)
	o := learnTable(t, text, learn.Settings{Prior: prior, FormulasOff: true, Aim: learn.AimF1, Positive: "true"})
	if !slices.Equal(whens(o.Rules), []string{"amount >= 900", "hour < 2"}) || !strings.Contains(notices(o), "decides none of the latest") {
		t.Errorf("%q; %s", whens(o.Rules), notices(o))
	}
	if g := o.Validation.Gain; g.Metric != scoring.F1 || math.Abs(g.Old-2*large/(2*large+early)) > 1e-9 || g.New != 1 || g.Interval[0] < 0.05 {
		t.Errorf("the gain is %s, with %v large and %v early rows", g.Change, large, early)
	}
}

func TestASeasonalRuleIsNotObsolete(t *testing.T) {
	text := table("day,amount,season,class", 3000, func(row int, r *rand.Rand) string {
		amount, season := r.IntN(1000), []string{"winter", "spring", "summer", "autumn"}[row/250%4]
		return fmt.Sprint(formatDay(row/3), ",", amount, ",", season, ",", amount >= 900 || season == "winter" && amount < 500)
	})
	prior := parseRules(t, `{format: 1, target: {column: class, classes: ["false", "true"]}, features: [{name: amount, type: number}],
rules: [{id: large, when: amount >= 900, then: "true", locked: true}], default: {then: "false"}}`)
	if o := learnTable(t, text, learn.Settings{Prior: prior, FormulasOff: true}); o.Counted.Accuracy < 0.99 {
		t.Errorf("%q; %s", whens(o.Rules), notices(o))
	}
}
