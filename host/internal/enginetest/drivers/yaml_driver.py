"""Decides by what PyYAML reads from a rule file, and nothing else.

A value that PyYAML takes for another type than nrhost meant changes an answer.
A `when` is near enough to Python for its parser.
"""

import ast
import math
import operator
import re
from collections.abc import Callable
from typing import Any

import yaml

from protocol import Answer, Batch, Job, decode, exported, serve

OPERATORS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.In: lambda x, values: x in values,
    ast.NotIn: lambda x, values: x not in values,
}
WORDS = {"nil": "None", "true": "True", "false": "False"}
Test = Callable[[dict[str, Any]], Any]


def compile_when(node: ast.expr) -> Test:
    if isinstance(node, ast.BoolOp):
        parts = [compile_when(part) for part in node.values]
        join = all if isinstance(node.op, ast.And) else any
        return lambda record: join(part(record) for part in parts)
    if isinstance(node, ast.Compare):
        sides = [compile_when(side) for side in [node.left, *node.comparators]]
        tests = [OPERATORS[type(op)] for op in node.ops]
        of_nil = ast.unparse(node.comparators[0]) == "None"

        def compare(record: dict[str, Any]) -> bool:
            values = [side(record) for side in sides]
            return (of_nil or None not in values) and all(
                test(values[i], values[i + 1]) for i, test in enumerate(tests)
            )

        return compare
    if isinstance(node, ast.Name):
        return operator.itemgetter(node.id)
    value = ast.literal_eval(node)
    return lambda _: value


def parse_when(when: str, names: dict[str, str]) -> Test:
    """Put each word into Python first: a feature's name may be one of its keywords."""
    when = re.sub(r'"(?:\\.|[^"\\])*"|\w+', lambda m: names.get(m[0], m[0]), when)
    return compile_when(ast.parse(when, mode="eval").body)


def meaning(feature: dict[str, Any], value: object) -> object:
    missing = feature.get("missing", [])
    if isinstance(value, float):
        codes = [float(m) for m in missing if re.fullmatch(r"[-+.\de]+", m)]
        return None if math.isnan(value) or value in codes else value
    for category, spellings in feature.get("aliases", {}).items():
        if value in spellings:
            return category
    return None if value == "" or value in missing else value


def decide(job: Job, batch: Batch) -> list[Answer]:
    file = yaml.safe_load(exported(job))
    by_column = {f.get("column", f["name"]): f for f in file["features"]}
    features = [by_column[column["name"]] for column in job["columns"]]
    names = WORDS | {f["name"]: f"x{i}" for i, f in enumerate(features)}
    rules = [(parse_when(r["when"], names), [r["then"], r["id"]]) for r in file["rules"]]
    default = [file["default"]["then"], "default"]
    answers = []
    for row in batch:
        record = {f"x{i}": meaning(f, decode(row[i])) for i, f in enumerate(features)}
        answers.append(next((answer for test, answer in rules if test(record)), default))
    return answers


if __name__ == "__main__":
    serve(decide)
