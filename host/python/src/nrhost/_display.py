"""Shows rules as tables in a notebook."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any


def rules_html(shown: dict[str, Any]) -> str:
    """Return the output of `nrhost show --json` as HTML."""
    points = [(group["name"], line["when"], f"{line['points']:+d}") for group in shown["scorecard"] for line in group["lines"]]
    if "base" in shown:
        points.insert(0, ("Base", "every record", str(shown["base"])))
    rules = [
        (
            rule["id"],
            " and ".join(rule["when"]) or "otherwise",
            rule["then"],
            "" if rule["rows"] is None else f"{rule['rows']:,}",
            "" if rule["confidence"] is None else f"{rule['confidence']:.1%}",
        )
        for rule in shown["rules"]
    ]
    return _table(("Column", "When", "Points"), points) + _table(("Rule", "If", "Then", "Rows", "Confidence"), rules)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f'<{tag} style="text-align: left">{escape(cell)}</{tag}>' for cell in cells) + "</tr>"

    if not rows:
        return ""
    body = "".join(line("td", row) for row in rows)
    # The classes keep a notebook from reading dollar signs as mathematics.
    return f'<table class="tex2jax_ignore mathjax_ignore"><thead>{line("th", header)}</thead><tbody>{body}</tbody></table>'
