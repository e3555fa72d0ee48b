package exporters

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// maxSQLArguments is the number of arguments that every SQLite allows a function.
const maxSQLArguments = 100

// rankReasons defines the value of a [lower.Ranking] with scalar expressions, since a correlated
// subquery that sorts is a join in DuckDB and Spark. Each rank takes the greatest key below the previous one.
func (q *query) rankReasons(f *lower.Feature) reference {
	keys := make([]reference, len(f.Ranking))
	for i, reason := range f.Ranking {
		keys[i] = q.define(reason.Distance.Name+" key", pick(i == 0, "Sort keys: the distance, and then the earlier column.", ""), func() string {
			return q.arithmetic(reason.Distance).write(f.Ranking.GetSortKey(i))
		})
	}
	var previousKey reference
	var codes []reference
	for rank := range min(lower.MaxReasons, len(keys)) {
		selectedKey := q.define(fmt.Sprintf("reason %d key", rank+1), "", func() string {
			candidates := each(keys, func(key reference) string {
				if rank == 0 {
					return q.use(key)
				}
				return fmt.Sprintf("CASE WHEN %s < %s THEN %[1]s ELSE 0 END", q.use(key), q.use(previousKey))
			})
			return q.writeMaximum(append(candidates, "0"))
		})
		codes = append(codes, q.define(fmt.Sprintf("reason %d code", rank+1), "", func() string {
			var branches strings.Builder
			for i, key := range keys {
				fmt.Fprintf(&branches, "\n      WHEN %s THEN %s", q.use(key), q.text(f.Ranking[i].Code))
			}
			return "CASE NULLIF(" + q.use(selectedKey) + ", 0)" + branches.String() + "\n    END"
		}))
		previousKey = selectedKey
	}
	return q.define(f.Name, describeFeature(f), func() string { return q.joinDistinctCodes(each(codes, q.use)) })
}

func (q *query) writeMaximum(operands []string) string {
	if len(operands) == 1 { // SQLite's max of one argument is an aggregate
		return operands[0]
	}
	if len(operands) <= maxSQLArguments {
		return cmp.Or(q.greatest, "greatest") + "(\n      " + strings.Join(operands, ",\n      ") + ")"
	}
	var calls []string
	for chunk := range slices.Chunk(operands, maxSQLArguments) {
		calls = append(calls, q.writeMaximum(chunk))
	}
	return q.writeMaximum(calls)
}

// joinDistinctCodes takes codes of which only trailing ones are NULL.
func (q *query) joinDistinctCodes(codes []string) string {
	joined := []string{"coalesce(" + codes[0] + ", '')"}
	for i := 1; i < len(codes); i++ {
		joined = append(joined, fmt.Sprintf("CASE WHEN %s NOT IN (%s) THEN %s || %[1]s ELSE '' END", codes[i], commas(codes[:i]), q.text(ruleset.ReasonCodeSeparator)))
	}
	return strings.Join(joined, "\n      || ")
}
