"""Runs Python exports."""

import sys
from functools import cache
from types import ModuleType

from protocol import Answer, Batch, Job, record, serve


@cache
def load(path: str) -> ModuleType:
    module = sys.modules["rules"] = ModuleType("rules")
    with open(path, "rb") as file:
        exec(compile(file.read(), path, "exec"), module.__dict__)  # noqa: S102 - the export under test
    return module


def get_output(decision: object, output: str) -> object:
    value = getattr(decision, output)
    return ";".join(value) if output == "reason_codes" else value


def decide(job: Job, batch: Batch) -> list[Answer]:
    decisions = [load(job["export"]).decide(record(job, row)) for row in batch]
    return [[get_output(decision, output) for output in job["outputs"]] for decision in decisions]


if __name__ == "__main__":
    serve(decide)
