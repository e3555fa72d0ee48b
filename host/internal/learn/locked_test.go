package learn_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/host/internal/learn"
)

func TestAnObsoleteRuleIsDroppedInEitherOrderOfTime(t *testing.T) {
	prior := parseRulesOnX(t, `{id: large, when: x >= 900, then: "true", locked: true}`)
	for _, isDescending := range []bool{false, true} {
		o := learnTable(t, table("x,day,channel,class", 2000, func(row int, r *rand.Rand) string {
			if isDescending {
				row = 1999 - row
			}
			x, channel := r.IntN(1000), []string{"web", "shop", "fax"}[r.IntN(3-row/1200)]
			return fmt.Sprint(x, ",", formatDay(row/2), ",", channel, ",", x >= 900 || channel == "fax")
		}), learn.Settings{Prior: prior, FormulasOff: true})
		if len(o.Rules.Rules) != 1 || !strings.Contains(notices(o), "decides none of the latest") {
			t.Errorf("descending %v: %q; %s", isDescending, whens(o.Rules), notices(o))
		}
	}
}
