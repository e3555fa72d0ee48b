"""Converts between y and the classes of a rule file."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from . import _tables
from ._binary import NrhostError


def class_name(label: Any) -> str:
    """Return a label as a rule file writes it."""
    if isinstance(label, bool | np.bool_):
        return str(label).lower()
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    return str(label)


def decode(names: list[str], *, as_text: bool = False) -> NDArray[Any]:
    """Return the sorted labels whose class names are given: booleans or integers if every name is one."""
    if not as_text and set(names) <= {"false", "true"}:
        return np.array(sorted(name == "true" for name in names))
    if not as_text and all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names):
        return np.array(sorted(map(int, names)))
    return np.array(sorted(names), dtype=object)


def encode(y: Any, *, min_class_count: int = 2) -> tuple[NDArray[Any], Any]:
    """Return the sorted labels, and y as a column of their names."""
    if y is None:
        raise NrhostError("RuleClassifier requires y to be passed, but the target y is None")
    if not (hasattr(y, "name") and len(y.shape) == 1):  # a Series goes to Arrow without a copy
        y = column_or_1d(y, warn=True)
    column = _tables.to_array(y)
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if column.null_count:
        raise NrhostError(f"Input y contains NaN or None in {column.null_count} rows; drop the rows that have no class")
    labels = pc.unique(column).sort()
    classes = labels.to_numpy(zero_copy_only=False)
    check_classification_targets(np.repeat(classes, 2))  # each twice, or it warns that every label differs
    if len(classes) < min_class_count:
        raise NrhostError("y has only one class; rules need two or more to choose between")
    names = pa.array([class_name(label) for label in classes])
    return classes, names.take(pc.index_in(column, labels))
