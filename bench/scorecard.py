"""Ranks by optbinning's scorecard: python scorecard.py TRAIN TEST.

Prints the seconds to fit, the conditions, then each test row's probability of
the rarer class. A condition is a bin with rows, beyond a column's first.
"""

import sys
import time

import pandas as pd
from boost import read
from optbinning import BinningProcess, Scorecard  # type: ignore[import-untyped]
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]


def columns_of(table: pd.DataFrame) -> pd.DataFrame:
    columns = table.iloc[:, :-1]
    return columns.astype(dict.fromkeys(columns.select_dtypes("category").columns, object))


def main(train_path: str, test_path: str) -> None:
    train = read(train_path)
    columns, classes = columns_of(train), train.iloc[:, -1]
    positive = (classes == classes.value_counts().idxmin()).astype(int)
    binning = BinningProcess(
        list(columns.columns),
        categorical_variables=list(columns.select_dtypes(exclude="number").columns),
        selection_criteria={"iv": {"min": 0.02}},
    )

    start = time.perf_counter()
    card = Scorecard(binning, LogisticRegression(max_iter=1000)).fit(columns, positive, metric_missing="empirical")
    seconds = time.perf_counter() - start

    bins = card.table(style="detailed").query("Count > 0")
    conditions = len(bins) - bins["Variable"].nunique()
    print(seconds, conditions, *card.predict_proba(columns_of(read(test_path)))[:, 1], sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
