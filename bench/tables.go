package main

import (
	"fmt"
	"path/filepath"
	"strings"
)

// tablePaths returns the wanted CSV files among the given folders and files.
func (b *bench) tablePaths() (paths []string, err error) {
	for place := range strings.SplitSeq(b.tables, ",") {
		pattern := place
		if filepath.Ext(place) != ".csv" {
			pattern = filepath.Join(place, "*.csv")
		}
		found, err := filepath.Glob(pattern)
		if err != nil || place == "" || len(found) == 0 {
			return nil, fmt.Errorf("give CSV files, or folders of them, as -tables; %q is neither", place)
		}
		for _, path := range found {
			if b.wants(tableName(path)) {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}

func tableName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".csv") }

func (b *bench) tablesSuite() error {
	paths, err := b.tablePaths()
	if err != nil {
		return err
	}
	learners, err := b.learners()
	if err != nil {
		return err
	}
	b.row("table\tlearner\t" + figuresHeader)
	byLearner := make([][]figures, len(learners))
	for _, path := range paths {
		for i, l := range learners {
			var mean figures
			err := b.crossValidate(path, l, nil, func(_ *result, f figures) { mean.add(f) })
			if err != nil {
				return err
			}
			b.row("%s\t%s\t%s", tableName(path), l.name, mean)
			byLearner[i] = append(byLearner[i], mean)
		}
	}
	for i, l := range learners {
		b.row("all\t%s\t%s", l.name, overall(byLearner[i]))
	}
	return nil
}

func (b *bench) crossValidate(path string, l learner, flags []string, each func(*result, figures)) error {
	for k := range folds {
		t, err := b.fold(path, k)
		if err != nil {
			return err
		}
		for t.flags, t.seed = flags, 1; t.seed == 1 || l.seeded && t.seed <= b.seeds; t.seed++ {
			r, f, err := l.measure(t)
			if err != nil {
				return err
			}
			each(r, f)
		}
	}
	return nil
}
