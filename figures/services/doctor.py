from figures.core.examples.drawing import drawn_examples
from proofplate.errors import Refusal


def draw_examples() -> str:
    for kind, outcome in drawn_examples().items():
        if outcome.delivered.report.verdict != "pass":
            advice = "Check PROOFPLATE_FONT_DIR, or install Proofplate again."
            raise Refusal(f"A {kind} that should pass its checks does not.", suggestion=advice)
    return "A chart, a diagram and a map were drawn, and pass their checks."
