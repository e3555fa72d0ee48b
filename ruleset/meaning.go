package ruleset

import "slices"

// A Value is one feature's value in a record, as [Feature.Number] or
// [Feature.Text] returns it. The zero Value is missing.
type Value struct {
	Present bool
	Number  float64 // for a Number, or a Date as [DateOf] gives it
	Text    string  // for a Category; True or False for a Boolean
}

// A Record holds a value for each of a rule set's features, in their order.
// Only the inputs need be given: see [RuleSet.Derive].
type Record []Value

// Match returns the position of the first rule that the record passes, or
// len(rs.Rules) when the default decides. It is the definition of what rules
// mean, written to be read. Every engine and export is tested against it.
func (rs *RuleSet) Match(record Record) int {
	record = rs.Derive(record)
	for i := range rs.Rules {
		if rs.Rules[i].Matches(record) {
			return i
		}
	}
	return len(rs.Rules)
}

// Derive returns the record with each derived feature worked out from the
// inputs, whatever it held for them before. It changes only a copy.
func (rs *RuleSet) Derive(record Record) Record {
	derived, copied := record, false
	for i := range rs.Features {
		if !rs.Features[i].Derived() {
			continue
		}
		if !copied {
			derived, copied = make(Record, len(rs.Features)), true
			copy(derived, record)
		}
		derived[i] = rs.Features[i].Compute(derived)
	}
	return derived
}

// Compute returns a derived feature's value in a record that has its operands.
func (f *Feature) Compute(record Record) Value {
	if f.Formula != nil {
		return f.Number(Round(f.Formula.Value(record), f.Decimals))
	}
	sum := f.Base
	for i := range f.Points {
		if f.Points[i].Matches(record) {
			sum += f.Points[i].Add
		}
	}
	return f.Number(float64(sum))
}

// Matches reports whether a derived record passes every test of the rule.
func (r *Rule) Matches(record Record) bool { return passesAll(r.When, record) }

// Matches reports whether a derived record passes every test of the item.
func (item *Item) Matches(record Record) bool { return passesAll(item.When, record) }

func passesAll(tests []Test, record Record) bool {
	for _, t := range tests {
		if !t.Passes(record[t.Feature]) {
			return false
		}
	}
	return true
}

// Passes reports whether a value of the test's feature passes it.
func (t Test) Passes(v Value) bool {
	if !v.Present {
		return t.OrMissing
	}
	if t.Kind == Within {
		above := v.Number > t.Low.Value || v.Number == t.Low.Value && !t.Low.Open
		below := v.Number < t.High.Value || v.Number == t.High.Value && !t.High.Open
		return above && below
	}
	listed := slices.Contains(t.Numbers, v.Number) || slices.Contains(t.Texts, v.Text)
	return listed == (t.Kind == In)
}
