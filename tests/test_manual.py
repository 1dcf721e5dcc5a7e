import re

import pytest

from figures.core.kinds.chart import reference as chart_types
from figures.core.qa import reference as checks
from proofplate.cli import main
from tests.support.server import CHECKOUT

PAGES = [CHECKOUT / "README.md", CHECKOUT / "NOTICES.md", *sorted(CHECKOUT.glob("docs/*.md"))]
EXAMPLES = sorted(CHECKOUT.glob("examples/**/*.json"))


@pytest.mark.parametrize(("name", "writer"), [("checks", checks), ("chart-types", chart_types)])
def test_a_generated_page_is_what_make_docs_writes(name, writer):
    page = (CHECKOUT / f"docs/{name}.md").read_text(encoding="utf-8")
    assert page == writer.manual_page() + "\n"


def test_the_gallery_has_each_example_as_it_now_is():
    gallery = (CHECKOUT / "docs/gallery.md").read_text(encoding="utf-8")
    assert [path.name for path in EXAMPLES if path.read_text("utf-8") not in gallery] == []


def test_every_setting_is_in_the_manual():
    def names_in(paths):
        return set(
            re.findall(r"PROOFPLATE_\w*[A-Z]\b", " ".join(p.read_text("utf-8") for p in paths))
        )

    packages = ["figures", "prompthistory", "proofplate", "refinement"]
    used = names_in(path for package in packages for path in (CHECKOUT / package).rglob("*.py"))
    assert used - names_in(PAGES) == {"PROOFPLATE_CLUSTER_ID"}  # Only the supervisor sets it.


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_to_a_file_leads_to_one(path):
    links = re.findall(
        r"\]\((?!https?:|#)([^)#\s]+)", re.sub(r"`.*?`", "", path.read_text("utf-8"))
    )
    assert [link for link in links if not (path.parent / link).exists()] == []


@pytest.mark.slow
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda p: f"{p.parent.name}/{p.name}")
def test_every_example_passes(example, tmp_path):
    assert main(["figure", str(example), "--out", str(tmp_path)]) == 0
