"""Puts the alt text, which is known only once a figure is drawn, into the delivered SVG."""

import re
from dataclasses import replace
from html import escape
from typing import Any, TypeVar

from figures.core.graphics.text import markup
from figures.core.pipeline import Outcome

Record = TypeVar("Record")

_HEAD = re.compile(rb"(<svg [^>]*>\n(?:<title>.*?</title>\n)?)(?:<desc>.*?</desc>\n)?", re.DOTALL)


def described(outcome: Outcome, text: str) -> Outcome:
    """A `<desc>` is not drawn, so what was checked and converted still holds."""
    if not (words := markup.plain(markup.escape(text))):
        return outcome
    delivered = outcome.delivered
    subject, element = delivered.subject, f"<desc>{escape(words)}</desc>\n".encode()
    svg = _HEAD.sub(lambda head: head[1] + element, subject.files.svg, count=1)
    attempt = replace(delivered, subject=_with(subject, files=_with(subject.files, svg=svg)))
    return replace(outcome, attempts=[attempt if x is delivered else x for x in outcome.attempts])


def _with(record: Record, **changes: Any) -> Record:
    """As `replace`, but with its cached properties: the PDF and the Scene are costly."""
    changed: Record = replace(record, **changes)  # type: ignore[type-var]
    vars(changed).update(vars(record) | changes)
    return changed
