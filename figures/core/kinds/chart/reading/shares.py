"""A survival plot's y axis. Its label says whether the curves fall or rise, and to what scale."""

import re
from dataclasses import replace

from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.axes import number_axis
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.plot import Axis
from figures.core.kinds.chart.reading.logarithms import names_a_logarithm
from figures.core.tables import Column
from proofplate.errors import Refusal

_PER_CENT = re.compile(r"(?i)%|per ?cent")
_LEVEL = re.compile(r"\d+ ?% ?(CI|confidence)")
_NO_SHARE = re.compile(r"(?i)hazard(?! ratio)|^(number|no\.|count)\b|\bper \d|person.?years")
_SURELY_RISING = re.compile(
    r"(?i)cumulative (incidence|mortality|risk)|\b(1|one) ?([-−–]|minus) ?(surv|s\b|km|kaplan)"
)
_FALLING = re.compile(
    r"(?i)surviv(al|ing|ed|orship)|free|alive|living|remain|at risk|reliab|retention|\bstill\b"
    r"|\b(without|no|not|non|event.?less)\b|\bun\w+ed\b|\b(os|pfs|dfs|efs|rfs)\b"
)
_RISING = re.compile(
    r"(?i)inciden|mortalit|fail|risk|death|dead|died|dying|lethal|cumulative|relaps|recurr|progress"
    r"|\bevents?\b|\bwith\b|germinat|recover|discharg|infect|heal(ed|ing)|pregnan|conver|readmi"
)
_OF_ANY_CURVE = {"statu", "outco", "censo", "state", "indic"}


def share_axis(source: Source, event: Column) -> tuple[Axis, int, int]:
    """The axis, its value while nobody has had the event, and its value once everybody has."""
    chart, axis = source.chart, number_axis(source, "y", [], from_zero=True)
    label = markup.plain(chart.y_label or "")
    if _NO_SHARE.search(label) or names_a_logarithm(re.sub(r"(?i)log.?rank", "", label)):
        raise Refusal(
            f"The label reads {label!r}, but a survival chart shows a share of the subjects: those "
            "without the event, or those with it.",
            field="chart.yLabel",
            suggestion='Use a label such as "Survival (%)", or "Cumulative incidence (%)" for '
            "rising curves.",
        )
    is_rising = _rises(label, event, chart.event_value) if label else _is_titled_rising(chart.title)
    if chart.competing_values:
        if _FALLING.search(label) or re.search(r"(?i)kaplan|\bkm\b", label):
            raise Refusal(
                f"The label reads {label!r}, but with a competing event the curves show cumulative "
                "incidence.",
                field="chart.yLabel",
                suggestion="Leave out the label, or chart.competingValue.",
            )
        is_rising = True
    stated = _LEVEL.sub("", f"{label} {source.spec.data.units.get('y', '')}")
    is_wide = max(end or 0 for end in axis.range) >= 2
    if _PER_CENT.search(stated) or is_wide:
        usual, whole = "Cumulative incidence" if is_rising else "Survival", 100
        title = source.titles.computed("y", usual, "a probability")
        has_sign = _PER_CENT.search(_LEVEL.sub("", title.text))
        title = title if has_sign else replace(title, text=f"{title.text} (%)")
        axis = replace(axis, title=title, whole_numbers=False, steps=(20, 25, 50))
    else:
        usual, whole = "Cumulative incidence" if is_rising else "Survival probability", 1
        title = source.titles.computed("y", usual, "a probability")
        axis = replace(axis, title=title, whole_numbers=False, steps=(0.2, 0.25, 0.5))
    if is_rising and not chart.competing_values:
        source.notes.append("The curves rise, as their name asks: they are one minus survival.")
    if is_rising:
        return replace(axis, steps=()), 0, whole
    return axis, whole, 0


def _rises(label: str, event: Column, value: object) -> bool:
    if _SURELY_RISING.search(label):
        return True
    if _FALLING.search(label):
        return False
    # "Hatched (%)" beside an event column "hatched" counts the events.
    named = _stems(f"{event.label} {value if isinstance(value, str) else ''}") - _OF_ANY_CURVE
    return bool(_RISING.search(label) or _stems(label) & named)


def _is_titled_rising(title: str | None) -> bool:
    text = markup.plain(title or "")
    return bool(re.search(r"(?i)cumulative (incidence|mortality|risk)", text))


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W\d_]{5,}", text.casefold())}
