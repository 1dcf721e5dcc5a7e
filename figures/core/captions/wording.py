"""A drawn figure's caption and alt text: the request's own, or else drafted for its kind."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Protocol

from figures.core.captions.agreement.record import Drafted, Part, parts_of
from figures.core.captions.selection import filter_sentence, kept_values
from figures.core.captions.shown import Shown
from figures.core.evidence import Evidence
from figures.core.graphics.text.prose import LONGEST_CAPTION, Draft, paragraph, readable, sentence
from figures.core.spec.normalised import Spec
from figures.core.tables.caveats import StatedCaveat
from proofplate.wording import shortened

logger = logging.getLogger(__name__)

_MOST_LABELS = 300
_MOST_STORED = 400
"""Values of one figure, in its sidecar. The check itself has them all."""


class Captioned(Protocol):
    """What the `Subject` of each kind of figure offers its caption."""

    kind: ClassVar[str]

    @property
    def spec(self) -> Spec: ...
    @property
    def evidence(self) -> Evidence: ...
    @property
    def caption_labels(self) -> list[str]: ...
    @property
    def lettered(self) -> Sequence[tuple[str, "Captioned"]]: ...
    def draft(self) -> Draft: ...
    def shown(self, most: int | None = None) -> list[Shown]: ...


@dataclass(frozen=True)
class Wording:
    caption: str
    alt_text: str


def wording_for(subject: Captioned) -> Wording:
    drafted = _drafted(subject)
    return Wording(
        subject.spec.caption or drafted.caption, subject.spec.alt_text or drafted.alt_text
    )


def drafts_of(subject: Captioned, most: int | None = _MOST_STORED) -> list[Drafted]:
    """For the figure, or for each of its panels, as if nobody had worded it."""
    return [_for_the_record(each, letter, most) for letter, each in subject.lettered]


def parts_shown(subject: Captioned) -> list[Part]:
    fields = {"caption": True, "alt_text": True, "chart": True}
    spec = subject.spec.model_dump(mode="json", include={**fields, "panels": {"__all__": fields}})
    parts = parts_of(drafts_of(subject, None), subject.evidence.statistics, spec)
    return [
        replace(part, filtered={name: values() for name, values in each.evidence.filtered.items()})
        for part, (_, each) in zip(parts, subject.lettered, strict=True)
    ]


def _for_the_record(subject: Captioned, letter: str, most: int | None) -> Drafted:
    drafted, data, evidence = _drafted(subject), subject.spec.data, subject.evidence
    labels = filter(None, subject.caption_labels[:_MOST_LABELS])
    return Drafted(
        letter=letter,
        kind=subject.kind,
        caption=drafted.caption,
        alt_text=drafted.alt_text,
        labels=[readable(label.replace("\n", " ")) for label in labels],
        caveats=[StatedCaveat(kind=x.kind, text=x.text, count=x.count) for x in evidence.caveats],
        limit=sentence(filter_sentence(data, evidence.plotted)) if data.where else "",
        kept=kept_values(data, evidence.plotted),
        shown=subject.shown(most),
        groups={label: x.names for label, x in evidence.sampling.groups.items() if label},
    )


def _drafted(subject: Captioned) -> Wording:
    try:
        draft = subject.draft()
    except Exception:
        # A fault in our prose must not cost the figure.
        logger.exception("A caption could not be drafted")
        draft = Draft("")
    texts = paragraph([draft.title, *draft.details]), paragraph(draft.alt_text)
    return Wording(*(shortened(text, LONGEST_CAPTION - 1) for text in texts))
