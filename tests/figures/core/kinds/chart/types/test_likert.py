import pytest

from proofplate.errors import Refusal
from tests.figures.core.kinds.chart.types.building import built, layers, numbers
from tests.figures.core.making import table_of

LIKERT = {"type": "likert", "x": "item", "group": "answer"}


def spans(answers, options=None, **data):
    found = built(
        LIKERT | (options or {}), table_of(item=["Q"] * len(answers), answer=answers), **data
    )
    return {
        found.plot.series[layer.series]: (layer.points[:, 0].min(), layer.points[:, 0].max())
        for layer in layers(found, "share")
    }


def test_a_response_that_nobody_gave_does_not_move_the_middle():
    assert spans(["Agree", "Neutral", "Strongly agree", "Disagree", "Agree"]) == {
        "Disagree": (-30, -10),
        "Neutral": (-10, 10),
        "Agree": (10, 50),
        "Strongly agree": (50, 70),
    }


def test_numbers_need_their_midpoint_unless_the_scale_is_whole():
    assert spans([1, 2, 3, 4, 5])["3"] == (-10, 10)
    with pytest.raises(Refusal, match="middle of the scale"):
        spans([2, 3, 4, 5])
    assert spans([2, 3, 4, 5], {"midpoint": 3.5})["4"] == (0, 25)


def test_other_words_need_their_order():
    answers = ["Cold", "Hot", "Fine", "Hot"]
    with pytest.raises(Refusal, match="not the steps of a scale"):
        spans(answers)
    assert spans(answers, order={"answer": ["Cold", "Fine", "Hot"]})["Fine"] == (-12.5, 12.5)


def test_counts_give_the_shares_of_their_respondents():
    table = table_of(item=["Q", "Q"], answer=["Agree", "Disagree"], count=[30, 10])
    found = numbers(built(LIKERT | {"y": "count"}, table))
    assert (found["n", "Q"], found["percent", "Agree, Q"]) == (40, 75)


def test_a_subject_answers_once():
    table = table_of(item=["Q", "Q"], answer=["Agree", "Disagree"], person=["a", "a"])
    with pytest.raises(Refusal, match="counts once"):
        built(LIKERT | {"subject": "person"}, table)
