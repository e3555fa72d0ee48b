package ruleset

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// fingerprintDigits is the length of one rule's part of RuleSet.counted.
const fingerprintDigits = 6

// MarkCounted notes that the counts were taken under the rules as they now
// stand. If the file is later edited so that a rule decides other rows, [Parse]
// drops that rule's counts and sets Stale.
func (rs *RuleSet) MarkCounted() {
	rs.counted = strings.Join(rs.fingerprints(), "")
	for position := range len(rs.Rules) + 1 {
		rs.Rule(position).Stale = false
	}
}

func (rs *RuleSet) dropStaleCounts() {
	if rs.counted == "" {
		return
	}
	noted, edited := rs.counted, false
	for position, fingerprint := range rs.fingerprints() {
		var same bool
		noted, same = strings.CutPrefix(noted, fingerprint)
		edited = edited || !same
		if rule := rs.Rule(position); edited && rule.Counts != nil {
			rule.Counts, rule.Weights, rule.Stale = nil, nil, true
		}
	}
}

// fingerprints returns a hash of what each rule tests, the default last. Names,
// and the order of tests and of values, do not enter. Saved files hold these
// hashes, so what goes into them must never change.
func (rs *RuleSet) fingerprints() []string {
	features := make([]string, len(rs.Features))
	for _, i := range rs.Needed() {
		features[i] = featureHash(&rs.Features[i], features)
	}
	prints := make([]string, len(rs.Rules)+1)
	for position := range prints {
		prints[position] = testsHash(rs.Rule(position).When, features)[:fingerprintDigits]
	}
	return prints
}

func featureHash(f *Feature, features []string) string {
	var parts []string
	for _, text := range f.Missing {
		parts = append(parts, fmt.Sprintf("missing %q", text))
	}
	for _, alias := range f.Aliases {
		parts = append(parts, fmt.Sprintf("alias %q %q", alias.Spelling, alias.Value))
	}
	for _, item := range f.Points {
		parts = append(parts, fmt.Sprint("item ", item.Add, testsHash(item.When, features)))
	}
	if f.Base != 0 {
		parts = append(parts, fmt.Sprint("base ", f.Base))
	}
	if f.Formula != nil {
		steps := fmt.Append(nil, "formula ", f.Decimals)
		f.Formula.walk(func(node *Formula) {
			steps = fmt.Appendf(steps, " %s/%d %v", node.Op, len(node.Args), node.Number+0)
			if node.Op == OpFeature {
				steps = append(steps, features[node.Feature]...)
			}
		})
		parts = append(parts, string(steps))
	}
	return setHash(append(parts, fmt.Sprintf("%s %q", f.Type, f.Column)))
}

func testsHash(tests []Test, features []string) string {
	parts := make([]string, len(tests))
	for i, t := range tests {
		t.Numbers, t.Texts = slices.Sorted(slices.Values(t.Numbers)), slices.Sorted(slices.Values(t.Texts))
		parts[i] = formatTest(features[t.Feature], Category, t)
	}
	return setHash(parts)
}

func setHash(parts []string) string {
	slices.Sort(parts)
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:8])
}
