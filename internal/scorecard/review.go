package scorecard

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// A ReviewedGroup is a [Group] with the evidence for its points.
type ReviewedGroup struct {
	Name     string         `json:"name"`
	Combined bool           `json:"combined,omitempty"`
	Lines    []ReviewedLine `json:"lines"`

	// InformationValue is Σ (p - n) ln(p / n) over the lines. It is nil for combined lines, which overlap.
	InformationValue *float64 `json:"information_value"`
}

// A ReviewedLine is a [Line] with the labelled rows that it describes. Its rates are nil without rows.
type ReviewedLine struct {
	Line
	Rows         int64    `json:"rows"`
	PositiveRate *float64 `json:"positive_rate"`

	// WeightOfEvidence is ln(p / n), where p and n are the line's fractions of the
	// positive and of the other rows. It is nil unless the table has both.
	WeightOfEvidence *float64 `json:"weight_of_evidence"`
}

// A lineCount holds some rows, and the weights of the negative and the positive ones among them.
type lineCount struct {
	rows    int64
	weights [2]float64
}

// A Review counts labelled rows on each line of a scorecard.
type Review struct {
	rules  *ruleset.RuleSet
	card   *Card
	counts [][]lineCount // by group and line
	total  lineCount
}

// NewReview returns nil unless the rules' score is a points feature. A nil Review counts nothing.
func NewReview(rules *ruleset.RuleSet) *Review {
	r := &Review{rules: rules, card: Of(rules)}
	if r.card == nil {
		return nil
	}
	for _, group := range r.card.Groups {
		r.counts = append(r.counts, make([]lineCount, len(group.Lines)))
	}
	return r
}

// AddRows counts a batch of the rules' inputs. Nil weights are 1.
func (r *Review) AddRows(inputs *table.Table, labels []int32, weights []float64) {
	if r == nil {
		return
	}
	features := r.rules.Features[:r.rules.ScoreFeature()]
	derived := &table.Table{Rows: inputs.Rows, Columns: slices.Clone(inputs.Columns[:len(features)])}
	derived.Derive(features)
	positive := int32(slices.Index(r.rules.Target.Classes, r.rules.Target.Positive))
	addRow := func(count *lineCount, row int) {
		side, weight := 0, 1.0
		if labels[row] == positive {
			side = 1
		}
		if weights != nil {
			weight = weights[row]
		}
		count.rows++
		count.weights[side] += weight
	}
	for row := range labels {
		addRow(&r.total, row)
	}
	for g, group := range r.card.Groups {
		if !group.Combined {
			for row, line := range group.findLines(&derived.Columns[group.feature]) {
				addRow(&r.counts[g][line], row)
			}
			continue
		}
		for l, line := range group.Lines {
			for row := range labels {
				if !slices.ContainsFunc(line.tests, func(t ruleset.Test) bool { return !t.Passes(derived.Columns[t.Feature].Value(row)) }) {
					addRow(&r.counts[g][l], row)
				}
			}
		}
	}
}

// findLines returns, for each value of the group's feature, the index of the first line that describes it.
func (g *Group) findLines(values *table.Column) (lines []int) {
	findLine := func(v ruleset.Value) int {
		for i := range g.Lines {
			if g.Lines[i].tests[0].Passes(v) {
				return i
			}
		}
		return len(g.Lines) - 1
	}
	lines = make([]int, max(len(values.Numbers), len(values.Codes)))
	for row := range values.Numbers {
		lines[row] = findLine(values.Value(row))
	}
	lineByCode := []int{findLine(ruleset.Value{})}
	for _, level := range values.Levels {
		lineByCode = append(lineByCode, findLine(ruleset.Value{Present: true, Text: level}))
	}
	for row, code := range values.Codes {
		lines[row] = lineByCode[code-table.Missing]
	}
	return lines
}

// ListGroups returns the figures of the rows added so far.
func (r *Review) ListGroups() (groups []ReviewedGroup) {
	if r == nil {
		return nil
	}
	totals := r.total.weights
	halfRow := (totals[0] + totals[1]) / float64(r.total.rows) / 2 // in place of 0, which has no logarithm
	for g, group := range r.card.Groups {
		reviewed, informationValue := ReviewedGroup{Name: group.Name, Combined: group.Combined}, 0.0
		for l, count := range r.counts[g] {
			line := ReviewedLine{Line: group.Lines[l], Rows: count.rows}
			if weight := count.weights[0] + count.weights[1]; weight > 0 {
				line.PositiveRate = new(count.weights[1] / weight)
			}
			if line.PositiveRate != nil && min(totals[0], totals[1]) > 0 {
				negatives, positives := cmp.Or(count.weights[0], halfRow)/totals[0], cmp.Or(count.weights[1], halfRow)/totals[1]
				line.WeightOfEvidence = new(math.Log(positives / negatives))
				informationValue += (positives - negatives) * *line.WeightOfEvidence
			}
			reviewed.Lines = append(reviewed.Lines, line)
		}
		if !group.Combined && min(totals[0], totals[1]) > 0 {
			reviewed.InformationValue = &informationValue
		}
		groups = append(groups, reviewed)
	}
	return groups
}

// FormatPoints writes the line's points with their sign.
func (l Line) FormatPoints() string { return FormatPoints(l.Points) }

// FormatEvidence writes the weight of evidence, or a dash.
func (l ReviewedLine) FormatEvidence() string {
	if l.WeightOfEvidence == nil {
		return "-"
	}
	return fmt.Sprintf("%+.2f", *l.WeightOfEvidence)
}

// FormatInformationValue is empty if the group has none.
func (g ReviewedGroup) FormatInformationValue() string {
	if g.InformationValue == nil {
		return ""
	}
	return fmt.Sprintf("information value %.3f", *g.InformationValue)
}
