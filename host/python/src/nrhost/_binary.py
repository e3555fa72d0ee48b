"""Runs the nrhost binary, and turns what it says into exceptions and warnings."""

import csv
import io
import os
import re
import subprocess
import sys
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

BINARY = Path(__file__).parent / "bin" / ("nrhost.exe" if sys.platform == "win32" else "nrhost")

# The name under which X reaches the binary, and so the one in its messages.
TABLE = "X"

_LISTS = {"ignore", "categorical", "numeric", "missing", "keep_case", "fixed", "special"}

# The parameters whose names are not those of their settings.
_PARAMETERS = {"data": "X", "target": "y", "weight": "sample_weight", "set": "options", "test": "X_test"}

_MARK = re.compile("\u2039([a-z-]+)(?: ([^\u203a]*))?\u203a")
_BAD_VALUE = re.compile(r'invalid argument (".*") for "--([a-z-]+)" flag: (.*)\nsee `.*', re.DOTALL)


class NrhostError(ValueError):
    """The table, the rules or a parameter cannot be used. The message says why."""


class NrhostWarning(UserWarning):
    """Something about the table or the rules that a reader of the results should know."""


def spell(message: str) -> str:
    """Write the settings that a message names as parameters."""

    def parameter(name: str, value: str | None = None) -> str:
        name = _PARAMETERS.get(name, name.replace("-", "_"))
        return f"{name}={value!r}" if value else name

    if bad := _BAD_VALUE.match(message):
        return f"{parameter(bad[2])} cannot be {bad[1]}: {bad[3]}"
    return _MARK.sub(lambda mark: parameter(mark[1], mark[2]), message)


def _is_many(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _text(value: Any) -> str:
    return ",".join(map(str, value)) if _is_many(value) else str(value)


def flags(settings: Mapping[str, Any]) -> list[str]:
    """Write settings as flags. None is a setting that is not given."""
    arguments: list[str] = []
    for name, value in settings.items():
        if value is None:
            continue
        values = list(value) if _is_many(value) else [value]
        if isinstance(value, Mapping):
            values = [f"{key}={_text(item)}" for key, item in value.items()]
        elif name in _LISTS:
            line = io.StringIO()
            csv.writer(line, lineterminator="").writerow(values)
            values = [line.getvalue()]
        arguments += [f"--{name.replace('_', '-')}={item}" for item in values]
    return arguments


def run(command: str, *arguments: str, folder: str | None = None, rules: str = "", warn: bool = True) -> str:
    """Run a command in a folder, with the text of a rule file on stdin, and return its output."""
    done = subprocess.run(
        [BINARY, command, *arguments],
        cwd=folder,
        input=rules.encode(),
        capture_output=True,
        env={**os.environ, "NRHOST_SETTING_MARKS": "1"},
        check=False,
    )
    said = done.stderr.decode(errors="replace")
    if done.returncode != 0:
        message = re.split(r"^nrhost: ", said, maxsplit=1, flags=re.MULTILINE)[-1].strip()
        raise NrhostError(spell(message) or f"nrhost ended with status {done.returncode}")
    if warn:
        warn_of(re.findall(r"^note: (.*)", said, flags=re.MULTILINE))
    return done.stdout.decode()


def warn_of(notices: Iterable[str]) -> None:
    for notice in notices:
        warnings.warn(spell(notice), NrhostWarning, stacklevel=4)
