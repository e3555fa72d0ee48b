package enginetest

import (
	"fmt"
	"math"
	"strings"

	"github.com/neurorule/nrhost/internal/identifier"
	"github.com/neurorule/nrhost/ruleset"
)

// ruleForEach returns rules that test each of the columns in turn, four to a
// rule. The types take turns too.
func ruleForEach(columns []string) *ruleset.RuleSet {
	rules := &ruleset.RuleSet{
		Target:  ruleset.Target{Column: "outcome", Classes: []string{"yes", "no"}},
		Default: ruleset.Rule{ID: ruleset.DefaultID, Then: "no"},
	}
	for i, name := range identifier.ForColumns(columns) {
		f, test := ruleset.Feature{Name: name, Column: columns[i], Type: ruleset.Boolean}, ruleset.Test{Feature: i, Kind: ruleset.In, Texts: []string{ruleset.True}}
		switch i % 8 {
		case 0:
			f.Type, test = ruleset.Number, ruleset.Interval(i, 1, math.Inf(1))
		case 1:
			f.Type, test.Texts = ruleset.Category, []string{"a"}
		}
		if i%4 == 0 {
			rules.Rules = append(rules.Rules, ruleset.Rule{ID: fmt.Sprint("r", i), Then: "yes"})
		}
		last := &rules.Rules[len(rules.Rules)-1]
		rules.Features, last.When = append(rules.Features, f), append(last.When, test)
	}
	return rules
}

// wide has more columns than a Prolog term or a Java method has arguments.
func wide(n int) *ruleset.RuleSet {
	columns := make([]string, n)
	for i := range columns {
		columns[i] = fmt.Sprint("x", i)
	}
	return ruleForEach(columns)
}

// grid has a rule for each range of one column and category of another. The
// ranges overlap, so the rules' order counts, and every rule is reached.
func grid(ranges, categories int) *ruleset.RuleSet {
	rules := ruleForEach([]string{"amount", "code"})
	rules.Rules = nil
	for i := range ranges * categories {
		low := float64(i / categories)
		rules.Rules = append(rules.Rules, ruleset.Rule{ID: fmt.Sprint("r", i), Then: rules.Target.Classes[i%2], When: []ruleset.Test{
			ruleset.Interval(0, low/10, (low+2)/10),
			{Feature: 1, Kind: ruleset.In, Texts: []string{fmt.Sprint("c", i%categories)}},
		}})
	}
	return rules
}

// keywords has columns that some engine takes for its own words.
func keywords() *ruleset.RuleSet {
	return ruleForEach(strings.Fields(`type duration result unit action end when then class default new int select
		from order group table date time number string decimal floor list text value item name id test not or and
		nil null true false function return if for in is mod dynamic e pi known fact values this empty size length contains
		matches memberOf str def var with do until foreach isdef soundslike over window after before during accumulate collect
		eval exists forall query declare global salience enabled calendars timer agenda init reverse modify insert
		delete update extends super attributes dialect refract direct object count sum key json path atom root parent
		strsim stacklang record yield module`))
}

// longList has one long list of categories and one of numbers, and many aliases.
func longList(n int) *ruleset.RuleSet {
	rules := ruleForEach([]string{"amount", "code"})
	amounts, codes := ruleset.Test{Kind: ruleset.In}, ruleset.Test{Feature: 1, Kind: ruleset.In}
	for i := range n {
		codes.Texts = append(codes.Texts, fmt.Sprint("c", i))
		if i%5 == 0 {
			amounts.Numbers = append(amounts.Numbers, float64(i)/100)
			rules.Features[1].Aliases = append(rules.Features[1].Aliases, ruleset.Alias{Spelling: fmt.Sprint("C", i), Value: codes.Texts[i]})
		}
	}
	otherAmounts, otherCodes := amounts, codes
	otherAmounts.Kind, otherAmounts.OrMissing, otherCodes.Kind = ruleset.NotIn, true, ruleset.NotIn
	rules.Rules = []ruleset.Rule{
		{ID: "both", When: []ruleset.Test{amounts, codes}, Then: "yes"},
		{ID: "neither", When: []ruleset.Test{otherAmounts, otherCodes}, Then: "yes"},
	}
	return rules
}
