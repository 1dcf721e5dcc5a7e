"""A drawn figure's caption and alt text: the request's own, or else drafted for its kind."""

import logging
from dataclasses import dataclass, replace
from typing import Any

from figures.core.captions.agreement.record import Drafted, Part, parts_of
from figures.core.evidence import Evidence
from figures.core.graphics.text.prose import (
    DISCLOSURE,
    GAP,
    LONGEST_CAPTION,
    Draft,
    opening,
    paragraph,
    readable,
    shortened,
)
from figures.core.qa.subject import Subject
from figures.core.tables.caveats import StatedCaveat

logger = logging.getLogger(__name__)

_MOST_LABELS = 300


@dataclass(frozen=True)
class Wording:
    caption: str
    alt_text: str


def wording_for(subject: Subject, evidence: Evidence) -> Wording:
    drafted = _drafted_safely(subject, evidence)
    caption, alt_text = paragraph([drafted.title, *drafted.details]), paragraph(drafted.alt_text)
    return Wording(
        subject.spec.caption or shortened(caption, LONGEST_CAPTION - 1),
        subject.spec.alt_text or shortened(alt_text, LONGEST_CAPTION - 1),
    )


def drafts_of(subject: Any) -> list[Drafted]:
    """For the figure, or for each of its panels, as if nobody had worded it."""
    if subject.kind != "panels":
        return [_for_the_record(subject, "")]
    return [_for_the_record(part.drawing.subject, part.member.letter) for part in subject.parts]


def parts_shown(subject: Subject) -> list[Part]:
    fields = {"caption": True, "alt_text": True, "chart": True}
    spec = subject.spec.model_dump(mode="json", include={**fields, "panels": {"__all__": fields}})
    return parts_of(drafts_of(subject), subject.evidence.statistics, spec)


def _for_the_record(subject: Subject, letter: str) -> Drafted:
    draft, caveats = _drafted_safely(subject, subject.evidence), subject.evidence.caveats
    labels = [text for _, text in subject.labels.values()]
    labels = subject.meant_texts if subject.kind == "diagram" else [*labels, *subject.units]
    return Drafted(
        letter=letter,
        kind=subject.kind,
        caption=shortened(paragraph([draft.title, *draft.details]), LONGEST_CAPTION - 1),
        alt_text=shortened(paragraph(draft.alt_text), LONGEST_CAPTION - 1),
        labels=[readable(label.replace("\n", " ")) for label in labels[:_MOST_LABELS] if label],
        caveats=[StatedCaveat(kind=x.kind, text=x.text, count=x.count) for x in caveats],
    )


def _drafted_safely(subject: Subject, evidence: Evidence) -> Draft:
    try:
        return _drafted(subject, evidence)
    except Exception:
        # A fault in our prose must not cost the figure.
        logger.exception("A caption could not be drafted")
        return Draft("")


def _drafted(subject: Any, evidence: Evidence) -> Draft:
    """Each kind's module is loaded only for a figure of that kind, as its engine is."""
    match subject.kind:
        case "chart":
            from figures.core.kinds.chart.caption.draft import draft_chart

            return draft_chart(subject, evidence)
        case "diagram":
            from figures.core.kinds.diagram.caption import draft_diagram

            return draft_diagram(subject)
        case "map":
            from figures.core.kinds.map.caption import draft_map

            return draft_map(subject, evidence)
        case "panels":
            from figures.core.kinds.panels.caption import draft_panels

            return draft_panels(subject, _as_panel)
        case "illustration":
            return _illustration(subject, evidence)
    return _upload(subject, evidence)


def _as_panel(subject: Subject, evidence: Evidence) -> Draft:
    """The panel's own words, where it has some. They cannot hide that a model made it."""
    draft, spec = _drafted(subject, evidence), subject.spec
    if spec.caption:
        is_silent = evidence.generation is not None and DISCLOSURE not in spec.caption
        details = [f"The image is {DISCLOSURE}"] if is_silent else []
        draft = replace(draft, title=spec.caption, details=details)
    return replace(draft, alt_text=[spec.alt_text]) if spec.alt_text else draft


def _illustration(subject: Subject, evidence: Evidence) -> Draft:
    record, prompt = evidence.generation or {}, shortened(subject.spec.prompt, 400).rstrip(".")
    model = (record.get("generator") or {}).get("model")
    maker = f" by {model}" if model else ""
    how = f"The image is {DISCLOSURE}{maker}, from this description, and shows no measured data"
    if record.get("isPractice"):
        how = f"This is a practice picture, which stands in for an {DISCLOSURE} one"
    return Draft(
        opening(prompt), [how], [f"{DISCLOSURE} illustration, made from the words: {prompt}"]
    )


def _upload(subject: Subject, evidence: Evidence) -> Draft:
    """We cannot see what a picture shows, and say no more than we know."""
    name = f"{DISCLOSURE} image" if evidence.generation is not None else "Image"
    gap = f"{name} {GAP}"
    return Draft(gap, [], [f"{name}: {subject.spec.caption}" if subject.spec.caption else name])
