// Package database reads a table, or the result of a query, from SQLite,
// PostgreSQL or MySQL.
//
// The query runs once, read-only, and its rows stream as CSV. A reader that
// needs them again gets them from a temporary file. That is one snapshot in one
// order, which no database promises for a query that is run twice.
package database

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/host/internal/source/csv"
	"github.com/neurorule/nrhost/internal/phrase"
	"github.com/neurorule/nrhost/internal/setting"
)

// A connection runs one query.
type connection interface {
	// quote writes a name as SQL.
	quote(name string) string
	// start prepares a query, and adds its columns to a table.
	start(ctx context.Context, t *source.Table, query string) error
	// copyTo writes the query's rows as CSV.
	copyTo(ctx context.Context, w io.Writer) error
	// tables lists the tables and views, as far as it can.
	tables(ctx context.Context) []string
	// Close ends the query too, if it is still running.
	Close() error
}

// OpenServer reads from the server at an address.
func OpenServer(ctx context.Context, t *source.Table, address string) error {
	u, err := parseAddress(address)
	if err != nil {
		return t.Errorf("%w", err)
	}
	if u.Scheme == "postgres" {
		t.Format = "PostgreSQL"
		return open(ctx, t, func() (connection, error) { return connectPostgres(ctx, u) })
	}
	t.Format = "MySQL"
	return open(ctx, t, func() (connection, error) { return connectMySQL(ctx, u) })
}

// OpenSQLite reads from a SQLite file.
func OpenSQLite(ctx context.Context, t *source.Table, path string) error {
	t.Format = "SQLite"
	return open(ctx, t, func() (connection, error) { return connectSQLite(ctx, path) })
}

func open(ctx context.Context, t *source.Table, connect func() (connection, error)) error {
	if t.Options.Table != "" && t.Options.Query != "" {
		return fmt.Errorf("pass %s or %s, not both", setting.Table, setting.Query)
	}
	t.LineWord, t.Rereadable, t.Options.Encoding = "row", false, ""
	c, err := connect()
	if err != nil {
		return t.Errorf("cannot connect: %w", plain(ctx, err))
	}
	t.OnClose(c.Close)
	ctx, cancel := context.WithCancel(ctx)
	t.OnClose(func() error { cancel(); return nil })
	if err := start(ctx, t, c); err != nil {
		return t.Errorf("%w", plain(ctx, err))
	}

	rows, pipe := io.Pipe()
	var copying sync.WaitGroup
	copying.Go(func() { pipe.CloseWithError(copyRows(ctx, c, pipe)) })
	t.OnClose(func() error { cancel(); rows.Close(); copying.Wait(); return nil })
	file, err := t.OpenStream(ctx, rows)
	if err != nil {
		return t.Errorf("%w", err)
	}
	if t.Need.Again {
		if err := file.Spool(); err != nil {
			return err
		}
	}
	text, err := file.OpenText()
	if err == nil {
		csv.OpenRecords(t, text)
	}
	return err
}

// start runs the user's query, or one for all of a table.
func start(ctx context.Context, t *source.Table, c connection) error {
	if query := strings.TrimRight(t.Options.Query, "; \t\r\n"); query != "" {
		return c.start(ctx, t, query)
	}
	name := t.Options.Table
	if name == "" {
		names := c.tables(ctx)
		if len(names) != 1 {
			return fmt.Errorf("name a table with %s, or pass a %s%s", setting.Table, setting.Query, among(names))
		}
		name = names[0]
	}
	t.Format += ", table " + cell.Quote(name)
	from := c.quote(name)
	if schema, table, dotted := strings.Cut(name, "."); dotted && !slices.Contains(c.tables(ctx), name) {
		from = c.quote(schema) + "." + c.quote(table)
	}
	err := c.start(ctx, t, "SELECT * FROM "+from)
	if err == nil {
		return nil
	}
	if names := c.tables(ctx); !slices.Contains(names, name) {
		return fmt.Errorf("%w%s", err, cmp.Or(phrase.DidYouMean(name, names), among(names)))
	}
	return err
}

func among(tables []string) string {
	if len(tables) == 0 {
		return ""
	}
	return "; the tables are " + cell.List(tables)
}

func copyRows(ctx context.Context, c connection, w io.Writer) error {
	buffered := bufio.NewWriterSize(w, source.BlockBytes)
	if err := c.copyTo(ctx, buffered); err != nil {
		return fmt.Errorf("the query failed before its last row: %w", plain(ctx, err))
	}
	return buffered.Flush()
}

// plain keeps only the text of a driver's error, on one line. It may wrap the
// io.EOF of a lost connection, which must not pass for the end of the table.
func plain(ctx context.Context, err error) error {
	return cmp.Or(ctx.Err(), errors.New(strings.Join(strings.Fields(err.Error()), " ")))
}

var errNoColumns = errors.New("the query gives no columns; it must be a SELECT")
