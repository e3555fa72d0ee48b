package input

import (
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/figure"
	"github.com/neurorule/nrhost/host/internal/infer"
)

// notices says what reading changed, and what it passed over.
func (s *Scanner) notices() []string {
	var n notices
	r := s.reader
	for _, c := range s.columns {
		if c != nil {
			c.report(&n)
		}
	}
	if s.label != nil && s.label.respelled {
		n.add("matched other spellings of the classes in", s.label.title())
	}
	if s.totals != 0 {
		n.say("passed over the totals on %s", r.Line(s.totals))
	}
	switch {
	case s.label == nil || s.label.dropped.rows == 0:
	case s.label.dropped.written.Line == 0:
		n.say("left out %s with no class", figure.Of(s.label.dropped.rows, "row"))
	default:
		d := s.label.dropped
		n.say("left out %s with no class, such as %s on %s", figure.Of(d.rows, "row"), cell.Quote(d.written.Text), r.Line(d.written.Line))
	}
	return n.lines()
}

// emptyColumns points out the columns without a value, as a broken export leaves.
func (s *Scanner) emptyColumns() []string {
	var n notices
	for i, c := range s.columns {
		if c != nil && !s.filled[i] && s.rows >= infer.FewestToJudge {
			n.add("every row has a missing value in", c.title())
		}
	}
	return n.lines()
}

// report says what reading the column changed.
func (c *numberColumn) report(n *notices) {
	u, name := &c.usage, c.reader.Title(c.at)
	if u.comma.Line != 0 {
		n.add("read the comma as the decimal mark in", name)
	} else if strings.Contains(u.point.Text, ",") {
		n.add("read commas as thousands in", name)
	}
	switch sign := u.units[0].sign; {
	case sign == "%" && c.Percent == "fraction":
		n.add("read 12% as 0.12 in", name)
	case sign == "%":
		n.add("read 12% as 12 in", name)
	case sign != "":
		n.add("dropped the sign "+sign+" in", name)
	}
	if 2*c.ranged.outside > c.ranged.present {
		n.say("%s", c.describeOutside())
	}
	if len(u.missing) > 0 {
		n.add("read "+cell.List(slices.Sorted(slices.Values(u.missing)))+" as missing in", name)
	}
}

// notices gathers the columns of which the same is said, so that a wide table
// gets one line for them.
type notices struct {
	sayings []string
	columns map[string][]string
	others  []string
}

// say adds a notice that stands alone.
func (n *notices) say(format string, args ...any) {
	n.others = append(n.others, fmt.Sprintf(format, args...))
}

func (n *notices) add(saying, column string) {
	if n.columns == nil {
		n.columns = map[string][]string{}
	}
	if n.columns[saying] == nil {
		n.sayings = append(n.sayings, saying)
	}
	n.columns[saying] = append(n.columns[saying], column)
}

func (n *notices) lines() []string {
	var lines []string
	for _, saying := range n.sayings {
		lines = append(lines, saying+" "+cell.List(n.columns[saying]))
	}
	return append(lines, n.others...)
}
