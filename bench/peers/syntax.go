package main

import (
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/ruleset"
)

// A syntax is how one engine's language writes a test on a present value.
type syntax struct {
	name      func(feature int) string
	and       string
	in, notIn func(name, list string) string
}

func (s syntax) present(t ruleset.Test) string {
	name := s.name(t.Feature)
	if t.Kind == ruleset.Within {
		var ends []string
		if t.Low.Limits() {
			ends = append(ends, name+" >= "+decimal(t.Low.Value))
		}
		if t.High.Limits() {
			ends = append(ends, name+" < "+decimal(t.High.Value))
		}
		return strings.Join(ends, s.and)
	}
	literals := make([]string, len(t.Texts))
	for i, text := range t.Texts {
		literals[i] = text
		if features[t.Feature].Type == ruleset.Category {
			literals[i] = strconv.Quote(text)
		}
	}
	switch list := strings.Join(literals, ", "); {
	case len(literals) == 1 && t.Kind == ruleset.In:
		return name + " == " + list
	case len(literals) == 1:
		return name + " != " + list
	case t.Kind == ruleset.In:
		return s.in(name, list)
	default:
		return s.notIn(name, list)
	}
}

// when joins a rule's tests. The peers guard only the one column that can be
// missing, which is less than nrhost does.
func (s syntax) when(rule *ruleset.Rule, missing, known string) string {
	tests := make([]string, len(rule.When))
	for i, t := range rule.When {
		tests[i] = s.present(t)
		switch {
		case t.OrMissing:
			tests[i] = "(" + missing + " || " + tests[i] + ")"
		case t.Feature == income:
			tests[i] = known + s.and + tests[i]
		}
	}
	return strings.Join(tests, s.and)
}

func decimal(x float64) string {
	text := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
