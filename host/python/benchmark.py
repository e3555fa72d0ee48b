"""Times fit and predict against the nrhost command on the same rows: python benchmark.py [ROWS]"""

import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from nrhost import NrhostWarning, RuleClassifier
from nrhost._binary import BINARY


def loans(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(1)
    table = pd.DataFrame({f"x{i}": random.normal(size=rows).round(3) for i in range(8)})
    table["job"] = random.choice(["clerk", "nurse", "student", "driver"], rows)
    table["region"] = pd.Categorical(random.choice(["north", "south", "east"], rows))
    bad = ((table["x0"] > 1) & (table["x1"] < 0)) | ((table["job"] == "student") & (table["x2"] > 0.5))
    table["status"] = np.where(bad != (random.random(rows) < 0.03), "bad", "good")
    return table


def best_of(runs: int, work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return min(once() for _ in range(runs))


def main() -> None:
    warnings.simplefilter("ignore", NrhostWarning)
    table = loans(int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000)
    X, y, model = table.drop(columns="status"), table["status"], RuleClassifier()
    with TemporaryDirectory() as folder:
        table.to_csv(Path(folder, "t.csv"), index=False)
        table.to_parquet(Path(folder, "t.parquet"))
        command = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        jobs: list[tuple[str, int, Callable[[], object], list[str]]] = [
            ("fit", 2, lambda: model.fit(X, y), ["generate", "--out", "r.yaml"]),
            ("predict", 5, lambda: model.predict(X), ["predict", "--rules", "r.yaml", "--out", "decisions.csv"]),
        ]
        for name, runs, method, arguments in jobs:
            seconds = best_of(runs, method)
            for file in ("t.csv", "t.parquet"):
                theirs = best_of(runs, partial(command, [BINARY, *arguments, "--data", file]))
                print(f"{name}: {seconds:.2f} s, {seconds / theirs:.2f} times the command's {theirs:.2f} s on {file}")


if __name__ == "__main__":
    main()
