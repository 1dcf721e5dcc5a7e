"""Whether the label of an axis or a key states the unit of what it shows."""

import re
import shlex
from collections.abc import Sequence

from figures.core.graphics.axes.title import Title
from figures.core.graphics.geometry import Box
from figures.core.graphics.text import markup
from figures.core.qa.check import Finding, combined, failed, passed


def stated_unit(name: str, title: Title, label: str, boxes: Sequence[Box]) -> Finding | None:
    """`label` is what the picture says. None if there is neither a unit nor a reason for none."""
    unit = markup.plain(title.unit or "")
    if title.other_unit:
        message = f"The {name} is labelled in {unit}, but its values are in {title.other_unit}."
        return failed(message, boxes)
    if unit and not _states(label, unit):
        return failed(f"The {name} does not show its unit, {unit}.", boxes)
    if unit or title.exemption:
        return passed(f"{name}, {unit or f'none needed ({title.exemption})'}")
    return None


def how_to_supply(title: Title) -> str:
    return (
        f'Supply it as data.units {{"{title.subject}": "…"}} '
        f'(--unit {shlex.quote(title.subject)}=…), or declare it "unitless".'
    )


def all_units(findings: list[Finding]) -> Finding:
    messages = dict.fromkeys(each.message for each in findings)
    return combined(findings, passed(f"On the {'; '.join(messages)}."))


def _states(label: str, unit: str) -> bool:
    """Whether the unit stands whole in the label: neither "mass" nor "(km)" states "m"."""
    letters = r"\s*".join(map(re.escape, markup.squeezed(unit)))
    return bool(re.search(rf"(?:^|[\s(\[]){letters}(?:[)\]]|$)", label))
