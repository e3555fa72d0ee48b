package eval

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/ruleset"
)

// A change is a cell from which a rule fails one test more, or one fewer.
type change struct {
	at       cell
	rule     int32 // within the stage
	failures int32
}

// fillStages indexes the tests of a list of rules, or of items of points.
func (e *Engine) fillStages(rules [][]ruleset.Test, prober *prober) ([]stage, error) {
	stages := make([]stage, len(rules)/stageRules+1)
	for s := range stages {
		changes := map[int][]change{}
		for i, when := range rules[s*stageRules : min((s+1)*stageRules, len(rules))] {
			for _, t := range when {
				a := e.axisOf[t.Feature]
				found, err := prober.changes(a, t)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", e.rules.FormatTest(t), err)
				}
				for _, c := range found {
					c.rule = int32(i)
					changes[a.position] = append(changes[a.position], c)
				}
			}
		}
		for _, position := range slices.Sorted(maps.Keys(changes)) {
			sieve := sweep(position, changes[position])
			// A mask for each cell saves a search, where it costs little memory.
			if count := e.axes[position].cells(); s == 0 || count <= 8*len(sieve.masks) {
				sieve.spread(count)
			}
			stages[s] = append(stages[s], sieve)
		}
	}
	return stages, nil
}

// sweep walks along an axis, and keeps a rule's bit set while it fails no test.
func sweep(axis int, changes []change) sieve {
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.at, b.at) })
	s := sieve{axis: axis, masks: []mask{everyRule}, starts: []cell{}}
	var failures [stageRules]int32
	var at cell
	for _, c := range changes {
		if c.at != at {
			at = c.at
			s.starts, s.masks = append(s.starts, at), append(s.masks, s.masks[len(s.masks)-1])
		}
		passed := failures[c.rule] == 0
		failures[c.rule] += c.failures
		if passed != (failures[c.rule] == 0) {
			s.masks[len(s.masks)-1].flip(int(c.rule))
		}
	}
	return s
}

func (s *sieve) spread(count int) {
	masks := make([]mask, count)
	for c := range masks {
		masks[c] = s.masks[cells.CountUpTo(s.starts, cell(c))]
	}
	s.masks, s.starts = masks, nil
}
