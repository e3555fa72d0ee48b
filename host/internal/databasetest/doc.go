// Package databasetest runs nrhost against real databases. Its tests start
// their own PostgreSQL and MariaDB servers, which listen only on a Unix socket.
package databasetest
