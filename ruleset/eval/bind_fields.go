package eval

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/ruleset"
)

// A field is a struct's field that may read a column.
type field struct {
	path   string // as in Address.Zip
	name   string // the tag, or else the field's own name
	tagged bool
	depth  int // of embedding
	place
}

// A place is a value's type, and the way to it from the struct's address.
type place struct {
	typ    reflect.Type
	hops   []hop
	offset uintptr
}

func (p place) field(i int) place {
	f := p.typ.Field(i)
	return place{f.Type, p.hops, p.offset + f.Offset}
}

func (p place) throughPointer() place {
	return place{typ: p.typ.Elem(), hops: append(slices.Clip(p.hops), hop{p.offset, true})}
}

// unwrap goes through pointers and structs shaped like sql.NullString.
func (p place) unwrap() place {
	for range maxWrappers - 1 {
		switch p.typ.Kind() {
		case reflect.Pointer:
			p = p.throughPointer()
		case reflect.Struct:
			if held, valid, ok := nullable(p.typ); ok {
				p.hops = append(slices.Clip(p.hops), hop{offset: p.field(valid).offset})
				p = p.field(held)
			}
		}
	}
	return p
}

func fieldsOf(t reflect.Type) []field { return appendFields(nil, place{typ: t}, "", nil) }

func appendFields(fields []field, parent place, prefix string, within []reflect.Type) []field {
	if parent.typ.Kind() == reflect.Pointer {
		parent = parent.throughPointer()
	}
	if parent.typ.Kind() != reflect.Struct || slices.Contains(within, parent.typ) {
		return fields
	}
	for i := range parent.typ.NumField() {
		declared := parent.typ.Field(i)
		f := field{path: prefix + declared.Name, name: declared.Tag.Get("rule"), depth: len(within), place: parent.field(i)}
		f.tagged = f.name != ""
		switch {
		case f.name == "-":
		case f.tagged:
			fields = append(fields, f)
		case declared.Anonymous && f.unwrap().typ.Kind() == reflect.Struct:
			fields = appendFields(fields, f.place, f.path+".", append(slices.Clip(within), parent.typ))
		case declared.IsExported():
			f.name = declared.Name
			fields = append(fields, f)
		}
	}
	return fields
}

// bestFields returns the fields with the best claim to a column: those with its
// tag, or else its name, and of them the least deeply embedded.
func (e *Engine) bestFields(column string, fields []field) []field {
	var best []field
	for _, f := range fields {
		switch {
		case !e.reads(f, column):
		case best == nil || f.tagged && !best[0].tagged || f.tagged == best[0].tagged && f.depth < best[0].depth:
			best = []field{f}
		case f.tagged == best[0].tagged && f.depth == best[0].depth:
			best = append(best, f)
		}
	}
	return best
}

// reads ignores letter case in a field's own name, unless two columns differ only so.
func (e *Engine) reads(f field, column string) bool {
	if f.tagged || f.name == column || !strings.EqualFold(f.name, column) {
		return f.name == column
	}
	return !slices.ContainsFunc(e.rules.Features, func(other ruleset.Feature) bool {
		return other.Column != column && strings.EqualFold(other.Column, column)
	})
}

func (e *Engine) readerFor(a *axis, fields []field) (_ reader, problem string) {
	best := e.bestFields(a.column, fields)
	switch {
	case len(best) > 1:
		return reader{}, fmt.Sprintf("is read by both %s and %s", best[0].path, best[1].path)
	case best == nil && e.settings.absentIsMissing:
		return reader{axis: a}, ""
	case best == nil:
		return reader{}, fmt.Sprintf("has no field; tag one `rule:%q`", a.column)
	}
	value := best[0].unwrap()
	if !a.takesEvery(value.typ) {
		want := wanted[a.kind]
		if a.kind == ruleset.Date {
			want = "a time.Time"
		}
		return reader{}, fmt.Sprintf("must be %s, but %s has type %v", want, best[0].path, best[0].typ)
	}
	return reader{axis: a, kind: value.typ.Kind(), hops: value.hops, offset: value.offset}, ""
}

// takesEvery reports whether every value of a type is one that the axis takes.
func (a *axis) takesEvery(t reflect.Type) bool {
	switch kind := t.Kind(); {
	case a.kind == ruleset.Date:
		return kind == reflect.Struct && t.ConvertibleTo(timeType)
	case reflect.Int <= kind && kind <= reflect.Uint64:
		return a.kind != ruleset.Boolean
	case kind == reflect.Float32 || kind == reflect.Float64:
		return a.kind == ruleset.Number
	case kind == reflect.String:
		return a.kind == ruleset.Category && t != jsonNumberType
	}
	return t.Kind() == reflect.Bool && a.kind == ruleset.Boolean
}
