package exporters

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/neurorule/nrhost/plugins"
	"github.com/neurorule/nrhost/plugins/exporters/internal/lower"
)

var sqlFormat = format{
	name: "sql", summary: "One SELECT for SQLite, PostgreSQL, DuckDB or Spark",
	extension: ".sql", commentStart: "--",
	options: append([]plugins.Option{
		{Name: "dialect", Type: plugins.Text, Default: "sqlite", Choices: []string{"sqlite", "postgres", "duckdb", "spark"}, Help: "The database"},
		{Name: "table", Type: plugins.Text, Help: "The table, as NAME or SCHEMA.NAME; by default the rule file's name, or else records"},
		{Name: "typed", Type: plugins.Boolean, Default: "false", Help: "Trust that each column has its feature's type, and write a bare CASE"},
	}, namingOptions("column", lower.Outputs)...),
	reads:          func(p *printer, f *lower.Feature) bool { return !p.options.Bool("typed") && f.Written.Date != "words" },
	hasReasonCodes: true, write: writeSQL,
}

// A query goes through steps for each row of the table _row: _typed holds each
// input in its type, _v resolves missing values and aliases, further steps
// derive features, and a CASE finds the rule.
type query struct {
	*printer
	*dialect
	table  string // quoted
	typed  bool
	steps  []step
	values map[*lower.Feature]reference
	needs  int             // the steps that the expression being written needs before it
	names  map[string]bool // those given in the steps, folded
}

func writeSQL(p *printer) error {
	table := []string{cmp.Or(p.Source.Name, "records")}
	if p.options["table"] != "" {
		table = strings.Split(p.options["table"], ".")
	}
	q := &query{printer: p, dialect: dialects[p.options["dialect"]], typed: p.options.Bool("typed")}
	q.table = strings.Join(each(table, q.quote), ".")
	if err := cmp.Or(q.refuseRunes("SQL", true, isNUL), q.refuseNames(table)); err != nil {
		return err
	}
	q.comment(noSubstitution(q.heading()), "For "+q.title+". The first rule that a row passes decides.")
	if q.typed && len(q.Derived) == 0 {
		q.bare()
	} else {
		q.read()
		q.derive()
		q.assemble(q)
	}
	// Of two columns with one name, a reader might get the table's.
	names := each(q.outputs, func(output string) string { return q.quote(q.outputName(output)) })
	q.comment("Fails, as ambiguous, if the table already has a column of an output's name.")
	q.line("WHERE NOT EXISTS (SELECT %s FROM %s AS _old, (SELECT 0 AS %s) AS _new WHERE 1 = 0)", commas(names), q.table, strings.Join(names, ", 0 AS "))
	return nil
}

// refuseNames looks at every column that the rule file knows of, used or not,
// since the query hands them all on.
func (q *query) refuseNames(table []string) error {
	columns := map[string]string{q.fold(q.Source.Target.Column): q.Source.Target.Column}
	for _, f := range q.Source.Features {
		columns[q.fold(f.Column)] = f.Column
	}
	names := append(each(q.outputs, q.outputName), table...)
	used := map[string]string{}
	for _, f := range q.Inputs {
		if other, is := used[q.fold(innerName(f.Column))]; is {
			return plugins.Refuse("%s cannot tell the columns %q and %q apart", q.title, other, f.Column)
		}
		used[q.fold(innerName(f.Column))] = f.Column
		names = append(names, f.Column)
	}
	for _, own := range []string{"_row", "_typed", "_v", "_match"} {
		if column, is := columns[own]; is {
			return plugins.Refuse("the SQL export uses the name %s itself, so it cannot read the column %q", own, column)
		}
	}
	if err := q.refuseCollisions(columns, q.fold); err != nil {
		return err
	}
	for _, name := range names {
		if name == "" || strings.ContainsRune(name, 0) || q.substitutes && strings.Contains(name, "${") {
			return plugins.Refuse("%s cannot hold the name %q", q.title, name)
		}
	}
	return nil
}

// noSubstitution keeps Spark from replacing ${...} in a comment, perhaps with a line break.
func noSubstitution(comment string) string { return strings.ReplaceAll(comment, "${", "$ {") }

// innerName is a column's name in the steps. SQLite renames a subquery's column
// that is called true or false.
func innerName(column string) string {
	return pick(isWordOf("true false", lowerASCII(column)), "("+column+")", column)
}

// bare writes a CASE for each output, straight on the table's columns.
func (q *query) bare() {
	test := func(t lower.Test) string {
		// Empty text is among no test's values, so it may need no translating.
		return sqlLogic.test(q.literals, q.resolved(t.Feature, q.column(t.Feature), !t.Only || t.OrMissing), t)
	}
	writeFeature := func(f *lower.Feature) string { return q.resolved(f, q.column(f), false) }
	outputs := q.selectOutputs(writeFeature, func(output string) string {
		return q.firstMatch(func(rule lower.Rule) string { return q.result(rule, output, writeFeature) }, test, output == q.outputs[0])
	})
	q.line("SELECT\n  _row.*,\n%s\nFROM %s AS _row", outputs, q.table)
}

func (q *query) column(f *lower.Feature) string { return "_row." + q.quote(f.Column) }

// selectOutputs writes the end of the select list. writeCase writes an output that depends on the rule.
func (q *query) selectOutputs(writeFeature func(*lower.Feature) string, writeCase func(output string) string) string {
	return strings.Join(each(q.outputs, func(output string) string {
		var value string
		if _, rules := q.FindOutputFeature(output); output == lower.Version || len(rules) == len(q.Rules) {
			value = q.result(q.Rules[0], output, writeFeature)
		} else {
			value = writeCase(output)
		}
		return "  " + value + " AS " + q.quote(q.outputName(output))
	}), ",\n")
}

// outputsByID writes the outputs, given the deciding rule's id and how to write a feature's value.
func (q *query) outputsByID(id string, writeFeature func(*lower.Feature) string) string {
	return q.selectOutputs(writeFeature, func(output string) string {
		if output == lower.RuleID {
			return id
		}
		branches := each(q.Rules, func(rule lower.Rule) string {
			return "\n    WHEN " + q.text(rule.ID) + " THEN " + q.result(rule, output, writeFeature)
		})
		return "CASE " + id + strings.Join(branches, "") + "\n  END"
	})
}

func (q *query) result(rule lower.Rule, output string, writeFeature func(*lower.Feature) string) string {
	return q.writeResult(rule, output, literals{number: q.float, text: q.text, null: "CAST(NULL AS " + q.floatType + ")"}, writeFeature)
}

// firstMatch writes the CASE that gives the result of the first rule that a row passes.
func (q *query) firstMatch(writeResult func(lower.Rule) string, test func(lower.Test) string, withNotes bool) string {
	var b strings.Builder
	for _, rule := range q.Rules {
		for _, line := range pick(withNotes, q.notes(rule), nil) {
			b.WriteString("    -- " + noSubstitution(line) + "\n")
		}
		switch result := writeResult(rule); {
		case len(q.Rules) == 1:
			fmt.Fprintf(&b, "    WHEN 1 = 1 THEN %s\n", result)
		case len(rule.Tests) == 0:
			fmt.Fprintf(&b, "    ELSE %s\n", result)
		default:
			fmt.Fprintf(&b, "    WHEN %s\n      THEN %s\n", strings.Join(each(rule.Tests, test), "\n     AND "), result)
		}
	}
	return "CASE\n" + b.String() + "  END"
}

// match is the CASE that gives the rule's id, after the steps.
func (q *query) match() string {
	return q.firstMatch(func(rule lower.Rule) string { return q.text(rule.ID) }, q.test, true)
}

func (q *query) test(t lower.Test) string { return sqlLogic.test(q.literals, q.value(t.Feature), t) }

var sqlLogic = logic{
	missing: "%s IS NULL", present: "%s IS NOT NULL",
	equal: "%s = %s", unequal: "%s <> %s", in: "%s IN (%s)", none: "%s NOT IN (%s)",
	and: " AND ", or: " OR ", strict: true,
}
