package analysis

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/rulesettest"
)

func newInterviewer(t *testing.T, rules *ruleset.RuleSet) *Interviewer {
	t.Helper()
	iv, err := NewInterviewer(t.Context(), rules)
	if err != nil {
		t.Fatal(err)
	}
	return iv
}

func TestQuestionsMatterAndDecisionsAreCertainByBruteForce(t *testing.T) {
	for seed := range uint64(120) {
		rules := small(seed)
		iv := newInterviewer(t, rules)
		for _, record := range rulesettest.Records(seed, rules, 4) {
			values, answers := rulesettest.Values(rules), map[int]ruleset.Value{}
			for {
				step := iv.Next(t.Context(), answers)
				deciders, matters := map[int]bool{}, false
				for r := range every(values) {
					deciders[rules.Match(r)] = true
					if step.Decided && classOf(rules, r) != step.Decision {
						t.Fatalf("seed %d: %+v after %v, but not for %v", seed, step, answers, r)
					}
					other := slices.Clone(r)
					other[step.Feature] = ruleset.Value{}
					matters = matters || classOf(rules, other) != classOf(rules, r)
				}
				if _, again := answers[step.Feature]; !step.Decided && (again || !matters) || !slices.Equal(step.Rules, slices.Sorted(maps.Keys(deciders))) {
					t.Fatalf("seed %d: %+v after %v; the rules left are %v", seed, step, answers, deciders)
				}
				if step.Decided {
					break
				}
				answers[step.Feature], values[step.Feature] = record[step.Feature], []ruleset.Value{record[step.Feature]}
			}
		}
	}
}

type weighted struct {
	record ruleset.Record
	class  string
	weight float64
}

// questions returns the weighted number of questions that the records need, at
// best, when each is chosen from those that next allows.
func questions(records []weighted, answers map[int]ruleset.Value, next func(map[int]ruleset.Value) []int) float64 {
	if !slices.ContainsFunc(records, func(w weighted) bool { return w.class != records[0].class }) {
		return 0
	}
	best := math.Inf(1)
	for _, feature := range next(answers) {
		byAnswer, sum := map[ruleset.Value][]weighted{}, 0.0
		for _, w := range records {
			byAnswer[w.record[feature]], sum = append(byAnswer[w.record[feature]], w), sum+w.weight
		}
		for answers[feature] = range byAnswer {
			sum += questions(byAnswer[answers[feature]], answers, next)
		}
		delete(answers, feature)
		best = min(best, sum)
	}
	return best
}

func TestNoOrderAsksFewerQuestionsByBruteForce(t *testing.T) {
	for seed := range uint64(60) {
		rules := rulesettest.Rules(seed, rulesettest.Options{Rules: 1 + int(seed%7), Features: 4, Values: 2})
		iv := newInterviewer(t, rules)
		values := slices.Repeat([][]ruleset.Value{{{}}}, len(rules.Features))
		for axis, a := range iv.space.Axes {
			values[rules.Used()[axis]] = nil
			for cell := range a.All.Cells() {
				o, _ := a.Offer(cell, a.Scale, 0)
				values[rules.Used()[axis]] = append(values[rules.Used()[axis]], o.Value)
			}
		}
		var records []weighted
		for record := range every(values) {
			w := weighted{slices.Clone(record), classOf(rules, record), iv.model.density[rules.Match(record)]}
			for axis, a := range iv.space.Axes {
				w.weight *= iv.model.chances[axis][a.Locate(record[rules.Used()[axis]])]
			}
			records = append(records, w)
		}
		got := questions(records, map[int]ruleset.Value{}, func(answers map[int]ruleset.Value) []int {
			return []int{iv.Next(t.Context(), answers).Feature}
		})
		want := questions(records, map[int]ruleset.Value{}, func(answers map[int]ruleset.Value) []int {
			return slices.DeleteFunc(rules.Used(), func(feature int) bool { _, asked := answers[feature]; return asked })
		})
		if got > want*(1+1e-5) {
			t.Errorf("seed %d: %v questions, where %v would do", seed, got, want)
		}
	}
}

func TestCountsChooseTheFirstQuestion(t *testing.T) {
	rules := parse(t, "{name: p, type: boolean}, {name: q, type: boolean}", "p == true => b", "q == true => b")
	for busy := range rules.Rules {
		for position := range 3 {
			rules.Rule(position).Counts = []int64{5, 5, 0}
		}
		rules.Rules[busy].Counts[1] = 1000
		if got := newInterviewer(t, rules).Next(t.Context(), nil).Feature; got != busy {
			t.Errorf("most rows go by rule %d, but the first question is on %d", busy, got)
		}
	}
}

func TestAListTooLongToPlanEndsInItsDecision(t *testing.T) {
	rules := overlapping(1, 200)
	iv, record, answers := newInterviewer(t, rules), rulesettest.Records(1, rules, 1)[0], map[int]ruleset.Value{}
	step := iv.Next(t.Context(), answers)
	for ; !step.Decided && len(answers) < len(record); step = iv.Next(t.Context(), answers) {
		answers[step.Feature] = record[step.Feature]
	}
	if step.Decision != classOf(rules, record) {
		t.Errorf("%+v", step)
	}
}
