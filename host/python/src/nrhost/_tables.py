"""Hands tables to the binary as Parquet, which keeps their types and gaps."""

import math
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray
from pyarrow import csv
from sklearn.utils import check_array


def library_of(X: Any) -> str:
    """Return pandas, polars or pyarrow for one of their tables, and "" for anything else."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(X).__mro__} if hasattr(X, "columns") else set()
    return next((name for name in ("pandas", "polars", "pyarrow") if name in libraries), "")


def checked(X: Any) -> Any:
    """Return a table as it is, and anything else as an array of rows."""
    if library_of(X):
        return X
    if isinstance(X, list | tuple):
        X = np.array(X, dtype=object)  # or numbers beside text would become text
    return check_array(X, dtype=None, ensure_all_finite=False, input_name="X")


def names_of(X: Any) -> list[str] | None:
    """Return the names of the columns, or None if they have only positions."""
    library = library_of(X)
    names = X.column_names if library == "pyarrow" else list(X.columns) if library else []
    return [str(name) for name in names] if any(isinstance(name, str) for name in names) else None


def to_array(values: Any) -> Any:
    """Return one column in Arrow. One of mixed types becomes text, for the binary to type."""
    if hasattr(values, "to_arrow"):
        return values.to_arrow()
    if isinstance(values, pa.ChunkedArray):
        return values
    try:
        return pa.array(values, from_pandas=True)
    except pa.ArrowException, OverflowError:
        return pa.array([None if _is_gap(value) else str(value) for value in values], pa.string())


def _is_gap(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value)) or type(value).__name__ in ("NAType", "NaTType")


def _column(X: Any, position: int) -> Any:
    match library_of(X):
        case "pandas":
            return X.iloc[:, position]
        case "polars":
            return X.to_series(position)
        case "pyarrow":
            return X.column(position)
    return X[:, position]


def to_arrow(X: Any, names: Sequence[str], only: Collection[str] | None = None) -> Any:
    """Return the columns of X under the given names, or only some of them."""
    kept = [i for i, name in enumerate(names) if only is None or name in only] or [0]
    return pa.table([to_array(_column(X, i)) for i in kept], names=[names[i] for i in kept])


def from_arrow(table: Any, like: Any) -> Any:
    """Return a table in the library of another, or as a dict of arrays if that is an array."""
    library = library_of(like)
    if library == "pandas":
        return table.to_pandas().set_axis(like.index)
    if library == "polars":
        return type(like)(table)
    return table if library else {name: table[name].to_numpy() for name in table.column_names}


def write(table: Any, path: Path) -> None:
    texts = [field.name for field in table.schema if not pa.types.is_primitive(field.type)]
    pq.write_table(table, path, compression="none", use_dictionary=texts, write_statistics=False, row_group_size=1 << 16)


def read(path: Path) -> Any:
    with pq.ParquetFile(path) as file:
        return file.read()


def read_decisions(path: Path, numeric_columns: Sequence[str]) -> tuple[Any, list[NDArray[np.float64]]]:
    """Return the rules in the CSV of ``predict``, as codes and a dictionary, and some columns with NaN for missing."""
    types = {"rule": pa.dictionary(pa.int32(), pa.string())} | dict.fromkeys(numeric_columns, pa.float64())
    only = csv.ConvertOptions(include_columns=list(types), column_types=types)
    table = csv.read_csv(path, parse_options=csv.ParseOptions(newlines_in_values=True), convert_options=only)
    return table["rule"].combine_chunks(), [table[name].to_numpy() for name in numeric_columns]


def unused_name(name: str, taken: Collection[str]) -> str:
    while name in taken:
        name += "_"
    return name


def of_record(record: Mapping[str, Any]) -> Any:
    return pa.table({column: to_array([value]) for column, value in record.items()})


def one_row(X: Any, row: int) -> Any:
    row = range(len(X))[row]
    return (X.iloc if library_of(X) == "pandas" else X)[row : row + 1]
