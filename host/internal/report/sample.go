package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/reservoir"
	"github.com/neurorule/nrhost/host/internal/scoring"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// maxDrawnFeatures is the most features whose distributions are drawn.
const maxDrawnFeatures = 60

// A sample is an even draw of rows.
type sample struct {
	rules   *ruleset.RuleSet
	drawn   []int // the features that have a distribution, the most tested first
	undrawn int   // how many more are tested
	kept    []int // the features that rows keep: those drawn, their inputs, and the score; ascending
	rows    []sampledRow
	reservoir.Sampler
}

type sampledRow struct {
	values   []ruleset.Value // parallel to sample.kept
	position int32           // of the deciding rule
	class    int32
	weight   float64
}

func newSample(rules *ruleset.RuleSet) *sample {
	tests, score := rules.Tests(), rules.ScoreFeature()
	tested := slices.DeleteFunc(rules.Tested(), func(feature int) bool { return feature == score })
	slices.SortStableFunc(tested, func(a, b int) int { return cmp.Compare(len(tests[b]), len(tests[a])) })
	s := &sample{rules: rules, drawn: tested[:min(len(tested), maxDrawnFeatures)]}
	s.undrawn = len(tested) - len(s.drawn)
	for _, feature := range s.drawn {
		s.kept = append(append(s.kept, feature), rules.Inputs(feature)...)
	}
	if score >= 0 {
		s.kept = append(s.kept, score)
	}
	slices.Sort(s.kept)
	s.kept = slices.Compact(s.kept)
	return s
}

func (s *sample) add(inputs *table.Table, decided scoring.Rows) {
	for row, class := range decided.Labels {
		slot, chosen := s.Next()
		if !chosen {
			continue
		}
		if slot == len(s.rows) {
			s.rows = append(s.rows, sampledRow{values: make([]ruleset.Value, len(s.kept))})
		}
		kept, record := &s.rows[slot], s.rules.Derive(inputs.Record(row))
		kept.position, kept.class, kept.weight = decided.Positions[row], class, 1
		if decided.Weights != nil {
			kept.weight = decided.Weights[row]
		}
		for i, feature := range s.kept {
			kept.values[i] = record[feature]
			kept.values[i].Text = strings.Clone(record[feature].Text) // it may be part of the reader's buffer
		}
	}
}

// An observation is a value that is not missing, with its row's class and weight.
type observation struct {
	ruleset.Value
	class  int32
	weight float64
}

// observations returns a kept feature's values in order, and the weights of the rows without one and of all.
func (s *sample) observations(feature int) (known []observation, missing, total float64) {
	i, known := slices.Index(s.kept, feature), make([]observation, 0, len(s.rows))
	for _, row := range s.rows {
		total += row.weight
		if value := row.values[i]; value.Present {
			known = append(known, observation{value, row.class, row.weight})
		} else {
			missing += row.weight
		}
	}
	slices.SortFunc(known, byValue)
	return known, missing, total
}

func byValue(a, b observation) int {
	switch {
	case a.Number < b.Number:
		return -1
	case a.Number > b.Number:
		return 1
	}
	return strings.Compare(a.Text, b.Text)
}

// typical returns an input's median or commonest value as a person would type
// it, or nothing if the sample has none.
func (s *sample) typical(feature int) string {
	if !slices.Contains(s.kept, feature) {
		return ""
	}
	known, _, _ := s.observations(feature)
	switch kind := s.rules.Features[feature].Type; {
	case len(known) == 0:
		return ""
	case kind == ruleset.Number:
		return phrase.Number(known[len(known)/2].Number)
	case kind == ruleset.Date:
		return ruleset.FormatDate(known[len(known)/2].Number)
	}
	best, weights := known[0].Text, map[string]float64{}
	for _, o := range known {
		weights[o.Text] += o.weight
		if weights[o.Text] > weights[best] {
			best = o.Text
		}
	}
	return best
}
