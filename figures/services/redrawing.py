"""Says why a figure's numbers changed when it was drawn again from the same request and table."""

import csv
import io
import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from figures.core.spec.response import Statistic
from figures.models import FigureSpec
from proofplate.limits import MEGABYTE

_MOST_LISTED = 12
_LARGEST_TABLE_COMPARED = 2 * MEGABYTE
# None of these decides a number.
_OF_THE_PAGE = frozenset(
    [
        "caption",
        "altText",
        "journal",
        "column",
        "heightMm",
        "dimensions",
        "outputFormat",
        "constraints",
        "qa",
        "look",
        "layout",
        "sharedLegend",
        "figureStyle",
    ]
)
_OF_THE_LOOK = frozenset(
    ["title", "xLabel", "yLabel", "colorLabel", "legend", "legendTitle", "colors", "referenceLines"]
)


@dataclass(frozen=True)
class ChangedNumber:
    name: str
    group: str | None
    before: float | None
    after: float | None


@dataclass(frozen=True)
class Redrawing:
    earlier: FigureSpec
    changes: list[ChangedNumber]
    more: int
    causes: list[str]
    """What the new version's methods, caveats and notes say, and the earlier one's did not."""


def redrawing_of(version: FigureSpec) -> Redrawing | None:
    earlier = _source(version)
    if not (earlier and version.result and _asks_the_same(earlier, version)):
        return None
    was, now = _statistics(earlier), _statistics(version)
    changes = list(_changed_statistics(was, now)) or list(_changed_columns(earlier, version))
    if not changes:
        return None
    changes.sort(
        key=lambda each: (each.before is None or each.after is None, not _is_headline(each.name))
    )
    methods = [
        f"{each.name}: {was[key].method} → {each.method}"
        for key, each in now.items()
        if key in was and was[key].method != each.method and not _same(was[key].value, each.value)
    ]
    old = _remarks(earlier)
    causes = [each for each in _remarks(version) if each not in old] + methods[:2]
    more = max(0, len(changes) - _MOST_LISTED)
    return Redrawing(earlier, changes[:_MOST_LISTED], more, list(dict.fromkeys(causes))[:8])


def _source(version: FigureSpec) -> FigureSpec | None:
    """The drawn version that it was made from, past any that failed."""
    source = version.reverted_to or version.parent
    while source and not source.result:
        source = source.reverted_to or source.parent
    return source


def _asks_the_same(earlier: FigureSpec, later: FigureSpec) -> bool:
    """A form fills in the columns that were chosen, so what was drawn counts as asked for."""
    before, after = (_substance(each.request.as_json()) for each in (earlier, later))
    if before == after:
        return True
    drawn = _substance(earlier.spec or {}).get("chart", {})
    is_as_drawn = all(
        value in (before["chart"].get(key), drawn.get(key)) for key, value in after["chart"].items()
    )
    return is_as_drawn and before | {"chart": None} == after | {"chart": None}


def _substance(request: dict[str, Any]) -> dict[str, Any]:
    kept = {key: value for key, value in request.items() if key not in _OF_THE_PAGE}
    for kind in ("chart", "map"):
        kept[kind] = {x: y for x, y in (kept.get(kind) or {}).items() if x not in _OF_THE_LOOK}
    return kept | {"panels": [_substance(panel) for panel in kept.get("panels", [])]}


def _statistics(version: FigureSpec) -> dict[tuple[str, str], Statistic]:
    """By name and group. A refit may change the case of the panel letter that starts a group."""
    found = map(Statistic.model_validate, (version.result or {})["metadata"]["statistics"])
    lettered = version.chart_type == "panels"
    return {
        (x.name, (x.group or "")[:lettered].lower() + (x.group or "")[lettered:]): x for x in found
    }


def _changed_statistics(
    was: dict[tuple[str, str], Statistic], now: dict[tuple[str, str], Statistic]
) -> Iterator[ChangedNumber]:
    names = {name for name, _ in was}
    # What may have taken a mean's place, such as a sum.
    heirs = {group: each for (name, group), each in now.items() if name not in names}
    groups = {group for _, group in was}
    for key, old in was.items():
        new = now.get(key) or (heirs.get(key[1]) if old.name == "mean" else None)
        if not (new and _same(old.value, new.value)):
            name = f"{old.name} → {new.name}" if new and new.name != old.name else old.name
            yield ChangedNumber(name, old.group, old.value, new.value if new else None)
    for (name, group), new in now.items():
        if name in names and group not in groups:
            yield ChangedNumber(name, new.group, None, new.value)


def _changed_columns(earlier: FigureSpec, later: FigureSpec) -> Iterator[ChangedNumber]:
    """For a figure that shows its values as they are, and so has no statistic of them."""
    was, now = _columns(earlier), _columns(later)
    for name in (name for name in was if name in now):
        pairs = zip(was[name], now[name], strict=False)
        if len(was[name]) != len(now[name]):
            yield ChangedNumber("n", name, len(was[name]), len(now[name]))
        else:
            yield from (ChangedNumber(name, None, x, y) for x, y in pairs if not _same(x, y))


def _columns(version: FigureSpec) -> dict[str, list[float]]:
    small = version.files.filter(kind="data", file__size__lte=_LARGEST_TABLE_COMPARED)
    if not (row := small.select_related("file").first()):
        return {}
    columns: dict[str, list[float]] = {}
    with suppress(csv.Error):
        for record in csv.DictReader(io.StringIO(row.file.read().decode(), newline="")):
            for name, cell in record.items():
                with suppress(ValueError, TypeError):
                    if math.isfinite(value := float(cell)):
                        columns.setdefault(name, []).append(value)
    return {name: sorted(values) for name, values in columns.items()}


def _remarks(version: FigureSpec) -> list[str]:
    drafts = (version.sidecar or {}).get("drafts", [])
    caveats = [f"{caveat['text']}." for each in drafts for caveat in each["caveats"]]
    return [*caveats, *(version.result or {})["metadata"]["notes"]]


def _is_headline(name: str) -> bool:
    return name in {"n", "p", "p_adjusted", "logrank_p", "pooled"}


def _same(first: float, second: float) -> bool:
    """Fits and sums differ in their last digits from one machine to another."""
    return math.isclose(first, second, rel_tol=1e-6, abs_tol=1e-300)
