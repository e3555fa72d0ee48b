package exporters

import (
	"strings"

	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/ruleset"
)

// A dialect is what differs between databases. The branches are those of a
// CASE, in the notation of [query.converted].
type dialect struct {
	literals
	title       string
	quote       func(name string) string
	fold        func(name string) string // names that fold alike are the same name
	substitutes bool                     // whether ${...} is replaced before parsing
	item        string                   // an item of a select list, from its name and value
	assemble    func(*query)
	oneScope    bool // whether _v holds the derived features too

	textType string
	exactly  string   // makes a text compare by its bytes
	fail     string   // raises an error with the given message
	nan      []string // the literal, if the database has NaN

	// Other columns than the native ones go by way of their text, which is
	// exact for a decimal, and gives a 32-bit float the value that it prints as.
	nativeNumber  string
	parseNumber   []string
	nativeBoolean []string
	category      []string
	parseDate     []string // to a date and time without a zone

	// For text as the training table wrote it.
	isText   string
	trim     string // from a text and the characters to drop
	search   string // from a text and a pattern
	datePart string // from a date's text and the number of a part, which counts from 1
	makeDate string // from the list of year, month, day and hour

	floatType, infinity string
	float               func(float64) string // a constant that is no integer or decimal
	least, greatest     string               // if they have other names
	dateCalls           map[ruleset.Op]string
	checkedCalls        map[ruleset.Op]string // for operators that could stop the query
}

var dialects = map[string]*dialect{"sqlite": sqlite, "postgres": postgres, "duckdb": duckDB, "spark": spark}

const (
	longestPostgresName = 63

	aliased   = "%[2]s AS %[1]s"
	splitDate = "split_part(translate(%s, '/.: ', '----'), '-', %d)"
	isoDate   = "'^" + isoDay + isoTime + "$'"
)

var sqlite = &dialect{
	literals: literals{number: sqliteNumber, text: joinedString("char"), boolean: sqliteBoolean, null: "NULL"},
	title:    "SQLite", quote: doubleQuoted, fold: lowerASCII, item: aliased,
	assemble: assembleSQLite, oneScope: true,
	textType: "TEXT", exactly: " COLLATE BINARY",
	fail:         "json_extract('{}', ' ' || %s)", // the error quotes a bad path
	nativeNumber: "WHEN typeof($x) IN ('real', 'integer') THEN CAST($x AS REAL)",
	parseNumber: []string{
		"WHEN CAST($given AS NUMERIC) = $given THEN CAST($given AS REAL)",
		"WHEN lower($given) IN ('inf', 'infinity') THEN 9e999",
		"WHEN lower($given) IN ('-inf', '-infinity') THEN -9e999",
		"WHEN lower($given) <> 'nan' THEN $fail",
	},
	category: []string{
		"WHEN typeof($x) <> 'real' THEN $text",
		"WHEN $x = CAST($x AS INTEGER) THEN CAST(CAST($x AS INTEGER) AS TEXT)",
		"ELSE $fail",
	},
	parseDate: []string{
		"WHEN date(substr($given, 1, 10), '+0 days') = substr($given, 1, 10) AND $given GLOB '[0-9]???-??-??*' AND (length($given) = 10",
		"  OR substr($given, 11) GLOB '[T ][0-2][0-9]:[0-5][0-9]*' AND substr($given, 12, 2) < '24' AND substr($given, 17) NOT GLOB '*[^0-9:.Z+-]*')",
		"  THEN substr($given, 1, 16)",
		"ELSE $fail",
	},
	isText: "typeof($x) = 'text'", trim: "trim(%s, %s)", search: "%s GLOB '*%s*'",
	datePart: `json_extract('["", "' || replace(replace(replace(replace(replace(%s, '/', ' '), '.', ' '), '-', ' '), ':', ' '), ' ', '", "') || '"]', '$[%d]')`,
	makeDate: "(SELECT CASE WHEN strftime('%%Y-%%m-%%dT%%H:00', iso, '+0 days') = iso THEN iso ELSE $fail END\n" +
		"        FROM (SELECT printf('%%04d-%%02d-%%02dT%%02d:00', %s) AS iso))",
	floatType: "REAL", infinity: "9e999", float: sqliteFloat, least: "min", greatest: "max",
	dateCalls: map[ruleset.Op]string{
		ruleset.OpYear: "strftime('%Y', $a)", ruleset.OpMonth: "strftime('%m', $a)", ruleset.OpDay: "strftime('%d', $a)",
		ruleset.OpWeekday: "(strftime('%w', $a) + 6) % 7 + 1", ruleset.OpHour: "strftime('%H', $a)",
		ruleset.OpDays: "julianday($b, 'start of day') - julianday($a, 'start of day')",
	},
}

var postgres = &dialect{
	literals: literals{number: suffixed(""), text: postgresString, boolean: strings.ToUpper, null: "NULL"},
	title:    "PostgreSQL", quote: doubleQuoted, item: aliased,
	fold:     func(name string) string { return strings.ToValidUTF8(name[:min(len(name), longestPostgresName)], "") },
	assemble: assemblePostgres, oneScope: true,
	textType: "text", exactly: ` COLLATE "C"`,
	fail:         "CAST(CAST(%s AS integer) AS boolean)",
	nan:          []string{"'NaN'"},
	nativeNumber: "WHEN pg_typeof($x) IN ('float8', 'int8', 'int4') THEN CAST($x AS float8)",
	parseNumber:  []string{"ELSE CAST($text AS float8)"},
	category: []string{
		"WHEN pg_typeof($x) NOT IN ('float8', 'float4', 'numeric', 'boolean') THEN $text",
		"WHEN $x IS NULL OR $text = 'NaN' THEN NULL",
		"WHEN CAST($text AS numeric) % 1 = 0 THEN CAST(trunc(CAST($text AS numeric)) AS text)",
		"ELSE CAST($fail AS text)",
	},
	parseDate: []string{
		"WHEN pg_typeof($x) IN ('date', 'timestamp') THEN CAST(to_jsonb($x) #>> '{}' AS timestamp)",
		"WHEN pg_typeof($x) = CAST('timestamptz' AS regtype) THEN CAST(to_jsonb($x) #>> '{}' AS timestamptz) AT TIME ZONE 'UTC'",
		"WHEN $text ~ " + isoDate + " THEN CAST(left($text, 16) AS timestamp)",
		"WHEN $fail THEN NULL",
	},
	isText: "pg_typeof($x) IN ('text', 'varchar', 'bpchar')", trim: "btrim(%s, %s)", search: "%s ~ '%s'",
	datePart: splitDate, makeDate: "make_timestamp(%s, 0, 0)",
	floatType: "float8", infinity: "'Infinity'", float: func(x float64) string { return phrase.Number(x) + "::float8" },
	dateCalls: dateCalls("extract(isodow FROM $a)", "CAST($b AS date) - CAST($a AS date)"),
	// A result too large or too small for a float is an error here. Scaling by
	// a power of two is exact, so these foresee it to the last bit.
	checkedCalls: map[ruleset.Op]string{
		ruleset.OpAdd:      "CASE WHEN abs($a) < 1 OR abs($b) < 1 THEN $a + $b\n      WHEN abs($a / 2 + $b / 2) < 2 ^ 1023 THEN $a + $b END",
		ruleset.OpSubtract: "CASE WHEN abs($a) < 1 OR abs($b) < 1 THEN $a - $b\n      WHEN abs($a / 2 - $b / 2) < 2 ^ 1023 THEN $a - $b END",
		ruleset.OpMultiply: `CASE
      WHEN abs($a) > 1 AND abs($b) > 1 THEN CASE WHEN abs($a / 2 ^ 512 * ($b / 2 ^ 512)) < 1 THEN $a * $b END
      WHEN abs($a) < 1 AND abs($b) < 1 AND $b <> 0 THEN CASE WHEN abs($a) * 2 ^ 1000 > 2 ^ -75 / abs($b) THEN $a * $b ELSE 0 END
      ELSE $a * $b END`,
		ruleset.OpDivide: `CASE WHEN abs($b) >= 'Infinity' THEN NULL
      WHEN abs($b) < 1 THEN CASE WHEN abs($a) < abs($b) * 2 ^ 512 * 2 ^ 512 THEN $a / $b END
      WHEN abs($a) < 1 THEN CASE WHEN abs($a) * 2 ^ 1000 <= abs($b) / 2 ^ 75 THEN 0 ELSE $a / $b END
      ELSE $a / $b END`,
	},
}

var duckDB = &dialect{
	// Without an exponent, a literal is a DECIMAL.
	literals: literals{number: suffixed("e0"), text: joinedString("chr"), boolean: strings.ToUpper, null: "NULL"},
	title:    "DuckDB", quote: doubleQuoted, fold: lowerASCII, item: "%s := %s",
	assemble: assembleDuckDB, oneScope: true,
	textType: "VARCHAR", exactly: ` COLLATE "binary"`,
	fail:          "error(%s)",
	nan:           []string{"CAST('NaN' AS DOUBLE)"},
	nativeNumber:  "WHEN typeof($x) IN ('DOUBLE', 'BIGINT', 'INTEGER') THEN CAST($x AS DOUBLE)",
	parseNumber:   []string{"ELSE coalesce(TRY_CAST($text AS DOUBLE), $fail)"},
	nativeBoolean: []string{"WHEN typeof($x) = 'BOOLEAN' THEN CAST($x AS BOOLEAN)"},
	category: []string{
		"WHEN typeof($x) NOT SIMILAR TO 'DOUBLE|FLOAT|DECIMAL.*|BOOLEAN' THEN $text",
		"WHEN $x IS NULL OR $text IN ('nan', '-nan') THEN NULL",
		"WHEN TRY_CAST($text AS DOUBLE) % 1 = 0 THEN CAST(CAST($text AS DECIMAL(38, 0)) AS VARCHAR)",
		"ELSE $fail",
	},
	parseDate: []string{
		"WHEN typeof($x) = 'TIMESTAMP WITH TIME ZONE' THEN make_timestamp(epoch_us(CAST($text AS TIMESTAMPTZ)))",
		"WHEN regexp_matches(CAST($x AS VARCHAR), " + isoDate + ") THEN CAST(left($text, 16) AS TIMESTAMP)",
		"ELSE $fail",
	},
	isText: "typeof($x) LIKE 'VARCHAR%'", trim: "trim(%s, %s)", search: "regexp_matches(%s, '%s')",
	datePart: splitDate, makeDate: "make_timestamp(%s, 0, 0)",
	floatType: "DOUBLE", infinity: "CAST('Infinity' AS DOUBLE)", float: alwaysSuffixed("e0"),
	dateCalls: dateCalls("isodow($a)", "CAST($b AS DATE) - CAST($a AS DATE)"),
}

var spark = &dialect{
	literals: literals{number: suffixed("D"), text: sparkString, boolean: strings.ToUpper, null: "NULL"},
	title:    "Spark SQL", fold: strings.ToLower, substitutes: true, item: aliased,
	quote:    func(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" },
	assemble: assembleSpark,
	textType: "STRING",
	// Without ANSI mode, a failed CAST would be NULL.
	fail:          "raise_error(%s)",
	nan:           []string{"CAST('NaN' AS DOUBLE)"},
	nativeNumber:  "WHEN typeof($x) IN ('double', 'bigint', 'int') THEN CAST($x AS DOUBLE)",
	parseNumber:   []string{"ELSE coalesce(TRY_CAST($text AS DOUBLE), $fail)"},
	nativeBoolean: []string{"WHEN typeof($x) = 'boolean' THEN CAST($x AS BOOLEAN)"},
	category: []string{
		"WHEN typeof($x) NOT RLIKE '^(double|float|decimal|boolean)' THEN $text",
		"WHEN $x IS NULL OR $text = 'NaN' THEN NULL",
		"WHEN TRY_CAST($text AS DOUBLE) % 1 = 0 THEN CAST(CAST($text AS DECIMAL(38, 0)) AS STRING)",
		"ELSE $fail",
	},
	parseDate: []string{
		"WHEN typeof($x) = 'timestamp' THEN TIMESTAMP_NTZ '1970-01-01' + make_dt_interval(0, 0, 0, unix_seconds(CAST($x AS TIMESTAMP)))",
		"WHEN $text RLIKE " + isoDate + " THEN CAST(left($text, 16) AS TIMESTAMP_NTZ)",
		"ELSE $fail",
	},
	isText: "typeof($x) RLIKE '^(string|varchar|char)'", trim: "btrim(%s, %s)", search: "%s RLIKE '%s'",
	datePart: splitDate, makeDate: "coalesce(make_timestamp_ntz(%s, 0, 0), $fail)",
	floatType: "DOUBLE", infinity: "CAST('Infinity' AS DOUBLE)", float: alwaysSuffixed("D"),
	dateCalls: dateCalls("extract(dow_iso FROM $a)", "datediff(CAST($b AS DATE), CAST($a AS DATE))"),
}

// dateCalls are those of standard SQL, with the two in which databases differ.
func dateCalls(weekday, days string) map[ruleset.Op]string {
	return map[ruleset.Op]string{
		ruleset.OpYear: "extract(year FROM $a)", ruleset.OpMonth: "extract(month FROM $a)", ruleset.OpDay: "extract(day FROM $a)",
		ruleset.OpHour: "extract(hour FROM $a)", ruleset.OpWeekday: weekday, ruleset.OpDays: days,
	}
}
