package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/bench/synth"
	"github.com/neurorule/nrhost/ruleset"
)

const (
	tablesPerSeed = 100
	freshRowCount = 20_000
	maxRegret     = 0.03 // in accuracy on fresh rows, against the best flags
)

// A validationResult is what default settings gave on one generated table. A refusal gives the zero value.
type validationResult struct {
	interval     [2]float64 // of the validated accuracy
	fresh, best  float64    // accuracy on fresh rows by default, and with the best flags
	hasValidated bool
}

func (r validationResult) isCovered() bool {
	return r.hasValidated && r.interval[0] <= r.fresh && r.fresh <= r.interval[1]
}

func (r validationResult) hasRegret() bool { return r.fresh < r.best-maxRegret }

// runValidationSuite lists each table whose interval misses or whose flags matter, and then the totals by trait.
func (b *bench) runValidationSuite() error {
	type total struct {
		tables, covered, regrets int
		width                    float64
	}
	totals := map[string]total{}
	b.row("table\tinterval\tfresh\tbest flags\ttraits")
	for seed := b.firstTable; seed < b.firstTable+tablesPerSeed*b.seeds; seed++ {
		if !b.wants(strconv.Itoa(seed)) {
			continue
		}
		table := synth.DrawDependentTable(uint64(seed), freshRowCount)
		r, err := b.measureValidation(table)
		if err != nil {
			return fmt.Errorf("table %d: %w", seed, err)
		}
		if !r.isCovered() || r.hasRegret() {
			b.row("%d\t%.1f to %.1f\t%.1f\t%.1f\t%s", seed, 100*r.interval[0], 100*r.interval[1], 100*r.fresh, 100*r.best, strings.Join(table.Traits, ", "))
		}
		if table.Traits == nil {
			table.Traits = []string{"none"}
		}
		for _, trait := range append(table.Traits, "all") {
			t := totals[trait]
			t.tables, t.width = t.tables+1, t.width+r.interval[1]-r.interval[0]
			if r.isCovered() {
				t.covered++
			}
			if r.hasRegret() {
				t.regrets++
			}
			totals[trait] = t
		}
	}
	b.row("\ntrait\ttables\tinterval holds, %%\tmean width\tover 3 points below the best flags, %%")
	for _, trait := range slices.Concat(synth.Traits, []string{"none", "all"}) {
		if t := totals[trait]; t.tables > 0 {
			percent := 100 / float64(t.tables)
			b.row("%s\t%d\t%.1f\t%.1f\t%.1f", trait, t.tables, percent*float64(t.covered), percent*t.width, percent*float64(t.regrets))
		}
	}
	return nil
}

func (b *bench) measureValidation(table synth.DependentTable) (r validationResult, err error) {
	t := trial{train: b.path("train.csv"), test: b.path("fresh.csv"), program: b.baseline}
	if err := errors.Join(writeRows(t.train, table.Train), writeRows(t.test, table.Fresh)); err != nil {
		return r, err
	}
	if r, err = b.scoreOnFreshRows(t); err != nil {
		return r, err
	}
	// The flags are compared under the objective that the default chose.
	aim := "accuracy"
	if rules, err := ruleset.Load(b.rulesPath()); err == nil && r.fresh > 0 && slices.Contains(rules.Source.Options, "aim=f1") {
		aim = "f1"
	}
	for _, flags := range table.Flags {
		t.flags = append([]string{"--validate", "none", "--aim", aim}, flags...)
		other, err := b.scoreOnFreshRows(t)
		if err != nil {
			return r, err
		}
		r.best = max(r.best, other.fresh)
	}
	return r, nil
}

func (b *bench) scoreOnFreshRows(t trial) (r validationResult, err error) {
	type score struct {
		Accuracy float64
		Interval [2]float64 `json:"accuracy_interval"`
	}
	var summary struct{ Validation *score }
	var fresh score
	out, err := output(b.generate(t))
	if refusal, ok := errors.AsType[*exec.ExitError](err); ok && bytes.Contains(refusal.Stderr, []byte("does not show whether")) {
		return r, nil
	}
	if err != nil {
		return r, err
	}
	scored, err := output(b.command("score", "--rules", b.rulesPath(), "--data", t.test, "--json", "--allow-out-of-range"))
	if err != nil {
		return r, err
	}
	if err := errors.Join(json.Unmarshal(out, &summary), json.Unmarshal(scored, &fresh)); err != nil {
		return r, err
	}
	if r.fresh, r.hasValidated = fresh.Accuracy, summary.Validation != nil; r.hasValidated {
		r.interval = summary.Validation.Interval
	}
	return r, nil
}

func writeRows(path string, rows [][]string) error {
	var text bytes.Buffer
	if err := csv.NewWriter(&text).WriteAll(rows); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o600)
}
