package ruleset

import "fmt"

// Marshal writes the rule file, in the earliest format that can hold it. It
// does not validate: see [RuleSet.Validate].
func (rs *RuleSet) Marshal() ([]byte, error) { return rs.MarshalAs(rs.Format()) }

// MarshalAs is [RuleSet.Marshal] for a given format. Format 1 has no dates, so
// it leaves those inputs out.
func (rs *RuleSet) MarshalAs(format int) ([]byte, error) {
	if format < rs.Format() || format > NewestFormat {
		return nil, fmt.Errorf("the rules need format %d, and cannot be written in format %d", rs.Format(), format)
	}
	if err := rs.checkShape(); err != nil {
		return nil, err
	}
	features, rules := &node{Kind: sequenceNode}, &node{Kind: sequenceNode}
	for i := range rs.Features {
		switch f := &rs.Features[i]; {
		case f.inline(), f.Type == Date && format == 1:
		case f.Derived():
			features.Content = append(features.Content, rs.derivedNode(f))
		default:
			features.Content = append(features.Content, inputNode(f))
		}
	}
	for i := range rs.Rules {
		rules.Content = append(rules.Content, rs.ruleNode(&rs.Rules[i]))
	}
	counts, weights := rs.tallyNodes(&rs.Default)
	return renderYAML(mapping(
		field{"format", wholeNode(format)},
		field{"name", optional(rs.Name)},
		field{"source", sourceNode(rs.sourceWithNotes())},
		field{"target", targetNode(&rs.Target)},
		field{"features", features},
		field{"rules", rules},
		// In braces, so that a file cut anywhere before its end is invalid.
		field{"default", inline(mapping(
			field{"then", quoted(rs.Default.Then)},
			field{"reason", optional(rs.Default.Reason)},
			field{"counts", counts},
			field{"weights", weights},
		))},
	))
}

// checkShape finds the faults of a rule set in memory that no file can hold.
func (rs *RuleSet) checkShape() error {
	for i := range rs.Features {
		for _, operand := range rs.Features[i].Operands() {
			if operand < 0 || operand >= i {
				return fmt.Errorf("feature %d uses feature %d, which is not above it", i, operand)
			}
		}
	}
	for i := range len(rs.Rules) + 1 {
		rule := rs.Rule(i)
		for _, t := range rule.When {
			if t.Feature < 0 || t.Feature >= len(rs.Features) || rs.Features[t.Feature].Type == Date {
				return fmt.Errorf("rule %q tests feature %d of %d, which is a date or none", rule.ID, t.Feature, len(rs.Features))
			}
		}
		classes := len(rs.Target.Classes)
		if rule.Counts != nil && len(rule.Counts) != classes || rule.Weights != nil && len(rule.Weights) != classes {
			return fmt.Errorf("rule %q does not have one count for each class", rule.ID)
		}
	}
	return nil
}

func sourceNode(s *Source) *node {
	if s == nil {
		return nil
	}
	var rows, seed *node
	if s.Data != "" || s.Rows != 0 || s.Seed != 0 {
		rows, seed = wholeNode(s.Rows), wholeNode(s.Seed)
	}
	return mapping(
		field{"data", optional(s.Data)},
		field{"rows", rows},
		field{"seed", seed},
		field{"extractor", optional(s.Extractor)},
		field{"version", optional(s.Version)},
		field{"options", textList(s.Options)},
	)
}

func targetNode(t *Target) *node {
	var order, calibration *node
	if t.Descending {
		order = plain(Descending)
	}
	if c := t.Calibration; c != nil {
		calibration = inline(mapping(field{"intercept", numberNode(c.Intercept)}, field{"slope", numberNode(c.Slope)}))
	}
	return mapping(
		field{"column", quoted(t.Column)},
		field{"classes", textList(t.Classes)},
		field{"positive", optional(t.Positive)},
		field{"score", word(t.Score)},
		field{"score_order", order},
		field{"calibration", calibration},
	)
}

func inputNode(f *Feature) *node {
	var column, span, step, aliases *node
	if f.Column != f.Name {
		column = optional(f.Column)
	}
	if f.Range != nil {
		span = numberList([]float64{f.Range.Min, f.Range.Max})
	}
	if f.Step != 0 {
		step = numberNode(f.Step)
	}
	spellings := map[string]*node{}
	for _, alias := range f.Aliases {
		if aliases == nil {
			aliases = mapping()
		}
		if spellings[alias.Value] == nil {
			spellings[alias.Value] = &node{Kind: sequenceNode}
			aliases.Content = append(aliases.Content, quoted(alias.Value), spellings[alias.Value])
		}
		list := spellings[alias.Value]
		list.Content = append(list.Content, quoted(alias.Spelling))
	}
	return inline(mapping(
		field{"name", word(f.Name)},
		field{"column", column},
		field{"type", plain(string(f.Type))},
		field{"range", span},
		field{"step", step},
		field{"percent", optional(string(f.Percent))},
		field{"values", textList(f.Values)},
		field{"aliases", aliases},
		field{"missing", textList(f.Missing)},
		field{"special", numberList(f.Special)},
		field{"monotone", optional(f.Monotone)},
		field{"reason_code", optional(f.ReasonCode)},
		field{"reason", optional(f.Reason)},
	))
}

func (rs *RuleSet) derivedNode(f *Feature) *node {
	if f.Formula != nil {
		var decimals *node
		if f.Decimals != DefaultDecimals {
			decimals = wholeNode(f.Decimals)
		}
		return inline(mapping(
			field{"name", word(f.Name)},
			field{"formula", plain(rs.FormatFormula(f.Formula))},
			field{"decimals", decimals},
			field{"reason_code", optional(f.ReasonCode)},
			field{"reason", optional(f.Reason)},
		))
	}
	items := &node{Kind: sequenceNode}
	for _, item := range f.Points {
		items.Content = append(items.Content, inline(mapping(
			field{"id", word(item.ID)},
			field{"when", plain(rs.FormatWhen(item.When))},
			field{"add", wholeNode(item.Add)},
			field{"reason", optional(item.Reason)},
		)))
	}
	var base *node
	if f.Base != 0 {
		base = wholeNode(f.Base)
	}
	return mapping(field{"name", word(f.Name)}, field{"base", base}, field{"points", items})
}

func (rs *RuleSet) ruleNode(r *Rule) *node {
	var locked *node
	if r.Locked {
		locked = literal(True)
	}
	counts, weights := rs.tallyNodes(r)
	return mapping(
		field{"id", word(r.ID)},
		field{"when", plain(rs.FormatWhen(r.When))},
		field{"then", quoted(r.Then)},
		field{"reason", optional(r.Reason)},
		field{"locked", locked},
		field{"counts", counts},
		field{"weights", weights},
	)
}

func (rs *RuleSet) tallyNodes(r *Rule) (counts, weights *node) {
	return classNode(rs.Target.Classes, r.Counts, wholeNode[int64]), classNode(rs.Target.Classes, r.Weights, numberNode)
}

// classNode leaves out zeros where the classes are many, so that the file
// does not grow with rules times classes.
func classNode[T int64 | float64](classes []string, values []T, write func(T) *node) *node {
	const alwaysListed = 4
	if values == nil {
		return nil
	}
	n := inline(mapping())
	for class, value := range values {
		if value != 0 || len(classes) <= alwaysListed {
			n.Content = append(n.Content, quoted(classes[class]), write(value))
		}
	}
	return n
}
