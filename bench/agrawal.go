package main

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/bench/synth"
)

// onAgrawal learns a function from 1,000 noisy rows and tests on 10,000 clean
// ones, once for each seed.
func (b *bench) onAgrawal(function int, l learner, flags []string, each func(*result, figures)) error {
	for seed := 1; seed <= b.seeds; seed++ {
		t, err := b.generated(draw{synth.Agrawal(function, true), 1000}, draw{synth.Agrawal(function, false), 10_000}, seed)
		if err != nil {
			return err
		}
		t.flags = flags
		r, f, err := l.measure(t)
		if err != nil {
			return err
		}
		each(r, f)
	}
	return nil
}

func (b *bench) agrawalSuite() error {
	learners, err := b.learners()
	if err != nil {
		return err
	}
	b.row("function\tlearner\t" + figuresHeader + "\tcolumns outside the function")
	byLearner := make([][]figures, len(learners))
	for _, function := range synth.AgrawalFunctions {
		for i, l := range learners {
			var mean figures
			used := map[string]bool{}
			err := b.onAgrawal(function, l, nil, func(r *result, f figures) {
				mean.add(f)
				for _, column := range r.columns {
					used[column] = true
				}
			})
			if err != nil {
				return err
			}
			strays := "-"
			if relevant := synth.AgrawalRelevant[function]; relevant != nil && l.seeded {
				strays = strayColumns(slices.Sorted(maps.Keys(used)), relevant)
			}
			b.row("%d\t%s\t%s\t%s", function, l.name, mean, strays)
			byLearner[i] = append(byLearner[i], mean)
		}
	}
	for i, l := range learners {
		b.row("all\t%s\t%s", l.name, overall(byLearner[i]))
	}
	return nil
}

func strayColumns(used, relevant []string) string {
	used = slices.DeleteFunc(used, func(column string) bool { return slices.Contains(relevant, column) })
	if len(used) == 0 {
		return "none"
	}
	return strings.Join(used, " ")
}

// paperCuts are evenly spaced cut points that fall on the functions' thresholds.
func paperCuts() []string {
	flags := []string{"--exact"}
	for _, c := range []struct {
		column            string
		first, step, last int
	}{
		{"salary", 25e3, 25e3, 125e3}, {"commission", 10e3, 10e3, 70e3}, {"age", 30, 10, 70}, {"elevel", 1, 1, 4},
		{"hvalue", 100e3, 100e3, 1300e3}, {"hyears", 3, 3, 27}, {"loan", 50e3, 50e3, 450e3},
	} {
		var cuts []string
		for cut := c.first; cut <= c.last; cut += c.step {
			cuts = append(cuts, strconv.Itoa(cut))
		}
		flags = append(flags, "--cuts", c.column+"="+strings.Join(cuts, ","))
	}
	return flags
}

// exactFigures adds the worst case of each figure that only --exact has.
type exactFigures struct {
	figures
	links, rules int
	infidelity   float64
}

func (e *exactFigures) note(r *result, f figures) {
	e.add(f)
	e.links, e.rules, e.infidelity = max(e.links, r.links), max(e.rules, r.rules), max(e.infidelity, 1-r.fidelity)
}

func (e exactFigures) String() string {
	return fmt.Sprintf("%s\t%d\t%d\t%.2f", e.figures, e.links, e.rules, 100*(1-e.infidelity))
}

func (b *bench) exactSuite() error {
	nrhost := learner{"nrhost", true, b.nrhost}
	b.row("case\t" + figuresHeader + "\tmost links\tmost rules\tleast fidelity")
	var all []figures
	for _, function := range synth.AgrawalFunctions {
		var e exactFigures
		if err := b.onAgrawal(function, nrhost, paperCuts(), e.note); err != nil {
			return err
		}
		b.row("function %d\t%s", function, e)
		all = append(all, e.figures)
	}
	b.row("all functions\t%s\t\t\t", overall(all))
	if b.tables == "" {
		return nil
	}
	if b.only == "" {
		b.only = "iris,breast-w,vote,mushroom"
	}
	paths, err := b.tablePaths()
	for _, path := range paths {
		var e exactFigures
		if err := b.crossValidate(path, nrhost, []string{"--exact"}, e.note); err != nil {
			return err
		}
		b.row("%s\t%s", tableName(path), e)
	}
	return err
}
