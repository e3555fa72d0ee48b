package ruleset

import (
	"cmp"
	"slices"
)

func (d *decoder) features(n *node) {
	items := d.list(n, "`features`", MaxFeatures)
	for _, item := range items {
		if name := entry(item, "name"); name != nil {
			d.parser.declared[name.Value] = true
		}
	}
	for _, item := range items {
		if d.problems.full() {
			break
		}
		d.featureNodes[d.parser.add(d.feature(item))] = item
	}
}

func (d *decoder) feature(n *node) Feature {
	derived := entry(n, "formula") != nil || entry(n, "points") != nil
	typeKey := "type"
	if derived {
		typeKey += "?"
	}
	keys := d.fields(n, "the feature", "name", "column?", typeKey, "values?", "aliases?", "missing?", "range?", "step?", "percent?",
		"monotone?", "formula?", "decimals?", "points?", "base?", "special?", "reason_code?", "reason?")
	f := Feature{
		Name:     d.nonEmpty(keys["name"], "`name`"),
		Column:   d.nonEmpty(keys["column"], "`column`"),
		Type:     Type(d.text(keys["type"], "`type`")),
		Values:   d.texts(keys["values"], "`values`"),
		Aliases:  d.aliases(keys["aliases"]),
		Missing:  d.texts(keys["missing"], "`missing`"),
		Range:    d.numberRange(keys["range"]),
		Step:     d.number(keys["step"], "`step`"),
		Percent:  Percent(d.text(keys["percent"], "`percent`")),
		Monotone: d.nonEmpty(keys["monotone"], "`monotone`"),

		Base:       int(d.whole(keys["base"], "`base`")),
		Special:    d.readSpecialValues(keys["special"]),
		ReasonCode: d.nonEmpty(keys["reason_code"], "`reason_code`"),
		Reason:     d.text(keys["reason"], "`reason`"),
	}
	d.requireFormatForKeys(2, keys, "monotone", "formula", "points")
	d.requireFormatForKeys(3, keys, "base", "special", "reason_code", "reason")
	if f.Type == Date {
		d.requireFormat(2, keys["type"], "a date")
	}
	if keys["decimals"] != nil && keys["formula"] == nil {
		d.fail(keys["decimals"], "`decimals` is only for a formula")
	}
	if derived {
		d.derivation(n, keys, &f)
	} else {
		f.Column = cmp.Or(f.Column, f.Name)
	}
	return f
}

// derivation reads a feature's formula or points.
func (d *decoder) derivation(n *node, keys map[string]*node, f *Feature) {
	f.Type = cmp.Or(f.Type, Number)
	if keys["formula"] == nil && keys["points"] == nil {
		d.fail(n, "the feature's `formula` or `points` is empty")
	}
	if text := d.nonEmpty(keys["formula"], "`formula`"); text != "" {
		formula, fault := d.parser.parseFormula(text)
		if !d.exprFault(keys["formula"], "`formula`", fault) {
			f.Formula, f.Decimals = formula, DefaultDecimals
		}
	}
	if keys["decimals"] != nil {
		f.Decimals = int(d.whole(keys["decimals"], "`decimals`"))
	}
	// After a fault, the feature stays derived so that no more follow from it.
	if keys["points"] != nil || f.Formula == nil {
		f.Points = []Item{}
	}
	for i, item := range d.list(keys["points"], "`points`", MaxItems) {
		if d.problems.full() {
			break
		}
		keys := d.fields(item, "the item", "id?", "when", "add", "reason?")
		f.Points = append(f.Points, Item{
			ID:     idOr(d.nonEmpty(keys["id"], "`id`"), "p", i),
			When:   d.when(keys["when"]),
			Add:    int(d.whole(keys["add"], "`add`")),
			Reason: d.text(keys["reason"], "`reason`"),
		})
	}
}

// readSpecialValues returns nil only for an absent key.
func (d *decoder) readSpecialValues(n *node) []float64 {
	if n == nil {
		return nil
	}
	values := []float64{}
	for _, item := range d.list(n, "`special`", MaxSpecialValues) {
		values = append(values, d.number(item, "an entry of `special`"))
	}
	return values
}

func (d *decoder) numberRange(n *node) *Range {
	if n == nil || !d.expect(n, n.Kind == sequenceNode && len(n.Content) == 2, "`range` must be [least, greatest]") {
		return nil
	}
	return &Range{Min: d.number(n.Content[0], "`range`"), Max: d.number(n.Content[1], "`range`")}
}

func (d *decoder) aliases(n *node) []Alias {
	var aliases []Alias
	for pair := range slices.Chunk(d.pairs(n, "`aliases`"), 2) {
		value := d.text(pair[0], "a category")
		for _, spelling := range d.texts(pair[1], "a category's spellings") {
			aliases = append(aliases, Alias{Spelling: spelling, Value: value})
		}
	}
	return aliases
}
