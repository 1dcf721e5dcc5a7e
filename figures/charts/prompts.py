"""What a prompt such as "A box plot of mass by island" plainly asks for."""

import re

from figures.spec.chart import Chart, ChartType
from figures.tables import Column, Table

RELATION = re.compile(
    r"(?:^|\b(?:chart|plot|graph|figure|heatmap) (?:of|showing|comparing) |^(?:plot|show|draw) )"
    r"(?:the )?(?P<y>(?:(?!\b(?:chart|plot|graph|figure|heatmap)\b)[^.,;:]){2,60}?)"
    r" (?:against|versus|vs\.?|by|over|as a function of) (?P<x>[^.,;:]{2,60}?)"
    r"(?= (?:for|by|with|across|from|at|grouped)\b|[.,;:]|$)",
    re.IGNORECASE,
)
_TYPES: dict[ChartType, str] = {
    "line": "line (?:chart|graph|plot)",
    "scatter": "scatter(?: ?plot| chart| graph)",
    "bar": "(?:bar|column) ?(?:chart|graph|plot)",
    "histogram": "histogram",
    "box": "box(?:[ -]and[ -]whiskers?)? ?plot",
    "violin": "violin(?: ?plot| chart)",
    "heatmap": "heat ?map",
    "paired": "(?:paired|before[ -]and[ -]after) (?:dot )?(?:plot|chart)",
    "survival": "kaplan[ –-]meier|survival (?:curve|plot)",
    "forest": "forest ?plot",
    "volcano": "volcano ?plot",
}


def prompted_type(prompt: str) -> ChartType | None:
    """None if it names several, as in "a box plot, not a bar chart"."""
    named = [kind for kind, words in _TYPES.items() if re.search(rf"(?i)\b(?:{words})s?\b", prompt)]
    return named[0] if len(named) == 1 else None


def with_prompted_columns(chart: Chart, prompt: str, table: Table) -> Chart:
    if chart.x or chart.y or chart.type in {"heatmap", "survival", "forest", "volcano"}:
        return chart
    x = y = None
    if chart.type == "histogram":
        x = next((c for c in _mentioned(prompt, table) if not c.holds_names), None)
    elif relation := RELATION.search(prompt):
        y = next((c for c in _mentioned(relation["y"], table) if not c.holds_names), None)
        x = next((c for c in _mentioned(relation["x"], table) if y and c is not y), None)
    if x is None:
        return chart
    groups = [c.name for c in _mentioned(prompt, table) if c.holds_names and c is not x]
    group = chart.group or next(iter(groups), None)
    return chart.model_copy(update={"x": x.name, "y": y and y.name, "group": group})


def _mentioned(text: str, table: Table) -> list[Column]:
    """In the order that the text names them. A name as short as "a" may be just a word."""
    words = _spaced(text)
    found = [
        (words.index(name), -len(name), index)
        for index, column in enumerate(table.columns)
        for name in map(_spaced, (column.label, column.name))
        if len(name.strip()) > 1 and name in words
    ]
    return [table.columns[index] for *_, index in sorted(found)]


def _spaced(text: str) -> str:
    return re.sub(r"[\W_]+", " ", f" {text.casefold()} ")
