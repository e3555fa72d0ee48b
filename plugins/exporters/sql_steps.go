package exporters

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
	"github.com/neurorule/nrhost/ruleset"
)

// A step is a select list over the steps before it.
type step struct {
	alias, note string
	items       []string
}

func (s step) list() string { return "    " + strings.Join(s.items, ",\n    ") }

// A reference names a value that is known after a number of steps.
type reference struct {
	text  string
	after int
}

// read adds the steps that give the inputs as the rules test them.
func (q *query) read() {
	typed := step{alias: "_typed", note: "Each column in its feature's type, whichever type the table gives it."}
	values := step{alias: "_v", note: "The values that the rules test, with NULL for a missing one."}
	q.values, q.names = map[*lower.Feature]reference{}, map[string]bool{}
	for _, f := range q.Inputs {
		name := q.quote(innerName(f.Column))
		typed.items = append(typed.items, fmt.Sprintf(q.item, name, q.converted(f)))
		values.items = append(values.items, fmt.Sprintf(q.item, name, q.resolved(f, "_typed."+name, true)))
		q.values[f], q.names[q.fold(innerName(f.Column))] = reference{"_v." + name, readSteps}, true
	}
	if len(q.Inputs) == 0 {
		typed.items = []string{fmt.Sprintf(q.item, "unused", "0")}
		values.items = typed.items
	}
	q.steps = []step{typed, values}
}

const readSteps = 2

// derive adds the steps that compute the derived features.
func (q *query) derive() {
	for _, f := range q.Derived {
		writeFormula := func() string { return q.arithmetic(f).write(f.Expression) }
		switch {
		case f.IsPoints():
			q.values[f] = q.define(f.Name, describeFeature(f), func() string { return q.points(f) })
		case f.Ranking != nil:
			q.values[f] = q.rankReasons(f)
		case f.IsRounded():
			exact := q.define(f.Name+" unrounded", describeFeature(f), writeFormula)
			q.values[f] = q.define(f.Name, "", func() string { return q.rounded(q.use(exact), f.Scale()) })
		default:
			q.values[f] = q.define(f.Name, describeFeature(f), writeFormula)
		}
	}
}

// define puts a value into the earliest step that can compute it.
func (q *query) define(name, note string, write func() string) reference {
	outer := q.needs
	q.needs = readSteps
	expression := write()
	at := q.needs
	q.needs = outer

	name = noSubstitution(innerName(name))
	for n, stem := len(q.names), name; q.names[q.fold(name)]; n++ {
		name = strconv.Itoa(n) + " " + stem // in front, as PostgreSQL cuts long names
	}
	q.names[q.fold(name)] = true
	if at == len(q.steps) {
		q.steps = append(q.steps, step{alias: "_step" + strconv.Itoa(at-1), note: "Features derived from the values above."})
	}
	if note != "" {
		note = "-- " + noSubstitution(commentText(note)) + "\n    "
	}
	q.steps[at].items = append(q.steps[at].items, note+fmt.Sprintf(q.item, q.quote(name), expression))
	return reference{pick(q.oneScope, "_v", q.steps[at].alias) + "." + q.quote(name), at + 1}
}

func (q *query) use(r reference) string {
	q.needs = max(q.needs, r.after)
	return r.text
}

func (q *query) value(f *lower.Feature) string { return q.use(q.values[f]) }

func (q *query) points(f *lower.Feature) string {
	var b strings.Builder
	for _, item := range f.Items {
		fmt.Fprintf(&b, "\n      -- %s\n      + CASE WHEN %s THEN %d ELSE 0 END",
			noSubstitution(itemNote(item)), strings.Join(each(item.Tests, q.test), " AND "), item.Add)
	}
	return "(" + strconv.Itoa(f.Base) + b.String() + ")"
}

// arithmetic lets NaN and the infinities run through sums and products, since
// the rounding makes them NULL. Where they could vanish, it tests for them.
func (q *query) arithmetic(f *lower.Feature) arithmetic {
	a := arithmetic{constant: q.float, calls: map[ruleset.Op]string{
		ruleset.OpMin: cmp.Or(q.least, "least") + "($a, $b)", ruleset.OpMax: cmp.Or(q.greatest, "greatest") + "($a, $b)",
		ruleset.OpAbs: "abs($a)", lower.OpExp: "exp($a)",
	}}
	for op, whole := range q.dateCalls {
		a.calls[op] = "CAST(" + whole + " AS " + q.floatType + ")"
	}
	if !f.IsFinite {
		finite := func(x string) string { return "abs(" + x + ") < " + q.infinity }
		a.calls[ruleset.OpDivide] = "CASE WHEN $b <> 0 AND " + finite("$b") + " THEN $a / $b END"
		for _, op := range []ruleset.Op{ruleset.OpMin, ruleset.OpMax} {
			a.calls[op] = "CASE WHEN " + finite("$a") + " AND " + finite("$b") + " THEN " + a.calls[op] + " END"
		}
		if !q.typed {
			maps.Copy(a.calls, q.checkedCalls)
		}
	}
	a.feature = func(operand *lower.Feature) string {
		return pick(operand.IsPoints(), "CAST("+q.value(operand)+" AS "+q.floatType+")", q.value(operand))
	}
	a.repeated = func(e *lower.Expression) string {
		if e.IsLeaf() {
			return a.operand(e, primary)
		}
		return q.use(q.define(f.Name+" part", "", func() string { return a.write(e) }))
	}
	return a
}

// rounded compares x itself with the size from which it stays as it is, since
// scaling it could overflow.
func (q *query) rounded(x string, scale float64) string {
	limit := wholeFrom / scale
	for limit*scale < wholeFrom {
		limit = math.Nextafter(limit, math.Inf(1))
	}
	for math.Nextafter(limit, 0)*scale >= wholeFrom {
		limit = math.Nextafter(limit, 0)
	}
	return fmt.Sprintf("CASE\n      WHEN abs(%[1]s) < %[2]s THEN floor(%[1]s * %[3]s + %[4]s) / %[3]s\n      WHEN abs(%[1]s) < %[5]s THEN %[1]s\n    END",
		x, q.float(limit), q.float(scale), q.float(0.5), q.infinity)
}

// assembleSpark joins each step to the row.
func assembleSpark(q *query) {
	q.line("SELECT\n  _row.*,\n%s\nFROM %s AS _row,", q.outputsByID("_match.id", q.value), q.table)
	for _, s := range q.steps {
		q.line("  -- %s\n  LATERAL (SELECT\n%s\n  ) AS %s,", s.note, s.list(), s.alias)
	}
	q.line("  LATERAL (SELECT %s AS id\n  ) AS _match", q.match())
}

// assemblePostgres joins once, since the planner does not finish with a dozen
// lateral joins.
func assemblePostgres(q *query) {
	features := q.listOutputFeatures()
	getAlias := func(f *lower.Feature) string { return "value" + strconv.Itoa(slices.Index(features, f)+1) }
	values := each(features, func(f *lower.Feature) string { return ", " + q.value(f) + " AS " + getAlias(f) })
	outputs := q.outputsByID("_match.id", func(f *lower.Feature) string { return "_match." + getAlias(f) })
	q.line("SELECT\n  _row.*,\n%s\nFROM %s AS _row, LATERAL (", outputs, q.table)
	last := q.chainSteps("OFFSET 0", "OFFSET 0")
	q.line("  SELECT %s AS id%s\n  FROM %s AS _v OFFSET 0\n) AS _match", q.match(), strings.Join(values, ""), last)
}

// chainSteps writes a WITH clause whose last table, which it returns, has every
// value. A fence keeps the planner from copying a step into each of its uses.
func (q *query) chainSteps(readFence, fence string) string {
	q.line("  WITH")
	for i, s := range q.steps {
		carried, end := "", readFence
		if i == 1 {
			end = strings.TrimSpace("FROM _typed " + readFence)
		} else if i >= readSteps {
			carried, end = " *,", "FROM "+q.steps[i-1].alias+" AS _v "+fence
		}
		q.line("  -- %s\n  %s AS (SELECT%s\n%s\n  %s)%s", s.note, s.alias, carried, s.list(), end, pick(i < len(q.steps)-1, ",", ""))
	}
	return q.steps[len(q.steps)-1].alias
}

// assembleDuckDB uses structs, because DuckDB runs LATERAL as a join, which
// loses the rows' order.
func assembleDuckDB(q *query) {
	q.line("SELECT\n  * EXCLUDE (_typed, _v, _match),\n%s\nFROM (\n  SELECT *, %s AS _match", q.outputsByID("_match", q.value), q.match())
	for i := len(q.steps) - 1; i >= readSteps; i-- {
		q.line("  -- Features derived from the values below.\n  FROM (SELECT * REPLACE (struct_insert(_v,\n%s\n  ) AS _v)", q.steps[i].list())
	}
	for _, s := range []step{q.steps[1], q.steps[0]} {
		q.line("  -- %s\n  FROM (SELECT *, struct_pack(\n%s\n  ) AS %s", s.note, s.list(), s.alias)
	}
	q.line("  FROM %s AS _row%s\n)", q.table, strings.Repeat(")", len(q.steps)))
}

// assembleSQLite goes by way of JSON: SQLite has no LATERAL, but a table-valued
// function may read the row.
func assembleSQLite(q *query) {
	features := q.listOutputFeatures()
	// A float goes as text, since JSON would keep 15 digits, and no infinity.
	isFloat := func(f *lower.Feature) bool { return f.Type == ruleset.Number && !f.IsPoints() }
	values := each(features, func(f *lower.Feature) string {
		return pick(isFloat(f), "NULLIF(replace(quote("+q.value(f)+"), 'Inf', '9e999'), 'NULL')", q.value(f))
	})
	outputs := q.outputsByID("_match.key", func(f *lower.Feature) string {
		value := fmt.Sprintf("json_extract(_match.value, '$[%d]')", slices.Index(features, f))
		return pick(isFloat(f), "CAST("+value+" AS REAL)", value)
	})
	q.line("SELECT\n  _row.*,\n%s\nFROM %s AS _row, json_each((", outputs, q.table)
	last := q.chainSteps("", "LIMIT 1 OFFSET 0")
	q.line("  SELECT json_object(%s, json_array(%s))\n  FROM %s AS _v\n)) AS _match", q.match(), commas(values), last)
}
