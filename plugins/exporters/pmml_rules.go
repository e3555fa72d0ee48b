package exporters

import (
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// list is the model of the rules, with the given elements ahead of them. In a
// tree, as in a rule set, the first child whose predicate is true is taken.
func (m *pmml) list(name string, head ...element) element {
	if m.options["model"] == "ruleset" {
		// The default is a rule too, since defaultScore has no id.
		rules := each(m.Rules, func(rule lower.Rule) element { return m.rule("SimpleRule", rule) })
		return tag("RuleSetModel", "modelName", name, "functionName", "classification").add(head...).
			add(tag("RuleSet").add(tag("RuleSelectionMethod", "criterion", "firstHit")).add(rules...))
	}
	nodes := each(m.Rules, func(rule lower.Rule) element { return m.rule("Node", rule) })
	// The root has an id, or engines would number it, perhaps as a rule is named.
	root := "rules"
	for slices.ContainsFunc(m.Rules, func(rule lower.Rule) bool { return rule.ID == root }) {
		root += "_"
	}
	return tag("TreeModel", "modelName", name, "functionName", "classification").add(head...).
		add(tag("Node", "id", root).add(tag("True")).add(nodes...))
}

func (m *pmml) rule(kind string, rule lower.Rule) element {
	e := tag(kind, "id", rule.ID, "score", rule.Then)
	if rule.Reason != "" {
		e.add(tag("Extension", "name", "reason", "value", commentText(rule.Reason)))
	}
	e.add(compound("and", each(rule.Tests, m.predicate)...))
	confidence, counted := m.Source.Confidence(rule.Rule)
	if !counted {
		return e
	}
	var total int64
	classes := m.Source.Target.Classes
	for class, count := range rule.Counts {
		total += count
		if count > 0 {
			e.add(tag("ScoreDistribution", "value", classes[class], "recordCount", strconv.FormatInt(count, 10)))
		}
	}
	e.CreateAttr("recordCount", strconv.FormatInt(total, 10))
	if kind == "SimpleRule" {
		e.CreateAttr("nbCorrect", strconv.FormatInt(rule.Counts[slices.Index(classes, rule.Then)], 10))
		e.CreateAttr("confidence", phrase.Number(confidence))
	}
	return e
}

// scorecard has a characteristic for each run of items that exclude each
// other, since only the first attribute that passes counts.
func (m *pmml) scorecard(f *lower.Feature) element {
	schema, characteristics := tag("MiningSchema"), tag("Characteristics")
	m.addFields(schema, f.Uses)
	for _, items := range lower.ExclusiveRuns(f.Items) {
		characteristic := tag("Characteristic", "name", m.fields[items[0].Tests[0].Feature])
		for _, item := range items {
			characteristic.add(tag("Attribute", "partialScore", strconv.Itoa(item.Add)).
				add(tag("Extension", "name", "item", "value", itemNote(item)), compound("and", each(item.Tests, m.predicate)...)))
		}
		characteristics.add(characteristic.add(tag("Attribute", "partialScore", "0").add(tag("True"))))
	}
	sum := field("OutputField", m.fields[f], true, "feature", "predictedValue", "isFinalResult", "false")
	return tag("Scorecard", "modelName", f.Name, "functionName", "regression", "initialScore", strconv.Itoa(f.Base), "useReasonCodes", "false").add(schema, tag("Output").add(sum), characteristics)
}

// predicate needs no guard: a test of a missing value is unknown, and a rule
// fires only when it is true.
func (m *pmml) predicate(t lower.Test) element {
	field := m.fields[t.Feature]
	simple := func(operator string, more ...string) element {
		return tag("SimplePredicate", append([]string{"field", field, "operator", operator}, more...)...)
	}
	if t.OnlyMissing() {
		return simple("isMissing")
	}
	parts := each(t.Bounds, func(b lower.Bound) element {
		return simple(pmmlOperators[b.Operator], "value", phrase.Number(b.Threshold))
	})
	// Readers of PMML differ on the escapes in an Array.
	values := each(t.Values, pmmlLiterals.literal)
	awkward := slices.ContainsFunc(values, func(v string) bool { return strings.ContainsAny(v, "\"\\\n\r\t") })
	if t.Feature.Type == ruleset.Category && len(values) > 1 && !awkward {
		array := tag("Array", "n", strconv.Itoa(len(values)), "type", "string").withText(`"` + strings.Join(values, `" "`) + `"`)
		parts = append(parts, tag("SimpleSetPredicate", "field", field, "booleanOperator", pick(t.Only, "isIn", "isNotIn")).add(array))
	} else {
		for _, value := range values {
			parts = append(parts, simple(pick(t.Only, "equal", "notEqual"), "value", value))
		}
	}
	if len(parts) == 0 {
		parts = append(parts, simple("isNotMissing"))
	}
	present := compound(pick(t.Only, "or", "and"), parts...)
	if t.OrMissing {
		return compound("or", simple("isMissing"), present)
	}
	return present
}

var pmmlOperators = map[string]string{"<": "lessThan", "<=": "lessOrEqual", ">": "greaterThan", ">=": "greaterOrEqual"}

func compound(operator string, parts ...element) element {
	switch len(parts) {
	case 0:
		return tag("True")
	case 1:
		return parts[0]
	}
	return tag("CompoundPredicate", "booleanOperator", operator).add(parts...)
}
