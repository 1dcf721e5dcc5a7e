import pytest

from proofplate.errors import Question
from tests.figures.core.language.making import read, table

HEAD = "term,estimate,std.error,conf.low,conf.high\n"
RATIOS = HEAD + "age,1.03,0.01,1.01,1.05\nsmoker,2.1,0.2,1.419,3.108\nmale,0.8,0.15,0.596,1.073\n"
LOGS = HEAD + "age,0.03,0.01,0.01,0.05\nsmoker,0.74,0.2,0.35,1.13\nmale,0.1,0.15,-0.19,0.39\n"


def chart(prompt, text):
    return read(prompt, text).request.chart


@pytest.mark.parametrize("kind", ["Odds", "Hazard", "Risk"])
def test_words_name_the_estimates(kind):
    drawn = chart(f"Forest plot of {kind.lower()} ratios", RATIOS)
    assert (drawn.effect, drawn.x_label) == ("ratio", f"{kind} ratio")


def test_logarithms_are_not_called_ratios():
    drawn = chart("Forest plot of odds ratios", LOGS)
    assert (drawn.effect, drawn.x_label) == (None, None)


def test_time_over_ambiguous_dates_asks_their_order():
    text = "Date,Flow (m3/s)\n01/02/2024,4\n01/03/2024,6\n01/04/2024,9\n"
    problem = read("Flow over time", text).problem
    assert isinstance(problem, Question)
    assert "day or the month first" in str(problem)


def test_two_levels_of_names_over_a_pandas_index():
    rows = "".join(f"{g},{d},{95.6 + d},6.8\n" for g in ("Drug", "Vehicle") for d in (0, 7, 14))
    loaded = table(",,volume_mm3,volume_mm3\n,,mean,std\ntreatment,day,,\n" + rows)
    names = [column.name for column in loaded.columns]
    assert names == ["treatment", "day", "mean", "std"]


def test_durations_with_days():
    loaded = table("Time,A1\n0:00:00,0.05\n18:00:00,0.9\n1.00:00:00,1.0\n1.06:00:00,1.02\n")
    assert loaded.columns[0].values.tolist() == [0, 18, 24, 30]
