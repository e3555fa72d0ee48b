package ruleset

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/internal/identifier"
	"github.com/neurorule/nrhost/internal/phrase"
)

func (v *validator) features(list path) {
	features := v.rules.Features
	v.failIf(list, checkLength("`features`", len(features), MaxFeatures))
	names, columns, items := map[string]bool{}, map[string]bool{}, 0
	for i := range features {
		at, f := list.to(i), &features[i]
		column := cmp.Or(f.Column, f.Name)
		switch {
		case f.inline():
		case f.Name == "":
			v.fail(at.to("name"), "`name` is empty")
		case !identifier.Valid(f.Name) && f.Derived():
			v.fail(at.to("name"), "%q cannot be a name in `when`; write `name: %s`", f.Name, identifier.From(f.Name))
		case !identifier.Valid(f.Name):
			v.fail(at.to("name"), "%q cannot be a name in `when`; write `name: %s, column: %q`", f.Name, identifier.From(f.Name), column)
		case names[f.Name]:
			v.fail(at, "two features have the name %q", f.Name)
		case f.Derived():
		case columns[column]:
			v.fail(at, "two features read the column %q", column)
		case column == v.rules.Target.Column:
			v.fail(at, "column %q is the target, so it cannot be a feature", column)
		}
		names[f.Name] = true
		if f.Derived() {
			v.derived(at, f, features[:i])
		} else {
			columns[column] = true
			v.input(at, f)
		}
		v.onlyFor(at, f, f.Points != nil, "points", "base")
		v.checkReason(at, f)
		items += len(f.Points)
	}
	v.failIf(list, checkLength("`points`", items, MaxItems))
}

// onlyFor refuses the keys that a feature has and that are not for its kind.
func (v *validator) onlyFor(at path, f *Feature, allowed bool, kind string, keys ...string) {
	has := map[string]bool{
		"column": f.Column != "", "values": f.Values != nil, "aliases": f.Aliases != nil, "missing": f.Missing != nil,
		"range": f.Range != nil, "step": f.Step != 0, "percent": f.Percent != "", "monotone": f.Monotone != "",
		"special": f.Special != nil, "base": f.Base != 0, "reason_code": f.ReasonCode != "", "reason": f.Reason != "",
	}
	for _, key := range keys {
		if has[key] && !allowed {
			v.fail(at.to(key), "`%s` is only for %s", key, kind)
		}
	}
}

func (v *validator) input(at path, f *Feature) {
	if !slices.Contains([]Type{Number, Category, Boolean, Date}, f.Type) {
		v.fail(at.to("type"), "`type` must be number, category, boolean or date, not %q", f.Type)
		return
	}
	v.onlyFor(at, f, f.Type == Category, "a category", "values", "aliases")
	v.onlyFor(at, f, f.Type == Number, "a number", "range", "step", "percent", "monotone", "special")
	v.checkSpecialValues(at.to("special"), f)
	v.texts(at.to("values"), f.Values)
	v.texts(at.to("missing"), f.Missing)
	if r := f.Range; r != nil && (r.Min > r.Max || !isFinite(r.Min) || !isFinite(r.Max)) {
		v.fail(at.to("range"), "`range` must be [least, greatest]")
	}
	if f.Step < 0 || !isFinite(f.Step) {
		v.fail(at.to("step"), "`step` must be above 0")
	}
	if !slices.Contains([]Percent{"", Whole, Fraction}, f.Percent) {
		v.fail(at.to("percent"), "`percent` must be whole or fraction")
	}
	if f.Monotone != "" {
		v.failIf(at.to("monotone"), v.rules.Target.checkClass(f.Monotone))
	}
	v.oneMeaningEach(at, f)
}

func (v *validator) checkSpecialValues(at path, f *Feature) {
	v.failIf(at, checkLength("`special`", len(f.Special), MaxSpecialValues))
	missing := f.MissingCodes()
	for i, x := range f.Special[:min(len(f.Special), MaxSpecialValues)] {
		switch {
		case !isFinite(x):
			v.fail(at, "an entry of `special` must be finite")
		case slices.Contains(f.Special[:i], x):
			v.fail(at, "%s is given twice in `special`", phrase.Number(x))
		case slices.Contains(missing, x):
			v.fail(at, "in %s, %s is both special and missing", f.Name, phrase.Number(x))
		}
	}
}

func (v *validator) checkReason(at path, f *Feature) {
	v.onlyFor(at, f, f.Points == nil && !f.inline(), "a column or a named formula", "reason_code", "reason")
	if code := f.ReasonCode; strings.Contains(code, ReasonCodeSeparator) || phrase.Printable(code) != code {
		v.fail(at.to("reason_code"), "`reason_code` %q must be printable, and without the %q that joins codes", code, ReasonCodeSeparator)
	}
}

// oneMeaningEach refuses a text that is more than one of a category, an alias
// and a missing value, since engines could then disagree on which comes first.
func (v *validator) oneMeaningEach(at path, f *Feature) {
	meaning := map[string]string{}
	claim := func(text, as string) {
		if before, ok := meaning[text]; ok && before != as {
			v.fail(at, "in %s, %q is both %s and %s", f.Name, text, before, as)
		}
		meaning[text] = as
	}
	if f.Type == Boolean {
		claim(True, "a value")
		claim(False, "a value")
	}
	for _, value := range f.Values {
		claim(value, "a category")
	}
	for _, alias := range f.Aliases {
		v.text(at.to("aliases"), "a category", alias.Value)
		v.text(at.to("aliases"), "a category's spelling", alias.Spelling)
		claim(alias.Value, "a category")
		claim(alias.Spelling, "an alias of "+phrase.Printable(alias.Value))
	}
	for _, text := range f.Missing {
		claim(text, "missing")
	}
}

func (v *validator) derived(at path, f *Feature, above []Feature) {
	v.onlyFor(at, f, false, "a column, not a formula or points",
		"column", "values", "aliases", "missing", "range", "step", "percent", "monotone", "special")
	switch {
	case f.Type != Number:
		v.fail(at.to("type"), "a formula or points can only be a number")
	case f.Formula != nil && f.Points != nil:
		v.fail(at, "a feature has a `formula` or `points`, not both")
	case f.Decimals < 0 || f.Decimals > MaxDecimals:
		v.fail(at.to("decimals"), "`decimals` must be from 0 to %d", MaxDecimals)
	case f.inline() && (f.Decimals != DefaultDecimals || f.Formula.Op == OpFeature):
		v.fail(at, "this formula needs a name")
	}
	if f.Formula != nil {
		v.failIf(at.to("formula"), checkFormula(f.Formula, above))
	}
	ids, total := map[string]path{}, math.Abs(float64(f.Base))
	for i, item := range f.Points {
		v.id(at.to("points").to(i), "item", "p", item.ID, ids)
		v.tests(at.to("points").to(i).to("when"), item.When, above)
		total += math.Abs(float64(item.Add))
	}
	if total > MaxPoints {
		v.fail(at.to("points"), "the base and the items add and take away more than the limit of %d points in all", MaxPoints)
	}
}
