"""Counts of repeats, and claims of likeness or correlation, are held against the figure."""

from functools import partial

import pytest

from figures.core.captions.agreement.review import review
from tests.figures.core.captions.drawn import chart, parts_among, rows


def bars(values):
    data = rows(model=["CNN"] * 3 + ["ViT"] * 3, seed=[1, 2, 3] * 2, accuracy=values)
    data = [{**row, "split": f"s{row['seed']}"} for row in data]
    return chart(data, type="bar", x="model", y="accuracy", error="sd")


def fit(values):
    data = rows(age=[1, 2, 3, 4, 5, 6], mass=values)
    return chart(data, type="scatter", x="age", y="mass", fit="linear")


REQUESTS = {
    "apart": bars([7, 7.5, 8, 11, 11.5, 12]),
    "alike": bars([7, 7.5, 8, 7.1, 7.6, 8.2]),
    "flat": fit([1, 3, 2, 2, 3, 1]),
    "rising": fit([1, 2.2, 2.9, 4.1, 5, 6.2]),
}


parts = partial(parts_among, REQUESTS)


@pytest.mark.parametrize("noun", ["seeds", "independent runs", "folds", "splits"])
def test_a_count_of_repeats_must_be_the_figures(noun):
    right, other = (review(f"Accuracy over {n} {noun} (mean ± SD)", parts("apart")) for n in (3, 5))
    assert not right.unchecked
    assert not right.mismatches
    assert f"“5 {noun}”" in other.mismatches[0].message


@pytest.mark.parametrize("verb", ["outperformed", "exceeded", "surpassed"])
def test_outperforming_is_a_comparison(verb):
    assert review(f"CNN {verb} ViT.", parts("apart")).mismatches
    assert review(f"ViT {verb} CNN.", parts("apart")).agreeing


@pytest.mark.parametrize(
    ("caption", "true", "false"),
    [
        ("Mass was strongly correlated with age.", "rising", "flat"),
        ("Accuracy was similar in both groups.", "alike", "apart"),
    ],
)
def test_what_the_figure_plainly_denies_is_unchecked(caption, true, false):
    assert not review(caption, parts(true)).unchecked
    assert review(caption, parts(false)).unchecked
