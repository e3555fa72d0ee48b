package validation_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/host/internal/training/validation"
)

// newVisits has visitCount rows for each person, with three measurements that vary by spread and one random class.
func newVisits(keyName, keyFormat string, personCount, visitCount int, spread float64) func(*rand.Rand) tableText {
	return func(random *rand.Rand) tableText {
		traits := drawNormals(random, 4*personCount)
		return newTable(keyName+",a,b,c,cost,y", personCount*visitCount, func(row int) string {
			person := row % personCount
			measure := func(i int) float64 { return traits[4*person+i] + spread*random.NormFloat64() }
			return joinCells(fmt.Sprintf(keyFormat, person+1), measure(0), measure(1), measure(2), random.Float64(), traits[4*person+3] > 0)
		}).shuffleRows(random)
	}
}

func TestEntitiesAreFoundUnderAnyName(t *testing.T) {
	var defaults input.LearnOptions
	checkFindings(t, "text key, attributes", `120 groups by "k"; excluded k`, defaults, newVisits("k", "n-%d", 120, 6, 0))
	checkFindings(t, "integer key, measurements", `80 groups by "unit"; excluded unit`, defaults, newVisits("unit", "%d", 80, 10, 0.05))
	checkFindings(t, "noisy measurements", `150 groups by "k"; excluded k`, defaults, newVisits("k", "n-%d", 150, 8, 0.5))
	checkFindings(t, "few entities with many rows", `24 groups by "rig"; excluded rig`, defaults, newVisits("rig", "r%d", 24, 60, 0.03))
	checkFindings(t, "named like a place", `100 groups by "postcode"; excluded postcode`, defaults, newVisits("postcode", "Z%d", 100, 6, 0.05))
	checkFindings(t, "ignored key", `100 groups by "k"`, input.LearnOptions{Ignore: []string{"k"}}, newVisits("k", "%d", 100, 6, 0.2))
	checkFindings(t, "key beyond the category limit", `10500 groups by "k"`, defaults, newVisits("k", "n%d", 10_500, 3, 0))
	checkFindings(t, "long codes", `200 groups by "card"; excluded card`, defaults, newVisits("card", "8901410321111851%05d", 200, 3, 0))
	checkFindings(t, "declared key", `100 groups by "k"`, input.LearnOptions{Categorical: []string{"k"}}, newVisits("k", "%d", 100, 6, 0))
	checkFindings(t, "given key", `15 groups by "branch"`, input.LearnOptions{Group: "Branch"}, newVisits("branch", "b%d", 15, 20, 1))
}

func TestNearDuplicatesDoNotHideAKey(t *testing.T) {
	checkFindings(t, "six copies of eight visits", `60 groups by "k"; excluded k`, input.LearnOptions{}, func(random *rand.Rand) tableText {
		traits, visits := drawNormals(random, 5*60), drawNormals(random, 5*480)
		return newTable("k,a,b,c,d,y", 2880, func(row int) string {
			person, visit := traits[5*(row%60):], visits[5*(row%480):]
			cells := []any{fmt.Sprint("n", row%60)}
			for i := range 4 {
				cells = append(cells, person[i]+0.2*visit[i]+0.002*random.NormFloat64())
			}
			return joinCells(append(cells, person[4]+visit[4] > 0)...)
		})
	})
}

func TestACoordinateIsNotAKey(t *testing.T) {
	checkFindings(t, "measurements that are alike at one depth", "", input.LearnOptions{}, func(random *rand.Rand) tableText {
		levels := drawNormals(random, 3*240)
		return newTable("depth,a,b,c,y", 1920, func(row int) string {
			depth := row % 240
			measure := func(i int) float64 { return levels[3*depth+i] + 0.6*random.NormFloat64() }
			return joinCells(10+depth, measure(0), measure(1), measure(2), float64(depth)+40*random.NormFloat64() > 120)
		}).shuffleRows(random)
	})
}

func TestEntitiesAreFoundWithoutAKey(t *testing.T) {
	checkFindings(t, "attributes", `150 groups by "a, b, c"`, input.LearnOptions{}, func(random *rand.Rand) tableText {
		table := newVisits("k", "%d", 150, 6, 0)(random)
		for i, row := range table.rows {
			_, table.rows[i], _ = strings.Cut(row, ",")
			table.rows[i] = joinCells(random.Float64(), table.rows[i])
		}
		return tableText{"fee,a,b,c,cost,y", table.rows}
	})
}

// newCopiedVisits has no identifier. Each of 60 people has four attributes, one random class and
// six visits, and each visit has three copies that differ by jitter.
func newCopiedVisits(jitter float64) func(*rand.Rand) tableText {
	return func(random *rand.Rand) tableText {
		traits, visits := drawNormals(random, 5*60), drawNormals(random, 2*360)
		return newTable("a,b,c,d,fee,cost,y", 1440, func(row int) string {
			person, cells := traits[5*(row%60):], []any{}
			for _, x := range slices.Concat(person[:4], visits[2*(row%360):][:2]) {
				cells = append(cells, x+jitter*float64(min(1, row/360))*random.NormFloat64())
			}
			return joinCells(append(cells, person[4] > 0)...)
		}).shuffleRows(random)
	}
}

func TestNearDuplicatesDoNotHideEntitiesWithoutAKey(t *testing.T) {
	for _, jitter := range []float64{0.003, 0.02, 0.04} {
		for seed := range uint64(seedCount) {
			s := analyzeTable(t, newCopiedVisits(jitter)(rand.New(rand.NewPCG(seed, 7))), input.LearnOptions{})
			if s.GroupedBy != "a, b, c, d" || slices.Max(s.Groups) < 45 || slices.Max(s.Groups) > 65 {
				t.Errorf("jitter %v, seed %d: got %q, expected about 60 groups by a, b, c, d", jitter, seed, summarizeStructure(s))
			}
		}
	}
}

// newSales has rowsPerValue rows for each of valueCount values, which decide the class.
func newSales(header, format string, valueCount, rowsPerValue int, getCells func(value int, random *rand.Rand) string) func(*rand.Rand) tableText {
	return func(random *rand.Rand) tableText {
		effects := drawNormals(random, valueCount)
		return newTable(header+",y", valueCount*rowsPerValue, func(row int) string {
			value := row % valueCount
			return joinCells(fmt.Sprintf(format, 100+value), getCells(value, random), flipRarely(random, effects[value] > 0))
		}).shuffleRows(random)
	}
}

func drawQuantityAndPrice(_ int, random *rand.Rand) string {
	return joinCells(1+random.IntN(9), random.Float64())
}

func TestTheNameBreaksOnlyATie(t *testing.T) {
	var defaults input.LearnOptions
	checkFindings(t, "store", "", defaults, newSales("store_id,quantity,price", "s%d", 50, 30, drawQuantityAndPrice))
	checkFindings(t, "customer", `50 groups by "customer"; excluded customer`, defaults, newSales("customer,quantity,price", "c%d", 50, 30, drawQuantityAndPrice))
	getAttributes := func(value int, random *rand.Rand) string {
		return joinCells(float64(value*37%101)/7, float64(value*53%89)/3, random.Float64())
	}
	checkFindings(t, "neutral name", "ambiguous item", defaults, newSales("item,mass,length,price", "i%d", 40, 50, getAttributes))
	checkFindings(t, "place", "", defaults, newSales("town,mass,length,price", "t%d", 40, 50, getAttributes))
}

func TestUnorderedIntegersAreCodes(t *testing.T) {
	checkFindings(t, "shop", "code shop", input.LearnOptions{}, newSales("shop,quantity,price", "%d", 70, 20, drawQuantityAndPrice))
	checkFindings(t, "declared number", "", input.LearnOptions{Numeric: []string{"shop"}}, newSales("shop,quantity,price", "%d", 70, 20, drawQuantityAndPrice))
}

func TestOrdinaryTablesHaveNoFindings(t *testing.T) {
	for name, c := range map[string]struct {
		header string
		getRow func(random *rand.Rand) string
	}{
		"age and derived columns": {"age,band,senior,born,months,pay,y", func(random *rand.Rand) string {
			age := 18 + random.IntN(70)
			return joinCells(age, fmt.Sprint("b", age/15), age > 65, 2024-age, 12*age, random.IntN(200), flipRarely(random, age > 30 && age < 50))
		}},
		"deciles of a number and of its logarithm": {"pay,log_pay,decile,y", func(random *rand.Rand) string {
			pay := 1 + 1e5*random.Float64()
			return joinCells(pay, math.Log(pay), fmt.Sprint("d", int(pay/4e3)), flipRarely(random, pay > 4e4))
		}},
		"districts and coordinates": {"east,north,district,y", func(random *rand.Rand) string {
			east, north := random.Float64(), random.Float64()
			return joinCells(east, north, fmt.Sprint("d", int(6*east), int(6*north)), flipRarely(random, east > north))
		}},
		"only an age and its band": {"age,band,y", func(random *rand.Rand) string {
			age := 18 + random.IntN(70)
			return joinCells(age, fmt.Sprint("b", age/15), age > 40)
		}},
		"nested places": {"area,town,county,y", func(random *rand.Rand) string {
			area := random.IntN(100)
			return joinCells(fmt.Sprint("a", area), fmt.Sprint("t", area/5), fmt.Sprint("c", area/25), area*7%11 < 5)
		}},
		"few possible rows": {"a,b,c,y", func(random *rand.Rand) string {
			a := random.IntN(30)
			return joinCells(a, random.IntN(12), random.IntN(8), flipRarely(random, a > 10))
		}},
		"correlated answers": {"a,b,c,d,e,f,g,h,i,j,k,l,y", func(random *rand.Rand) string {
			party, answers := random.IntN(2) == 0, []any{}
			for range 13 {
				answers = append(answers, flipRarely(random, party))
			}
			return joinCells(answers...)
		}},
		"many inactive users": {"calls,minutes,spend,y", func(random *rand.Rand) string {
			if random.IntN(3) == 0 {
				return joinCells(0, 0, 0, flipRarely(random, true))
			}
			return joinCells(1+random.IntN(50), 100*random.Float64(), 100*random.Float64(), flipRarely(random, false))
		}},
		"two continuous columns": {"a,b,y", func(random *rand.Rand) string {
			a, b := random.Float64(), random.Float64()
			return joinCells(a, b, flipRarely(random, a > b))
		}},
		"a cluster for each class": {"a,b,c,y", func(random *rand.Rand) string {
			class := random.IntN(40)
			getCoordinate := func(factor int) float64 { return float64(class*factor%41) + 0.05*random.NormFloat64() }
			return joinCells(getCoordinate(1), getCoordinate(7), getCoordinate(17), fmt.Sprint("class", class))
		}},
		"strongly correlated balances": {"jan,feb,mar,apr,load,y", func(random *rand.Rand) string {
			level := random.NormFloat64()
			getBalance := func() float64 { return level + 0.05*random.NormFloat64() }
			return joinCells(getBalance(), getBalance(), getBalance(), getBalance(), random.Float64(), flipRarely(random, level > 0))
		}},
		"sensors along a closed path": {"front,left,right,rear,load,y", func(random *rand.Rand) string {
			angle := 2 * math.Pi * float64(random.IntN(300)) / 300
			measure := func(turns float64) float64 { return math.Sin(turns*angle) + 0.005*random.NormFloat64() }
			front := measure(1)
			return joinCells(front, measure(2), measure(3), measure(5), random.Float64(), front > 0.3)
		}},
		"a serial number that predicts": {"serial,load,y", func(random *rand.Rand) string {
			serial := random.IntN(1e7)
			return joinCells(serial, random.Float64(), flipRarely(random, serial > 6e6))
		}},
		"amounts with a special zero": {"paid,load,y", func(random *rand.Rand) string {
			if random.IntN(6) == 0 {
				return joinCells(0, random.Float64(), flipRarely(random, true))
			}
			return joinCells(100*(1+random.IntN(200)), random.Float64(), random.IntN(5) == 0)
		}},
		"areas with a few standard plots": {"area,load,y", func(random *rand.Rand) string {
			if plot := random.IntN(90); plot < 30 {
				return joinCells(3000+250*plot, random.Float64(), flipRarely(random, plot*plot%7 < 3))
			}
			return joinCells(2000+random.IntN(9000), random.Float64(), random.IntN(2) == 0)
		}},
		"narrow bands": {"x,load,y", func(random *rand.Rand) string {
			x := random.IntN(120)
			return joinCells(x, random.Float64(), x/6%2 == 0)
		}},
	} {
		checkFindings(t, name, "", input.LearnOptions{}, func(random *rand.Rand) tableText {
			return newTable(c.header, 2000, func(int) string { return c.getRow(random) })
		})
	}
}

func newNoise(random *rand.Rand, rowCount int) tableText {
	return newTable("a,b,c,d,y", rowCount, func(row int) string {
		return joinCells(random.Float64(), random.Float64(), random.Float64(), random.IntN(90), row%20 == 0)
	})
}

func TestDuplicatesAreGroupedHoweverFew(t *testing.T) {
	var defaults input.LearnOptions
	checkFindings(t, "one copy", `1000 groups by ""`, defaults, func(random *rand.Rand) tableText {
		table := newNoise(random, 1000)
		return tableText{table.header, append(table.rows, table.rows[3])}
	})
	checkFindings(t, "oversampled minority", `1000 groups by ""`, defaults, func(random *rand.Rand) tableText {
		table := newNoise(random, 1000)
		for range 900 {
			table.rows = append(table.rows, table.rows[20*random.IntN(50)])
		}
		return table.shuffleRows(random)
	})
	checkFindings(t, "copies with new row numbers", `300 groups by ""`, defaults, func(random *rand.Rand) tableText {
		table, numbers := newNoise(random, 300), random.Perm(900)
		return newTable("n,"+table.header, 900, func(row int) string { return joinCells(numbers[row], table.rows[row%300]) })
	})
	checkFindings(t, "near duplicates", `300 groups by ""`, defaults, func(random *rand.Rand) tableText {
		values := drawNormals(random, 7*300)
		return newTable("a,b,c,d,e,f,y", 1200, func(row int) string {
			var cells []any
			for _, x := range values[7*(row%300):][:6] {
				cells = append(cells, x+0.01*random.NormFloat64())
			}
			return joinCells(append(cells, values[7*(row%300)+6] > 0)...)
		})
	})
}

func TestDuplicatesCountAsOneRow(t *testing.T) {
	table := newNoise(rand.New(rand.NewPCG(1, 1)), 200)
	table.rows = append(table.rows, slices.Repeat(table.rows[:10], 9)...)
	s := analyzeTable(t, table, input.LearnOptions{})
	all := s.NewSubset(func(int) bool { return true })
	if evidence := floats.Sum(s.GetTrainingWeights(all)); math.Abs(evidence-200) > 1e-9 {
		t.Errorf("200 distinct rows count as %v", evidence)
	}
	if effects := s.GetDesignEffects(all); all.Weights[0] != 0.1 || effects[0] != 10 || effects[50] != 1 {
		t.Errorf("a row with 9 copies has weight %v and design effect %v", all.Weights[0], effects[0])
	}
}

func TestGroupNoneDisablesGrouping(t *testing.T) {
	data := readTable(t, newVisits("customer_id", "c%d", 100, 5, 0)(rand.New(rand.NewPCG(1, 1))), input.LearnOptions{})
	if findings := summarizeStructure(validation.AnalyzeDataset(data, validation.Options{Group: validation.NoGroup})); findings != "" {
		t.Error(findings)
	}
}

func TestUniqueIdentifiersAreExcluded(t *testing.T) {
	for name, getValue := range map[string]func(row int, random *rand.Rand) int{
		"n":          func(row int, _ *rand.Rand) int { return row },
		"CustomerID": func(_ int, random *rand.Rand) int { return random.IntN(1e9) },
		"account no": func(row int, _ *rand.Rand) int { return row * 7 % 600 },
	} {
		checkFindings(t, name, "excluded "+name, input.LearnOptions{}, func(random *rand.Rand) tableText {
			return newTable(name+",x,y", 600, func(row int) string { return joinCells(getValue(row, random), random.Float64(), random.IntN(2)) })
		})
	}
}

func TestACounterIsAmbiguousOnlyIfItPredictsTheClass(t *testing.T) {
	for _, c := range []struct {
		name, column, expected string
		getRate                func(row int) float64
	}{
		{"no effect", "n", "excluded n", func(int) float64 { return 0.3 }},
		{"weak effect", "rank", "ambiguous counter rank; excluded rank", func(row int) float64 { return 0.6 - 0.2*float64(row/600) }},
		{"sorted by class", "n", "ambiguous counter n; excluded n", func(row int) float64 { return float64(row / 600) }},
		{"named like an identifier", "row_id", "excluded row_id", func(row int) float64 { return float64(row / 600) }},
	} {
		checkFindings(t, c.name, c.expected, input.LearnOptions{}, func(random *rand.Rand) tableText {
			return newTable(c.column+",x,y", 1200, func(row int) string { return joinCells(row+1, random.Float64(), random.Float64() < c.getRate(row)) })
		})
	}
}

func TestMatchedWeightsFavourNoClassOfAGroup(t *testing.T) {
	// Groups 0 to 19 have one class. Groups 20 to 29 have two rows of one class and eight of the other.
	random := rand.New(rand.NewPCG(1, 1))
	s := analyzeTable(t, newTable("k,x,y", 300, func(row int) string {
		return joinCells(fmt.Sprint("g", row/10), random.Float64(), (row/10%2 == 0) != (row >= 200 && row%10 < 2))
	}), input.LearnOptions{Group: "k"})
	all := s.NewSubset(func(int) bool { return true })
	discounted, matched := s.GetTrainingWeights(all), s.GetMatchedWeights(all)
	if !slices.Equal(discounted[:200], matched[:200]) {
		t.Errorf("a row of a group with one class has weight %v, expected %v", matched[0], discounted[0])
	}
	floats.Sub(matched, discounted)
	if minority, majority := floats.Sum(matched[200:202]), floats.Sum(matched[202:210]); math.Abs(minority-majority) > 1e-9 || math.Abs(minority-2*(1-discounted[200])) > 1e-9 {
		t.Errorf("the classes of a group regain weights of %v and %v", minority, majority)
	}
}
