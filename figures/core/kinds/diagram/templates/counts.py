"""A template's counts as people give them: numbers, or reasons with a number each."""

import re
from dataclasses import dataclass, replace
from typing import Any

from figures.core.tables import Table
from proofplate.errors import Refusal, advice_on_key, nearest

MOST_REASONS = 50
LARGEST = 10**12
_WHOLE = re.compile(r"(?:\d{1,3}(?:[, \xa0\u202f]\d{3})+|\d{1,12})(?:\.0)?", re.ASCII)
_REASON = re.compile(rf"(.*?\S)\s*[,:=]\s*({_WHOLE.pattern})", re.DOTALL)
_PLACEHOLDER = re.compile(r"(?:^|[,\s])xxx$", re.IGNORECASE)
TOTALS, _NAMES = ("n", "total", "count"), ("reason", "name", "label")


@dataclass(frozen=True)
class Count:
    total: int
    reasons: tuple[tuple[str, int], ...] = ()
    is_summed: bool = False
    """Whether no total was given, so that it is the sum of the reasons."""


class Counts:
    """An object's values under our own keys. `keys` gives the other names of each."""

    def __init__(self, given: Any, keys: dict[str, str], field: str) -> None:
        if not isinstance(given, dict):
            raise Refusal(f"{field} should be a JSON object.", field=field)
        known = {
            _folded(name): key for key, names in keys.items() for name in (key, *names.split())
        }
        self.field = field
        self.given: dict[str, tuple[str, Any]] = {}
        for name, value in given.items():
            key = known.get(_folded(name))
            place = field if field == "data" else f"{field}.{name}"
            if key is None:
                # A slip in one of a key's other names is answered with the key.
                meant = known.get(nearest(_folded(name), known) or "") or name
                advice = advice_on_key(meant, list(keys))
                raise Refusal(
                    f"The template has no count {name!r}.", field=place, suggestion=advice
                )
            if key in self.given:
                raise Refusal(f"{name!r} gives the count {key!r} a second time.", field=place)
            if value is not None:
                self.given[key] = place, value

    def raw(self, key: str) -> Any:
        return self.given[key][1] if key in self.given else None

    def get(self, key: str) -> Count | None:
        """With the reasons under `<key>Reasons`, if they are given apart."""
        found = [self.given[each] for each in (key, f"{key}Reasons") if each in self.given]
        counts = [_count(value, place, key) for place, value in found]
        reasons = tuple(reason for count in counts for reason in count.reasons)
        return replace(counts[0], reasons=reasons) if counts else None

    def need(self, key: str) -> Count:
        if count := self.get(key):
            return count
        raise Refusal(
            f"The template needs the count {key!r}. Proofplate never makes one up.",
            field=self.field if self.field == "data" else f"{self.field}.{key}",
        )


def counts_in_table(table: Table) -> tuple[dict[str, Any], list[str]]:
    """From the table of the PRISMA2020 R package: a key in `data`, and its count in `n`."""
    keys, values = (table.column(name, "data").categories().texts() for name in ("data", "n"))
    counts, unfilled = {}, []
    for key, value in zip(keys, values, strict=True):
        parts = [part.strip() for part in value.split(";") if part.strip()]
        filled = [part for part in parts if not _PLACEHOLDER.search(part)]
        if key in counts:
            raise Refusal(f"The table has two rows for {key!r}.", field="data")
        if filled != parts:
            unfilled.append(key)
        # The rows with no count of their own are the diagram's headings.
        if filled and key not in {"", "NA", "identification", "screening", "included"}:
            counts[key] = "; ".join(filled)
    if set(counts.values()) <= {"0"}:
        raise Refusal(
            "The table has not been filled in: every count is 0 or a placeholder.",
            field="data",
            suggestion="Put your review's numbers in its column `n`.",
        )
    notes = [*table.notes, "Of the table, the columns `data` and `n` were read."]
    if unfilled:
        notes.append(f"Placeholders were left out of {', '.join(unfilled)}.")
    return counts, notes


def _folded(key: str) -> str:
    return re.sub("[^a-z0-9]", "", key.lower()).replace("ize", "ise").replace("yze", "yse")


def _count(value: Any, field: str, key: str) -> Count:
    total = None
    if isinstance(value, dict):
        total = next((value[name] for name in TOTALS if name in value), None)
        value = {name: each for name, each in value.items() if name not in TOTALS}
        value = value["reasons"] if value.keys() == {"reasons"} else value
    if isinstance(value, str) and not _WHOLE.fullmatch(value.strip()):
        found = [_REASON.fullmatch(part.strip()[:500]) for part in value.split(";") if part.strip()]
        pairs = [(each[1], each[2]) for each in found if each]
        value = pairs if pairs and all(found) else value
    if not isinstance(value, dict | list):
        return Count(_number(value, field, key))
    listed = list(value.items()) if isinstance(value, dict) else value
    if len(listed) > MOST_REASONS or not (listed or total is not None):
        raise Refusal(f"{key!r} takes from 1 to {MOST_REASONS} reasons.", field=field)
    reasons = tuple(_reason(each, field, key) for each in listed)
    if total is None:
        return Count(sum(n for _, n in reasons), reasons, is_summed=True)
    return Count(_number(total, field, key), reasons)


def _reason(given: Any, field: str, key: str) -> tuple[str, int]:
    if isinstance(given, dict) and len(given) == 2:
        given = [given[name] for name in (*_NAMES, *TOTALS) if name in given]
    if not (isinstance(given, list | tuple) and len(given) == 2 and isinstance(given[0], str)):
        raise Refusal(f"Give the reasons for {key!r} as {{reason: number}}.", field=field)
    return given[0], _number(given[1], field, given[0])


def _number(value: Any, field: str, name: str) -> int:
    if isinstance(value, str) and _WHOLE.fullmatch(value.strip()):
        value = int(re.sub(r"\D", "", value.strip().removesuffix(".0"))[:20])
    if type(value) not in {int, float} or not 0 <= value < LARGEST or value % 1:
        raise Refusal(
            f"The count of {name!r} is {str(value)[:60]!r}, which is no whole number of 0 or more.",
            field=field,
            suggestion="Give a number, or reasons as {reason: number} or `Reason, 12; Other, 3`.",
        )
    return int(value)
