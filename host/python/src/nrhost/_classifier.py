"""The scikit-learn estimator."""

import json
from collections.abc import Mapping, Sequence
from itertools import compress
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _labels, _tables
from ._binary import TABLE, NrhostError, flags, run, spell, warn_of
from ._display import rules_html

StrPath = str | PathLike[str]

# Ends a saved file whose labels are texts, such as "0" and "1", that would otherwise load as numbers.
_TEXT_LABELS_COMMENT = "\n# Python labels: text\n"


class RuleClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A short list of if-then rules, or a scorecard, learned by ``nrhost generate``.

    Each parameter is the option of ``generate`` with that name, and None leaves it to
    ``generate`` or to the prior. The columns of an array are named x0, x1 and so on.

    Parameters
    ----------
    aim : "auto", "accuracy" or "f1"
    positive : the label that precision, recall, ``max_rate`` and points speak of
    class_weight : the cost of missing each label, or "balanced"
    max_rate : the largest share of rows to decide as positive
    points : learn a scorecard, with bands as its rules
    base_score, base_odds, pdo : a scorecard's scale: the score at some odds, and the points that double them
    special : values outside a number's order, as a list for every column or a dict of lists by column
    detail : above 1 for more conditions, below 1 for fewer
    max_rules, max_conditions : hard caps
    time_limit : seconds, or a duration such as "2m"
    validate : "auto", "none", "folds:K", "holdout:P" or "last:P"
    group : the column whose rows belong together, or "none"
    weight_type : what ``sample_weight`` holds: "auto", "counts" or "relative"
    ignore, categorical, numeric, keep_case : columns
    missing : more texts that stand for a missing value, each TEXT or COLUMN=TEXT
    decimal, percent, date_order : how numbers and dates that come as text are written
    allow_out_of_range : decide even when a column lies far outside the range that the rules know
    cuts : by column, the thresholds to use
    formulas : "auto" or "off"
    formula : by name, formulas of your own
    monotone : by column, the label that a rise favours; or "auto"
    prior : a fitted RuleClassifier, or the path of a rule file, to start from
    no_carry : take none of the options that the prior records
    exact : the network's own rules, with no refinement
    seed : the same seed and table give the same rules
    extractor, plugin_dir, options : another extractor, its folder, and its options

    Attributes
    ----------
    classes_ : the labels, in the order of the columns of ``predict_proba``
    feature_importances_ : each column's share of the rules' work, in the order of X
    rules_ : a dict for each rule, the default last
    rule_file_ : the text of the rule file
    summary_ : the output of ``generate --json``, with the validated figures
    """

    def __init__(
        self,
        *,
        aim: str | None = None,
        positive: Any = None,
        class_weight: Mapping[Any, float] | str | None = None,
        max_rate: float | None = None,
        points: bool | None = None,
        base_score: float | None = None,
        base_odds: float | None = None,
        pdo: float | None = None,
        special: Sequence[float | str] | Mapping[str, Sequence[float]] | str | None = None,
        detail: float | None = None,
        max_rules: int | None = None,
        max_conditions: int | None = None,
        time_limit: float | str | None = None,
        validate: str | None = None,
        group: str | None = None,
        weight_type: str | None = None,
        ignore: Sequence[str] | None = None,
        categorical: Sequence[str] | None = None,
        numeric: Sequence[str] | None = None,
        keep_case: Sequence[str] | None = None,
        missing: Sequence[str] | None = None,
        decimal: str | None = None,
        percent: str | None = None,
        date_order: str | None = None,
        allow_out_of_range: bool | None = None,
        cuts: Mapping[str, Sequence[float]] | None = None,
        formulas: str | None = None,
        formula: Mapping[str, str] | None = None,
        monotone: Mapping[str, Any] | str | None = None,
        prior: StrPath | RuleClassifier | None = None,
        no_carry: bool | None = None,
        exact: bool | None = None,
        seed: int | None = None,
        extractor: str | None = None,
        plugin_dir: StrPath | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        self.aim = aim
        self.positive = positive
        self.class_weight = class_weight
        self.max_rate = max_rate
        self.points = points
        self.base_score = base_score
        self.base_odds = base_odds
        self.pdo = pdo
        self.special = special
        self.detail = detail
        self.max_rules = max_rules
        self.max_conditions = max_conditions
        self.time_limit = time_limit
        self.validate = validate
        self.group = group
        self.weight_type = weight_type
        self.ignore = ignore
        self.categorical = categorical
        self.numeric = numeric
        self.keep_case = keep_case
        self.missing = missing
        self.decimal = decimal
        self.percent = percent
        self.date_order = date_order
        self.allow_out_of_range = allow_out_of_range
        self.cuts = cuts
        self.formulas = formulas
        self.formula = formula
        self.monotone = monotone
        self.prior = prior
        self.no_carry = no_carry
        self.exact = exact
        self.seed = seed
        self.extractor = extractor
        self.plugin_dir = plugin_dir
        self.options = options

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def __sklearn_clone__(self) -> RuleClassifier:
        cloned: RuleClassifier = super().__sklearn_clone__()
        if isinstance(self.prior, RuleClassifier):
            cloned.prior = self.prior  # a clone of it would have no rules
        return cloned

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None) -> RuleClassifier:
        """Learn rules from a pandas, polars or Arrow table, or from an array.

        Rows with the same value in ``groups`` stay in one validation fold.
        """
        X = _tables.checked(X)
        classes, labels = _labels.encode(y)
        check_consistent_length(X, labels, sample_weight, groups)
        validate_data(self, X, skip_check_array=True)
        columns = _tables.names_of(X) or [f"x{i}" for i in range(X.shape[1])]
        target = _tables.unused_name(str(getattr(y, "name", None) or "y"), columns)
        table = _tables.to_arrow(X, columns).append_column(target, labels)
        settings = self._settings(classes, y, target)
        if sample_weight is not None:
            settings["weight"] = _tables.unused_name("sample_weight", table.column_names)
            table = table.append_column(settings["weight"], _tables.to_array(column_or_1d(sample_weight, dtype=float)))
        if groups is not None:
            if self.group is not None:
                raise NrhostError(f"groups and group={self.group!r} both name the groups; give one of them")
            settings["group"] = _tables.unused_name("groups", table.column_names)
            table = table.append_column(settings["group"], _tables.to_array(column_or_1d(groups)))
        with TemporaryDirectory() as folder:
            if isinstance(self.prior, RuleClassifier):
                settings["prior"] = Path(folder, "prior.yaml")
                self.prior.save(settings["prior"])
            _tables.write(table, Path(folder, TABLE))
            printed = run(
                "generate", *flags(settings), "--data", TABLE, "--out", "rules.yaml", "--json", folder=folder, warn=False
            )
            self._adopt(Path(folder, "rules.yaml").read_text(encoding="utf-8"), classes)
        self._columns = columns
        self.summary_ = json.loads(printed)
        warn_of(self.summary_["notices"])
        self.summary_["notices"] = [spell(notice) for notice in self.summary_["notices"]]
        del self.summary_["out"], self.summary_["files"]
        return self

    def _settings(self, classes: NDArray[Any], y: Any, target: str) -> dict[str, Any]:
        """Return the parameters as generate takes them."""
        name, settings = _labels.class_name, dict(self.get_params(deep=False))
        settings |= {"target": target, "set": settings.pop("options"), "labels_as_given": True}
        weights = self.class_weight
        if isinstance(weights, str):
            weights = dict(zip(classes, compute_class_weight(weights, classes=classes, y=np.ravel(y)), strict=True))
        if weights is not None:
            settings["class_weight"] = {name(label): weight for label, weight in weights.items()}
        if self.positive is not None:
            settings["positive"] = name(self.positive)
        if isinstance(self.special, Mapping):
            settings["special"] = [f"{column}={value}" for column, values in self.special.items() for value in np.ravel(values)]
        if isinstance(self.monotone, Mapping):
            settings["monotone"] = {column: name(label) for column, label in self.monotone.items()}
        if self.time_limit is not None and not isinstance(self.time_limit, str):
            settings["time_limit"] = f"{self.time_limit:f}s"
        for path in ("prior", "plugin_dir"):
            if settings[path] is not None and not isinstance(settings[path], RuleClassifier):
                settings[path] = Path(settings[path]).absolute()
        return settings

    def _adopt(self, rule_file: str, labels: NDArray[Any] | None = None) -> None:
        shown = json.loads(run("show", "--rules", "-", "--json", rules=rule_file))
        if labels is None:
            labels = _labels.decode(shown["classes"], as_text=rule_file.endswith(_TEXT_LABELS_COMMENT))
        names = [_labels.class_name(label) for label in labels]
        if set(names) != set(shown["classes"]):
            raise NrhostError(f"the labels {names} of y are read as the classes {shown['classes']}; give them plainer names")
        self.classes_, self.rule_file_, self.rules_, self._shown = labels, rule_file, shown["rules"], shown

    @classmethod
    def load(cls, path: StrPath) -> RuleClassifier:
        """Return a fitted classifier with the rules in a file. Classes such as 0 and 1, or true and false, keep that type."""
        model = cls()
        try:
            model._adopt(Path(path).read_bytes().decode())
        except NrhostError as error:
            raise NrhostError(str(error).replace("stdin", str(path))) from None
        model._columns = model._shown["columns"]
        return model

    def save(self, path: StrPath) -> None:
        """Write the rule file."""
        check_is_fitted(self)
        text = self.rule_file_.removesuffix(_TEXT_LABELS_COMMENT)
        if isinstance(self.classes_[0], str) and not isinstance(_labels.decode(list(self.classes_))[0], str):
            text += _TEXT_LABELS_COMMENT
        Path(path).write_bytes(text.encode())

    def predict(self, X: Any) -> NDArray[Any]:
        """Return the label that the rules decide for each row."""
        positions = self.apply(X)
        names = [_labels.class_name(label) for label in self.classes_]
        decided: NDArray[Any] = self.classes_[[names.index(rule["then"]) for rule in self.rules_]][positions]
        return decided

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Return for each row the probability of each of ``classes_``, from its score or the counts of its rule."""
        check_is_fitted(self)
        names = [_labels.class_name(label) for label in self.classes_]
        is_calibrated = np.array(["calibrated" in rule for rule in self.rules_])
        positions, columns = self._predict_columns(X, ["probability"] if is_calibrated.any() else [])
        if any(rule["probabilities"] is None for rule in compress(self.rules_, ~is_calibrated)):
            raise NrhostError("the rules have no counts to take probabilities from; `nrhost score --update` writes them")
        uniform = dict.fromkeys(names, 1 / len(names))
        by_rule = [[(rule["probabilities"] or uniform)[name] for name in names] for rule in self.rules_]
        probabilities: NDArray[np.float64] = np.array(by_rule, dtype=np.float64)[positions]
        if columns:  # the other classes divide the rest as in the counts
            positive, rows = names.index(self._shown["positive"]), is_calibrated[positions]
            calibrated = columns[0][rows]
            probabilities[rows] *= ((1 - calibrated) / (1 - probabilities[rows, positive]))[:, np.newaxis]
            probabilities[rows, positive] = calibrated
        return probabilities

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """Return for each row a number that rises with the probability of ``classes_[1]``.

        For a scorecard it is the points beyond the cut-off, which are above 0 where ``classes_[1]`` is decided. Otherwise it
        is the log odds or, with more than two classes, the log of each probability.
        """
        check_is_fitted(self)
        shown = self._shown
        if len(self.classes_) > 2 or not shown["scorecard"] or "cutoff" not in shown:
            logs: NDArray[np.float64] = np.log(np.maximum(self.predict_proba(X), np.finfo(np.float64).tiny))
            return logs if len(self.classes_) > 2 else logs[:, 1] - logs[:, 0]
        positions, (scores,) = self._predict_columns(X, ["score"])
        second = _labels.class_name(self.classes_[1])
        rises = (shown["score_order"] == "ascending") == (shown["positive"] == second)
        margins = (scores - shown["cutoff"] + 0.5) * (1 if rises else -1)
        # A rule that tests anything else ranks beyond every score.
        limit = abs(shown.get("base", 0) - shown["cutoff"]) + 1
        limit += sum(abs(line["points"]) for group in shown["scorecard"] for line in group["lines"])
        fixed = np.array([limit if rule["then"] == second else -limit for rule in self.rules_])
        return np.where(np.array(["band" in rule for rule in self.rules_])[positions], margins, fixed[positions])

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of the rules' work, in the order of X. The shares sum to 1 unless there is no rule."""
        check_is_fitted(self)
        importances = self._shown["importances"]
        return np.array([importances.get(column.strip(), 0) for column in self._columns], dtype=float)

    def apply(self, X: Any) -> NDArray[np.intp]:
        """Return for each row the position in ``rules_`` of the rule that decides it."""
        return self._predict_columns(X, [])[0]

    def _predict_columns(self, X: Any, names: Sequence[str]) -> tuple[NDArray[np.intp], list[NDArray[np.float64]]]:
        """Return the position of each row's rule, and some numeric columns of ``nrhost predict``."""
        with TemporaryDirectory() as folder:  # CSV is the quickest for the binary to write
            self._ask("predict", X, folder, {"out": "decisions.csv", "raw": True})
            ids, columns = _tables.read_decisions(Path(folder, "decisions.csv"), names)
        position = {rule["id"]: i for i, rule in enumerate(self.rules_)}
        by_index = np.array([position[name] for name in ids.dictionary.to_pylist()], dtype=np.intp)
        return np.asarray(by_index[np.asarray(ids.indices)], dtype=np.intp), columns

    def decide(self, X: Any, *, reasons: bool = False) -> Any:
        """Return what ``nrhost predict`` writes: the decision, rule and confidence, and any probability and score.

        It is a table of the same library as X, or a dict of arrays.
        """
        with TemporaryDirectory() as folder:
            self._ask("predict", X, folder, {"out": "decisions.parquet", "reasons": reasons})
            return _tables.from_arrow(_tables.read(Path(folder, "decisions.parquet")), like=X)

    def explain(self, X: Any, row: int = 0, *, fixed: Sequence[str] | None = None) -> dict[str, Any]:
        """Return the reasons for one decision, and the smallest change that alters it, as ``explain --json`` does.

        X is a dict for one record, or a table and the position of a row. A change leaves the ``fixed`` columns alone.
        """
        X = _tables.of_record(X) if isinstance(X, Mapping) else _tables.one_row(_tables.checked(X), row)
        with TemporaryDirectory() as folder:
            explained = json.loads(self._ask("explain", X, folder, {"row": 1, "fixed": fixed, "json": True}))
        return {**explained, "notices": [spell(notice) for notice in explained.get("notices") or []]}

    def _select_inputs(self, X: Any) -> Any:
        """Return the columns of X that the rules need, as an Arrow table."""
        check_is_fitted(self)
        X, needed = _tables.checked(X), set(self._shown["inputs"])
        names = _tables.names_of(X)
        if names is None:
            validate_data(self, X, skip_check_array=True, reset=False)
            if X.shape[1] != len(self._columns):
                raise NrhostError(f"X has {X.shape[1]} unnamed columns, and the rules list {len(self._columns)}: {self._columns}")
        fitted_by_position = hasattr(self, "n_features_in_") and not hasattr(self, "feature_names_in_")
        if names is None or (fitted_by_position and len(names) == self.n_features_in_):
            names = self._columns
        # The binary also finds a column under another spelling, or says which is absent.
        return _tables.to_arrow(X, names, only=needed if needed <= set(names) else None)

    def _ask(self, command: str, X: Any, folder: str, settings: dict[str, Any], y: Any = None) -> str:
        """Run a command on the rules, on the columns of X that they need, and on any labels."""
        table = self._select_inputs(X)
        if y is not None:
            check_consistent_length(X, y)
            table = table.append_column(self._shown["target"], _labels.encode(y, min_class_count=1)[1])
        _tables.write(table, Path(folder, TABLE))
        reading = {name: getattr(self, name) for name in ("decimal", "percent", "date_order", "allow_out_of_range")}
        return run(command, "--rules", "-", "--data", TABLE, *flags(settings | reading), folder=folder, rules=self.rule_file_)

    def export(self, format: str, path: StrPath | None = None, **options: Any) -> str:
        """Return the rules for another engine, such as ``export("sql", dialect="postgres")``, and write them to any path."""
        check_is_fitted(self)
        settings = {"format": format, "set": options, "plugin_dir": self.plugin_dir}
        text = run("export", "--rules", "-", *flags(settings), rules=self.rule_file_)
        if path is not None:
            Path(path).write_bytes(text.encode())
        return text

    def report(self, X: Any, y: Any = None, path: StrPath | None = None, *, reference: Any = None) -> str:
        """Return the HTML page of ``nrhost report`` on the rows of X, and write it to any path.

        A ``reference`` table adds the drift against it, and y is then optional.
        """
        check_is_fitted(self)
        if y is None and reference is None:
            raise NrhostError("report needs y to measure the rules, or reference to measure drift")
        settings: dict[str, Any] = {"out": "report.html"}
        with TemporaryDirectory() as folder:
            if reference is not None:
                settings["reference"] = "reference"
                _tables.write(self._select_inputs(reference), Path(folder, "reference"))
            self._ask("report", X, folder, settings, y)
            page = Path(folder, "report.html").read_bytes()
        if path is not None:
            Path(path).write_bytes(page)
        return page.decode()

    def to_text(self) -> str:
        """Return the rules in words."""
        check_is_fitted(self)
        return run("show", "--rules", "-", rules=self.rule_file_)

    def _repr_html_inner(self) -> str:
        return rules_html(self._shown) if hasattr(self, "rules_") else str(super()._repr_html_inner())

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self._repr_html_inner()}
