package analysis

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/neurorule/nrhost/ruleset/internal/solver"
)

// An outlook is what lies ahead of a state under the best questions.
type outlook struct {
	mass      float64     // how many records to expect here, for each unit of chance
	questions float64     // summed over that mass
	class     *solver.Box // a rule of the class that all of them get, if they do
	depth     int         // how far ahead this was worked out
}

// toTheEnd is the depth of an outlook that rests on no estimate.
const toTheEnd = math.MaxInt32

// A planner minimises the expected number of questions (expectimax).
type planner struct {
	*model
	solver.Work
	known map[string]outlook
}

// rank orders the axes that are still open, best question first. It looks one
// question further ahead each round, until it sees the end or meets the limit.
func (m *model) rank(w solver.Work, rules []*solver.Box, asked solver.Set) []int {
	p, st := planner{m, w, map[string]outlook{}}, newState(rules, asked)
	ranked := st.openAxes()
	for depth, reached := 1, 0; reached < toTheEnd && len(ranked) > 1; depth++ {
		questions := map[int]float64{}
		reached = toTheEnd
		for _, axis := range ranked {
			o := p.ask(st, axis, depth)
			if p.Spent() {
				return ranked
			}
			questions[axis], reached = o.questions/o.mass, min(reached, o.depth)
		}
		slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(float32(questions[a]), float32(questions[b])) })
	}
	return ranked
}

// openAxes returns the axes that the rules test and nobody has asked for, in
// the order of the rules.
func (st state) openAxes() []int {
	var axes []int
	seen := slices.Clone(st.asked)
	for _, b := range st.rules {
		for _, l := range b.Literals {
			if !seen.Has(l.Axis) {
				seen.Add(l.Axis)
				axes = append(axes, l.Axis)
			}
		}
	}
	return axes
}

// ask returns the outlook if the next question is for the axis.
func (p *planner) ask(st state, axis, depth int) outlook {
	sum := outlook{depth: toTheEnd}
	for i, part := range partition(p.Space, st.rules, axis) {
		const stepsPerState, stepsPerRule = 100, 12
		if !p.Spend(stepsPerState + stepsPerRule*len(st.rules)) {
			break
		}
		o, chance := p.best(st.after(axis, part), depth-1), p.chances.of(axis, part)
		sum.mass += chance * o.mass
		sum.questions += chance * o.questions
		if o.depth < toTheEnd {
			sum.depth = depth
		}
		if i == 0 {
			sum.class = o.class
		} else if o.class == nil || sum.class != nil && sum.class.Class != o.class.Class {
			sum.class = nil
		}
	}
	if sum.class == nil {
		sum.questions += sum.mass
	}
	return sum
}

// best returns the outlook after the best next question.
func (p *planner) best(st state, depth int) outlook {
	if len(st.rules) == 1 {
		return outlook{mass: p.density[st.rules[0].Position], class: st.rules[0], depth: toTheEnd}
	}
	if depth == 0 {
		return p.estimate(st)
	}
	key := st.key()
	if o, ok := p.known[key]; ok && o.depth >= depth {
		return o
	}
	var best outlook
	reached := toTheEnd
	for i, axis := range st.openAxes() {
		o := p.ask(st, axis, depth)
		reached = min(reached, o.depth)
		if i == 0 || o.questions*best.mass < best.questions*o.mass || o.class != nil {
			best = o
		}
		if o.class != nil || p.Spent() {
			break
		}
	}
	best.depth = reached
	p.known[key] = best
	return best
}

func (st state) key() string {
	var key []byte
	for _, word := range st.asked {
		key = binary.AppendUvarint(key, word)
	}
	for _, b := range st.rules {
		key = binary.AppendUvarint(key, uint64(b.Position))
	}
	return string(key)
}

// estimate is the outlook of simply trying the rules in order, each until a
// test fails, were they independent.
func (p *planner) estimate(st state) outlook {
	var o outlook
	masses := p.estimateShares(st)
	for i, b := range st.rules {
		masses[i] *= p.density[b.Position]
		o.mass += masses[i]
	}
	last := st.rules[len(st.rules)-1]
	end := len(st.rules)
	for end > 0 && st.rules[end-1].Class == last.Class {
		end--
	}
	if end == 0 {
		o.class = last
	}
	answered, arriving := make([]float64, len(p.Axes)), o.mass
	for i, b := range st.rules[:end] {
		passing := 1.0
		for k, l := range b.Literals {
			if !st.asked.Has(l.Axis) {
				asking := passing * (1 - answered[l.Axis])
				o.questions += asking * arriving
				answered[l.Axis] += asking
				passing *= p.passes[b.Position][k]
			}
		}
		arriving -= masses[i]
	}
	return o
}
