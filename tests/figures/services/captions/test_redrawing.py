"""What the page of an earlier release's figure says, before and after it is drawn again."""

import pytest

from figures.services.figures import revert_figure
from figures.services.redrawing import ChangedNumber, redrawing_of
from tests.figures.core.captions.drawn import REQUESTS
from tests.figures.samples import fresh
from tests.figures.services.manuscripts.samples import drawn, edited, work
from tests.support.cast import signed_in

NEVER_MADE = "did not make these checks"


@pytest.fixture
def stored(cast):
    """With the n of a release that counted cells, and did not check captions."""
    version = drawn(cast, **REQUESTS["cells"], caption="")
    made = version.result["metadata"]
    made["checks"] = [each for each in made["checks"] if each["id"] != "caption_agrees"]
    for each in made["statistics"]:
        each |= {"value": 12, "method": "rows"} if each["name"] == "n" else {}
    version.save()
    return fresh(version)


def test_its_page_names_the_checks_that_were_never_made(cast, stored):
    assert NEVER_MADE in signed_in(cast.editor).get(stored.get_absolute_url()).text


def test_drawn_again_its_page_says_what_changed_and_why(cast, stored):
    again = revert_figure(cast.editor, stored, based_on=stored.pk)
    work()
    found = redrawing_of(fresh(again))
    assert found.changes == [ChangedNumber("n", "WT", 12, 3), ChangedNumber("n", "KO", 12, 3)]
    assert "n: rows → subjects" in found.causes
    page = signed_in(cast.editor).get(again.get_absolute_url()).text
    assert ("The numbers differ from version 1" in page, NEVER_MADE in page) == (True, False)


def test_a_refit_is_the_same_analysis_and_a_filter_is_not(cast, stored):
    refitted = edited(cast, stored, journal="cell")
    assert redrawing_of(refitted).earlier == stored
    data = REQUESTS["cells"]["data"] | {"where": {"mouse": ["m0", "m1", "m3", "m4"]}}
    assert redrawing_of(edited(cast, refitted, data=data)) is None
