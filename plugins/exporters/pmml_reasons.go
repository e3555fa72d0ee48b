package exporters

import (
	"fmt"
	"strconv"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// rankReasons adds to output the intermediate fields of a [lower.Ranking], and returns its value,
// which is missing without a reason. Each rank takes the greatest key below the previous one.
// A Scorecard's own reason codes would sum the distances of columns that share a code.
func (m *pmml) rankReasons(output element, ranking lower.Ranking) element {
	define := func(name string, isNumeric bool, value element) string {
		name = m.reserveField(name)
		output.add(newIntermediateField(name, isNumeric, value))
		return name
	}
	keys := make([]string, len(ranking))
	for i, reason := range ranking {
		keys[i] = define("key("+reason.Distance.Name+")", true, m.expression(ranking.GetSortKey(i)))
	}
	var previousKey, joined string
	var codes []string
	for rank := range min(lower.MaxReasons, len(keys)) {
		prefix := fmt.Sprintf("reason %d ", rank+1)
		candidates := each(keys, func(key string) element {
			if rank == 0 {
				return fieldRef(key)
			}
			return apply("if", apply("lessThan", fieldRef(key), fieldRef(previousKey)), fieldRef(key), pmmlNumber(0))
		})
		previousKey = define(prefix+"key", true, apply("max", append(candidates, pmmlNumber(0))...))
		index := define(prefix+"index", true, apply("if", apply("greaterThan", fieldRef(previousKey), pmmlNumber(0)),
			apply("modulo", apply("-", pmmlNumber(0), fieldRef(previousKey)), pmmlNumber(ranking.GetKeyScale()))))
		code := define(prefix+"code", false, lookUpCode(index, ranking))
		if rank == 0 {
			joined = code
		} else {
			joined = define(prefix+"codes", false, appendDistinctCode(joined, code, codes))
		}
		codes = append(codes, code)
	}
	return fieldRef(joined)
}

// lookUpCode gives the code of the reason whose index is in indexField.
func lookUpCode(indexField string, ranking lower.Ranking) element {
	bins := tag("Discretize", "field", indexField, "dataType", "string")
	for i, reason := range ranking {
		bins.add(tag("DiscretizeBin", "binValue", reason.Code).add(
			tag("Interval", "closure", "closedOpen", "leftMargin", strconv.Itoa(i), "rightMargin", strconv.Itoa(i+1))))
	}
	return bins
}

// appendDistinctCode appends the field code to the field joined, unless it is missing or equals one of the earlier fields.
func appendDistinctCode(joined, code string, earlier []string) element {
	isRepeated := apply("isIn", fieldRef(code)).add(each(earlier, fieldRef)...)
	appended := apply("concat", fieldRef(joined), pmmlText(ruleset.ReasonCodeSeparator), fieldRef(code))
	return apply("if", apply("isMissing", fieldRef(code)), fieldRef(joined), apply("if", isRepeated, fieldRef(joined), appended))
}
