package arith

import (
	"math/big"
	"slices"
)

// A tableau is the general simplex method of Dutertre and de Moura, which finds
// a point within bounds. It works in exact fractions: its failure is taken as a
// proof, and a proof must not rest on a tolerance.
//
// The variables are the unknowns and then one for each row's value. Those that
// are basic are linear in the others, which always lie within their bounds.
type tableau struct {
	rows             [][]*big.Rat // by basic and then by nonbasic variable
	basic, nonbasic  []int
	value, low, high []*big.Rat // by variable; a nil bound is none
	conflict         []int      // after a failure, the variables whose bounds are to blame
	work             int        // in words of fractions worked out
}

// simplex returns the targets, moved until every row is at least 0, or if
// they cannot be, the rows that contradict each other.
func (r *relaxation) simplex(rows []form, targets []float64) (solution []float64, conflict []int) {
	t := &tableau{}
	for i, n := range r.unknowns {
		var low, high *big.Rat
		v := r.bounds[n]
		if v.Low > -enormous {
			low = fraction(finite.Nearest(v.Low))
		}
		if v.High < enormous {
			high = fraction(finite.Nearest(v.High))
		}
		t.nonbasic, t.low, t.high = append(t.nonbasic, i), append(t.low, low), append(t.high, high)
		t.value = append(t.value, fraction(finite.Nearest(v.Nearest(targets[n]))))
	}
	for _, f := range rows {
		row, value := make([]*big.Rat, len(r.unknowns)), new(big.Rat)
		for i, n := range r.unknowns {
			row[i] = new(big.Rat)
			if c := f.terms[n]; c != nil {
				row[i], value = c, t.addProduct(value, c, t.value[i])
			}
		}
		t.rows, t.basic = append(t.rows, row), append(t.basic, len(t.value))
		t.value, t.low, t.high = append(t.value, value), append(t.low, new(big.Rat).Neg(f.constant)), append(t.high, nil)
	}
	feasible := t.solve(r.steps / stepsPerFraction)
	r.steps -= stepsPerFraction * t.work
	if !feasible {
		for _, v := range t.conflict {
			if v >= len(r.unknowns) {
				conflict = append(conflict, v-len(r.unknowns))
			}
		}
		return nil, conflict
	}
	solution = slices.Clone(targets)
	for i, n := range r.unknowns {
		x, _ := t.value[i].Float64()
		solution[n] = finite.Nearest(x)
	}
	return solution, nil
}

// solve returns false once it has proved that no point is within all bounds.
// It always takes the lowest variables (Bland's rule), and so cannot cycle.
func (t *tableau) solve(limit int) bool {
	for t.work <= limit {
		row, direction := -1, 0
		for i, v := range t.basic {
			if d := t.outOfBounds(v); d != 0 && (row < 0 || v < t.basic[row]) {
				row, direction = i, d
			}
		}
		if row < 0 {
			break
		}
		column := -1
		for j, v := range t.nonbasic {
			if t.canMove(v, direction*t.rows[row][j].Sign()) && (column < 0 || v < t.nonbasic[column]) {
				column = j
			}
		}
		if column < 0 {
			t.conflict = []int{t.basic[row]}
			for j, v := range t.nonbasic {
				if t.rows[row][j].Sign() != 0 {
					t.conflict = append(t.conflict, v)
				}
			}
			return false
		}
		t.pivot(row, column, t.bound(t.basic[row], -direction))
	}
	return true
}

// bound returns the bound that a variable meets by moving up (1) or down (-1).
func (t *tableau) bound(v, direction int) *big.Rat {
	if direction > 0 {
		return t.high[v]
	}
	return t.low[v]
}

// outOfBounds returns the direction in which a variable must move, or 0.
func (t *tableau) outOfBounds(v int) int {
	for _, direction := range []int{1, -1} {
		if b := t.bound(v, -direction); b != nil && b.Cmp(t.value[v]) == direction {
			return direction
		}
	}
	return 0
}

func (t *tableau) canMove(v, direction int) bool {
	b := t.bound(v, direction)
	return direction != 0 && (b == nil || b.Cmp(t.value[v]) == direction)
}

// pivot moves a basic variable to a bound by way of a nonbasic one, and swaps their roles.
func (t *tableau) pivot(row, column int, bound *big.Rat) {
	leaving, entering := t.basic[row], t.nonbasic[column]
	inverse := new(big.Rat).Inv(t.rows[row][column])
	move := t.addProduct(nil, inverse, new(big.Rat).Sub(bound, t.value[leaving]))
	t.value[entering] = new(big.Rat).Add(t.value[entering], move)

	solved, factor := make([]*big.Rat, len(t.nonbasic)), new(big.Rat).Neg(inverse)
	for j, c := range t.rows[row] {
		solved[j] = t.addProduct(new(big.Rat), factor, c)
	}
	solved[column] = inverse
	for i, other := range t.rows {
		c := other[column]
		t.value[t.basic[i]] = t.addProduct(t.value[t.basic[i]], c, move)
		other[column] = new(big.Rat)
		for j := 0; j < len(other) && i != row; j++ {
			other[j] = t.addProduct(other[j], c, solved[j])
		}
	}
	t.rows[row], t.basic[row], t.nonbasic[column] = solved, entering, leaving
}

func (t *tableau) addProduct(a, b, c *big.Rat) *big.Rat {
	if a != nil && (b.Sign() == 0 || c.Sign() == 0) {
		return a
	}
	sum := addProduct(a, b, c)
	t.work += 1 + len(sum.Denom().Bits())/2
	return sum
}
