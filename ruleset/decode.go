package ruleset

import (
	"fmt"
	"slices"
	"strings"
)

func decode(root *node) (*RuleSet, error) {
	rs := &RuleSet{}
	d := decoder{root: root, rules: rs, parser: newExprParser(rs), failed: map[*node]bool{}, featureNodes: map[int]*node{}}
	// A newer file may differ in every key, so its version is all to report.
	if n := entry(root, "format"); n != nil {
		format := d.whole(n, "`format`")
		if d.problems == nil && (format < 1 || format > NewestFormat) {
			d.fail(n, "the file has format %d, and this version of nrhost reads formats 1 to %d; upgrade nrhost", format, NewestFormat)
			return nil, d.problems.err()
		}
		d.parser.format = int(format)
	}
	d.ruleSet()
	(&validator{rules: rs, report: d.reportAt, name: d.lineOf}).run()
	if d.problems != nil {
		return nil, d.problems.err()
	}
	rs.takeNotes(d.parser.index)
	rs.dropStaleCounts()
	return rs, nil
}

func (d *decoder) ruleSet() {
	top := d.fields(d.root, "the file", "format", "name?", "source?", "target", "features?", "rules?", "default?")
	if d.root.Kind == mappingNode && top["default"] == nil {
		d.problems.add(Problem{Line: lastLine(d.root), Message: "the file has no `default`, which comes last; was it cut short?"})
	}
	rs := d.rules
	rs.Name = d.text(top["name"], "`name`")
	rs.Source = d.source(top["source"])
	rs.Target = d.target(top["target"])
	d.features(top["features"])
	for i, item := range d.list(top["rules"], "`rules`", MaxRules) {
		if d.problems.full() {
			break
		}
		keys := d.fields(item, "the rule", "id?", "when", "then", "reason?", "locked?", "counts?", "weights?")
		rule := d.outcome(keys)
		rule.ID = idOr(d.nonEmpty(keys["id"], "`id`"), "r", i)
		rule.When = d.when(keys["when"])
		rule.Locked = d.boolean(keys["locked"], "`locked`")
		rs.Rules = append(rs.Rules, rule)
	}
	rs.Default = d.outcome(d.fields(top["default"], "`default`", "then", "reason?", "counts?", "weights?"))
	rs.Default.ID = DefaultID
}

func lastLine(n *node) int {
	for len(n.Content) > 0 {
		n = n.Content[len(n.Content)-1]
	}
	return n.Line
}

// nodeAt follows a validator's path. It returns nil where the file has nothing,
// or has something that was already reported.
func (d *decoder) nodeAt(at path) *node {
	n := d.root
	if at[0] == "features" && len(at) > 1 {
		n, at = d.featureNodes[at[1].(int)], at[2:] // inline formulas shift the indexes
	}
	for _, step := range at {
		if index, ok := step.(int); ok && n != nil {
			n = n.Content[index]
		} else if n != nil {
			n = entry(n, step.(string))
		}
	}
	if n == nil || d.failed[n] || isNull(n) {
		return nil
	}
	return n
}

func (d *decoder) reportAt(at path, message string) {
	if n := d.nodeAt(at); n != nil {
		d.problems.add(Problem{n.Line, n.Column, message})
	}
}

func (d *decoder) lineOf(at path) string {
	if n := d.nodeAt(at); n != nil {
		return fmt.Sprint("line ", n.Line)
	}
	return at.String()
}

// requireFormat reports n, if it is present, in a file of an earlier format.
func (d *decoder) requireFormat(format int, n *node, what string) {
	if n != nil && 0 < d.parser.format && d.parser.format < format {
		d.fail(n, "%s needs `format: %d` at the top of the file", what, format)
	}
}

func (d *decoder) requireFormatForKeys(format int, values map[string]*node, keys ...string) {
	for _, key := range keys {
		d.requireFormat(format, values[key], "`"+key+"`")
	}
}

func (d *decoder) source(n *node) *Source {
	if n == nil {
		return nil
	}
	keys := d.fields(n, "`source`", "data?", "rows?", "seed?", "extractor?", "version?", "options?")
	return &Source{
		Data:      d.text(keys["data"], "`data`"),
		Rows:      d.whole(keys["rows"], "`rows`"),
		Seed:      d.whole(keys["seed"], "`seed`"),
		Extractor: d.text(keys["extractor"], "`extractor`"),
		Version:   d.text(keys["version"], "`version`"),
		Options:   d.texts(keys["options"], "`options`"),
	}
}

func (d *decoder) target(n *node) Target {
	keys := d.fields(n, "`target`", "column", "classes", "positive?", "score?", "score_order?", "calibration?")
	d.requireFormatForKeys(2, keys, "score")
	d.requireFormatForKeys(3, keys, "score_order", "calibration")
	target := Target{
		Column:   d.text(keys["column"], "`column`"),
		Positive: d.nonEmpty(keys["positive"], "`positive`"),
		Score:    d.nonEmpty(keys["score"], "`score`"),
	}
	if n := keys["score_order"]; n != nil {
		d.expect(n, n.Value == Ascending || n.Value == Descending, "`score_order` must be ascending or descending")
		target.Descending = n.Value == Descending
	}
	if n := keys["calibration"]; n != nil {
		terms := d.fields(n, "`calibration`", "intercept", "slope")
		target.Calibration = &Calibration{Intercept: d.number(terms["intercept"], "`intercept`"), Slope: d.number(terms["slope"], "`slope`")}
	}
	for _, class := range d.list(keys["classes"], "`classes`", MaxClasses) {
		target.Classes = append(target.Classes, d.text(class, "a class"))
	}
	return target
}

func (d *decoder) when(n *node) []Test {
	text := d.nonEmpty(n, "`when`")
	if text == "" {
		return nil
	}
	tests, fault := d.parser.parseWhen(text)
	d.exprFault(n, "`when`", fault)
	return tests
}

// exprFault reports a fault, if there is one, at its place in the node's text.
func (d *decoder) exprFault(n *node, what string, fault *WhenError) bool {
	if fault == nil {
		return false
	}
	problem := Problem{Line: n.Line, Column: n.Column, Message: "in " + what + ": " + fault.Message}
	switch {
	case n.Style == 0:
		problem.Column += fault.Offset
	case n.Style&quotedStyles != 0:
		problem.Column += fault.Offset + 1
	}
	if n.Style == 0 && strings.Count(n.Value, `"`)%2 == 1 {
		problem.Message += "; " + quotingHint
	}
	if n.Style == 0 && strings.Count(n.Value, "(") > strings.Count(n.Value, ")") {
		problem.Message += "; between { and }, a value that holds a comma must be in single quotes as a whole"
	}
	d.problems.add(problem)
	d.failed[n] = true
	return true
}

// outcome reads what a rule and the default have in common.
func (d *decoder) outcome(keys map[string]*node) Rule {
	return Rule{
		Then:    d.text(keys["then"], "a class"),
		Reason:  d.text(keys["reason"], "`reason`"),
		Counts:  byClass(d, keys["counts"], "`counts`", d.whole),
		Weights: byClass(d, keys["weights"], "`weights`", d.number),
	}
}

func byClass[T int64 | float64](d *decoder, n *node, what string, read func(*node, string) T) []T {
	if n == nil {
		return nil
	}
	target := d.rules.Target
	values := make([]T, len(target.Classes))
	for pair := range slices.Chunk(d.pairs(n, what), 2) {
		name, value := d.text(pair[0], "a class"), read(pair[1], "each of "+what)
		if class := slices.Index(target.Classes, name); class >= 0 {
			values[class] = value
		} else if problem := target.checkClass(name); problem != "" {
			d.fail(pair[0], "%s", problem)
		}
	}
	return values
}
