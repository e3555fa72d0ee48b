import doctest
import shutil
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[3]


@pytest.mark.filterwarnings("ignore::nrhost.NrhostWarning")
def test_the_page_runs(tmp_path, monkeypatch):
    shutil.copytree(REPOSITORY / "examples" / "loans", tmp_path / "examples" / "loans")
    monkeypatch.chdir(tmp_path)
    page = (REPOSITORY / "docs" / "python.md").read_text(encoding="utf-8").replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    results = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert results.attempted > 0
    assert results.failed == 0
