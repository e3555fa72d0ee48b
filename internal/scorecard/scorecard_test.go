package scorecard_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
)

const policy = `format: 2
target: {column: Status, classes: [good, bad], positive: bad, score: risk}
features:
  - {name: months, type: number}
  - {name: debt, type: number}
  - {name: job, type: category}
  - {name: owner, type: boolean}
  - {name: load, formula: debt / months}
  - name: risk
    points:
      - {id: a, when: months >= 12, add: -10}
      - {id: b, when: months > 36, add: -5}
      - {id: c, when: months == -7, add: 8}
      - {id: d, when: months == nil or months < 6, add: 20}
      - {id: e, when: 'job not in ["nurse", "clerk"]', add: 4}
      - {id: f, when: job == "clerk", add: 1}
      - {id: g, when: owner == true, add: -6}
      - {id: h, when: load >= 0.5, add: 9}
      - {id: i, when: debt > 100 and owner == false, add: 15}
rules:
  - {id: new, when: months < 1, then: bad}
  - {id: high, when: risk >= 30, then: bad}
  - {id: middle, when: risk >= 10, then: good}
default: {then: good}
`

func TestItemsBecomeRangesThatDoNotOverlap(t *testing.T) {
	rules, err := ruleset.Parse([]byte(policy))
	if err != nil {
		t.Fatal(err)
	}
	card := scorecard.Of(rules)
	var got strings.Builder
	for _, group := range card.Groups {
		var lines []string
		for _, line := range group.Lines {
			lines = append(lines, fmt.Sprintf("{%s %d}", line.When, line.Points))
		}
		fmt.Fprintln(&got, group.Name, lines)
	}
	fmt.Fprintf(&got, "%q", card.Bands)
	const want = `months [{-7 28} {otherwise under 6 20} {at least 6 and under 12 0} {at least 12 and at most 36 -10} {over 36 -15} {missing 20}]
job [{"clerk" 1} {"nurse" 0} {any other 4} {missing 0}]
owner [{false 0} {true -6} {missing 0}]
load (debt divided by months) [{under 0.5 0} {at least 0.5 9} {missing 0}]
In combination [{debt is over 100, and owner is false 15}]
["" "at least 30" "at least 10 and under 30" "under 10"]`
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}
