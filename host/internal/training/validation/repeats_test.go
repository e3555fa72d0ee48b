package validation_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/training/validation"
)

func TestNaturalRepeatsAreNotCopies(t *testing.T) {
	var defaults input.LearnOptions
	for _, isPure := range []bool{false, true} {
		checkFindings(t, fmt.Sprint("inactive users, pure class ", isPure), "", defaults, func(random *rand.Rand) tableText {
			return newTable("logins,spend,clicks,y", 250, func(row int) string {
				if row%3 == 0 {
					return joinCells(0, 0, 0, isPure || flipRarely(random, true))
				}
				logins := 1 + random.IntN(60)
				return joinCells(logins, random.Float64(), 1+random.IntN(200), flipRarely(random, logins < 9))
			}).shuffleRows(random)
		})
	}
	checkFindings(t, "one-hot columns", "", defaults, func(random *rand.Rand) tableText {
		return newTable("a,b,c,d,e,f,g,h,i,j,k,l,y", 2500, func(int) string {
			cells, first := []any{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0}, random.IntN(4)
			cells[first], cells[4+random.IntN(4)], cells[8+random.IntN(4)] = 1, 1, 1
			return joinCells(append(cells, flipRarely(random, first == 0))...)
		})
	})
	checkFindings(t, "a class that only a popular product has", "", defaults, func(random *rand.Rand) tableText {
		return newTable("product,size,region,y", 4000, func(int) string {
			product := max(0, random.IntN(40)-36)
			return joinCells(fmt.Sprint("p", product), random.IntN(6), fmt.Sprint("r", random.IntN(5)), product == 0 && random.IntN(10) > 0)
		})
	})
}

func TestOversamplingIsFoundInFewValuedColumns(t *testing.T) {
	checkFindings(t, "40 rows, 30 times each", `2040 groups by ""`, input.LearnOptions{}, func(random *rand.Rand) tableText {
		cells := random.Perm(50 * 3 * 4)
		return newTable("age,plan,region,y", 3200, func(row int) string {
			cell := cells[row%40]
			if row < 2000 {
				cell = random.IntN(len(cells))
			}
			return joinCells(20+cell/12, fmt.Sprint("p", cell%3), fmt.Sprint("r", cell%12/3), row >= 2000)
		}).shuffleRows(random)
	})
}

// newAttributeTable has ten rows for each of 100 people, with two readings that vary.
func newAttributeTable(header string, drawPerson func(*rand.Rand) (attributes string, class bool)) func(*rand.Rand) tableText {
	return func(random *rand.Rand) tableText {
		var attributes string
		var class bool
		return newTable(header+",pulse,weight,y", 1000, func(row int) string {
			if row%10 == 0 {
				attributes, class = drawPerson(random)
			}
			return joinCells(attributes, random.NormFloat64(), random.NormFloat64(), class)
		}).shuffleRows(random)
	}
}

func TestEntitiesAreFoundByFewValuedOrTwoAttributes(t *testing.T) {
	var defaults input.LearnOptions
	checkFindings(t, "seven answers", `100 groups by "a, b, c, d, e, f, g"`, defaults, newAttributeTable("a,b,c,d,e,f,g", func(random *rand.Rand) (string, bool) {
		return strings.Join(strings.Split(fmt.Sprintf("%07d", random.IntN(1e7)), ""), ","), random.IntN(2) == 0
	}))
	checkFindings(t, "two measurements", `100 groups by "a, b"`, defaults, newAttributeTable("a,b", func(random *rand.Rand) (string, bool) {
		return joinCells(100*random.NormFloat64(), 100*random.NormFloat64()), random.IntN(2) == 0
	}))
	checkFindings(t, "a class that follows correlated answers", "", defaults, func(random *rand.Rand) tableText {
		return newTable("a,b,c,d,e,f,pulse,y", 1000, func(int) string {
			a, b, c := random.IntN(6), random.IntN(5), random.IntN(4)
			return joinCells(a, 2*a, b, 2*b, c, 2*c, random.NormFloat64(), a < 3)
		})
	})
}

func TestAnIntegerKeyWithGapsIsAnEntity(t *testing.T) {
	checkFindings(t, "noisy measurements", `150 groups by "k"`, input.LearnOptions{}, func(random *rand.Rand) tableText {
		table, keys := newVisits("k", "%d", 150, 8, 0.5)(random), random.Perm(400)
		for i, row := range table.rows {
			var person int
			if _, err := fmt.Sscanf(row, "%d,", &person); err != nil {
				t.Error(err)
			}
			_, otherCells, _ := strings.Cut(row, ",")
			table.rows[i] = fmt.Sprintf("%v,%s", keys[person], otherCells)
		}
		return table
	})
}

func TestARowCounterInADatedTableIsNoRank(t *testing.T) {
	checkFindings(t, "a rate that steps up", "excluded n; order {day false}", input.LearnOptions{}, func(random *rand.Rand) tableText {
		return newTable("n,day,x,y", 900, func(row int) string {
			return joinCells(row+1, fmt.Sprintf("%d-%02d-15", 1950+row/12, 1+row%12), random.NormFloat64(), flipRarely(random, row > 500))
		})
	})
}

func TestOneMixedCombinationMakesNoFrequencyTable(t *testing.T) {
	for _, rowCount := range []int{18, 121} {
		random := rand.New(rand.NewPCG(1, 7))
		table := newTable("region,product,n,y", rowCount, func(row int) string {
			return joinCells(fmt.Sprint("r", row%120/6), fmt.Sprint("p", row%6), 5000+random.IntN(4000), row == 120 || row > 0 && random.IntN(2) == 0)
		})
		if validation.AnalyzeDataset(readTable(t, table, input.LearnOptions{Weight: "n"}), validation.Options{}).IsFrequencyTable {
			t.Errorf("%d rows of amounts would be divided among the folds", rowCount)
		}
	}
}
