"""A drawn figure's caption and alt text: the request's own, or else drafted for its kind."""

import logging
from dataclasses import dataclass, replace
from importlib import import_module

from figures.captions.prose import Draft, opening, paragraph, shortened
from figures.engine import Evidence
from figures.qa.subject import Subject

logger = logging.getLogger(__name__)

DISCLOSURE = "AI-generated"
_LONGEST = 8000
"""What a request may hold, so that a draft can be edited and sent back."""


@dataclass(frozen=True)
class Wording:
    caption: str
    alt_text: str


def wording_for(subject: Subject, evidence: Evidence) -> Wording:
    try:
        drafted = _drafted(subject, evidence)
    except Exception:
        # A fault in our prose must not cost the figure.
        logger.exception("A caption could not be drafted")
        drafted = Draft("")
    caption, alt_text = paragraph([drafted.title, *drafted.details]), paragraph(drafted.alt_text)
    return Wording(
        subject.spec.caption or shortened(caption, _LONGEST - 1),
        subject.spec.alt_text or shortened(alt_text, _LONGEST - 1),
    )


def _drafted(subject: Subject, evidence: Evidence) -> Draft:
    """Each kind's module is loaded only for a figure of that kind, as its engine is."""
    draft: Draft
    if subject.kind == "illustration":
        draft = _illustration(subject, evidence)
    elif subject.kind == "picture":
        draft = _upload(subject, evidence)
    elif subject.kind == "panels":
        draft = import_module("figures.captions.panels").draft_panels(subject, _as_panel)
    else:
        module = import_module(f"figures.captions.{subject.kind}s")
        draft = getattr(module, f"draft_{subject.kind}")(subject, evidence)
    return draft


def _as_panel(subject: Subject, evidence: Evidence) -> Draft:
    """The panel's own words, where it has some. They cannot hide that a model made it."""
    draft, spec = _drafted(subject, evidence), subject.spec
    if spec.caption:
        is_silent = evidence.generation is not None and DISCLOSURE not in spec.caption
        draft = replace(
            draft, title=spec.caption, details=[f"The image is {DISCLOSURE}"] * is_silent
        )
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
    gap = f"{name} [describe what it shows]"
    return Draft(gap, [], [f"{name}: {subject.spec.caption}" if subject.spec.caption else name])
