"""Feedback such as "log y axis, legend below", as a change to a request."""

import re

from figures.router import route
from figures.spec.request import FigureRequest
from figures.tables import Table
from figures.words import settings
from figures.words.draft import GAP, Block, Draft
from figures.words.filters import read_filters
from figures.words.sentence import read_sentence
from figures.words.switches import read_switches
from proofplate.errors import Refusal

_BLOCKS: dict[str, Block] = {"charts": "chart", "maps": "map", "diagrams": "diagram"}
_FILLER = re.compile(
    r"(?i)\b(?:please|thanks|can|could|you|i|want|would|like|and|also|then|but|now|instead|the|an?"
    r"|it|this|them|make|put|move|place|use|using|add|show|draw|set|change|switch|turn|lay|out|go"
    r"|with|to|into|as|on|in|of|for|be|should|figure|chart|plot|map|diagram|layout|colou?rs?)\b"
    r"|[\W_]"
)
_EXAMPLES: dict[Block | None, str] = {
    "chart": '“log y axis”, “legend below”, “add a trend line”, “SEM error bars”, “title "…"”',
    "map": '“Robinson projection”, “legend below”, “colour by depth”, “no inset”, “title "…"”',
    "diagram": '“left to right”, “double column”, “for Nature”, “title "…"”',
}


def apply_feedback(request: FigureRequest, words: str, table: Table | None) -> FigureRequest:
    """All of the feedback is applied, or none. `table` is best given unfiltered."""
    request = read_sentence(request, table).request
    block = _BLOCKS.get(route(request).kind)
    draft = Draft(request, block or "diagram", table, words)
    if block:
        settings.read_wording(draft)
    settings.read_sheet(draft)
    if block == "chart":
        settings.read_axes(draft)
    if block:
        read_switches(draft)
    if block in {"chart", "map"}:
        settings.read_roles(draft)
        settings.read_colors(draft)
        settings.read_units(draft)
        read_filters(draft)

    clauses = [clause.strip(" .") for clause in re.split(f"[,;{GAP}]", draft.text)]
    unread = [clause for clause in clauses if _FILLER.sub("", clause)]
    if unread or not draft.changes:
        part, examples = next(iter(unread), words.strip()), _EXAMPLES.get(block, "“double column”")
        raise Refusal(
            f"“{part}” was not understood, so nothing was changed.",
            field="feedback",
            suggestion=f"Try {examples}; or edit the figure.",
        )
    return draft.result()
