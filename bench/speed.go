package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/neurorule/nrhost/bench/synth"
)

// A speedCase is a table to time, and the peers that are too slow for it.
type speedCase struct {
	name  string
	trial func() (trial, error)
	skip  []string
}

func (b *bench) speedCases() []speedCase {
	agrawal := func(function, rows int) func() (trial, error) {
		noisy := synth.Agrawal(function, true)
		return func() (trial, error) { return b.generated(draw{noisy, rows}, draw{noisy, 200_000}, 1) }
	}
	var cases []speedCase
	for folder := range strings.SplitSeq(b.tables, ",") {
		for _, name := range []string{"adult", "magic", "card-default"} {
			path := filepath.Join(folder, name+".csv")
			if _, err := os.Stat(path); err == nil && folder != "" {
				cases = append(cases, speedCase{name: name, trial: func() (trial, error) { return b.fold(path, 0) }})
			}
		}
	}
	slow := []string{"C5.0", "RIPPER"}
	return append(cases,
		speedCase{"agrawal5-100k", agrawal(5, 100_000), slow[1:]},
		speedCase{"agrawal7-100k", agrawal(7, 100_000), slow[1:]},
		speedCase{"agrawal5-1m", agrawal(5, 1_000_000), slow},
		speedCase{"agrawal5-10m", agrawal(5, 10_000_000), append(slow, "LightGBM")},
		speedCase{"wide", func() (trial, error) {
			return b.generated(draw{synth.Wide(wideColumns), 20_000}, draw{synth.Wide(wideColumns), 5_000}, 1)
		}, slow},
	)
}

const wideColumns = 1000

// speedSuite reports, for each learner, the run of median time.
func (b *bench) speedSuite() error {
	learners, err := b.learners()
	if err != nil {
		return err
	}
	b.row("case\tlearner\t" + figuresHeader + "\ttimes nrhost's\t")
	for _, c := range b.speedCases() {
		if !b.wants(c.name) {
			continue
		}
		t, err := c.trial()
		if err != nil {
			return err
		}
		t.flags = []string{"--validate", "none"}
		var own float64
		for _, l := range learners {
			if slices.Contains(c.skip, l.name) {
				continue
			}
			r, f, err := b.medianRun(l, t)
			if err != nil {
				return err
			}
			remark := ""
			if own == 0 {
				own, remark = f.seconds, b.memoryRemark(t)
				if c.name == "wide" {
					remark += "; irrelevant columns: " + strayColumns(r.columns, synth.WideRelevant(wideColumns))
				}
			}
			b.row("%s\t%s\t%s\t%.1f\t%s", c.name, l.name, f, f.seconds/own, remark)
		}
	}
	if b.tables == "" || !b.wants("small") {
		return nil
	}
	return b.smallTables()
}

func (b *bench) medianRun(l learner, t trial) (r *result, median figures, err error) {
	runs := make([]figures, 2*b.seeds-1)
	for i := range runs {
		if r, runs[i], err = l.measure(t); err != nil {
			return nil, median, err
		}
	}
	slices.SortFunc(runs, func(a, b figures) int { return cmp.Compare(a.seconds, b.seconds) })
	return r, runs[len(runs)/2], nil
}

// smallTables times generate, validation included, on each table under 5,000 rows.
func (b *bench) smallTables() error {
	b.only = ""
	paths, err := b.tablePaths()
	b.row("\ntable\trows\tseconds with default validation")
	for _, path := range paths {
		classes, err := readClasses(path)
		if err != nil {
			return err
		}
		if len(classes) >= 5000 {
			continue
		}
		took, err := medianTime(2*b.seeds-1, func() error {
			_, err := output(b.generate(trial{train: path}))
			return err
		})
		if err != nil {
			return err
		}
		b.row("%s\t%d\t%.2f", tableName(path), len(classes), took.Seconds())
	}
	return err
}

func medianTime(runs int, work func() error) (time.Duration, error) {
	times := make([]time.Duration, runs)
	for i := range times {
		start := time.Now()
		if err := work(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start)
	}
	slices.Sort(times)
	return times[runs/2], nil
}

func (b *bench) memoryRemark(t trial) string {
	peak, err := peakMemory(b.generate(t))
	if err != nil {
		return "memory not measured: " + err.Error()
	}
	return fmt.Sprintf("%d MB for host and plugin", peak/1e6)
}
