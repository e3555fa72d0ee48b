"""Decides by a JSON export, as its schema describes, and nothing else."""

import json
import math
import operator
from collections.abc import Callable
from datetime import datetime
from typing import Any

from protocol import Answer, Batch, Job, exported, record, serve

Node = dict[str, Any]

OPERATIONS: dict[str, Callable[..., Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda x, values: x in values,
    "not in": lambda x, values: x not in values,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: a / b if b else math.nan,
    "min": min,
    "max": max,
    "negate": operator.neg,
    "abs": abs,
    "weekday": datetime.isoweekday,
    "days": lambda first, last: last.toordinal() - first.toordinal(),
    **{part: operator.attrgetter(part) for part in ("year", "month", "day", "hour")},
}


def read(column: Node, value: Any) -> Any:
    missing = [None, "", *column.get("missing_texts", []), *column.get("missing_codes", [])]
    if value in missing or (isinstance(value, float) and math.isnan(value)):
        return None
    if column["type"] == "date":
        return datetime.fromisoformat(value[:16])
    return column.get("aliases", {}).get(value, value)


def compute(formula: Node, values: Node) -> Any:
    if "op" in formula:
        args = [compute(arg, values) for arg in formula["args"]]
        x = None if None in args else float(OPERATIONS[formula["op"]](*args))
    else:
        x = values[formula["feature"]] if "feature" in formula else float(formula["number"])
    return None if isinstance(x, float) and not math.isfinite(x) else x


def derive(feature: Node, values: Node) -> Any:
    if "points" in feature:
        added = sum(item["add"] for item in feature["points"] if passes(item, values))
        return float(feature.get("base", 0) + added)
    x, scale = compute(feature["formula"], values), 10.0 ** feature["decimals"]
    return x if x is None or abs(x) * scale >= 2**52 else math.floor(x * scale + 0.5) / scale


def passes(rule: Node, values: Node) -> bool:
    return all(
        test["or_missing"]
        if (x := values[test["feature"]]) is None
        else all(OPERATIONS[c["op"]](x, c["value"]) for c in test["comparisons"])
        for test in rule["when"]
    )


def calibrate(calibration: Node, score: float | None) -> float | None:
    if score is None:
        return None
    log_odds = calibration["intercept"] + calibration["slope"] * score
    if not math.isfinite(log_odds):
        return None
    return 1 / (1 + math.exp(-max(-700, min(log_odds, 700))))


def decide(job: Job, batch: Batch) -> list[Answer]:
    file = json.loads(exported(job), parse_int=float)
    answers = []
    for row in batch:
        given = record(job, row)
        values = {
            column["name"]: read(column, given[column["column"]]) for column in file["inputs"]
        }
        for feature in file["derived"]:
            values[feature["name"]] = derive(feature, values)
        rule = next((r for r in file["rules"] if passes(r, values)), file["default"])
        outputs = rule | {
            "decision": rule["then"],
            "rule": rule["id"],
            "score": values.get(file["target"].get("score")),
            "version": file.get("version"),
        }
        if rule.get("calibrated"):
            outputs["probability"] = calibrate(file["target"]["calibration"], outputs["score"])
        answers.append([outputs.get(output) for output in file["outputs"]])
    return answers


if __name__ == "__main__":
    serve(decide)
