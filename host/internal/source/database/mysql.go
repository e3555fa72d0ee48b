package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/neurorule/nrhost/host/internal/source"
)

// A mysqlConnection also ends its query on the server, which the driver does not.
type mysqlConnection struct {
	*sqlConnection
	id       int64
	finished bool
}

func connectMySQL(ctx context.Context, u *url.URL) (*mysqlConnection, error) {
	config, err := mysqlConfig(u)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	c := &mysqlConnection{sqlConnection: &sqlConnection{db: sql.OpenDB(connector), quoteMark: "`", listTables: "SHOW TABLES", kindOf: mysqlKind}}
	// The long timeout is for a reader that is slow to take the rows.
	if err := c.connect(ctx, "SET SESSION TRANSACTION READ ONLY", "SET time_zone = '+00:00', net_write_timeout = 86400"); err != nil {
		return nil, err
	}
	if err := c.conn.QueryRowContext(ctx, "SELECT CONNECTION_ID()").Scan(&c.id); err != nil {
		return nil, errors.Join(err, c.sqlConnection.Close())
	}
	return c, nil
}

// mysqlConfig fills in what an address leaves out from the variables that MySQL's own client reads.
func mysqlConfig(u *url.URL) (*mysql.Config, error) {
	options := u.Query()
	take := func(name string) string {
		defer options.Del(name)
		return options.Get(name)
	}
	password, _ := u.User.Password()
	password = cmp.Or(take("password"), password, os.Getenv("MYSQL_PWD"))
	user := cmp.Or(take("user"), u.User.Username(), os.Getenv("USER"))
	host, socket := cmp.Or(u.Hostname(), os.Getenv("MYSQL_HOST"), "localhost"), take("socket")
	if socket == "" && host == "localhost" && u.Port() == "" {
		socket = os.Getenv("MYSQL_UNIX_PORT")
	}
	options.Set("tls", cmp.Or(options.Get("tls"), "preferred"))
	config, err := mysql.ParseDSN("/?" + options.Encode())
	if err != nil {
		return nil, err
	}
	config.User, config.Passwd, config.DBName = user, password, strings.TrimPrefix(u.Path, "/")
	config.Net, config.Addr = "tcp", net.JoinHostPort(host, cmp.Or(u.Port(), os.Getenv("MYSQL_TCP_PORT"), "3306"))
	if socket != "" {
		config.Net, config.Addr = "unix", socket
	}
	if config.TLS != nil && !config.TLS.InsecureSkipVerify {
		config.TLS.ServerName = host
	}
	config.Timeout, config.Logger = cmp.Or(config.Timeout, connectTimeout), &mysql.NopLogger{}
	config.MultiStatements, config.AllowAllFiles = false, false
	return config, nil
}

func mysqlKind(declared string) source.Kind {
	switch strings.TrimPrefix(declared, "UNSIGNED ") {
	case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "YEAR":
		return source.Integer
	case "FLOAT", "DOUBLE":
		return source.Real
	case "BIGINT", "DECIMAL", "BIT":
		return source.Literal
	}
	return source.Text
}

func (c *mysqlConnection) copyTo(ctx context.Context, w io.Writer) error {
	err := c.sqlConnection.copyTo(ctx, w)
	c.finished = err == nil
	return err
}

func (c *mysqlConnection) Close() error {
	if !c.finished {
		ctx, cancel := context.WithTimeout(context.Background(), farewellTimeout)
		defer cancel()
		_, _ = c.db.ExecContext(ctx, fmt.Sprint("KILL ", c.id)) // it may be gone already
	}
	return c.sqlConnection.Close()
}
