import json
import pickle
import sqlite3
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from nrhost import NrhostError, NrhostWarning, RuleClassifier

pytestmark = pytest.mark.filterwarnings("ignore::nrhost.NrhostWarning")


@pytest.fixture(scope="module")
def loans():
    random, n = np.random.default_rng(1), 800
    X = pd.DataFrame(
        {
            "income, net": np.where(random.random(n) < 0.1, np.nan, random.integers(10, 100, n)),
            "job": pd.Categorical(random.choice(["clerk", "<b>student", "nurse", None], n)),
            "town": random.choice(["Ayr", "Ely"], n),
            "children": pd.array(random.choice([0, 1, 2, None], n), dtype="Int64"),
            "owner": random.random(n) < 0.5,
            "applied": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 365, n), unit="D"),
        },
        index=range(5, n + 5),
    )
    y = pd.Series(np.where(~(X["income, net"] >= 30) | (X["job"] == "<b>student"), "bad", "good"), name="status")
    return X, y


@pytest.fixture(scope="module")
def model(loans):
    return RuleClassifier().fit(*loans)


def command(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "nrhost", *map(str, arguments)], capture_output=True, text=True, check=True
    ).stdout


def test_it_learns_and_decides_as_the_command_does(loans, model, tmp_path):
    X, y = loans
    X.assign(status=y.to_numpy()).to_csv(tmp_path / "loans.csv", index=False)
    summary = json.loads(command("generate", "--data", tmp_path / "loans.csv", "--out", tmp_path / "r.yaml", "--json"))
    assert RuleClassifier.load(tmp_path / "r.yaml").rules_ == model.rules_
    assert summary["validation"] == model.summary_["validation"]
    assert list(model.predict(X)) == list(y)
    decided = model.decide(X, reasons=True)
    assert decided.index.equals(X.index)
    assert np.allclose(model.predict_proba(X).max(axis=1), decided["confidence"], atol=1e-4)


def test_polars_and_arrays_give_the_same_rules(loans, model):
    X, y = loans
    frame = pl.from_pandas(X)
    assert RuleClassifier().fit(frame, pl.Series(y)).rules_ == model.rules_
    assert model.decide(frame)["decision"].to_list() == list(y)
    array = X.to_numpy()
    assert list(RuleClassifier().fit(array, y.to_numpy()).predict(array)) == list(y)


@pytest.mark.parametrize("labels", [(0, 1), (False, True), (-1.0, 2.0), ("NA", "na"), ("<=50K", "a,b")])
def test_labels_come_back_as_they_were_given(loans, labels):
    X, y = loans
    y = np.array(labels)[(y == "bad").astype(int)]
    predicted = RuleClassifier(validate="none", positive=labels[1], class_weight={labels[1]: 2}).fit(X, y).predict(X)
    assert list(predicted) == list(y)
    assert type(predicted.tolist()[0]) is type(labels[0])


def test_weights_count():
    X, y = np.repeat([[0], [1]], 100, axis=0), np.tile([0, 0, 0, 1], 50)
    weights = np.where((X[:, 0] == 1) & (y == 1), 9, 1)
    assert list(RuleClassifier(aim="accuracy").fit(X, y, sample_weight=weights).predict([[0], [1]])) == [0, 1]


def test_pickles_clones_pipelines_and_cross_validation(loans, model):
    X, y = loans
    assert list(pickle.loads(pickle.dumps(model)).predict(X)) == list(y)
    pipeline = make_pipeline(FunctionTransformer(lambda X: X.drop(columns="town")), clone(model).set_params(validate="none"))
    assert cross_val_score(pipeline, X, y, cv=2, scoring="roc_auc").min() > 0.97


def test_a_saved_file_is_a_prior_with_its_options(loans, tmp_path):
    RuleClassifier(ignore=["income, net"], validate="none").fit(*loans).save(tmp_path / "march.yaml")
    april = RuleClassifier(prior=tmp_path / "march.yaml", validate="none").fit(*loans)
    assert april.summary_["carried"] == ['ignore="income, net"']
    assert "income" not in april.to_text()


def test_explain_export_and_display(loans, model):
    X, y = loans
    assert model.explain({"income, net": 12, "job": "nurse"})["decision"] == "bad"
    assert model.explain(X, -1)["decision"] == y.iloc[-1]
    database = sqlite3.connect(":memory:")
    X.to_sql("loans", database, index=False)
    assert list(pd.read_sql(model.export("sql", dialect="sqlite", table="loans"), database)["decision"]) == list(y)
    html = model._repr_html_()
    assert "<table" in html
    assert "&lt;b&gt;student" in html


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"max_rate": 5}, "max_rate cannot be"),
        ({"max_rules": 0}, "max_rules must be above 0"),
        ({"detail": 1000}, "detail must be from"),
        ({"ignore": ["twon"]}, 'for ignore.*did you mean "town"'),
        ({"class_weight": {"poor": 2}}, 'class_weight: .* no class "poor"'),
        ({"aim": "f1", "max_rate": 0.1}, "class_weight and max_rate"),
    ],
)
def test_errors_name_parameters(loans, parameters, message):
    with pytest.raises(NrhostError, match=message) as error:
        RuleClassifier(**parameters).fit(*loans)
    assert "--" not in str(error.value)


def test_an_absent_column_is_an_error_and_a_notice_is_a_warning(loans, model):
    X, y = loans
    with pytest.raises(NrhostError, match='"job"'):
        model.predict(X.drop(columns="job"))
    with pytest.warns(NrhostWarning, match="leave it out with ignore"):
        RuleClassifier(validate="none").fit(X.assign(outcome=y.to_numpy()), y)


def test_dates_are_dates(loans):
    X, _ = loans
    summer = X["applied"].dt.month.isin([6, 7, 8])
    model = RuleClassifier(validate="none").fit(X, summer)
    assert "applied" in model.to_text()
    assert model.score(X, summer) == 1


def test_a_scorecard_gives_scores_and_shows_its_points(loans):
    X, y = loans
    model = RuleClassifier(points=True, positive="bad", monotone={"income, net": "good"}, validate="none").fit(X, y)
    decided = model.decide(X)
    assert decided["score"][(y == "bad").to_numpy()].min() > decided["score"][(y == "good").to_numpy()].median()
    assert np.allclose(decided["probability"], model.predict_proba(X)[:, 0], atol=1e-4)
    assert "Points</th>" in model._repr_html_()


def test_the_parameter_that_an_error_names_lets_another_scale_through():
    X = np.arange(100.0).reshape(-1, 1)
    model = RuleClassifier(validate="none").fit(X, X[:, 0] >= 50)
    with pytest.raises(NrhostError, match="allow_out_of_range"):
        model.predict(X + 10_000)
    with pytest.warns(NrhostWarning, match="outside"):
        assert model.set_params(allow_out_of_range=True).predict(X + 10_000).all()


@pytest.mark.parametrize("labels", [(0, 1), (2, 10), (-1, 1), (False, True), ("0", "1"), ("07", "8"), ("no", "yes")])
def test_labels_keep_their_type_through_save_and_load(loans, labels, tmp_path):
    X, y = loans
    fitted = RuleClassifier(validate="none").fit(X, np.where(y == "bad", *labels))
    for _ in range(2):
        fitted.save(tmp_path / "rules.yaml")
        loaded = RuleClassifier.load(tmp_path / "rules.yaml")
        assert [type(label) for label in loaded.classes_.tolist()] == [type(labels[0])] * 2
        assert loaded.predict(X).tolist() == fitted.predict(X).tolist()
        assert loaded.predict_proba(X).tolist() == fitted.predict_proba(X).tolist()
        fitted = loaded


def test_groups_stay_in_one_fold(loans):
    X, y = loans
    groups = [f"household {i // 4}" for i in range(len(X))]
    fitted = RuleClassifier().fit(X, y, groups=groups)
    assert fitted.summary_["validation"]["grouped_by"] == "groups"
    assert fitted.score(X, y) > 0.99
    with pytest.raises(NrhostError, match="give one of them"):
        RuleClassifier(group="town").fit(X, y, groups=groups)


def test_a_fitted_model_is_a_prior_even_in_a_clone(loans, model):
    retrained = clone(RuleClassifier(prior=model)).fit(*loans)
    assert {rule["fate"] for rule in retrained.summary_["prior"]} == {"kept"}
    with pytest.raises(NotFittedError):
        RuleClassifier(prior=RuleClassifier()).fit(*loans)


def test_report_measures_labelled_rows_and_drift(loans, model, tmp_path):
    X, y = loans
    page = model.report(X, y, tmp_path / "page.html")
    assert '<b id="accuracy">100.0%</b>' in page
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == page
    drift_page = model.report(X.assign(job="clerk"), reference=X)
    assert ">large<" in drift_page
    assert 'id="accuracy"' not in drift_page
    with pytest.raises(NrhostError, match="needs y"):
        model.report(X)
