package drift_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/drift"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/ruleset"
)

const scorecard = `{format: 3, target: {column: y, classes: [good, bad], positive: bad, score: risk},
features: [{name: x, type: number, special: [-9, -8]}, {name: job, type: category}, {name: unused, type: number},
  {name: risk, points: [{when: x >= 50, add: 20}, {when: x == -9, add: 30}, {when: 'job == "a"', add: 5}]}],
rules: [{id: high, when: risk >= 20, then: bad}], default: {then: good}}`

func newTable(rowCount int, getRow func(row int) string) string {
	var text strings.Builder
	text.WriteString("x,job\n")
	for row := range rowCount {
		text.WriteString(getRow(row) + "\n")
	}
	return text.String()
}

func measureShifts(t *testing.T, reference, current string) map[string]drift.Shift {
	t.Helper()
	rules, err := ruleset.Parse([]byte(scorecard))
	if err != nil {
		t.Fatal(err)
	}
	newScan := func(text string) drift.Scan {
		return func(each func(*input.Batch) error) error {
			var o input.ScanOptions
			o.Stdin = strings.NewReader(text)
			_, err := input.Scan(t.Context(), input.Stdin, rules, o, each)
			return err
		}
	}
	result, err := drift.MeasureShifts(rules, newScan(reference), newScan(current))
	if err != nil {
		t.Fatal(err)
	}
	shifts := map[string]drift.Shift{}
	for _, shift := range result.Shifts {
		shifts[shift.Column] = shift
	}
	if len(shifts) != 4 {
		t.Fatalf("got %v, expected the rule, the score and two columns", result.Shifts)
	}
	return shifts
}

func TestPSIOfAKnownShift(t *testing.T) {
	newJobs := func(percentA int) string {
		return newTable(1000, func(row int) string {
			return fmt.Sprint(row%100, ",", map[bool]string{true: "a", false: "b"}[row < 10*percentA])
		})
	}
	shifts := measureShifts(t, newJobs(50), newJobs(80))
	expected := 0.3*math.Log(0.8/0.5) + 0.3*math.Log(0.5/0.2)
	if math.Abs(shifts["job"].PSI-expected) > 1e-12 || math.Abs(shifts["risk"].PSI-expected) > 1e-12 || shifts["x"].PSI != 0 || shifts["rule"].PSI != 0 {
		t.Errorf("got %+v, expected %v for job and risk", shifts, expected)
	}
}

func TestSamplesOfOnePopulationAreStable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	drawRow := func(int) string { return fmt.Sprint(50+20*random.NormFloat64(), ",j", random.IntN(500)) }
	for _, rowCount := range []int{2000, 50_000} {
		for column, shift := range measureShifts(t, newTable(rowCount, drawRow), newTable(2000, drawRow)) {
			if shift.GetLevel() != "stable" {
				t.Errorf("%d rows: %s has a PSI of %v", rowCount, column, shift.PSI)
			}
		}
	}
}

func TestShiftsThatDecilesAloneWouldHideAreSeen(t *testing.T) {
	for name, c := range map[string]struct {
		reference, current func(row int) string
		column, bin        string
	}{
		"a special code": {func(row int) string { return fmt.Sprint(row-10, ",a") }, func(row int) string { return fmt.Sprint(row-10-(row-1)*(1-min(1, row/100)), ",a") }, "x", "-9"},
		"a flag":         {func(row int) string { return fmt.Sprint(min(1, row/30), ",a") }, func(row int) string { return fmt.Sprint(min(1, row/500), ",a") }, "x", "other values"},
		"missing values": {func(row int) string { return fmt.Sprint(row, ",a") }, func(row int) string { return []string{",a", fmt.Sprint(row, ",a")}[row%2] }, "x", "missing"},
		"a new category": {func(int) string { return "1,a" }, func(row int) string { return []string{"1,a", "1,new"}[row%2] }, "job", "other values"},
	} {
		shift := measureShifts(t, newTable(1000, c.reference), newTable(1000, c.current))[c.column]
		hasGrown := slices.ContainsFunc(shift.Bins, func(b drift.Bin) bool { return b.Label == c.bin && b.Current > b.Reference+0.05 })
		if shift.GetLevel() != "large" || !hasGrown {
			t.Errorf("%s: got %+v", name, shift)
		}
	}
}

func TestASpecialValueWithoutAnItemHasItsOwnBin(t *testing.T) {
	newCodedTable := func(codedCount int) string {
		return newTable(1000, func(row int) string {
			if row < codedCount {
				return "-8,a"
			}
			return fmt.Sprint(row, ",a")
		})
	}
	if psi := measureShifts(t, newCodedTable(10), newCodedTable(90))["x"].PSI; psi < 0.1 {
		t.Errorf("a code that rises from 1%% to 9%% of the rows has a PSI of %v", psi)
	}
}
