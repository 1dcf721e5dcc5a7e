"""Keeps an author's words with a figure that changes: its panels' letters, and what is vouched."""

import json
from collections.abc import Sequence
from uuid import UUID

from figures.core.captions.agreement import letters
from figures.core.captions.agreement.record import Drafted, Part, parts_of
from figures.core.captions.agreement.review import markers_in
from figures.core.kinds.panels.letters import lettering_of
from figures.core.spec.request import FigureRequest, Panel
from figures.core.spec.response import Statistic
from figures.models import FigureSpec


def stored_parts(version: FigureSpec) -> list[Part]:
    """What a drawn version shows. Empty if it has not been drawn."""
    if not (sidecar := version.sidecar):
        return []
    drafts = [Drafted.model_validate(each) for each in sidecar.get("drafts", [])]
    statistics = [Statistic.model_validate(each) for each in sidecar["statistics"]]
    return parts_of(drafts or _drafts_from_caption(version), statistics, sidecar["spec"])


def _drafts_from_caption(version: FigureSpec) -> list[Drafted]:
    """For a sidecar that has no drafts."""
    assert version.sidecar
    spec = version.sidecar["spec"]
    text = "" if spec.get("caption") else version.sidecar.get("caption", "")

    def kind(of: dict[str, object]) -> str:
        return str(of.get("figureStyle") or "").removeprefix("scientific_")

    if not (panels := spec.get("panels")):
        return [Drafted(kind=kind(spec), caption=text)]
    passages = list(letters.sections(text, letters.markers(text, len(panels))))
    return [
        Drafted(
            letter=lettering_of(spec.get("journal")).letter(place),
            kind=kind(panel),
            caption="".join(
                text[x.start : x.end]
                for x in passages
                if x.marker and place in x.marker.places and not panel.get("caption")
            ),
        )
        for place, panel in enumerate(panels)
    ]


def panel_moves(base: FigureSpec, request: FigureRequest) -> dict[int, int | None]:
    """Where each panel of the version is in the request, or None if it is gone."""
    before, after = base.request.panels, request.panels
    named = [panel.version for panel in [*before, *after] if panel.version]
    versions = FigureSpec.objects.of_team(base.figure.team).filter(pk__in=named)
    figure_of: dict[UUID, UUID] = dict(versions.values_list("pk", "figure_id"))

    def exactly(panel: Panel) -> object:
        return json.dumps(panel.as_given() | {"caption": "", "altText": ""}, sort_keys=True)

    def by_subject(panel: Panel) -> object:
        if panel.version or panel.image:
            return figure_of.get(panel.version) if panel.version else panel.image
        return panel.chart.type, panel.chart.x, panel.chart.y, panel.prompt, bool(panel.diagram)

    moves: dict[int, int | None] = {}
    for identity in (exactly, by_subject):
        for old, panel in enumerate(before):
            alike = [new for new, each in enumerate(after) if identity(each) == identity(panel)]
            if old not in moves and (free := [x for x in alike if x not in moves.values()]):
                moves[old] = old if old in free else free[0]
    # What is left was edited where it stands, unless a stored figure or picture took its place.
    left = [
        new for new in range(len(after)) if new not in moves.values() and _is_inline(after[new])
    ]
    for old, panel in enumerate(before):
        if old not in moves:
            moves[old] = left.pop(0) if left and _is_inline(panel) else None
    return moves


def _is_inline(panel: Panel) -> bool:
    return not (panel.version or panel.image)


def followed(text: str, base: FigureSpec, request: FigureRequest) -> str:
    """A text written for the version, with the letters that the request gives its panels."""
    if not (text and base.request.panels and request.panels):
        return text
    moves, capitals = panel_moves(base, request), lettering_of(request.journal).capitals
    is_still = all(old == new for old, new in moves.items())
    if is_still and capitals == lettering_of(base.request.journal).capitals:
        return text
    parts = stored_parts(base)
    found = markers_in(text, parts) if parts else letters.markers(text, len(moves))
    # If its letters were wrong, the panels may have been moved to suit them.
    if parts and _is_out_of_step(text, found, parts):
        moves = {}
    return letters.relettered(text, found, moves, capitals=capitals)


def _is_out_of_step(text: str, found: Sequence[letters.Marker], parts: Sequence[Part]) -> bool:
    is_beyond = any(place >= len(parts) for marker in found for place in marker.places)
    return is_beyond or bool(letters.described(text, found, parts))


def with_words_following(base: FigureSpec, request: FigureRequest) -> FigureRequest:
    """Words that come with the change are left as they are, since they were written for it."""
    kept = [
        key
        for key in ("caption", "alt_text")
        if getattr(request, key) == getattr(base.request, key)
    ]
    changes: dict[str, object] = {x: followed(getattr(request, x), base, request) for x in kept}
    is_kept = request.qa.vouch_for and request.qa.vouch_for == base.request.qa.vouch_for
    if is_kept and _tables(request) != _tables(base.request):
        # The author vouched for results of other data.
        changes["qa"] = request.qa.model_copy(update={"vouch_for": []})
    return request.model_copy(update=changes)


def _tables(request: FigureRequest) -> set[str]:
    panels = (str(x.version) + x.data.model_dump_json() for x in request.panels)
    return {request.data.model_dump_json(), *panels}


def parts_as_they_were(base: FigureSpec, version: FigureSpec) -> list[Part | None]:
    """For each part of the version, the same part of an earlier one."""
    parts, count = stored_parts(base), len(version.request.panels)
    if not parts or bool(count) != bool(base.request.panels):
        return []
    if not count:
        return [parts[0]]
    sources = {new: old for old, new in panel_moves(base, version.request).items()}
    return [parts[sources[place]] if place in sources else None for place in range(count)]
