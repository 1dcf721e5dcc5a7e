"""A span that the measurements are said to cover is held against the plotted x values."""

from functools import cache

import pytest

from figures.core.captions.agreement.review import review
from figures.core.captions.wording import parts_shown
from figures.core.graphics.page import page_for
from figures.core.pipeline import prepare
from figures.core.spec.request import FigureRequest
from tests.figures.core.captions.drawn import chart, rows

X = {
    "day": [0, 7, 14, 21],
    "time (min)": [0, 30, 60, 90],
    "dose (nM)": [1, 3, 10, 30],
    "year": [2010, 2012, 2015, 2018],
}


@cache
def parts(x):
    data = rows(**{x: X[x], "tumour volume (mm³)": [100, 180, 350, 600]})
    request = chart(data, type="scatter" if "dose" in x else "line", x=x, y="tumour volume (mm³)")
    prepared = prepare(FigureRequest.parse(request), {})[1]
    return parts_shown(prepared.draw(prepared.spec, page_for(prepared.spec)).subject)


@pytest.mark.parametrize(
    ("x", "caption", "true", "false"),
    [
        ("day", "Tumour volume was followed for {} days.", 21, 28),
        ("day", "Mice were fed for 12 weeks and monitored over {} weeks.", "three", "four"),
        ("day", "Tumour volume was measured every 7 days until day {}.", 21, 14),
        ("day", "Tumour volume over {} days.", 21, 28),
        ("time (min)", "Volume was recorded from 0 to {} min.", 90, 120),
        ("dose (nM)", "Volume at doses from 1 to {} nM.", 30, 100),
        ("year", "Tumour volume between 2010 and {}.", 2018, 2020),
    ],
)
def test_a_span_passes_only_if_it_is_plotted(x, caption, true, false):
    right, other = (review(caption.format(each), parts(x)) for each in (true, false))
    assert not right.unchecked
    assert not right.mismatches
    assert str(false) in " ".join(other.unchecked)


@pytest.mark.parametrize(
    "caption",
    [
        "Tumour volume in 8-week-old mice fed for 12 weeks.",
        "Tumour volume was measured in mice fasted for 6 h.",
        "Tumour volume was measured after treatment for 5 days.",
        "Surgery was followed by cisplatin for 5 days.",
        "Mice were treated from day 3 to day 10.",
        "Tumour volume rose from day 7 to day 14.",
        "Mice were observed for 30 min after each dose.",
    ],
)
def test_the_length_of_a_treatment_or_method_is_free(caption):
    found = review(caption, parts("day"))
    assert not found.unchecked
    assert not found.mismatches
