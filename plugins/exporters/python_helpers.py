"""The helpers of the Python export, which takes those that it needs."""

from collections.abc import Mapping
from datetime import date, datetime
from decimal import Decimal
from math import floor, isfinite, isnan, nan
from numbers import Integral, Real
from re import fullmatch


def _given(record: Mapping[str, object], column: str, missing: tuple[object, ...]) -> object:
    """Return a column's value, or None for NaN, empty text and the missing texts."""
    if column not in record:
        raise ValueError(f"the record has no column {column!r}")
    value = record[column]
    if isinstance(value, str):
        return None if value == "" or value in missing else value
    kind = type(value).__name__
    if kind in {"bool", "bool_"}:  # NumPy has its own
        return bool(value)
    if kind in {"NAType", "NaTType", "datetime64"} and str(value) in {"<NA>", "NaT"}:
        return None
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real | Decimal):
        # A narrow float is the decimal that it prints as.
        x = float(str(value)) if kind in {"float16", "float32"} else float(value)
        return None if isnan(x) else x
    return value


def _digits(value: object) -> str | None:
    """Return the digits of a whole number, unless a float may have lost some."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return str(int(value))
    return str(value) if type(value) is int else None


def _read_number(record: Mapping[str, object], column: str, *missing: object) -> float:
    value = _given(record, column, missing)
    if value is None:
        return nan
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise TypeError(f"{column!r} must be a number, not {value!r}")
    return nan if float(value) in missing else float(value)


def _read_category(record: Mapping[str, object], column: str, *missing: object) -> str | None:
    value = _given(record, column, missing)
    if value is None or isinstance(value, str):
        return value
    text = _digits(value)
    if text is None:
        raise TypeError(f"{column!r} must be text or a whole number, not {value!r}")
    return None if text in missing else text


def _read_boolean(record: Mapping[str, object], column: str, *missing: object) -> bool | None:
    value = _given(record, column, missing)
    if value is None or isinstance(value, bool):
        return value
    if _digits(value) not in missing:
        raise TypeError(f"{column!r} must be True or False, not {value!r}")
    return None


def _read_date(record: Mapping[str, object], column: str, *missing: object) -> datetime | None:
    """Return the day and hour as written, whatever the offset."""
    value = _given(record, column, missing)
    if value is None:
        return None
    text = value.isoformat() if isinstance(value, date) else str(value)
    if not fullmatch("ISO_DATE", text):
        raise TypeError(f"{column!r} must be a date or ISO 8601 text, not {value!r}")
    if not isinstance(value, str) and text[:10] in missing and text[11:19] in {"", "00:00:00"}:
        return None
    return datetime.fromisoformat(text[:16])


def _resolve(text: str | None, aliases: Mapping[str, str]) -> str | None:
    return None if text is None else aliases.get(text, text)


def _known(x: float) -> float | None:
    return None if isnan(x) else x


def _rank(limit: int, *reasons: tuple[str, float]) -> tuple[str, ...]:
    """Return the distinct codes of the up to limit greatest positive distances."""
    ranked = sorted(reasons, key=lambda reason: -reason[1])  # the sort is stable
    return tuple(dict.fromkeys(code for code, distance in ranked[:limit] if distance > 0))


def _rounded(x: float, scale: float) -> float:
    if not isfinite(x):
        return nan
    return floor(x * scale + 0.5) / scale if abs(x) * scale < 2**52 else x


def _divide(a: float, b: float) -> float:
    return a / b if b != 0 and isfinite(b) else nan


def _least(a: float, b: float) -> float:
    return min(a, b) if isfinite(a) and isfinite(b) else nan


def _greatest(a: float, b: float) -> float:
    return max(a, b) if isfinite(a) and isfinite(b) else nan


def _year(when: datetime | None) -> float:
    return nan if when is None else float(when.year)


def _month(when: datetime | None) -> float:
    return nan if when is None else float(when.month)


def _day(when: datetime | None) -> float:
    return nan if when is None else float(when.day)


def _weekday(when: datetime | None) -> float:
    return nan if when is None else float(when.isoweekday())


def _hour(when: datetime | None) -> float:
    return nan if when is None else float(when.hour)


def _days(first: datetime | None, last: datetime | None) -> float:
    return nan if first is None or last is None else float(last.toordinal() - first.toordinal())
