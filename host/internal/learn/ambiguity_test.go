package learn_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/learn"
)

func TestWithoutValidationAnAmbiguityIsAWarningAndNeedsNoTrialFit(t *testing.T) {
	ranks := rand.New(rand.NewPCG(4, 4)).Perm(40)
	for flag, text := range map[string]string{
		"‹group product›": newProducts(func(product int, _ float64) bool { return ranks[product] < 20 }),
		"‹numeric rank›": table("rank,x,class", 800, func(row int, r *rand.Rand) string {
			return fmt.Sprint(row+1, ",", r.Float64(), ",", row < 300)
		}),
		"‹ignore n›": table("n,x,class", 1200, func(row int, r *rand.Rand) string {
			return fmt.Sprint(row/12, ",", r.Float64(), ",", row/120%2 == 0)
		}),
	} {
		checkRefusal(t, text, flag)
		o, tasks := run(t, read(t, text, input.LearnOptions{}), learn.Settings{Scheme: unvalidated, Aim: learn.AimAccuracy})
		if warnings := strings.Join(o.Warnings, "\n"); len(tasks) != 1 || !strings.Contains(warnings, flag+" assumes") {
			t.Errorf("%s: %d fits, with the warnings %q", flag, len(tasks), warnings)
		}
	}
}

func TestReadingsThatDifferByUnderTenPointsGetAWarning(t *testing.T) {
	for invertedCount, expectsWarning := range map[int]bool{0: false, 3: true} {
		o := learnTable(t, newProducts(func(product int, _ float64) bool {
			return (product*37%101 > 50) != (product < invertedCount)
		}), learn.Settings{})
		if warnings := strings.Join(o.Warnings, "\n"); strings.Contains(warnings, "if not; these rules assume that they do") != expectsWarning {
			t.Errorf("%d inverted products: got the warnings %q", invertedCount, warnings)
		}
	}
}
