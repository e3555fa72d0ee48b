package database

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/ncruces/go-sqlite3/driver"

	"github.com/neurorule/nrhost/host/internal/source"
)

func connectSQLite(ctx context.Context, path string) (*sqlConnection, error) {
	file := url.URL{Scheme: "file", Opaque: url.PathEscape(filepath.ToSlash(path)), RawQuery: "mode=ro"}
	db, err := driver.Open(file.String())
	if err != nil {
		return nil, err
	}
	c := &sqlConnection{
		db: db, quoteMark: `"`, kindOf: sqliteKind,
		listTables: `SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name`,
	}
	return c, c.connect(ctx, "PRAGMA query_only = ON")
}

// sqliteKind is never Integer or Real, since any column of SQLite can hold text.
func sqliteKind(declared string) source.Kind {
	for _, word := range []string{"CHAR", "CLOB", "TEXT", "BLOB", "DATE", "TIME"} {
		if strings.Contains(declared, word) {
			return source.Text
		}
	}
	return source.Literal
}
