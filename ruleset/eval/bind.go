package eval

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"time"
	"unsafe"

	"github.com/neurorule/nrhost/internal/cells"
	"github.com/neurorule/nrhost/ruleset"
)

// A Decider decides structs of one type. It is safe to share.
type Decider[T any] struct{ binding binding }

// Bind matches the fields of the struct T to the columns that the rules use,
// and checks their types, so that deciding cannot fail.
//
// A field reads the column in its tag, as in `rule:"Yearly income"`. An
// exported field without a tag reads the column of its own name in any letter
// case, and `rule:"-"` reads none. The fields of embedded structs count too,
// and the least deeply embedded wins.
//
// The types are those of [Engine.Value], but for the ones that only some
// values make valid: interfaces, a json.Number, a float for a category, and
// text for a date. The error joins a [*FieldError] for each column that has no field, two, or
// one of the wrong type.
func Bind[T any](engine *Engine) (*Decider[T], error) {
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Struct {
		return nil, fmt.Errorf("cannot bind %v: it is not a struct", t)
	}
	b := binding{engine: engine}
	fields := fieldsOf(t)
	var problems []error
	for i := range engine.inputs {
		reader, problem := engine.readerFor(&engine.inputs[i], fields)
		if problem != "" {
			problems = append(problems, &FieldError{engine.inputs[i].column, problem})
			continue
		}
		b.add(reader)
	}
	if problems != nil {
		return nil, fmt.Errorf("cannot bind %v: %w", t, errors.Join(problems...))
	}
	return &Decider[T]{b}, nil
}

// Decide decides a record, and allocates nothing. It panics on nil, which is
// no record and must not become a decision.
func (d *Decider[T]) Decide(record *T) (decision Decision) {
	d.binding.decide(unsafe.Pointer(record), &decision)
	return decision
}

// A binding has a reader for each axis. The commonest numbers have lists of
// their own, since a loop that calls nothing keeps its values in registers.
type binding struct {
	engine               *Engine
	floats, ints, others []reader
}

func (b *binding) add(r reader) {
	switch {
	case r.axis.coded != nil:
		b.others = append(b.others, r)
	case r.kind == reflect.Float64:
		b.floats = append(b.floats, r)
	case r.kind == reflect.Int && r.axis.kind == ruleset.Number:
		b.ints = append(b.ints, r)
	default:
		b.others = append(b.others, r)
	}
}

// A reader finds one value in a struct. Its kind is reflect.Invalid for a
// column that has no field.
type reader struct {
	axis   *axis
	kind   reflect.Kind
	hops   []hop
	offset uintptr // from where the hops end
}

// A hop is a pointer to follow or a Valid flag to test on the way to a value.
// Either may show that the value is missing.
type hop struct {
	offset    uintptr
	isPointer bool
}

// find returns the address of the value, or nil if it is missing.
func (r *reader) find(p unsafe.Pointer) unsafe.Pointer {
	for _, hop := range r.hops {
		at := unsafe.Add(p, hop.offset)
		if hop.isPointer {
			p = *(*unsafe.Pointer)(at)
		}
		if p == nil || !hop.isPointer && !*(*bool)(at) {
			return nil
		}
	}
	return unsafe.Add(p, r.offset)
}

func (b *binding) decide(record unsafe.Pointer, d *Decision) {
	if record == nil {
		panic("eval: Decide needs a record, and was given a nil pointer")
	}
	var local stackFrame
	f, loan := b.engine.borrow(local.frame())
	readNumbers[float64](b.floats, record, f)
	readNumbers[int](b.ints, record, f)
	for i := range b.others {
		r := &b.others[i]
		switch p := r.find(record); {
		case p == nil:
			f.set(r.axis, ruleset.Value{})
		case r.kind == reflect.String:
			f.cells[r.axis.position] = r.axis.textCell(*(*string)(p))
		case r.kind == reflect.Bool:
			f.cells[r.axis.position] = boolCell(*(*bool)(p))
		default:
			var digits digitBuffer
			f.set(r.axis, r.rareValue(p, digits[:0]))
		}
	}
	b.engine.decide(f, d)
	b.engine.giveBack(loan)
}

func readNumbers[N float64 | int](readers []reader, record unsafe.Pointer, f *frame) {
	for i := range readers {
		r, x := &readers[i], math.NaN()
		if p := r.find(record); p != nil {
			x = float64(*(*N)(p))
		}
		f.cells[r.axis.position], f.numbers[r.axis.register] = cell(cells.CountUpTo(r.axis.edges, x)), x
	}
}

// rareValue reads dates, numbers of the rarer kinds or with missing codes, and
// whole numbers for categories. [Bind] has made sure that none can be refused.
func (r *reader) rareValue(p unsafe.Pointer, digits []byte) (v ruleset.Value) {
	switch a := r.axis; r.kind {
	case reflect.Struct:
		v = a.fromTime(*(*time.Time)(p))
	case reflect.Float64:
		v = ruleset.Value{Present: true, Number: *(*float64)(p)}
	case reflect.Float32:
		v = ruleset.Value{Present: true, Number: widen(*(*float32)(p))}
	case reflect.Int:
		v, _ = a.fromInt(int64(*(*int)(p)), digits)
	case reflect.Int8:
		v, _ = a.fromInt(int64(*(*int8)(p)), digits)
	case reflect.Int16:
		v, _ = a.fromInt(int64(*(*int16)(p)), digits)
	case reflect.Int32:
		v, _ = a.fromInt(int64(*(*int32)(p)), digits)
	case reflect.Int64:
		v, _ = a.fromInt(*(*int64)(p), digits)
	case reflect.Uint8:
		v, _ = a.fromUint(uint64(*(*uint8)(p)), digits)
	case reflect.Uint16:
		v, _ = a.fromUint(uint64(*(*uint16)(p)), digits)
	case reflect.Uint32:
		v, _ = a.fromUint(uint64(*(*uint32)(p)), digits)
	case reflect.Uint:
		v, _ = a.fromUint(uint64(*(*uint)(p)), digits)
	case reflect.Uint64:
		v, _ = a.fromUint(*(*uint64)(p), digits)
	}
	return v
}

func boolCell(truth bool) cell {
	var step cell
	if truth {
		step = 1
	}
	return falseCell + step
}
