// Package featurename names the features that are added to a rule set.
package featurename

import (
	"slices"
	"strconv"

	"github.com/neurorule/nrhost/ruleset"
)

// Free returns the stem, with a number added if it is reserved, or is a
// feature's name or column.
func Free(stem string, features []ruleset.Feature, reserved ...string) string {
	name := stem
	hasName := func(f ruleset.Feature) bool { return f.Name == name || f.Column == name }
	for n := 2; slices.Contains(reserved, name) || slices.ContainsFunc(features, hasName); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}
