"""Estimates that are printed on the plot: each has its own words, numbers and series."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from figures.core.graphics.text import markup
from figures.core.kinds.chart.fidelity.printed import states_p
from figures.core.kinds.chart.fidelity.tracing import Untrue
from figures.core.scene.model import Text

if TYPE_CHECKING:
    from figures.core.kinds.chart.fidelity.frame import ReadFrame

_PLACES = {
    "#": r"([-+]?(?:[\d,]+(?:\.(\d+))?)?)(?:×?10\^\{(-?\d+)\})?",
    "@": r"(P[=<>][\d.]+)()()",
}
_PRECISION = 1e-4
"""To which two searches for the same fit agree."""


class Expected(NamedTuple):
    series: str
    """Its name as markup; empty if the words themselves say whose it is."""
    words: str
    """Plain text, with `{#}` for each number and `{@}` for a P value."""
    values: Sequence[float]
    lead: str = ""
    """Names that go before the words, and are taken as they are."""


def with_interval(words: str, values: Sequence[float]) -> tuple[str, Sequence[float]]:
    """`words` and the estimate's place in them, then its limits if it has any."""
    if np.isfinite(values).all():
        return f"{words} (95% CI {{#}} to {{#}})", values
    return words, values[:1]


def check_readouts(frame: "ReadFrame") -> None:
    texts, lines = (frame.scene.find(Text, "readout", *more) for more in ([], ["legend-label"]))
    for series, words, values, lead in frame.readouts:
        name = markup.plain(series)
        for text in texts:
            owner = _name_over(text, lines)
            said = f"{name}: " if name and owner is None else lead
            if owner in (None, markup.squeezed(name)) and states(text, words, values, said):
                texts.remove(text)
                break
        else:
            true = re.sub(r"\{[#@]\}", "%.4g", words.replace("%", "%%")) % tuple(values)
            message = f"The plot does not state what the table gives{f' for “{name}”' * bool(name)}"
            raise Untrue(
                f"{message}: {lead}{true}.", [x.box for x in texts] or [frame.tracer.frame]
            )
        frame.tracer.checked["printed estimate"] += 1
    if texts:
        raise Untrue(f"“{texts[0].words}” is printed, and is not asked for.", [texts[0].box])


def states(text: Text, words: str, values: Sequence[float], lead: str = "") -> bool:
    parts = re.split(r"\{([#@])\}", _bare(words))
    parts[0] = _bare(lead) + parts[0]
    pattern = "".join(_PLACES[x] if at % 2 else _literally(x) for at, x in enumerate(parts))
    if not (found := re.fullmatch(pattern, _bare(text.with_powers))):
        return False
    said = [found.groups()[3 * at : 3 * at + 3] for at in range(len(values))]
    return all(_is(value, *each) for value, each in zip(values, said, strict=True))


def _bare(text: str) -> str:
    return markup.squeezed(text).replace("−", "-")


def _literally(words: str) -> str:
    """Any of them may be raised, as in a name or a unit."""
    return r"(?:\^\{|\})*".join(["", *map(re.escape, words), ""]) if words else ""


def _is(value: float, digits: str, decimals: str | None, power: str | None) -> bool:
    if digits.startswith("P"):
        return states_p(digits, "", (value * (1 - _PRECISION), value * (1 + _PRECISION)))
    if not (digits.strip("+-") or power):
        return False
    mantissa = digits.replace(",", "") + "1" * (not digits.strip("+-"))
    slack = 0.5 * 10.0 ** (int(power or 0) - len(decimals or "")) + abs(value) * _PRECISION
    return abs(float(f"{mantissa}e{power or 0}") - value) <= slack


def _name_over(text: Text, others: list[Text]) -> str | None:
    """In a legend, an estimate stands right under its series' name or under another estimate."""
    size, box = text.runs[0].size, text.box
    for other in others:
        is_above = other.box.top < box.top and abs(box.top - other.box.bottom) < size * 0.7
        if is_above and abs(other.box.left - box.left) < size / 2:
            is_name = other.role == "legend-label"
            return markup.squeezed(other.words) if is_name else _name_over(other, others)
    return None
