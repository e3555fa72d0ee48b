package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/neurorule/nrhost/host/internal/source"
)

// A postgres lets the server write the CSV, with COPY.
type postgres struct {
	conn *pgconn.PgConn
	copy string
}

func connectPostgres(ctx context.Context, u *url.URL) (*postgres, error) {
	config, err := pgconn.ParseConfig(u.String())
	if err != nil {
		// The error itself quotes the address.
		return nil, fmt.Errorf("an option of the address, or a PG variable, is not valid: %w", cmp.Or(errors.Unwrap(err), errors.New("check its value")))
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "nrhost")
	conn, err := pgconn.ConnectConfig(ctx, config)
	return &postgres{conn: conn}, err
}

func (*postgres) quote(name string) string { return quoteWith(`"`, name) }

func quoteWith(mark, name string) string {
	return mark + strings.ReplaceAll(name, mark, mark+mark) + mark
}

// postgresTypes gives, by type, a column's kind and the cast that makes it print as a file would have it.
var postgresTypes = map[uint32]struct {
	kind source.Kind
	cast string
}{
	16: {source.Boolean, "::text"},                                                     // bool
	20: {kind: source.Integer}, 21: {kind: source.Integer}, 23: {kind: source.Integer}, // int8, int2, int4
	700: {kind: source.Real}, 701: {kind: source.Real}, // float4, float8
	790:  {source.Literal, "::numeric"}, // money
	1042: {source.Text, "::text"},       // char(n), which is padded
	1700: {kind: source.Literal},        // numeric
}

func (p *postgres) start(ctx context.Context, t *source.Table, query string) error {
	// Preparing runs nothing, and refuses more than one statement.
	statement, err := p.conn.Prepare(ctx, "", query, nil)
	if err != nil {
		return err
	}
	var names, values []string
	for i, field := range statement.Fields {
		name, known := "c"+strconv.Itoa(i), postgresTypes[field.DataTypeOID]
		names, values = append(names, name), append(values, name+known.cast)
		if err := t.AddColumn(field.Name, known.kind); err != nil {
			return err
		}
	}
	if names == nil {
		return errNoColumns
	}
	p.copy = fmt.Sprintf("COPY (SELECT %s FROM (%s\n) AS q (%s)) TO STDOUT (FORMAT csv)", strings.Join(values, ", "), query, strings.Join(names, ", "))
	return nil
}

func (p *postgres) copyTo(ctx context.Context, w io.Writer) error {
	// A synchronized scan starts wherever another one is, which would reorder the rows.
	const begin = `BEGIN READ ONLY; SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO';
		SET LOCAL extra_float_digits = 3; SET LOCAL synchronize_seqscans = off`
	if err := p.conn.Exec(ctx, begin).Close(); err != nil {
		return err
	}
	_, err := p.conn.CopyTo(ctx, w, p.copy)
	return err
}

func (p *postgres) tables(ctx context.Context) (names []string) {
	const query = `SELECT CASE WHEN pg_table_is_visible(c.oid) THEN relname::text ELSE nspname || '.' || relname END
		FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
		WHERE relkind IN ('r', 'v', 'm', 'p', 'f') AND nspname !~ '^(pg_|information_schema$)' ORDER BY 1`
	for _, row := range p.conn.ExecParams(ctx, query, nil, nil, nil, nil).Read().Rows {
		names = append(names, string(row[0]))
	}
	return names
}

func (p *postgres) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
	defer cancel()
	_ = p.conn.Close(ctx) // the rows have been read, or are not wanted
	// After an interruption, the driver is asking the server to cancel the query.
	select {
	case <-p.conn.CleanupDone():
	case <-ctx.Done():
	}
	return nil
}
