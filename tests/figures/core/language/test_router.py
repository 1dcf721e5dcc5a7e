import pytest

from figures.core.pipeline import make_figure
from figures.core.router import route
from figures.core.spec.request import FigureRequest
from proofplate.errors import Refusal

ROWS = {"data": {"rows": [{"a": 1}]}}


@pytest.mark.parametrize(
    ("request_", "kind", "style"),
    [
        (ROWS, "chart", "chart"),
        (ROWS | {"prompt": "Watercolour sales by year, as a heat map"}, "chart", "chart"),
        (ROWS | {"prompt": "Map of sites"}, "map", "map"),
        (ROWS | {"prompt": "Sales in watercolour style"}, "illustration", "chart"),
        (ROWS | {"prompt": "In watercolour style", "preferredEngine": "vector"}, "chart", "chart"),
        (ROWS | {"preferredEngine": "image"}, "illustration", "chart"),
        ({"prompt": "A -> B"}, "diagram", "diagram"),
        ({"prompt": "A photorealistic leaf"}, "illustration", "illustration"),
        ({"prompt": "A picture of a bar chart of sales"}, "chart", "chart"),
        ({"prompt": "A leaf", "inputImagePath": "a.png"}, "illustration", "illustration"),
        ({"figureStyle": "scientific_map"}, "map", "map"),
    ],
)
def test_the_router_prefers_vectors_and_infers_the_style(request_, kind, style):
    chosen = route(FigureRequest.parse(request_))
    assert (chosen.kind, chosen.style) == (kind, f"scientific_{style}")


@pytest.mark.parametrize(
    ("request_", "field"),
    [
        ({"prompt": "Our results"}, "data"),
        ({"prompt": "A bar chart of sales"}, "data"),
        ({"figureStyle": "scientific_chart", "diagram": {"source": "graph LR"}}, "figureStyle"),
        ({"map": {}, "diagram": {}}, "diagram"),
        (
            {"figureStyle": "scientific_illustration", "preferredEngine": "vector"},
            "preferredEngine",
        ),
    ],
)
def test_a_request_that_cannot_be_met_never_falls_back_to_an_image_model(request_, field):
    with pytest.raises(Refusal) as refusal:
        make_figure(FigureRequest.parse(request_))
    assert refusal.value.field == field
