"""The jobs that the Go tests hand to a driver, and the results that it returns."""

import json
import sys
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import TypedDict


class Column(TypedDict):
    name: str
    type: str


# Each value is its kind, a colon and its text.
Batch = list[list[str]]
Answer = list[object]


class Job(TypedDict):
    export: str
    columns: list[Column]
    outputs: list[str]
    batches: list[Batch]


def decode(value: str) -> object:
    kind, _, text = value.partition(":")
    if kind == "text":
        return text
    if kind == "boolean":
        return text == "true"
    if kind == "integer":
        return int(text)
    if kind == "decimal":
        return Decimal(text)
    if kind in ("date", "timestamp", "instant"):
        return (date if kind == "date" else datetime).fromisoformat(text)
    return None if kind == "null" else float(text)


def record(job: Job, row: list[str]) -> dict[str, object]:
    pairs = zip(job["columns"], row, strict=True)
    return {column["name"]: decode(value) for column, value in pairs if value != "absent:"}


def exported(job: Job) -> str:
    return Path(job["export"]).read_bytes().decode()


def serve(decide: Callable[[Job, Batch], list[Answer]]) -> None:
    """Call decide with each job and each of its batches."""

    def result(job: Job, batch: Batch) -> dict[str, object]:
        try:
            # Numbers go as text, since JSON has no infinity.
            answers = decide(job, batch)
            return {"answers": [[None if x is None else str(x) for x in a] for a in answers]}
        except Exception as error:  # noqa: BLE001 - the test judges it
            return {"error": f"{type(error).__name__}: {error}"}

    jobs: list[Job] = json.loads(Path(sys.argv[-2]).read_bytes())
    results = [[result(job, batch) for batch in job["batches"]] for job in jobs]
    Path(sys.argv[-1]).write_text(json.dumps(results))
