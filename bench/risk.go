package main

import (
	_ "embed"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
)

var (
	//go:embed boost_rank.py
	boostRankScript []byte
	//go:embed scorecard.py
	scorecardScript []byte
)

// A contender learns to pick out the rarer class of a table.
type contender struct {
	name   string
	seeded bool // its result depends on the seed
	run    func(t trial, positive string) (*ranking, error)
}

// trueOrders are the columns of two public tables whose rise can only help one class.
var trueOrders = map[string][]string{
	"credit-data": {"Seniority=good", "Income=good", "Assets=good", "Expenses=bad", "Debt=bad", "Amount=bad"},
	"adult":       {"education_num=>50K", "capital_gain=>50K", "hours_per_week=>50K"},
}

// contenders returns those that were asked for, on the table with this name.
func (b *bench) contenders(table string) ([]contender, error) {
	ours := func(name string, flags ...string) contender {
		return contender{name, true, func(t trial, positive string) (*ranking, error) {
			t.flags = append([]string{"--positive", positive}, flags...)
			return b.rank(t)
		}}
	}
	peer := func(name, file string, source []byte) contender {
		return contender{name, false, func(t trial, _ string) (*ranking, error) { return b.rankByScript(file, source, t) }}
	}
	chosen := []contender{ours("points", "--points")}
	if b.baseline != "" {
		chosen = append(chosen, contender{"baseline", true, func(t trial, positive string) (*ranking, error) {
			t.program = b.baseline
			return chosen[0].run(t, positive)
		}})
	}
	for name := range strings.FieldsFuncSeq(b.peers, func(r rune) bool { return r == ',' }) {
		switch name {
		case "nonetwork":
			chosen = append(chosen, ours("no network", "--points", "--extractor", "nonetwork", "--plugin-dir", b.dir))
		case "list":
			chosen = append(chosen, ours("list for F1", "--aim", "f1"))
		case "monotone":
			if orders := trueOrders[table]; orders != nil {
				flags := []string{"--points"}
				for _, order := range orders {
					flags = append(flags, "--monotone", order)
				}
				chosen = append(chosen, ours("monotone", flags...))
			}
		case "auto":
			chosen = append(chosen, ours("monotone auto", "--points", "--monotone", "auto"))
		case "optbinning":
			chosen = append(chosen, peer("optbinning", "scorecard.py", scorecardScript))
		case "lightgbm":
			chosen = append(chosen, peer("LightGBM", "boost_rank.py", boostRankScript))
		default:
			return nil, fmt.Errorf("unknown peer %q", name)
		}
	}
	// The peers' scripts read tables as this one does.
	return chosen, os.WriteFile(b.path("boost.py"), lightGBMScript, 0o600)
}

func (b *bench) riskSuite() error {
	paths, err := b.tablePaths()
	if err != nil {
		return err
	}
	b.row("table\tlearner\t" + riskHeader)
	var names []string
	byName := map[string][]riskFigures{}
	for _, path := range paths {
		contenders, err := b.contenders(tableName(path))
		if err != nil {
			return err
		}
		for _, c := range contenders {
			f, err := b.measureRisk(path, c)
			if err != nil {
				return err
			}
			b.row("%s\t%s\t%s", tableName(path), c.name, f)
			if byName[c.name] == nil {
				names = append(names, c.name)
			}
			byName[c.name] = append(byName[c.name], f)
		}
	}
	for _, name := range names {
		if len(byName[name]) == len(paths) {
			b.row("all\t%s\t%s", name, overallRisk(byName[name]))
		}
	}
	return nil
}

// measureRisk cross-validates one contender on a table.
func (b *bench) measureRisk(path string, c contender) (riskFigures, error) {
	classes, err := readClasses(path)
	if err != nil {
		return riskFigures{}, err
	}
	positive, seeds := rarest(classes), 1
	if c.seeded {
		seeds = b.seeds
	}
	var pool riskPool
	for k := range folds {
		t, err := b.fold(path, k)
		if err != nil {
			return riskFigures{}, err
		}
		truth, err := readClasses(t.test)
		if err != nil {
			return riskFigures{}, err
		}
		for t.seed = 1; t.seed <= seeds; t.seed++ {
			r, err := c.run(t, positive)
			if err != nil {
				return riskFigures{}, err
			}
			if len(r.ranks) != len(truth) {
				return riskFigures{}, fmt.Errorf("%s ranked %d of %d rows", c.name, len(r.ranks), len(truth))
			}
			pool.add(r, truth, positive)
		}
	}
	return pool.figures(), nil
}

func rarest(classes []string) string {
	counts := map[string]int{}
	for _, class := range classes {
		counts[class]++
	}
	rarest, fewest := "", math.MaxInt
	for _, class := range slices.Compact(slices.Sorted(slices.Values(classes))) {
		if counts[class] < fewest {
			rarest, fewest = class, counts[class]
		}
	}
	return rarest
}
