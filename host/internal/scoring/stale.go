package scoring

import (
	"fmt"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

// StaleNotice says which rules have lost their counts to an edit, or is empty.
func StaleNotice(rules *ruleset.RuleSet) string {
	for position := range len(rules.Rules) + 1 {
		if rule := rules.Rule(position); rule.Stale {
			return fmt.Sprintf("the rules were edited after their rows were counted, so there is no confidence from rule %s on; "+
				"count again with nrhost score %s", phrase.Printable(rule.ID), setting.Update)
		}
	}
	return ""
}
