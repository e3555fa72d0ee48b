package arith

import (
	"math"
	"math/big"
)

// A form is a linear expression in exact fractions, which stands for a float
// that lies within fixed + scaled·M of it. M is the largest size of its unknowns.
type form struct {
	terms         map[Node]*big.Rat
	constant      *big.Rat
	norm          float64 // at least the sum of the terms' sizes
	fixed, scaled float64
}

// epsilon is several times the relative error of a float operation. The excess
// covers the error of working out these bounds in floats.
const epsilon = 0x1p-50

func fraction(x float64) *big.Rat { return new(big.Rat).SetFloat64(x) }

func constantForm(x float64) form { return form{constant: fraction(x)} }

func unknownForm(n Node) form {
	return form{terms: map[Node]*big.Rat{n: fraction(1)}, constant: fraction(0), norm: 1}
}

// plus returns f + factor·g.
func (f form) plus(factor float64, g form) form { return f.plusExact(fraction(factor), g) }

func (f form) plusExact(factor *big.Rat, g form) form {
	size, _ := factor.Float64()
	size = math.Abs(size) * (1 + epsilon)
	sum := form{
		terms: make(map[Node]*big.Rat, len(f.terms)+len(g.terms)), constant: addProduct(f.constant, factor, g.constant),
		norm: f.norm + size*g.norm, fixed: f.fixed + size*g.fixed, scaled: f.scaled + size*g.scaled,
	}
	for n, c := range f.terms {
		sum.terms[n] = c
	}
	for n, c := range g.terms {
		sum.terms[n] = addProduct(f.terms[n], factor, c)
	}
	return sum
}

// addProduct returns a + b·c. A nil a is 0.
func addProduct(a, b, c *big.Rat) *big.Rat {
	product := new(big.Rat).Mul(b, c)
	if a == nil {
		return product
	}
	return product.Add(product, a)
}

// rounded returns the form of the float nearest to f, which is known to lie in v.
func (f form) rounded(v Interval) form {
	const underflow = 0x1p-1022
	if size := max(-v.Low, v.High); size <= moderate {
		f.fixed += epsilon*size + underflow
		return f
	}
	constant, _ := f.constant.Float64()
	f.fixed += epsilon*(math.Abs(constant)+f.fixed) + underflow
	f.scaled += epsilon * (f.norm + f.scaled)
	return f
}
