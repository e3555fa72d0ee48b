"""Ranks by LightGBM with early stopping: python boost_rank.py TRAIN TEST.

Prints the seconds to fit, 0 for the conditions, then each test row's
probability of the rarer class.
"""

import sys
import time

import lightgbm
import numpy as np
from boost import read

# Small trees on shares of the rows and columns suit noisy tables better than the defaults.
SETTINGS = {
    "objective": "binary",
    "learning_rate": 0.05,
    "num_leaves": 12,
    "feature_fraction": 0.5,
    "bagging_fraction": 0.8,
    "bagging_freq": 1,
    "num_threads": 1,
    "verbose": -1,
}


def main(train_path: str, test_path: str) -> None:
    train = read(train_path)
    columns, classes = train.iloc[:, :-1], train.iloc[:, -1]
    positive = (classes == classes.value_counts().idxmin()).to_numpy()
    checked = np.random.default_rng(0).random(len(train)) < 0.15

    start = time.perf_counter()
    model = lightgbm.train(
        SETTINGS,
        lightgbm.Dataset(columns[~checked], positive[~checked]),
        num_boost_round=1000,
        valid_sets=[lightgbm.Dataset(columns[checked], positive[checked])],
        callbacks=[lightgbm.early_stopping(50, verbose=False)],
    )
    seconds = time.perf_counter() - start
    print(seconds, 0, *np.asarray(model.predict(read(test_path).iloc[:, :-1])), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
