"""Runs PMML exports in PMML4S, by way of pypmml."""

from functools import cache

from pypmml import Model  # type: ignore[import-untyped]

from protocol import Answer, Batch, Job, record, serve

load = cache(Model.load)


def decide(job: Job, batch: Batch) -> list[Answer]:
    results = [dict(load(job["export"]).predict(record(job, row))) for row in batch]
    if any(result.get("decision", "") is None for result in results):
        raise ValueError("not decided")
    for result in results:
        # PMML4S has no empty text, as docs/exports.md states.
        result["reason_codes"] = result.get("reason_codes") or ""
    return [[result[output] for output in job["outputs"]] for result in results]


if __name__ == "__main__":
    serve(decide)
