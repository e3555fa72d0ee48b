package validation_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/bench/synth"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/training/validation"
)

func TestParseScheme(t *testing.T) {
	for text, expected := range map[string]string{
		"auto": "auto", "none": "none", "folds:10": "folds:10", "holdout:.2": "holdout:0.2", "last:7%": "last:0.07",
		"folds:1": "", "last:20": "", "holdout": "", "none:1": "", "cv": "",
	} {
		if actual, err := validation.ParseScheme(text); (err == nil) != (expected != "") || err == nil && actual.String() != expected {
			t.Errorf("%s: %v, %v", text, actual, err)
		}
	}
}

func TestNoGroupIsOnBothSidesOfAnySplit(t *testing.T) {
	groupedCount := 0
	for seed := range uint64(40) {
		rows := synth.DrawDependentTable(seed, 0).Train
		table := newTable(strings.Join(rows[0], ","), len(rows)-1, func(row int) string { return strings.Join(rows[row+1], ",") })
		s := analyzeTable(t, table, input.LearnOptions{})
		if s.Groups == nil {
			continue
		}
		groupedCount++
		for _, scheme := range []validation.Scheme{{}, {Method: validation.Folds, Size: 3}, {Method: validation.Holdout, Size: 0.2}, {Method: validation.Last, Size: 0.2}} {
			split, err := s.NewSplit(scheme, int64(seed))
			if err != nil {
				t.Fatal(err)
			}
			for _, part := range split.ListTestedParts() {
				isTested := make([]bool, len(s.Groups))
				for _, row := range part.Test.Rows {
					isTested[s.Groups[row]] = true
				}
				if len(part.Test.Rows) == 0 || slices.ContainsFunc(part.Train.Rows, func(row int) bool { return isTested[s.Groups[row]] }) {
					t.Fatalf("table %d, %s: %d test rows share a group with the training rows", seed, split.Scheme, len(part.Test.Rows))
				}
			}
		}
	}
	if groupedCount < 15 {
		t.Errorf("only %d tables were grouped", groupedCount)
	}
}

func newFrequencyTable(random *rand.Rand) tableText {
	return newTable("plan,region,n,y", 24, func(row int) string {
		return joinCells(fmt.Sprint("p", row%4), fmt.Sprint("r", row/4%3), 20+random.IntN(500), row >= 12)
	})
}

func TestWeightTypeIsReadFromTheTable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	newWeighted := func(getX, getWeight func() any) tableText {
		return newTable("x,n,y", 500, func(int) string { return joinCells(getX(), getWeight(), random.IntN(2)) })
	}
	drawContinuous, drawAmount := func() any { return 1000 * random.Float64() }, func() any { return 100 + random.IntN(5000) }
	for name, c := range map[string]struct {
		table           tableText
		given, expected validation.WeightType
	}{
		"frequency table":          {newFrequencyTable(random), "", validation.WeightCounts},
		"overruled":                {newFrequencyTable(random), validation.WeightRelative, validation.WeightRelative},
		"amounts on distinct rows": {newWeighted(drawContinuous, drawAmount), "", validation.WeightRelative},
		"amounts on repeated rows": {newWeighted(func() any { return random.IntN(20) }, drawAmount), "", validation.WeightRelative},
		"fractions":                {newWeighted(drawContinuous, func() any { return random.Float64() }), "", validation.WeightRelative},
		"small integers":           {newWeighted(drawContinuous, func() any { return 1 + random.IntN(3) }), "", validation.WeightCounts},
		"declared counts":          {newWeighted(drawContinuous, drawAmount), validation.WeightCounts, validation.WeightCounts},
	} {
		s := validation.AnalyzeDataset(readTable(t, c.table, input.LearnOptions{Weight: "n"}), validation.Options{WeightType: c.given})
		if isReported := strings.Contains(strings.Join(s.Notices, " "), "read the weights as "+string(c.expected)); s.WeightType != c.expected || isReported != (c.given == "") {
			t.Errorf("%s: got %s, with the notices %q", name, s.WeightType, s.Notices)
		}
	}
}

func TestAnIgnoredColumnLeavesAFrequencyTableOne(t *testing.T) {
	data := readTable(t, newFrequencyTable(rand.New(rand.NewPCG(1, 1))), input.LearnOptions{Weight: "n", Ignore: []string{"region"}})
	if s := validation.AnalyzeDataset(data, validation.Options{}); !s.IsFrequencyTable || s.WeightType != validation.WeightCounts {
		t.Errorf("%s: %q", s.WeightType, s.Notices)
	}
}

func TestFoldsDivideEachCount(t *testing.T) {
	data := readTable(t, newFrequencyTable(rand.New(rand.NewPCG(2, 2))), input.LearnOptions{Weight: "n"})
	split, err := validation.AnalyzeDataset(data, validation.Options{}).NewSplit(validation.Scheme{}, 1)
	if err != nil || len(split.Folds) != 5 {
		t.Fatal(split, err)
	}
	tested := make([]float64, len(data.Weights))
	for _, fold := range split.Folds {
		counts := make([]float64, len(data.Weights))
		for i, row := range fold.Train.Rows {
			counts[row] = fold.Train.Weights[i]
		}
		for i, row := range fold.Test.Rows {
			counts[row] += fold.Test.Weights[i]
			tested[row] += fold.Test.Weights[i]
		}
		if fraction := floats.Sum(fold.Test.Weights) / floats.Sum(counts); !slices.Equal(counts, data.Weights) || fraction < 0.17 || fraction > 0.23 {
			t.Errorf("a fold tests %v of the counts %v", fraction, counts)
		}
	}
	if !slices.Equal(tested, data.Weights) {
		t.Errorf("the folds test %v, expected %v", tested, data.Weights)
	}
}
