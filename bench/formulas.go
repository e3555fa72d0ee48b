package main

import (
	"slices"

	"github.com/neurorule/nrhost/bench/synth"
)

// formulasSuite counts the runs that find a planted formula and no other, and
// those that give a formula to a table whose true rules are plain.
func (b *bench) formulasSuite() error {
	nrhost := learner{"nrhost", true, b.nrhost}
	b.row("table\t" + figuresHeader + "\truns with just the true formulas")
	for _, c := range []struct {
		name   string
		source func(seed uint64) synth.Source
		want   []string
	}{
		{"ratio", func(uint64) synth.Source { return synth.PlantedRatio() }, []string{"debt / income"}},
		{"span", func(uint64) synth.Source { return synth.PlantedSpan() }, []string{"days(opened, applied)"}},
		{"plain", synth.PlainRules, nil},
	} {
		if !b.wants(c.name) {
			continue
		}
		var mean figures
		right := 0
		for seed := 1; seed <= b.seeds; seed++ {
			source := c.source(uint64(seed))
			t, err := b.generated(draw{source, 500 << (seed % 4)}, draw{source, 5000}, seed)
			if err != nil {
				return err
			}
			r, f, err := nrhost.measure(t)
			if err != nil {
				return err
			}
			mean.add(f)
			if slices.Equal(r.formulas, c.want) {
				right++
			}
		}
		b.row("%s\t%s\t%d of %d", c.name, mean, right, b.seeds)
	}
	return nil
}
