// Package special finds the values of a number that lie outside its order, such as -9 for "no record".
package special

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/host/internal/infer"
	"github.com/neurorule/nrhost/host/internal/input"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
	"github.com/neurorule/nrhost/ruleset"
)

const none = "none"

// A Declaration makes Value special in Column or, if that is empty, in each number column that has it.
// With IsNone it turns off detection, and the prior's special values, instead.
type Declaration struct {
	Column string
	Value  float64
	IsNone bool
}

// ParseDeclaration reads VALUE or COLUMN=VALUE, where VALUE is a number or "none".
func ParseDeclaration(text string) (Declaration, error) {
	index := strings.LastIndex(text, "=")
	d, value := Declaration{Column: text[:max(index, 0)]}, strings.TrimSpace(text[index+1:])
	if d.IsNone = value == none; d.IsNone {
		return d, nil
	}
	var err error
	if d.Value, err = strconv.ParseFloat(value, 64); err != nil || math.IsNaN(d.Value) || math.IsInf(d.Value, 0) {
		return d, fmt.Errorf("%q is no number; write VALUE or COLUMN=VALUE, with a number or none for VALUE", value)
	}
	return d, nil
}

func (d Declaration) String() string {
	value := phrase.Number(d.Value)
	if d.IsNone {
		value = none
	}
	return strings.TrimPrefix(d.Column+"="+value, "=")
}

// Mark adds the declared special values to those that the dataset's features have, and with
// isDetecting also those that [Detect] finds. It narrows each range to the ordinary values.
func Mark(data *input.Dataset, declarations []Declaration, isDetecting bool) (notices []string, err error) {
	declared, isOff := make([][]float64, len(data.Features)), make([]bool, len(data.Features))
	for _, d := range declarations {
		features, err := d.findFeatures(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", setting.Special, err)
		}
		if features == nil && !d.IsNone {
			notices = append(notices, fmt.Sprintf("%s: no number column has the value %s", setting.Special, d))
		}
		for _, i := range features {
			if isOff[i] = isOff[i] || d.IsNone; !d.IsNone {
				declared[i] = append(declared[i], d.Value)
			}
		}
	}
	for i := range data.Features {
		f, numbers := &data.Features[i], data.Table.Columns[i].Numbers
		if f.Type != ruleset.Number {
			continue
		}
		if isOff[i] {
			f.Special = nil
		} else if isDetecting {
			declared[i] = append(declared[i], Detect(numbers)...)
		}
		missing := f.MissingCodes()
		f.Special = slices.DeleteFunc(slices.Concat(f.Special, declared[i]), func(x float64) bool { return slices.Contains(missing, x) })
		f.Special = slices.Compact(slices.Sorted(slices.Values(f.Special)))
		if len(f.Special) > ruleset.MaxSpecialValues {
			return nil, fmt.Errorf("%s: %q has %d special values, and the limit is %d", setting.Special, f.Column, len(f.Special), ruleset.MaxSpecialValues)
		}
		narrowRange(f, numbers)
	}
	return notices, nil
}

func (d Declaration) findFeatures(data *input.Dataset) (features []int, err error) {
	if d.Column == "" {
		for i, f := range data.Features {
			if f.Type == ruleset.Number && (d.IsNone || slices.Contains(data.Table.Columns[i].Numbers, d.Value)) {
				features = append(features, i)
			}
		}
		return features, nil
	}
	i, err := infer.FindFeature(data.Features, d.Column)
	switch {
	case err != nil:
		return nil, err
	case data.Features[i].Type != ruleset.Number:
		return nil, fmt.Errorf("%q is a %s, not a number", d.Column, data.Features[i].Type)
	case !d.IsNone && slices.Contains(data.Features[i].MissingCodes(), d.Value):
		return nil, fmt.Errorf("%s is also a missing value of %q; give it to %s or to %s", phrase.Number(d.Value), d.Column, setting.Special, setting.Missing)
	}
	return []int{i}, nil
}

// narrowRange moves each end that is a special value. The other may come from rows outside a sample.
func narrowRange(f *ruleset.Feature, numbers []float64) {
	if f.Special == nil || f.Range == nil {
		return
	}
	ordinary := slices.DeleteFunc(slices.Clone(numbers), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) || f.IsSpecial(x) })
	if len(ordinary) == 0 {
		return
	}
	f.Range = new(*f.Range)
	if f.IsSpecial(f.Range.Min) {
		f.Range.Min = slices.Min(ordinary)
	}
	if f.IsSpecial(f.Range.Max) {
		f.Range.Max = slices.Max(ordinary)
	}
}
