"""One small figure from each engine, to show that its libraries, fonts and data are in place."""

from typing import Any

from figures.examples import example_request, example_table
from figures.export.bundle import bundle
from figures.pipeline import make_figure
from figures.spec.request import FigureRequest
from figures.tables import TableFile
from proofplate.errors import Refusal

_REQUESTS: dict[str, dict[str, Any]] = {
    "diagram": {"diagram": {"source": "flowchart LR\n  Make --> Check"}},
    "map": {
        "data": {"rows": [{"lon": 0, "lat": 51.5}, {"lon": 12.5, "lat": 41.9}]},
        "map": {"type": "points", "lon": "lon", "lat": "lat"},
    },
}


def draw_examples() -> str:
    outcomes = {"chart": make_figure(example_request(), {"data": TableFile(*example_table())})}
    outcomes |= {kind: make_figure(FigureRequest.parse(_REQUESTS[kind]), {}) for kind in _REQUESTS}
    for kind, outcome in outcomes.items():
        bundle(outcome)
        if outcome.delivered.report.verdict != "pass":
            advice = "Check PROOFPLATE_FONT_DIR, or install Proofplate again."
            raise Refusal(f"A {kind} that should pass its checks does not.", suggestion=advice)
    return "A chart, a diagram and a map were drawn, and pass their checks."
