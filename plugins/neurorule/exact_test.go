package neurorule_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/plugins"
)

func TestExactRulesAreTheNetworks(t *testing.T) {
	gappy := column{name: "gappy", draw: func(r *rand.Rand) float64 { return []float64{math.NaN(), 1, 2, 3}[r.IntN(4)] }}
	mixed := newTask(800, func(x []float64, r *rand.Rand) bool {
		return (math.IsNaN(x[0]) && x[1] > 1 || x[0] >= 2 && x[2] < 50) != (r.Float64() < 0.03)
	}, gappy, category("c", "a", "b", "c", "d"), number("x", 99, 1))
	threeClasses := staircase(600)
	threeClasses.Target.Classes = append(threeClasses.Target.Classes, "maybe")
	for row, code := range threeClasses.Train.Columns[2].Codes {
		if code == 1 && threeClasses.Labels[row] == 0 {
			threeClasses.Labels[row] = 2
		}
	}
	for name, task := range map[string]*plugins.Task{"mixed": mixed, "three classes": threeClasses} {
		// A split of 1 models every unit of two or more inputs by a network.
		for _, task.Options = range []plugins.Values{nil, {"split": "1"}, {"floor": "0.8", "hidden": "3"}} {
			task.Goal.Exact = true
			result := extract(t, task)
			decided := decisions(result.Rules, task.Train)
			if fidelity, accuracy := agreement(decided, result.Network.TrainClasses), agreement(decided, task.Labels); fidelity != 1 || accuracy < 0.8 {
				t.Errorf("%s, %v: fidelity %v, accuracy %v", name, task.Options, fidelity, accuracy)
			}
		}
	}
}

func TestExactKeepsALinkWhereNoRowIsCertain(t *testing.T) {
	task := newTask(3000, func(x []float64, r *rand.Rand) bool { return r.Float64() < 0.1 || x[0] >= 70 && r.Float64() < 0.58 }, number("x", 99, 1))
	task.Goal.Exact, task.Goal.Cuts = true, [][]float64{{30, 70}}
	wantOneOf(t, extract(t, task), "x >= 70 => yes", "x < 70 => no")
}

func TestGivenCutsAreTheOnlyThresholds(t *testing.T) {
	task := newTask(500, func(x []float64, _ *rand.Rand) bool { return x[0] >= 42 }, number("x", 99, 1))
	task.Goal.Cuts = [][]float64{{15, 44.5, 70}}
	for _, task.Goal.Exact = range []bool{true, false} {
		wantOneOf(t, extract(t, task), "x >= 44.5 => yes", "x < 44.5 => no")
	}
}

func TestExactRefusesAndSaysWhatToChange(t *testing.T) {
	for want, change := range map[string]func(*plugins.Task){
		"limit of 1 rules (" + setting.With(setting.Set, "limit") + "); try": func(task *plugins.Task) { task.Options = plugins.Values{"limit": "1"} },
		"cannot be cut to a cap":          func(task *plugins.Task) { task.Goal.MaxConditions = 1 },
		"sum under 0.5":                   func(task *plugins.Task) { task.Options = plugins.Values{"eta1": "0.45"} },
		"cannot honour " + setting.Detail: func(task *plugins.Task) { task.Goal.Detail = 2 },
		"only with " + setting.Exact:      func(task *plugins.Task) { task.Goal.Exact, task.Options = false, plugins.Values{"hidden": "2"} },
	} {
		task := staircase(600)
		task.Goal.Exact = true
		change(task)
		_, err := withNetwork.Extract(t.Context(), task, func(plugins.Progress) {})
		if _, refused := errors.AsType[*plugins.InputError](err); !refused || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
