import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from nrhost import RuleClassifier

pytestmark = pytest.mark.filterwarnings("ignore::nrhost.NrhostWarning")


@pytest.fixture(scope="module")
def applicants():
    random, n = np.random.default_rng(2), 3000
    X = pd.DataFrame({"noise": random.random(n), " usage ": random.integers(0, 100, n), "age": random.integers(18, 70, n)})
    has_no_record = random.random(n) < 0.1
    log_odds = np.where(has_no_record, 2, (X[" usage "] - 70) / 20) - (X["age"] - 40) / 40
    X.loc[has_no_record, " usage "] = -9
    return X, (random.random(n) < 1 / (1 + np.exp(-log_odds))).astype(int)


@pytest.fixture(scope="module")
def card(applicants):
    model = RuleClassifier(base_score=600, base_odds=20, pdo=40, special={" usage ": [-9]}, monotone="auto", validate="none")
    return model.fit(*applicants)


def test_the_probability_follows_the_scale(applicants, card):
    X, _ = applicants
    scores = card.decide(X)["score"].to_numpy()
    odds_against = 20 * 2 ** ((scores - 600) / 40)
    np.testing.assert_allclose(
        card.predict_proba(X), np.c_[odds_against, np.ones(len(X))] / (1 + odds_against[:, None]), atol=1e-5
    )
    assert "special: [-9]" in card.rule_file_
    assert 'monotone: "1"' in card.rule_file_


@pytest.mark.parametrize("settings", [{"base_score": 600}, {"points": True}, {"points": True, "positive": 0}])
def test_the_decision_function_has_the_sign_of_the_decision(applicants, settings):
    X, y = applicants
    model = RuleClassifier(validate="none", **settings).fit(X, y)
    margins = model.decision_function(X)
    np.testing.assert_array_equal(margins > 0, model.predict(X) == 1)
    assert roc_auc_score(y, margins) == pytest.approx(roc_auc_score(y, model.predict_proba(X)[:, 1]))
    assert roc_auc_score(y, margins) > 0.8


def test_a_knock_out_rule_ranks_beyond_every_score(applicants, tmp_path):
    X, y = applicants
    prior = tmp_path / "prior.yaml"
    prior.write_text(
        'format: 1\ntarget: {column: y, classes: ["0", "1"]}\nfeatures: [{name: age, type: number}]\n'
        'rules: [{when: age >= 68, then: "1", locked: true}]\ndefault: {then: "0"}\n'
    )
    margins = RuleClassifier(base_score=600, prior=prior, validate="none").fit(X, y).decision_function(X)
    assert margins[X["age"] >= 68].min() > margins[X["age"] < 68].max()


def test_importances_are_in_the_order_of_the_columns_and_survive_a_file(applicants, card, tmp_path):
    for model in card, RuleClassifier(validate="none").fit(*applicants):
        noise, usage, age = model.feature_importances_
        assert usage > 0.5 > age >= 0
        assert noise < 0.1
        assert noise + usage + age == pytest.approx(1)
        model.save(tmp_path / "rules.yaml")
        np.testing.assert_array_equal(RuleClassifier.load(tmp_path / "rules.yaml").feature_importances_, [noise, usage, age])
    assert not hasattr(RuleClassifier(), "feature_importances_")


def test_reason_codes_and_contributions(card):
    record = {" usage ": -9, "age": 20, "noise": 0.5}
    explained = card.explain(record)
    assert explained["base"] + sum(term["points"] for term in explained["contributions"]) == explained["score"]
    assert explained["reason_codes"][0] == "usage"
    assert card.decide(pd.DataFrame([record]), reasons=True)["reason_codes"][0] == ";".join(explained["reason_codes"])
