"""A stored version's record, cut down for outsiders."""

from typing import TYPE_CHECKING

from figures.core.delivery.sidecar import Sidecar
from figures.core.spec.request import FigureRequest
from figures.models import FigureSpec

if TYPE_CHECKING:
    from figures.core.delivery.redaction import Outgoing

_OPENING = 40  # A title may cut its sentence short.


def outgoing_of(version: FigureSpec) -> "Outgoing":
    """Made when it is asked for, so that it serves whichever release stored the version."""
    from figures.core.delivery.redaction import outgoing
    from figures.core.tables import TableFile

    rows = version.files.select_related("file")
    sidecar = Sidecar.model_validate_json(rows.get(kind="sidecar").file.read())
    inputs = {
        row.kind.partition(".")[2] or "data": TableFile(row.name, row.file.read())
        for row in rows.filter(kind__startswith="input").order_by("kind")
    }
    return outgoing(sidecar, FigureRequest.parse(sidecar.request), inputs)


def is_named_after_sentence(version: FigureSpec) -> bool:
    """Whether its title quotes a sentence about a table, which may say who is left out."""
    if version.chart_type in ("diagram", "illustration"):  # Their sentence is what is drawn.
        return False
    spec = version.spec or {}
    parts = [spec, *spec.get("panels", [])]
    prompts = [version.request.prompt, *(part.get("prompt", "") for part in parts)]
    openings = [" ".join(prompt.split())[:_OPENING] for prompt in prompts]
    return any(opening and opening in version.title for opening in openings)
