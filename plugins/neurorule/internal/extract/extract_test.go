package extract

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/neurorule/nrhost/plugins/neurorule/internal/encode"
	"github.com/neurorule/nrhost/plugins/neurorule/internal/stagetest"
	"github.com/neurorule/nrhost/ruleset"
)

func twoCorners(x []float64, _ *rand.Rand) bool {
	return x[0] >= 6 && x[1] < 4 || x[0] < 3 && x[1] >= 7
}

func TestExactRulesAgreeWithTheNetworkOnEveryRow(t *testing.T) {
	p := stagetest.New(800, 3, twoCorners)
	n, _ := p.Train(t.Context(), 4)
	rules, defaultClass, err := RX{Limit: 100, FanIn: 100}.Extract(t.Context(), n, p.Rows)
	if err != nil || len(rules) == 0 {
		t.Fatalf("%d rules, %v", len(rules), err)
	}
	for row, want := range n.Predictor().Classes(p.Rows) {
		got, record := defaultClass, p.Examples.Table.Record(row)
		if at := slices.IndexFunc(rules, func(r Rule) bool { return (&ruleset.Rule{When: r.When}).Matches(record) }); at >= 0 {
			got = rules[at].Class
		}
		if got != int(want) {
			t.Fatalf("row %d gets class %d, and from the network %d", row, got, want)
		}
	}
}

func TestExactRulesPastTheLimitAreRefused(t *testing.T) {
	p := stagetest.New(800, 3, twoCorners)
	n, _ := p.Train(t.Context(), 4)
	if _, _, err := (RX{Limit: 1, FanIn: 100}).Extract(t.Context(), n, p.Rows); !errors.Is(err, ErrTooMany) {
		t.Errorf("got %v", err)
	}
}

func TestACandidateIsTheRegionAroundItsRow(t *testing.T) {
	p := stagetest.New(2000, 3, twoCorners)
	n, _ := p.Train(t.Context(), 8)
	got := NewProber(n).Candidate([]uint8{8, 1, 5}, 1)
	want := []encode.Condition{{Column: 0, Bins: encode.Span(6, 10)}, {Column: 1, Bins: encode.Span(0, 4)}}
	if len(got) != 2 || !slices.Contains(got, want[0]) || !slices.Contains(got, want[1]) {
		t.Errorf("got %v, want %v", got, want)
	}
}
