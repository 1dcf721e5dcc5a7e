"""Brings the figure's values to the unit in which a caption gives an amount."""

import re
from collections.abc import Sequence

from figures.core.captions.agreement.reading import Amount
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.units import ratio
from figures.core.captions.shown import Value


def in_its_unit(values: Sequence[Value], amount: Amount, part: Part) -> list[Value]:
    factors = ((x, unit_factor(x, amount, part)) for x in values)
    return [x._replace(value=x.value * factor) for x, factor in factors if factor]


def unit_factor(value: Value, amount: Amount, part: Part) -> float | None:
    """What brings the value to the amount's unit. None if they are not of one kind."""
    if not amount.unit:
        return 1
    if amount.unit == "fold":
        return 1 if re.search("(?i)fold|relative", part.shown.measure.name) else None
    if value.unit:
        return ratio(value.unit, amount.unit) or (
            1 if "%" in value.unit and amount.unit == "%" else None
        )
    if amount.unit == "%":
        is_fraction = all(0 <= x.value <= 1 for x in part.named(value.quantity))
        return 100 if is_fraction and value.quantity != "pooled" else None
    # A sidecar of the first format has no units.
    return 1 if amount.quantity and not part.drafted.shown else None
