"""Runs SQL exports in the database that the first argument names.

Each batch becomes a table. Text columns ignore letter case, as many users' do,
unless the second argument is "typed".
"""

import json
import sqlite3
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from protocol import Answer, Batch, Column, Job, decode, exported, serve

TYPES = {
    "double": "DOUBLE PRECISION",
    "float": "REAL",
    "integer": "BIGINT",
    "decimal": "DECIMAL(20, 2)",
    "boolean": "BOOLEAN",
    "text": "TEXT",
    "date": "DATE",
    "timestamp": "TIMESTAMP",
    "instant": "TIMESTAMPTZ",
}
USUAL_KIND = {"number": "double", "category": "text", "boolean": "boolean", "date": "text"}


class Table:
    """A batch with its rows numbered, and one type for each column."""

    def __init__(self, columns: list[Column], batch: Batch) -> None:
        given = [i for i in range(len(columns)) if batch[0][i] != "absent:"]
        self.names = ["row number"] + [columns[i]["name"] for i in given]
        self.rows = [[f"integer:{n}"] + [r[i] for i in given] for n, r in enumerate(batch)]
        self.types = ["BIGINT"]
        for i in given:
            kinds = {row[i].partition(":")[0] for row in batch} - {"null"}
            kinds = kinds or {USUAL_KIND[columns[i]["type"]]}
            self.types.append(TYPES[kinds.pop() if len(kinds) == 1 else "text"])

    def texts(self) -> list[list[str | None]]:
        return [[None if v == "null:" else v.partition(":")[2] for v in r] for r in self.rows]

    def create(self, collation: str) -> str:
        text = "TEXT" if sys.argv[2] == "typed" else f"TEXT COLLATE {collation}"
        columns = [
            '"' + name.replace('"', '""') + '" ' + kind.replace("TEXT", text)
            for name, kind in zip(self.names, self.types, strict=True)
        ]
        return f'CREATE TABLE "my records" ({", ".join(columns)})'

    def json_file(self) -> str:
        """Write the texts under the keys c0, c1 and so on."""
        rows = ({f"c{i}": text for i, text in enumerate(row)} for row in self.texts())
        Path("rows.json").write_text("\n".join(map(json.dumps, rows)))
        return "rows.json"


# A database returns the names and the rows of a query's result.
Result = tuple[list[str], Sequence[Sequence[Any]]]
Database = Callable[[Table, str], Result]


def open_sqlite() -> Database:
    def run(table: Table, query: str) -> Result:
        db = sqlite3.connect(":memory:")
        # A column of any type holds text too, so the numbers can stay numbers.
        table.types = [
            "" if any(row[i].startswith("double") for row in table.rows) else kind
            for i, kind in enumerate(table.types)
        ]
        db.execute(table.create("NOCASE"))
        marks = ", ".join("?" * len(table.names))
        as_text = ("date:", "timestamp:", "instant:", "decimal:")  # SQLite has no such types
        rows = [
            [v.partition(":")[2] if v.startswith(as_text) else decode(v) for v in row]
            for row in table.rows
        ]
        db.executemany(f'INSERT INTO "my records" VALUES ({marks})', rows)
        cursor = db.execute(query)
        return [column[0] for column in cursor.description], cursor.fetchall()

    return run


def open_postgres() -> Database:
    import psycopg

    db = psycopg.connect(autocommit=True)
    db.execute(
        "CREATE COLLATION IF NOT EXISTS blind"
        " (provider = icu, locale = 'und-u-ks-level2', deterministic = false)"
    )

    def run(table: Table, query: str) -> Result:
        with db.transaction(force_rollback=True):
            db.execute(table.create("blind").encode())
            with db.cursor().copy('COPY "my records" FROM STDIN') as copy:
                for row in table.texts():
                    copy.write_row(row)
            cursor = db.execute(query.encode())
            return [column.name for column in cursor.description or []], cursor.fetchall()

    return run


def open_duckdb() -> Database:
    import duckdb

    def run(table: Table, query: str) -> Result:
        db = duckdb.connect(config={"autoinstall_known_extensions": False})
        db.execute(table.create("NOCASE"))
        columns = {f"c{i}": "VARCHAR" for i in range(len(table.names))}
        source = f"read_ndjson('{table.json_file()}', columns = {columns})"
        db.execute(f'INSERT INTO "my records" FROM {source}')
        db.execute(f"SELECT COLUMNS(*)::VARCHAR FROM ({query}\n)")
        return [column[0] for column in db.description], db.fetchall()

    return run


def open_spark() -> Database:
    from pyspark.sql import SparkSession

    spark = (
        SparkSession.builder.master("local[1]")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.ansi.enabled", "false")  # in which a failed CAST is silent
        .config("spark.driver.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
        .getOrCreate()
    )
    spark.sparkContext.setLogLevel("OFF")
    types = {"DOUBLE PRECISION": "DOUBLE", "TEXT": "STRING COLLATE UTF8_LCASE"}
    types |= {"TIMESTAMP": "TIMESTAMP_NTZ", "TIMESTAMPTZ": "TIMESTAMP"}

    def run(table: Table, query: str) -> Result:
        schema = ", ".join(f"c{i} STRING" for i in range(len(table.names)))
        casts = [f"CAST(c{i} AS {types.get(kind, kind)})" for i, kind in enumerate(table.types)]
        rows = spark.read.json(table.json_file(), schema).selectExpr(*casts)
        rows.toDF(*table.names).createOrReplaceTempView("records")
        result = spark.sql(query)
        kept = result.columns[:1] + result.columns[len(table.names) :]
        return result.columns, result.select(*kept).collect()

    return run


def main() -> None:
    database = {
        "sqlite": open_sqlite,
        "postgres": open_postgres,
        "duckdb": open_duckdb,
        "spark": open_spark,
    }[sys.argv[1]]()

    def decide(job: Job, batch: Batch) -> list[Answer]:
        table = Table(job["columns"], batch)
        names, rows = database(table, exported(job))
        if names != [*table.names, *job["outputs"]]:
            sys.exit(f"the query gives the columns {names}")
        return [
            list(row[-len(job["outputs"]) :]) for row in sorted(rows, key=lambda row: int(row[0]))
        ]

    serve(decide)


if __name__ == "__main__":
    main()
