#!/bin/sh
# Installs the databases that host/internal/databasetest reads tables from.
set -eu
sh .ci/steps/apt.sh postgresql mariadb-server sqlite3
