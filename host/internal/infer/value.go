package infer

import (
	"errors"
	"fmt"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/ruleset"
	"github.com/neurorule/nrhost/ruleset/table"
)

// Value reads a text that someone typed for one of the rules' inputs, as a cell
// of its column would be read. One date cannot settle an order of day and
// month, so it must be in ISO 8601.
func Value(rules *ruleset.RuleSet, feature int, text string) (ruleset.Value, error) {
	f := &rules.Features[feature]
	switch f.Type {
	case ruleset.Number:
		return numberValue(f, text)
	case ruleset.Date:
		return dateValue(f, cell.Trim(text))
	}
	v := NewVocabulary(f, rules.TestedCategories()[feature], nil)
	switch code := v.Code(text); {
	case code == table.Missing:
		return ruleset.Value{}, nil
	case code != Unknown:
		return ruleset.Value{Present: true, Text: v.Levels[code]}, nil
	case v.Boolean:
		return ruleset.Value{}, fmt.Errorf("%s is not true or false", cell.Quote(text))
	}
	return ruleset.Value{Present: true, Text: cell.Clean(text)}, nil
}

func dateValue(f *ruleset.Feature, text string) (ruleset.Value, error) {
	if NewNumberRules(f, nil, "").IsMissing(text) || cell.NoDate(text) {
		return ruleset.Value{}, nil
	}
	seconds, valid := ruleset.ParseDate(text)
	if !valid {
		return ruleset.Value{}, fmt.Errorf("%s is not a date written as 2024-12-31", cell.Quote(text))
	}
	return ruleset.Value{Present: true, Number: seconds}, nil
}

func numberValue(f *ruleset.Feature, text string) (ruleset.Value, error) {
	number, err := NewNumberRules(f, nil, "").Read(text, func(form cell.Form) cell.Form {
		if form == cell.PointOrGroup && !expectationOf(f).thousands {
			return cell.Point
		}
		return 0
	})
	switch {
	case errors.Is(err, ErrThousands), errors.Is(err, ErrPercent):
		return ruleset.Value{}, fmt.Errorf("%s %w; write a plain number, such as 1234 or 0.12", cell.Quote(text), err)
	case err != nil:
		return ruleset.Value{}, fmt.Errorf("%s %w", cell.Quote(text), err)
	}
	return f.Number(number.Value), nil
}
