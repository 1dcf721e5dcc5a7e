"""What a model's reply may and may not do to a request."""

import json

import pytest

from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from figures.core.writer.assignment import Assignment
from proofplate.errors import Refusal
from proofplate.providers.protocols import TextResult
from tests.figures.samples import SCATTER, TERNS

CHART = {"data": {"file": "t.csv"}, "chart": SCATTER}
FLOW = {"prompt": "A flowchart of how 40 samples are collected and then frozen"}


class Stubborn:
    def __init__(self, reply):
        self.reply = reply if isinstance(reply, str) else json.dumps(reply)

    def write(self, request):
        return TextResult(text=self.reply, model="stubborn")


def written(reply, feedback="do better", asked=CHART):
    inputs = {"data": TableFile("t.csv", TERNS)} if "data" in asked else {}
    assignment = Assignment(FigureRequest.parse(asked), inputs, feedback)
    return assignment.result(assignment.loop(Stubborn(reply)).run())


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ({"data": {"rows": [{"a": 1}]}}, "may not set data"),
        ({"inputImagePath": "a.png"}, "may not set inputImagePath"),
        ({"qa": {"enabled": False}}, "may not set qa"),
        ({"preferredEngine": "image"}, "may not set preferredEngine"),
        ({"diagram": {"template": "consort"}}, "may not set diagram"),
        ({"chart": {"referenceLines": [{"y": 110}]}}, "number 110"),
        ({"chart": {"referenceLines": [{"y": "110"}]}}, "number 110"),
        ({"chart": {"title": "Terns (n=12)"}}, "number 12"),
        ({"chart": {"title": "Terns differ, p < .05"}}, "number 0.05"),
        ({"chart": {"y": "clutch", "yLabel": "Clutch (kg)"}}, "unit “kg”"),
        ({"chart": {"y": "clutch", "yLabel": "Clutch in grams"}}, "unit “g”"),
        ({"chart": {"y": "clutch", "yLabel": "Clutch [stone]"}}, "unit “stone”"),
        ({"chart": {"title": "Clutch (kg) by colony"}}, "unit “kg”"),
        ({"chart": {"legendTitle": "Clutch (kg)"}}, "unit “kg”"),
        ({"chart": {"effect": "ratio"}}, "did not say ratio"),
        ({"chart": {"type": "pie"}}, "chart.type"),
        ({"chart": "scatter"}, "JSON object"),
        ({"chart": SCATTER}, "changes nothing"),
        ({"chart": {"title": "a\0b"}}, "null character"),
        ("I would be glad to help!", "no JSON"),
        ('{"heightMm": NaN}', "no JSON"),
        ('{"chart": {"title": "\\ud800"}}', "no JSON"),
        ("{'chart': {'title': b'x'}}", "no JSON"),
    ],
)
def test_a_reply_that_oversteps_is_never_used(reply, complaint):
    with pytest.raises(Refusal, match=complaint):
        written(reply)


def test_a_number_or_unit_that_the_user_gave_may_be_quoted():
    changes = {"referenceLines": [{"y": 110}], "yLabel": "Weight (g)", "group": None}
    chart = written({"chart": changes}, "mark 110, say weight in grams, one colour").chart
    assert (chart.reference_lines[0].y, chart.y_label, chart.group) == (110, "Weight (g)", None)


def test_a_model_may_total_and_sort_and_the_old_types_options_go():
    asked = CHART | {"chart": SCATTER | {"fit": "linear"}}
    changes = {"type": "bar", "x": "colony", "group": None, "aggregate": "sum", "sort": "ascending"}
    chart = written({"chart": changes}, "add them up for each colony", asked).chart
    assert (chart.aggregate, chart.sort, chart.fit) == ("sum", "ascending", None)


def test_a_field_of_the_request_outranks_the_models_reading_of_its_prompt():
    asked = {"prompt": "Are big birds heavy?", "data": CHART["data"], "journal": "cell"}
    assert written({"journal": "nature", "chart": SCATTER}, "", asked).journal == "cell"


def test_a_model_may_spell_out_a_flow_but_neither_count_it_nor_reword_one():
    source = "flowchart LR\n  A1[Collect 40 samples] --> A2[Freeze]"
    request = written({"diagram": {"source": source}}, "", FLOW)
    assert request.diagram.source == source
    with pytest.raises(Refusal, match="number 38"):
        written({"diagram": {"source": source + " --> A3[38 left]"}}, "", FLOW)
    with pytest.raises(Refusal, match="what a diagram says"):
        written({"diagram": {"source": "flowchart LR\n A --> B"}}, asked=request.as_given())


def test_a_map_is_written_from_its_own_keys():
    rows = [{"e": 10, "n": 50, "depth_km": 3}, {"e": 12, "n": 52, "depth_km": 9}]
    asked = {"prompt": "Map where it shook", "data": {"rows": rows}}
    reply = {"map": {"type": "points", "lon": "e", "lat": "n", "color": "depth_km"}}
    assignment = Assignment(FigureRequest.parse(asked), {})
    assert assignment.result(assignment.loop(Stubborn(reply)).run()).map.lon == "e"
