"""What a figure of panels must not mislabel, ignore or lose."""

import pytest

from figures.core.pipeline import check_request, make_figure
from figures.core.spec.answers import answered
from figures.core.spec.request import FigureRequest
from proofplate.errors import Question, Refusal
from tests.figures.core.captions.drawn import DOSED, FIT, chart, rows
from tests.figures.core.making import words

PEOPLE = rows(
    smoker=["Yes", "No"] * 4,
    treated=["Yes"] * 4 + ["No"] * 4,
    age_years=range(30, 38),
    mass_kg=[60, 72, 65, 80, 77, 69, 71, 75],
)
SCATTER = {"type": "scatter", "x": "age_years", "y": "mass_kg"}


def of_people(*panels, **request):
    asked = {"data": {"rows": PEOPLE}, "panels": list(panels), "column": "double"} | request
    return make_figure(FigureRequest.parse(asked))


def test_one_shared_key_does_not_stand_for_two_things():
    panels = ({"chart": SCATTER | {"group": column}} for column in ("smoker", "treated"))
    outcome = of_people(*panels, sharedLegend=True)
    assert [panel.shares_legend for panel in outcome.delivered.subject.panels] == [True, False]
    assert sorted(words(outcome, "legend-title")) == ["Smoker", "Treated"]


def test_a_filter_on_another_column_does_not_take_a_groups_colour():
    confined = ({"chart": SCATTER, "data": {"where": {x: "Yes"}}} for x in ("smoker", "treated"))
    outcome = of_people({"chart": SCATTER | {"group": "smoker"}}, *confined, sharedLegend=True)
    _, smokers, treated = (x.subject.spec.chart.colors for x in outcome.delivered.subject.panels)
    assert (treated, smokers != treated) == ("#6b6b6b", True)


@pytest.mark.parametrize(
    ("given", "field"),
    [({"chart": {"yScale": "log"}}, "chart.yScale"), ({"data": {"where": {"a": 1}}}, "data.where")],
)
def test_an_option_that_no_panel_would_follow_is_refused(given, field):
    with pytest.raises(Refusal) as refusal:
        check_request(FigureRequest.parse({"panels": [FIT]} | given))
    assert refusal.value.field == field


def test_each_panels_caveats_reach_the_figure():
    panels = [FIT, chart(DOSED, type="box", x="arm", y="mass_g")]
    [caveat] = make_figure(FigureRequest.parse({"panels": panels})).delivered.evidence.caveats
    assert (caveat.kind, caveat.count, caveat.text[:9]) == ("left_out", 2, "Panel b: ")


def test_a_panels_question_is_answered_in_that_panel():
    studies = rows(
        Study=list("XYZ"),
        Estimate=[1, 1.01, 0.99],
        lower=[0.98, 0.98, 0.97],
        upper=[1.02, 1.04, 1.01],
    )
    forest = chart(
        studies, type="forest", y="Study", x="Estimate", lower="lower", upper="upper", pool="fixed"
    )
    request = FigureRequest.parse({"panels": [FIT, forest], "column": "double"})
    with pytest.raises(Question, match="Panel b") as question:
        check_request(request)
    specs = [check_request(answered(request, x.change)) for x in question.value.answers]
    assert {spec.panels[1].chart.effect for spec in specs} == {"ratio", "difference"}
