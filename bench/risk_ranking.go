package main

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/ruleset"
)

// A ranking is what a contender made of a trial. Its slices are by test row.
type ranking struct {
	*result
	ranks []float64

	stated []float64 // probabilities of the positive class; only from nrhost
}

// rank runs nrhost. For a scorecard it counts the conditions without the bands.
func (b *bench) rank(t trial) (*ranking, error) {
	learned, err := b.nrhost(t)
	if err != nil {
		return nil, err
	}
	rules, err := ruleset.Load(b.rulesPath())
	if err != nil {
		return nil, err
	}
	out, err := output(b.command("predict", "--raw", "--probability", "--rules", b.rulesPath(), "--data", t.test))
	if err != nil {
		return nil, err
	}
	lines, err := csv.NewReader(bytes.NewReader(out)).ReadAll()
	if err != nil {
		return nil, err
	}
	named := func(name string) []string { return column(lines[1:], slices.Index(lines[0], name)) }
	r := &ranking{result: learned}
	r.stated, err = parseNumbers(named("probability"))
	r.ranks = r.stated
	if err == nil && rules.Target.Score != "" {
		r.conditions -= r.rules
		r.ranks, err = parseNumbers(named("score"))
	}
	return r, err
}

// rankByScript runs a peer that prints a rank in place of each decision.
func (b *bench) rankByScript(name string, source []byte, t trial) (*ranking, error) {
	printed, err := b.script(installed("learners", "bin", "python"), name, source, t)
	if err != nil {
		return nil, err
	}
	ranks, err := parseNumbers(printed.decisions)
	return &ranking{result: printed, ranks: ranks}, err
}

func parseNumbers(texts []string) (numbers []float64, err error) {
	numbers = make([]float64, len(texts))
	for i, text := range texts {
		if numbers[i], err = strconv.ParseFloat(text, 64); err != nil {
			return nil, err
		}
	}
	return numbers, nil
}
