"""Bringing the numbers and letters in an author's own words up to date."""

from dataclasses import dataclass
from uuid import UUID

from django.utils.translation import gettext as _

from figures.core.captions.agreement.omissions import omissions
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.review import OwnText, own_texts
from figures.core.captions.agreement.updating import completed, updated
from figures.core.spec.request import FigureRequest
from figures.models import Figure, FigureSpec
from figures.services.caption_carryover import parts_as_they_were, stored_parts
from figures.services.figures import edit_figure
from proofplate.errors import Refusal
from proofplate.teams.access import require_role
from proofplate.teams.models import Role, User

_MOST_LOOKED_BACK = 30


@dataclass(frozen=True)
class Update:
    own: OwnText
    text: str
    additions: list[str]
    """The sentences that it lacks."""

    @property
    def changes_it(self) -> bool:
        return self.text != self.own.text


def updates_for(version: FigureSpec) -> list[Update]:
    """For each of its own texts that is out of date, or is silent on something."""
    spec = version.spec or {}
    if not any(x.get("caption") or x.get("altText") for x in [spec, *spec.get("panels", [])]):
        return []
    updates, earlier = [], _when_written(version)
    for own in own_texts(spec["caption"], spec["altText"], stored_parts(version)):
        was = earlier if own.panel is None else earlier[own.panel : own.panel + 1]
        text = updated(own.text, own.parts, was)
        lacking = omissions(text, own.parts) if own.key == "caption" else ()
        updates.append(Update(own, text, list(dict.fromkeys(each.text for each in lacking))))
    return [each for each in updates if each.changes_it or each.additions]


def update_caption(
    actor: User, figure: Figure, *, based_on: UUID, add_missing: bool = False
) -> FigureSpec:
    """Add a version whose own words state the figure's numbers and letters."""
    require_role(actor, figure.team, Role.EDITOR)
    current = figure.current_version
    given, is_changed = current.request.as_given(), False
    for update in updates_for(current):
        own, text = update.own, update.text
        text = completed(text, own.parts) if add_missing and update.additions else text
        (given if own.panel is None else given["panels"][own.panel])[own.key] = text
        is_changed |= text != own.text
    if not is_changed and based_on == current.pk:
        raise nothing_to_update(current)
    return edit_figure(actor, figure, FigureRequest.parse(given), based_on=based_on)


def unchecked_words(version: FigureSpec) -> list[str]:
    """The results in its own words that the figure does not show, and nobody has vouched for."""
    return list(dict.fromkeys((version.sidecar or {}).get("uncheckedWords", [])))


def vouch_for_caption(actor: User, figure: Figure, *, based_on: UUID) -> FigureSpec:
    """Add a version whose author answers for those results."""
    require_role(actor, figure.team, Role.EDITOR)
    current = figure.current_version
    if not (words := unchecked_words(current)) and based_on == current.pk:
        raise Refusal(_("Nothing in the caption needs to be vouched for."), code="conflict")
    given = current.request.as_given()
    given["qa"] = given.get("qa", {}) | {"vouchFor": [*current.request.qa.vouch_for, *words]}
    return edit_figure(actor, figure, FigureRequest.parse(given), based_on=based_on)


def nothing_to_update(version: FigureSpec) -> Refusal:
    if not version.result:
        return Refusal(_("The figure has not been drawn yet."), code="conflict")
    return Refusal(
        _("Nothing in the caption can be brought up to date."),
        code="conflict",
        suggestion=_("If it still disagrees with the figure, edit it, or empty it for a draft."),
    )


def _when_written(version: FigureSpec) -> list[Part | None]:
    """The figure as it last was when its words agreed with it, or were drafted."""
    earlier = version.figure.versions.filter(number__lt=version.number).exclude(verdict="")
    found = None
    for each in earlier.defer("request_json").order_by("-number")[:_MOST_LOOKED_BACK]:
        found, made = each, (each.result or {})["metadata"]
        is_stale = any(
            x["id"] == "caption_agrees" and x["status"] == "fail" for x in made["checks"]
        )
        if not is_stale and made.get("caption") != (version.result or {})["metadata"].get(
            "caption"
        ):
            break
        if not is_stale and made["statistics"] != (version.result or {})["metadata"]["statistics"]:
            break
    return parts_as_they_were(found, version) if found else []
