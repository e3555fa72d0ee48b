package main

import (
	"flag"
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/eval"
)

// A decider gives the id of the rule that decides the i-th record.
type decider func(i int) (string, error)

// A library readies an engine, with the records in the form that suits it best.
type library struct {
	name  string
	start func(*ruleset.RuleSet, []applicant) (decider, error)
}

// The order matters to the ratios below.
var libraries = []library{
	{"nrhost Bind", startBind},
	{"nrhost Decide, a map", startDecide},
	{"expr, the printed program", startPrintedExpr},
	{"expr, its guarded tests alone", startLeanExpr},
}

// These get only plain rules.
var otherLibraries = []library{{"cel-go", startCEL}, {"grule", startGrule}}

func libraryBenchmark(flags *flag.FlagSet) func(*bench) error {
	records := flags.Int("records", 4096, "different records, taken in turn")
	duration := flags.Duration("time", 300*time.Millisecond, "length of a turn")
	return func(b *bench) error {
		applicants := newApplicants(b.seed, *records)
		libraries := libraries
		if b.rules.Format() == 1 {
			libraries = slices.Concat(libraries, otherLibraries)
		}
		deciders := make([]decider, len(libraries))
		for i, library := range libraries {
			var err error
			deciders[i], err = library.start(b.rules, applicants)
			if err == nil {
				err = b.check(deciders[i], applicants)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", library.name, err)
			}
		}
		if b.rules.Format() > 1 {
			plain, err := startPlainBind(b.seed, applicants)
			if err != nil {
				return err
			}
			libraries, deciders = append(slices.Clip(libraries), library{name: "nrhost Bind, 10 plain rules"}), append(deciders, plain)
		}
		ns, err := b.takeTurns(len(deciders), func(i int) (float64, error) { return timeDecider(deciders[i], *records, *duration) })
		if err != nil {
			return err
		}
		rows := []string{"engine\tns a decision\tallocations\ttimes Bind's\ttimes Decide's"}
		for i, library := range libraries {
			rows = append(rows, fmt.Sprintf("%s\t%.1f\t%.0f\t%.1f\t%.1f",
				library.name, ns[i], allocations(deciders[i], *records), ns[i]/ns[0], ns[i]/ns[1]))
		}
		best := min(ns[2], ns[3])
		return printTable(append(rows, fmt.Sprintf("Against expr at its best: Bind %.1fx, Decide %.1fx", best/ns[0], best/ns[1])))
	}
}

func (b *bench) check(decide decider, applicants []applicant) error {
	for i := range applicants {
		got, err := decide(i)
		if err != nil {
			return err
		}
		if want := b.want(&applicants[i]); got != want {
			return fmt.Errorf("record %d was decided by %s, not %s", i, got, want)
		}
	}
	return nil
}

// timeDecider returns nanoseconds a decision, over whole passes through the records.
func timeDecider(decide decider, records int, duration time.Duration) (float64, error) {
	runtime.GC() // nobody pays for another's garbage
	start, decisions := time.Now(), 0
	for ; decisions == 0 || time.Since(start) < duration; decisions += records {
		for i := range records {
			if _, err := decide(i); err != nil {
				return 0, err
			}
		}
	}
	return float64(time.Since(start).Nanoseconds()) / float64(decisions), nil
}

func allocations(decide decider, records int) float64 {
	i := 0
	return testing.AllocsPerRun(200, func() {
		_, _ = decide(i % records) // checked before
		i++
	})
}

func byColumn(applicants []applicant) []map[string]any {
	maps := make([]map[string]any, len(applicants))
	for i := range applicants {
		maps[i] = applicants[i].byColumn()
	}
	return maps
}

func startBind(rules *ruleset.RuleSet, applicants []applicant) (decider, error) {
	engine, err := eval.New(rules)
	if err != nil {
		return nil, err
	}
	bound, err := eval.Bind[applicant](engine)
	return func(i int) (string, error) { return bound.Decide(&applicants[i]).Rule, nil }, err
}

// startPlainBind is the yardstick for what formulas and points cost.
func startPlainBind(seed uint64, applicants []applicant) (decider, error) {
	rules, err := newRules(seed, plainKind, 10)
	if err != nil {
		return nil, err
	}
	return startBind(rules, applicants)
}

func startDecide(rules *ruleset.RuleSet, applicants []applicant) (decider, error) {
	engine, err := eval.New(rules)
	maps := byColumn(applicants)
	return func(i int) (string, error) {
		d, err := engine.Decide(maps[i])
		return d.Rule, err
	}, err
}
