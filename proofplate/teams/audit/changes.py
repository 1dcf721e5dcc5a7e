"""An entry's values before and after, short enough for a row of the log."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from os.path import commonprefix
from typing import Any

from django.utils.text import camel_case_to_spaces

from proofplate.teams.actions import TeamAction
from proofplate.teams.models import AuditEntry

LONGEST_SHOWN = 300
CONTEXT_CHARACTERS = 40
_PART_OF_A_WORD = re.compile(r"(?<=\s)\S{1,20}\Z")


@dataclass(frozen=True)
class Change:
    name: str
    before: str
    after: str
    # What a long text has in common on either side of the part that changed.
    opening: str = ""
    closing: str = ""

    def __str__(self) -> str:
        change = f"{self.before} → {self.after}".strip() if self.before else self.after
        return f"{self.name}: {self.opening}{change}{self.closing}".removeprefix(": ")


def changes_in(entry: AuditEntry, names: Mapping[str, object]) -> list[Change]:
    """`names` has what to show in place of each id."""
    if entry.action == TeamAction.ENTRIES_BLANKED:  # Its hashes are for `verifyaudit`.
        numbers = ", ".join(sorted(entry.after["entries"], key=int))
        return [Change("entries", "", "", opening=_shortened(numbers))]
    before, after = (
        {
            camel_case_to_spaces(name): _as_text(value, names)
            for name, value in values_in(state).items()
        }
        for state in (entry.before, entry.after)
    )
    return [_change(name, before.get(name, ""), after.get(name, "")) for name in before | after]


def values_in(state: Any) -> dict[str, Any]:
    values = state if isinstance(state, dict) else {"": state}
    return {name: value for name, value in values.items() if value is not None}


def _as_text(value: Any, names: Mapping[str, object]) -> str:
    if isinstance(value, list):
        return "; ".join(_as_text(item, names) for item in value)
    if isinstance(value, str):
        return str(names.get(value, value))
    return json.dumps(value, ensure_ascii=False)


def _change(name: str, before: str, after: str) -> Change:
    if before == after:
        return Change(name, "", "", opening=_shortened(before))
    if max(len(before), len(after)) <= LONGEST_SHOWN:
        return Change(name, before, after)
    opening = _common_words(before, after)
    before, after = before.removeprefix(opening), after.removeprefix(opening)
    closing = _common_words(before[::-1], after[::-1])[::-1]
    return Change(
        name,
        _shortened(before.removesuffix(closing)),
        _shortened(after.removesuffix(closing)),
        opening=_start_of(opening[::-1])[::-1],
        closing=_start_of(closing),
    )


def _common_words(one: str, other: str) -> str:
    """What both start with, without cutting a word in two."""
    common = commonprefix([one, other])  # noqa: RUF071 (these are not paths)
    return common if common in (one, other) else _PART_OF_A_WORD.sub("", common)


def _start_of(text: str) -> str:
    return text if len(text) <= CONTEXT_CHARACTERS else f"{text[:CONTEXT_CHARACTERS]}…"


def _shortened(text: str) -> str:
    """Both ends are kept, since both differ from the other text."""
    half = LONGEST_SHOWN // 2
    return text if len(text) <= LONGEST_SHOWN else f"{text[:half]} … {text[-half:]}"
