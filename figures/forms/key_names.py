"""Messages name the keys of a request. A page calls each by the label of its field."""

import re
from typing import Any

from django.utils.translation import gettext as _

from figures.forms.chart_fields import chart_sections
from figures.forms.map_fields import map_sections
from figures.forms.reading_fields import reading_fields

# Not one that is quoted, which is the user's own text.
_KEY = re.compile(r"(?<![\w'\"“./])`?((?:data|chart|map)\.[a-zA-Z]+)\b`?")


def plainly(message: str) -> str:
    """A key that has no field stays, since it is reached by editing the request as JSON."""
    if not _KEY.search(message):
        return message
    labels = _labels()
    return _KEY.sub(lambda m: f"“{labels[m[1]]}”" if m[1] in labels else m[0], message)


def _labels() -> dict[str, Any]:
    sections = [*chart_sections([]).values(), *map_sections([], has_outlines=False).values()]
    return {
        **{name: field.label for section in sections for name, field in section.items()},
        **{f"data.{key}": field.label for key, field in reading_fields().items()},
        "data.where": _("Row filters"),
        "data.rename": _("New names"),
        "data.order": _("Order of values"),
        "data.units": _("Unit of …"),
        "chart.xRange": f"{_('X from')} / {_('X to')}",
        "chart.yRange": f"{_('Y from')} / {_('Y to')}",
        "map.geometry": _("Outlines"),
    }
