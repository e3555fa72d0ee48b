package arith

import (
	"math"
	"math/big"
	"slices"

	"github.com/neurorule/nrhost/ruleset"
)

const (
	moderate = 1e6  // below this size, rounding errors are bounded by a constant
	enormous = 1e30 // a bound beyond this says too little to be worth its digits
)

// A relaxation is linear inequalities that every solution in a branch meets,
// with room for each step's rounding error. Its unknowns are the variables and
// the exact results of the steps that are not linear.
type relaxation struct {
	*search
	st       *state
	forms    map[Node]form
	unknowns []Node
	bounds   map[Node]Interval // of the unknowns
	rows     []form            // each is at least 0
}

// curved reports whether a step is not linear in its operands, within the branch.
func (p *search) curved(st *state, n Node) bool {
	t := p.sys.steps[n]
	x, y := st.operands(t)
	switch t.op {
	case ruleset.OpMultiply:
		return !x.isPoint() && !y.isPoint()
	case ruleset.OpDivide:
		return !y.isPoint()
	case ruleset.OpAbs:
		return x.straddles()
	case ruleset.OpMax:
		return st.box[p.sys.gaps[n]].straddles()
	}
	return t.op.OnDates() && t.op != opRound
}

func (p *search) relax(st *state) *relaxation {
	r := &relaxation{search: p, st: st, forms: map[Node]form{}, bounds: map[Node]Interval{}}
	bounded := map[Node]bool{} // the bounds of the other steps follow from these
	for _, n := range slices.Backward(p.nodes) {
		t := p.sys.steps[n]
		bounded[n] = bounded[n] || st.status[n] == stated
		if t.op == opRound {
			bounded[t.a], bounded[n] = bounded[t.a] || bounded[n], false
		}
	}
	for _, n := range p.nodes {
		if !st.present(n) {
			continue
		}
		exact, v := r.exact(n), r.unrounded(n)
		r.forms[n] = exact
		if v != st.box[n] {
			r.forms[n] = exact.rounded(v)
		}
		if st.box[n].isPoint() && finite.Has(st.box[n].Low) {
			r.forms[n], bounded[n] = constantForm(st.box[n].Low), true
		}
		if _, unknown := r.bounds[n]; bounded[n] && !unknown && len(exact.terms) > 0 {
			r.within(exact, v)
		}
		p.steps -= stepsPerFraction * (1 + len(exact.terms))
	}
	if w := p.sys.twins; w != nil && st.present(w[0].low) && st.present(w[0].high) {
		r.atLeastZero(r.forms[w[0].high].plus(-1, r.forms[w[0].low]))
	}
	return r
}

// unrounded returns where a step's exact result lies, before it is made a float.
func (r *relaxation) unrounded(n Node) Interval {
	v, op := r.st.box[n], r.sys.steps[n].op
	if r.sys.whole[n] || op != ruleset.OpAdd && op != ruleset.OpMultiply && op != ruleset.OpDivide {
		return v
	}
	wider := Interval{below(v.Low), above(v.High)}
	if op == ruleset.OpAdd && v.Low == 0 { // a sum never rounds to 0
		wider.Low = 0
	}
	if op == ruleset.OpAdd && v.High == 0 {
		wider.High = 0
	}
	return wider
}

// exact returns the form of a step's result before it is made a float.
func (r *relaxation) exact(n Node) form {
	t, zero := r.sys.steps[n], constantForm(0)
	a, b := r.forms[t.a], r.forms[t.b]
	x, y := r.st.operands(t)
	switch {
	case t.op == ruleset.OpFeature || r.curved(r.st, n):
		return r.enclose(n)
	case t.op == ruleset.OpNumber:
		return constantForm(t.number)
	case t.op == ruleset.OpAdd:
		return a.plus(1, b)
	case t.op == ruleset.OpMultiply && x.isPoint():
		return zero.plus(x.Low, b)
	case t.op == ruleset.OpMultiply:
		return zero.plus(y.Low, a)
	case t.op == ruleset.OpDivide && y.Low != 0:
		return zero.plusExact(new(big.Rat).Inv(fraction(y.Low)), a)
	case t.op == ruleset.OpNegate || t.op == ruleset.OpAbs && x.Low < 0:
		return zero.plus(-1, a)
	case t.op == ruleset.OpMax && r.st.box[r.sys.gaps[n]].Low < 0:
		return b
	case t.op == opRound:
		a.fixed += 0.501 * math.Pow10(-int(t.number))
		return a.rounded(r.st.box[n])
	}
	return a
}

// enclose makes a step an unknown, with the inequalities that tie it to its operands.
func (r *relaxation) enclose(n Node) form {
	t, result, v := r.sys.steps[n], unknownForm(n), r.unrounded(n)
	r.unknowns, r.bounds[n] = append(r.unknowns, n), v
	a, b := r.forms[t.a], r.forms[t.b]
	x, y := r.st.operands(t)
	switch t.op {
	case ruleset.OpMultiply:
		r.product(result, a, b, x, y)
	case ruleset.OpDivide:
		r.product(a, result, b, v, y)
	case ruleset.OpAbs:
		r.atLeastZero(result.plus(-1, a))
		r.atLeastZero(result.plus(1, a))
	case ruleset.OpMax:
		r.atLeastZero(result.plus(-1, a))
		r.atLeastZero(result.plus(-1, b))
	}
	return result
}

// product adds McCormick's envelope of p = a·b: for a corner (x, y) of the
// operands' bounds, the sign of (a - x)·(b - y) is known.
func (r *relaxation) product(p, a, b form, xs, ys Interval) {
	for i, x := range []float64{xs.Low, xs.High} {
		for j, y := range []float64{ys.Low, ys.High} {
			if max(math.Abs(x), math.Abs(y)) > enormous {
				continue
			}
			f := p.plus(-x, b).plus(-y, a.plus(-1, constantForm(x)))
			if i != j {
				f = constantForm(0).plus(-1, f)
			}
			r.atLeastZero(f)
		}
	}
}

func (r *relaxation) within(f form, v Interval) {
	if v.Low > -enormous {
		r.atLeastZero(f.plus(-1, constantForm(v.Low)))
	}
	if v.High < enormous {
		r.atLeastZero(constantForm(v.High).plus(-1, f))
	}
}

func (r *relaxation) atLeastZero(f form) {
	if f.fixed < enormous && f.scaled < enormous {
		r.rows = append(r.rows, f)
	}
}

// margins returns a share of each row's size at a solution.
func (r *relaxation) margins(at []float64, share float64) []float64 {
	margins := make([]float64, len(r.rows))
	for i, row := range r.rows {
		for _, n := range r.unknowns {
			if c := row.terms[n]; c != nil {
				weight, _ := c.Float64()
				margins[i] = min(margins[i]+share*math.Abs(weight)*(math.Abs(at[n])+share), enormous)
			}
		}
	}
	return margins
}

// solve returns values near the targets that meet each row by its margin, or
// the rows in conflict. It allows for the errors that unknowns of moderate size can cause.
func (r *relaxation) solve(targets, margins []float64) (solution []float64, conflict []int) {
	rows := make([]form, len(r.rows))
	for i, row := range r.rows {
		room := row.fixed + row.scaled*moderate
		if margins != nil {
			room = -margins[i]
		}
		rows[i] = row.plus(room, constantForm(1))
	}
	return r.simplex(rows, targets)
}

// refuted completes a proof that solve has begun by finding a conflict. The
// errors of those rows grow with the largest of their unknowns, so it tries
// each as that, on either side of 0.
func (r *relaxation) refuted(conflict []int) bool {
	sizing := map[Node]bool{}
	for _, i := range conflict {
		for n := range r.rows[i].terms {
			sizing[n] = sizing[n] || r.rows[i].scaled > 0
		}
	}
	usable := slices.DeleteFunc(slices.Clone(r.rows), func(row form) bool {
		return row.scaled > 0 && slices.ContainsFunc(r.unknowns, func(n Node) bool { return row.terms[n] != nil && !sizing[n] })
	})
	for _, n := range r.unknowns {
		for _, sign := range []float64{1, -1} {
			if !sizing[n] || max(sign*r.bounds[n].Low, sign*r.bounds[n].High) <= moderate {
				continue
			}
			rows := []form{constantForm(-moderate).plus(sign, unknownForm(n))}
			for _, row := range usable {
				rows = append(rows, row.plus(row.fixed, constantForm(1)).plus(sign*row.scaled, unknownForm(n)))
			}
			if solution, _ := r.simplex(rows, r.Near); solution != nil {
				return false
			}
		}
	}
	return true
}
