package analysis

import (
	"github.com/neurorule/nrhost/internal/scorecard"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// A Contribution is the points of one column or formula in a record's score, or those of one item on several.
type Contribution struct {
	Column string `json:"column"` // for an item on several, their names joined by " & "
	Points int    `json:"points"`
	Words  string `json:"-"` // such as `age is 31`
}

// prepareScore maps the cells of each column of the score to its ranges.
func (p *prepared) prepareScore() {
	if p.attribution == nil {
		return
	}
	for i := range p.attribution.Columns {
		c := &p.attribution.Columns[i]
		a := p.axes[c.Feature]
		ranges := make([]int, len(a.Cells))
		for cell := range a.All.Cells() {
			v := ruleset.Value{Present: cell != solver.MissingCell, Text: a.Cells[cell].Text}
			if a.HoldsNumbers(cell) {
				v.Number = a.Cells[cell].Least()
			}
			ranges[cell] = c.FindRange(v)
		}
		p.rangeByCell = append(p.rangeByCell, ranges)
	}
}

// locateRanges sets r.ranges, by cells where there are any, which is several times as fast as by tests.
func (r *Reasoner) locateRanges() {
	for i := range r.attribution.Columns {
		switch c := &r.attribution.Columns[i]; {
		case r.space == nil:
			r.ranges[i] = c.FindRange(r.record[c.Feature])
		case r.cellOf(c.Feature) == unknownCell:
			r.ranges[i] = scorecard.UnknownRange
		default:
			r.ranges[i] = r.rangeByCell[i][r.cellOf(c.Feature)]
		}
	}
}

// sumPoints returns the score for r.ranges.
func (r *Reasoner) sumPoints() int {
	a := r.attribution
	sum := a.Base
	for i, index := range r.ranges {
		sum += a.Columns[i].Ranges[index].Points
	}
	for i := range a.Combinations {
		if a.PassesParts(&a.Combinations[i], r.ranges, -1) {
			sum += a.Combinations[i].Points
		}
	}
	return sum
}

// listContributions returns the terms of sumPoints but the base.
func (r *Reasoner) listContributions() []Contribution {
	a, contributions := r.attribution, []Contribution{}
	for i, c := range a.Columns {
		words := c.Subject + valueWords(&r.rules.Features[c.Feature], r.record[c.Feature])
		contributions = append(contributions, Contribution{r.rules.Label(c.Feature), c.Ranges[r.ranges[i]].Points, words})
	}
	for i := range a.Combinations {
		if c := &a.Combinations[i]; a.PassesParts(c, r.ranges, -1) {
			contributions = append(contributions, Contribution{c.Label, c.Points, c.Words})
		}
	}
	return contributions
}

// rankReasons sets r.codes for the rule at a position, and r.ranked if points explain that rule.
func (r *Reasoner) rankReasons(position int) {
	rule := &r.ruleFacts[position]
	r.ranked, r.codes = r.ranked[:0], append(r.codes[:0], rule.codes...)
	if rule.isExplainedByPoints {
		r.ranked = r.attribution.RankReasons(r.ranked, r.ranges, rule.isAdverse)
		if rule.isAdverse {
			r.codes = r.attribution.AppendCodes(r.codes, r.ranked)
		}
	}
}

// writeScore writes the reasons in r.ranked.
func (r *Reasoner) writeScore() {
	if len(r.ranked) == 0 {
		r.write(new(sentence(scorecard.DescribeNoReason(r.isAdverse))))
	}
	for _, reason := range r.ranked {
		r.text = r.attribution.AppendSubject(r.text, reason, r.ranges, r.isAdverse)
		r.writeValue(r.attribution.Columns[reason.Column].Feature)
		r.text = r.attribution.AppendComparison(r.text, reason, r.ranges)
		r.ends = append(r.ends, len(r.text))
	}
}
