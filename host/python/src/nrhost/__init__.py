"""Readable if-then rules and scorecards from a table, as a scikit-learn estimator."""

from typing import TYPE_CHECKING, Any

from ._binary import NrhostError, NrhostWarning

if TYPE_CHECKING:
    from ._classifier import RuleClassifier

__all__ = ["NrhostError", "NrhostWarning", "RuleClassifier"]


def __getattr__(name: str) -> Any:
    # The nrhost command starts through this package, and must not wait for scikit-learn.
    if name == "RuleClassifier":
        from ._classifier import RuleClassifier

        return RuleClassifier
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
