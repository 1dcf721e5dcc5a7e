import re

import pytest

from figures.qa.reference import manual_page
from proofplate.cli import main
from tests.support.server import CHECKOUT

PAGES = [CHECKOUT / "README.md", CHECKOUT / "NOTICES.md", *sorted(CHECKOUT.glob("docs/*.md"))]


def test_the_page_of_checks_is_what_make_docs_writes():
    assert (CHECKOUT / "docs/checks.md").read_text(encoding="utf-8") == manual_page() + "\n"


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_to_a_file_leads_to_one(path):
    links = re.findall(
        r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`.*?`", "", path.read_text("utf-8"))
    )
    assert [link for link in links if not (path.parent / link).exists()] == []


@pytest.mark.slow
@pytest.mark.parametrize("example", sorted(CHECKOUT.glob("examples/*.json")), ids=lambda p: p.name)
def test_every_example_passes(example, tmp_path):
    assert main(["figure", str(example), "--out", str(tmp_path)]) == 0
