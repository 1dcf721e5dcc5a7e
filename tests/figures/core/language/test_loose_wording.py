"""Everyday ways to ask are done, and a word that would be dropped is refused."""

import pytest

from figures.core.pipeline import check_request
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from proofplate.errors import Refusal
from tests.figures.core.language.making import asked, read

TRIAL = "origin,task,year,dose,ill,rt_ms,body_mass_g,ph\n" + "".join(
    f"{('Japan', 'Italy')[n % 2]},{'AB'[n // 2 % 2]},{2001 + n % 5},{n % 3 * 10},"
    f"{int(n % 7 < 3)},{300 + n * 37 % 101},{20 + n * 13 % 29},{6 + n / 20}\n"
    for n in range(24)
)


def chart(prompt, text=TRIAL):
    files = {"data": TableFile("t.csv", text.encode())}
    return check_request(asked(prompt), files).chart.as_given()


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("Dose-response curves of mass against dose, with IC50", {"fitLabels": True}),
        ("Mass against rt with a linear fit, show the equation and R2", {"fitLabels": True}),
        ("Dot plot of mass by dose, Dunnett's test against 0", {"type": "scatter", "control": "0"}),
        ("Prevalence of ill by origin with 95% CI", {"aggregate": "mean", "error": "ci95"}),
        ("Median mass by origin with interquartile range", {"type": "box", "aggregate": None}),
        ("Reaction time by origin", {"y": "rt_ms"}),
        ("Logistic regression of ill on mass", {"fit": "logistic", "y": "ill"}),
        ("Beeswarm of mass by origin", {"type": "scatter", "x": "origin"}),
        ("Box plot of mass by origin with beeswarm", {"type": "box", "points": True}),
        ("How has mass changed for the different origins", {"x": "year", "group": "origin"}),
    ],
)
def test_is_understood(prompt, wanted):
    drawn = chart(prompt)
    assert {key: drawn.get(key) for key in wanted} == wanted


@pytest.mark.parametrize(
    ("prompt", "quoted"),
    [
        ("Mass of Japanese and Italian birds over time", "Japanese"),
        ("Frequency of mass by year", "Frequency of mass"),
        ("Mass vs rt, coloured", "coloured"),
        ("Mass vs rt in 3 charts", "in 3 charts"),
        ("Plant height by origin", "Plant height"),
        ("Mass against rt, linear fit; show the equation boldly", "show the equation boldly"),
    ],
)
def test_is_refused_in_the_words_that_were_used(prompt, quoted):
    with pytest.raises(Refusal, match=f"“{quoted}”"):
        chart(prompt)


def test_a_spread_across_a_column_makes_it_the_subject():
    rows = "".join(f"{'AB'[n % 2]},{'CD'[n // 2 % 2]},{n // 4},{n * 7 % 11}\n" for n in range(12))
    prompt = "Mean score by task and model with SD across seeds"
    drawn = chart(prompt, f"task,model,seed,score\n{rows}")
    assert (drawn["group"], drawn["subject"], drawn["error"]) == ("model", "seed", "sd")


def test_columns_of_answers_on_no_known_scale_are_told_how_to_reshape():
    given = {"chart": {"type": "likert", "y": ["Pay", "Hours"]}, "data": {"file": "t.csv"}}
    file = TableFile("t.csv", b"Pay,Hours\nFine,Meh\nMeh,Fine\n")
    with pytest.raises(Refusal, match="share a known scale") as refusal:
        check_request(FigureRequest.parse(given), {"data": file})
    assert "one row for each answer" in refusal.value.suggestion


def test_km_and_vmax_ask_for_the_label_of_the_fit():
    rates = "S (mM),v (nmol/min)\n" + "".join(f"{s},{80 * s / (4 + s):.1f}\n" for s in range(1, 9))
    chart = read("Michaelis-Menten fit of v against S, show Km and Vmax", rates).request.chart
    assert (chart.fit, chart.fit_labels) == ("michaelis_menten", True)


def test_a_survival_plot_takes_the_time_that_is_named():
    rows = "".join(f"{400 + 9 * n},{n % 2},{100 + 7 * n},{n % 3 % 2}\n" for n in range(30))
    table = "os_days,died,pfs_days,progressed\n" + rows
    chart = read("Kaplan-Meier of pfs_days with progressed", table).request.chart
    assert (chart.x, chart.event) == ("pfs_days", "progressed")
