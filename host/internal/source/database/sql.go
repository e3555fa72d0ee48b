package database

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"encoding/hex"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/neurorule/nrhost/host/internal/source"
)

// A sqlConnection reads through database/sql, and writes the CSV itself.
type sqlConnection struct {
	db   *sql.DB
	conn *sql.Conn
	rows *sql.Rows

	quoteMark  string
	listTables string
	kindOf     func(declared string) source.Kind
	fields     []any // a *field for each column
	line       []byte
}

// connect takes one connection, and runs the statements that set it up.
func (c *sqlConnection) connect(ctx context.Context, setup ...string) (err error) {
	c.conn, err = c.db.Conn(ctx)
	for i := 0; err == nil && i < len(setup); i++ {
		_, err = c.conn.ExecContext(ctx, setup[i])
	}
	if err != nil {
		c.Close()
	}
	return err
}

func (c *sqlConnection) quote(name string) string { return quoteWith(c.quoteMark, name) }

func (c *sqlConnection) start(ctx context.Context, t *source.Table, query string) (err error) {
	if c.rows, err = c.conn.QueryContext(ctx, query); err != nil {
		return err
	}
	columns, err := c.rows.ColumnTypes()
	if err != nil || len(columns) == 0 {
		return cmp.Or(err, errNoColumns)
	}
	for _, column := range columns {
		declared := strings.ToUpper(column.DatabaseTypeName())
		c.fields = append(c.fields, &field{line: &c.line, bits: declared == "BIT"})
		if err := t.AddColumn(column.Name(), c.kindOf(declared)); err != nil {
			return err
		}
	}
	return nil
}

func (c *sqlConnection) copyTo(_ context.Context, w io.Writer) error {
	for c.rows.Next() {
		c.line = c.line[:0]
		if err := c.rows.Scan(c.fields...); err != nil {
			return err
		}
		c.line[len(c.line)-1] = '\n'
		if _, err := w.Write(c.line); err != nil {
			return err
		}
	}
	return c.rows.Err()
}

func (c *sqlConnection) tables(ctx context.Context) (names []string) {
	if c.rows != nil {
		return nil // the connection is busy
	}
	rows, err := c.conn.QueryContext(ctx, c.listTables)
	if err != nil {
		return nil
	}
	defer rows.Close()
	for name := ""; rows.Next() && rows.Scan(&name) == nil; {
		names = append(names, name)
	}
	return names
}

// Close reports nothing: the rows have been read, or are not wanted.
func (c *sqlConnection) Close() error {
	if c.rows != nil {
		c.rows.Close()
	}
	if c.conn != nil {
		c.conn.Close()
	}
	c.db.Close()
	return nil
}

// A field appends a column's value, and a comma, to a line of CSV.
type field struct {
	line *[]byte
	bits bool // its bytes are one whole number
}

// Scan implements [sql.Scanner].
func (f *field) Scan(value any) error {
	line := *f.line
	switch v := value.(type) {
	case nil:
	case int64:
		line = strconv.AppendInt(line, v, 10)
	case float64:
		line = append(line, source.FormatNumber(v)...)
	case string:
		line = appendText(line, v)
	case []byte:
		if f.bits {
			line = new(big.Int).SetBytes(v).Append(line, 10)
		} else {
			line = appendText(line, source.View(v))
		}
	case time.Time:
		line = bytes.TrimSuffix(v.AppendFormat(line, "2006-01-02 15:04:05.999999999"), []byte(" 00:00:00"))
	default:
		line = fmt.Append(line, v)
	}
	line = append(line, ',')
	*f.line = line
	return nil
}

func appendText(line []byte, text string) []byte {
	switch {
	case !utf8.ValidString(text):
		return hex.AppendEncode(line, []byte(text))
	case !strings.ContainsAny(text, ",\"\r\n"):
		return append(line, text...)
	}
	return append(line, quoteWith(`"`, text)...)
}
