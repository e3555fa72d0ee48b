"""scikit-learn's own checks."""

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from nrhost import RuleClassifier


@pytest.mark.filterwarnings("ignore::nrhost.NrhostWarning")
@parametrize_with_checks([RuleClassifier()])
def test_estimator_checks(estimator, check):
    check(estimator)
