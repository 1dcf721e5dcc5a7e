"""Error bars from the SD and n that stand beside a column of means."""

import math

import pytest

from figures.core.pipeline import make_figure
from figures.core.tables import TableFile
from proofplate.errors import Refusal
from tests.figures.core.language.making import asked

SENTENCE = "Bar chart of yield by treatment with SEM error bars"


def reaches(header, rows="A,12,2,4\nB,9,3,9\n"):
    outcome = make_figure(
        asked(SENTENCE), {"data": TableFile("t.csv", f"{header}\n{rows}".encode())}
    )
    layers = outcome.delivered.subject.plot.layers
    ends = next(layer for layer in layers if layer.role == "error-bar").points
    return sorted(y for y in ends.reshape(-1, 2)[:, 1].tolist() if not math.isnan(y))


@pytest.mark.parametrize(
    "header", ["treatment,mean_yield_kg,sd,n", "treatment,yield_mean_kg,yield_sd_kg,n"]
)
def test_the_sem_is_worked_out_from_the_sd_and_n(header):
    assert reaches(header) == [8, 10, 11, 13]


def test_the_sem_is_refused_without_n():
    with pytest.raises(Refusal, match="SEM cannot be worked out"):
        reaches("treatment,yield_kg,sd,plot")


def test_the_sd_of_another_measure_is_not_taken():
    with pytest.raises(Refusal, match="needs several rows"):
        reaches("treatment,yield_kg,height_cm,sd,n", "A,12,50,2,4\nB,9,60,3,9\n")
