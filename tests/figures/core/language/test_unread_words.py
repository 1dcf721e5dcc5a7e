"""A sentence is read whole or refused, unless its other words only describe."""

import pytest

from figures.core.pipeline import make_figure
from figures.core.tables import TableFile
from proofplate.errors import Refusal
from tests.figures.core.language.making import asked, read
from tests.figures.core.making import make, result, statistics

PEOPLE = "sex,bmi,smoker,diabetes,crp_mg_L\n" + "".join(
    f"{'FM'[n % 2]},{18 + n / 2},{('no', 'yes')[n % 3 == 0]},{int(n % 5 < 2)},{1 + n * 7 % 11}.5\n"
    for n in range(40)
)
GRAFTS = "months,outcome\n1,Relapse\n2,Death\n3,Censored\n4,Relapse\n5,Censored\n"
FORM = "Id,Pay,Hours\na,Agree,Disagree\nb,Agree,Neutral\nc,Disagree,\nd,Agree,Agree\n"


def drawn(prompt, text):
    return make_figure(asked(prompt), {"data": TableFile("t.csv", text.encode())})


@pytest.mark.parametrize(
    ("prompt", "said"),
    [
        ("CRP by sex after 6 weeks", "6 weeks"),
        ("CRP by sex with obesity", "with obesity"),
        ("CRP by sex for the elderly", "for the elderly"),
        ("CRP in obese patients by sex", "in obese"),
        ("CRP by sex among veterans", "veterans"),
        ("Box plot of CRP by sex with high BMI", "BMI"),
        ("Box plot of CRP by sex excluding those with BMI of 30 or more", "excluding"),
    ],
)
def test_unread_conditions_are_refused(prompt, said):
    assert said in read(prompt, PEOPLE).problem.message


@pytest.mark.parametrize("prompt", ["Serum CRP by sex", "CRP by sex for our paper"])
def test_descriptions_are_a_note(prompt):
    reading = read(prompt, PEOPLE)
    assert reading.request.chart.as_given() == {"x": "sex", "y": "crp_mg_L"}
    assert "chose no column" in reading.notes[-1]


@pytest.mark.parametrize(("words", "end"), [("more", "min"), ("less", "max")])
def test_an_open_end_picks_rows(words, end):
    request = read(f"Box plot of CRP by sex with BMI of 30 or {words}", PEOPLE).request
    assert request.as_given()["data"]["where"] == {"bmi": {end: 30}}
    assert request.chart.as_given() == {"type": "box", "x": "sex", "y": "crp_mg_L"}


def test_a_named_outcome_is_the_event_and_no_filter():
    outcome = drawn("Cumulative incidence of relapse, with death as a competing risk", GRAFTS)
    found = {name: value for (name, _), value in statistics(outcome).items()}
    assert (found["n"], found["events"], found["competing_events"]) == (5, 2, 1)
    assert found["cumulative_incidence"] == pytest.approx(1 / 5 + 3 / 5 / 2)


@pytest.mark.parametrize("kept", ["Relapse", ["Relapse", "Death"]])
def test_censored_rows_cannot_be_filtered_out(kept):
    chart = {"type": "survival", "x": "months", "event": "outcome"}
    with pytest.raises(Refusal, match="removes the censored rows"):
        make(chart, GRAFTS, data={"file": "table.csv", "where": {"outcome": kept}})


def test_the_questions_of_a_form_are_the_items():
    outcome = drawn("Likert chart", FORM)
    sizes = {group: value for (name, group), value in statistics(outcome).items() if name == "n"}
    assert sizes == {"Pay": 4, "Hours": 3}
    assert result(outcome, "data_fidelity").status == "pass"


def test_answers_are_never_the_items():
    with pytest.raises(Refusal, match="holds answers"):
        make({"type": "likert", "x": "Pay", "group": "Hours"}, FORM)


def test_an_acronym_of_the_prompt_names_its_column():
    outcome = drawn("ROC curves of BMI and CRP for diabetes", PEOPLE)
    assert result(outcome, "data_fidelity").status == "pass"


@pytest.mark.parametrize(
    ("prompt", "text", "chart"),
    [
        ("Regress CRP on BMI, separately for men and women", PEOPLE, {"x": "bmi", "group": "sex"}),
        ("Percentage of smokers by sex", PEOPLE, {"group": "smoker", "stacked": "percent"}),
        (
            "Mortality by hospital",
            "hospital,risk,mortality\nA,Low,1\nA,High,12\nB,Low,2\nB,High,9\n",
            {"group": "risk"},
        ),
        (
            "Pain by visit, paired by id, Wilcoxon test",
            "id,visit,pain\n1,Pre,7\n1,Post,5\n2,Pre,6\n2,Post,2\n",
            {"compare": "wilcoxon", "subject": "id"},
        ),
    ],
)
def test_everyday_wishes_are_read(prompt, text, chart):
    assert read(prompt, text).request.chart.as_given().items() >= chart.items()
