"""The name of an axis or a legend, with its unit."""

import re
from dataclasses import dataclass
from typing import Literal
from unicodedata import normalize

from figures.core.graphics.text.prose import readable, within_sentence

AxisKey = Literal["x", "y", "value"]


@dataclass(frozen=True)
class Title:
    """An axis's or a legend's name."""

    text: str = ""
    """With its unit; empty if nothing names it."""
    unit: str | None = None
    exemption: str | None = None
    """Why it needs no unit, such as "a count"."""
    subject: str = ""
    """The key of `data.units` that would give it a unit."""
    other_unit: str | None = None
    """The table's unit, where the label states a different one."""


def name_of(title: Title) -> str:
    """Without its unit, as it stands within a sentence."""
    text, unit = readable(title.text), re.escape(unit_of(title) or "")
    return within_sentence(re.sub(rf"\s*[(\[]{unit}[)\]]$", "", text) if unit else text)


def unit_of(title: Title) -> str | None:
    """As the label prints it: `Title.unit` may have lost its superscripts."""
    if not title.unit:
        return None
    text, unit = readable(title.text), readable(title.unit)
    printed = text[-len(unit) - 1 : -1]
    return printed if normalize("NFKC", printed) == normalize("NFKC", unit) else unit
