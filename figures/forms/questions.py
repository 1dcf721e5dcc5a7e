"""A refusal on a page: a question with a button for each answer, or else an error in words."""

import json
from dataclasses import dataclass
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from figures.core.spec.answers import Change
from figures.forms.key_names import plainly
from proofplate.errors import Refusal
from proofplate.json_input import parse_json
from proofplate.web.errors import unreadable
from proofplate.web.forms import in_full

ANSWER = "answer"
"""The name of each answer's button, whose value is its change."""


@dataclass(frozen=True)
class Asked:
    message: str
    buttons: list[tuple[str, str]]
    """The label and the value of each."""


def asked_in(error: dict[str, Any] | None, earlier: Change | None = None) -> Asked | None:
    """The question, if this error is one. Each button also repeats the `earlier` answers."""
    if not (error and error.get("answers")):
        return None
    buttons = [
        (each["label"], json.dumps(_both(earlier, each["change"]), ensure_ascii=False))
        for each in error["answers"]
    ]
    return Asked(plainly(error["message"]), buttons)


def given_answer(sent: QueryDict) -> Change | None:
    if ANSWER not in sent:
        return None
    change = parse_json(sent.get(ANSWER, ""), _("The answer"))
    if not isinstance(change, dict):
        raise unreadable()
    return change


def in_words(refusal: Refusal) -> str:
    return plainly(in_full(refusal))


def _both(earlier: Change | None, change: Change) -> Change:
    """Unlike a merge into a request, this keeps each null."""
    both = dict(earlier or {})
    for key, value in change.items():
        is_nested = isinstance(value, dict) and isinstance(both.get(key), dict)
        both[key] = _both(both[key], value) if is_nested else value
    return both
