import pytest

from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from proofplate.errors import Question
from tests.figures.core.making import statistics

MASSES = "Masses,\ngroup,mass_g\nWT,10\nWT,12\nKO,20\nKO,24\n"
LENGTHS = "Lengths,\nsite,length_mm\nNorth,1\nNorth,3\nSouth,5\nSouth,7\n"


def made(*tables):
    sheet = TableFile("sheet.csv", ",\n".join(tables).encode())
    return make_figure(FigureRequest(prompt="bar chart of mass by group"), {"data": sheet})


def test_a_sentence_that_suits_one_of_a_sheets_tables_settles_which():
    found = statistics(made(LENGTHS, MASSES))
    assert (found["mean", "WT"], found["mean", "KO"]) == (11, 22)


def test_one_that_suits_two_is_asked_about():
    with pytest.raises(Question):
        made(LENGTHS, MASSES, MASSES.replace("Masses", "Again"))
