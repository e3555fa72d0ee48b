package main

import (
	"fmt"
	"math"
	"strings"
)

// A trial is a table to learn from and one to test on.
type trial struct {
	train, test string
	seed        int
	flags       []string // for generate
	program     string   // another nrhost to generate with, or empty
}

// A result is what one learner made of one trial.
type result struct {
	decisions  []string // one for each test row
	conditions int      // 0 for a learner that gives no rules
	seconds    float64

	// Only from nrhost.
	rules, links int
	fidelity     float64
	columns      []string // those that the rules test
	formulas     []string
}

type learner struct {
	name   string
	seeded bool // its result depends on the seed
	run    func(trial) (*result, error)
}

// learners returns nrhost, then the peers that were asked for.
func (b *bench) learners() ([]learner, error) {
	known := map[string]learner{
		"nonetwork": {"no network", true, func(t trial) (*result, error) {
			t.flags = append([]string{"--extractor", "nonetwork", "--plugin-dir", b.dir}, t.flags...)
			return b.nrhost(t)
		}},
		"c50":      {"C5.0", false, b.c50},
		"ripper":   {"RIPPER", false, b.ripper},
		"lightgbm": {"LightGBM", false, b.lightGBM},
	}
	chosen := []learner{{"nrhost", true, b.nrhost}}
	if b.baseline != "" {
		chosen = append(chosen, learner{"baseline", true, func(t trial) (*result, error) {
			t.program = b.baseline
			return b.nrhost(t)
		}})
	}
	for name := range strings.FieldsFuncSeq(b.peers, func(r rune) bool { return r == ',' }) {
		peer, ok := known[name]
		if !ok {
			return nil, fmt.Errorf("unknown peer %q", name)
		}
		chosen = append(chosen, peer)
	}
	return chosen, nil
}

// figures are means over trials. Accuracies are in per cent.
type figures struct {
	accuracy, balanced, conditions, seconds float64
	trials                                  float64
}

func (f *figures) add(other figures) {
	f.trials++
	pull := func(mean *float64, x float64) { *mean += (x - *mean) / f.trials }
	pull(&f.accuracy, other.accuracy)
	pull(&f.balanced, other.balanced)
	pull(&f.conditions, other.conditions)
	pull(&f.seconds, other.seconds)
}

func (f figures) String() string {
	size := "-"
	if f.conditions > 0 {
		size = fmt.Sprintf("%.1f", f.conditions)
	}
	return fmt.Sprintf("%.2f\t%.2f\t%s\t%.3f", f.accuracy, f.balanced, size, f.seconds)
}

const figuresHeader = "accuracy\tbalanced\tconditions\tseconds"

// overall averages cases: accuracy plainly, and size and time geometrically.
func overall(cases []figures) (mean figures) {
	sized := false
	for _, f := range cases {
		sized = sized || f.conditions > 0
		f.conditions, f.seconds = math.Log(max(1, f.conditions)), math.Log(max(1e-4, f.seconds))
		mean.add(f)
	}
	mean.seconds = math.Exp(mean.seconds)
	if sized {
		mean.conditions = math.Exp(mean.conditions)
	}
	return mean
}

// measure runs a trial and scores it against the test table's last column.
func (l learner) measure(t trial) (*result, figures, error) {
	r, err := l.run(t)
	if err != nil {
		return nil, figures{}, err
	}
	truth, err := readClasses(t.test)
	if err != nil {
		return nil, figures{}, err
	}
	if len(truth) != len(r.decisions) {
		return nil, figures{}, fmt.Errorf("%s gave %d decisions for %d rows", l.name, len(r.decisions), len(truth))
	}
	return r, r.score(truth), nil
}

func (r *result) score(truth []string) figures {
	f := figures{conditions: float64(r.conditions), seconds: r.seconds}
	rows := map[string]float64{}
	for _, class := range truth {
		rows[class]++
	}
	for i, class := range truth {
		if r.decisions[i] == class {
			f.accuracy += 100 / float64(len(truth))
			f.balanced += 100 / rows[class] / float64(len(rows))
		}
	}
	return f
}
