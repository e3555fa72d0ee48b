package main

import (
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/bench/synth"
	"github.com/neurorule/nrhost/ruleset"
)

// noiseSuite counts the tables of pure noise that get any rule.
func (b *bench) noiseSuite() error {
	const tables = 100
	b.row("learner\tof %d tables, with rules\ttheir seeds", tables)
	for _, name := range []string{"default", "points"} {
		if !b.wants(name) {
			continue
		}
		var fooled []string
		for seed := 1; seed <= tables; seed++ {
			rules, err := b.learnNoise(seed, name == "points")
			if err != nil {
				return err
			}
			if len(rules.Rules) > 0 {
				fooled = append(fooled, strconv.Itoa(seed))
			}
		}
		b.row("%s\t%d\t%v", name, len(fooled), fooled)
	}
	return nil
}

func (b *bench) learnNoise(seed int, points bool) (*ruleset.RuleSet, error) {
	source, rows := synth.Noise(uint64(seed))
	t := trial{train: b.path("train.csv"), seed: seed, flags: []string{"--validate", "none"}}
	if err := (draw{source, rows}).write(t.train, seed); err != nil {
		return nil, err
	}
	if points {
		classes, err := readClasses(t.train)
		if err != nil {
			return nil, err
		}
		t.flags = slices.Concat(t.flags, []string{"--points", "--positive", rarest(classes)})
	}
	if _, err := output(b.generate(t)); err != nil {
		return nil, err
	}
	return ruleset.Load(b.rulesPath())
}
