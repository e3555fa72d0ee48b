package arith

import (
	"math"
	"slices"
	"time"

	"github.com/neurorule/nrhost/ruleset"
)

const (
	secondsPerHour = 3600
	secondsPerDay  = 24 * secondsPerHour

	// Any day of a month falls on each weekday within this time, even 29 February.
	calendarCycle = 41 * 366 * secondsPerDay
)

// RecentDate is 1 July 2024, near which the dates of examples lie.
const RecentDate = 19905 * secondsPerDay

// Dates holds every date that a record can have.
var Dates = Interval{
	ruleset.DateOf(time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC)),
	ruleset.DateOf(time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC)),
}

// cycles holds the values of each part of a date that comes round again.
var cycles = [...]Interval{ruleset.OpMonth: {1, 12}, ruleset.OpDay: {1, 31}, ruleset.OpWeekday: {1, 7}, ruleset.OpHour: {0, 23}}

func (t step) cyclic() bool { return ruleset.OpMonth <= t.op && t.op <= ruleset.OpHour }

// centred returns the problem with its first date kept to one cycle of the
// calendar, if it tells no cycle from another. That is 400 years, or a week if
// no month matters. The other dates get room for any span, so the result has a
// solution whenever the whole problem has.
func (p *search) centred() []Constraint {
	const era = 146097 * secondsPerDay
	cycle := Interval{0, era}
	if !slices.ContainsFunc(p.nodes, func(n Node) bool { return p.sys.steps[n].op == ruleset.OpMonth || p.sys.steps[n].op == ruleset.OpDay }) {
		cycle = Interval{RecentDate, RecentDate + 7*secondsPerDay}
	}
	constraints, dates := slices.Clone(p.Constraints), 0
	for _, n := range p.nodes {
		t := p.sys.steps[n]
		if t.op != opDayNumber && t.op != ruleset.OpYear && !t.cyclic() {
			continue
		}
		i := slices.IndexFunc(constraints, func(c Constraint) bool { return c.Node == t.a })
		if own := p.Constraints[i].Ranges; t.op == ruleset.OpYear || len(own) > 0 && own[0] != Dates {
			return p.Constraints
		}
		if !slices.Equal(constraints[i].Ranges, []Interval{Dates}) {
			continue
		}
		dates++
		constraints[i].Ranges = []Interval{{-26 * era, 27 * era}}
		if dates == 1 {
			constraints[i].Ranges = []Interval{cycle}
		}
	}
	if dates < 2 {
		return p.Constraints
	}
	return constraints
}

// narrowDate moves both ends of a date inwards until all of its cyclic parts fit.
func (p *search) narrowDate(st *state, date Node, parts []Node) bool {
	x := st.box[date]
	x.Low = p.firstFit(st, parts, x.Low, min(x.High, x.Low+calendarCycle), 1)
	if math.IsNaN(x.Low) {
		return false
	}
	x.High = p.firstFit(st, parts, x.High, x.Low, -1)
	return p.narrow(st, date, x)
}

// firstFit returns the first date on the way from one to another whose parts
// fit, or NaN. The direction is 1 or -1.
func (p *search) firstFit(st *state, parts []Node, from, to, direction float64) float64 {
	for date := from; date*direction <= to*direction; {
		unit := 0.0
		for _, n := range parts {
			p.steps -= stepsPerDate
			switch t := p.sys.steps[n]; {
			case !st.present(n) || st.box[n].Has(t.apply(date, 0)):
			case t.op == ruleset.OpHour:
				unit = max(unit, secondsPerHour)
			default:
				unit = secondsPerDay
			}
		}
		if unit == 0 {
			return date
		}
		date = math.Floor(date/unit) * unit
		if direction > 0 {
			date += unit
		} else {
			date--
		}
	}
	return math.NaN()
}
