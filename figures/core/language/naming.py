"""The names and the order of a column's values: "rename 1 to Male", "put OJ first"."""

import re
from collections.abc import Iterator

from figures.core.kinds.chart.choosing.kinds import is_continuous
from figures.core.language.draft import Draft
from figures.core.language.unmet import unread
from figures.core.tables import Column

_NEW = r"(?:\"([^\"]+)\"|“([^”]+)”|([^,;\0]{1,60}?)(?=\.?$| ?[,;\0]| and ))"
_TO = r"(?: (?:to|as) | ?(?:=|->|→) ?| (?=[\"“]))"
_MOST_NAMES = 200


def read_new_names(draft: Draft) -> None:
    """Runs before other rules, which must not read the new names."""
    lead = r"\b(?:re-?name|re-?label|call|label|change|replace)"
    while opening := re.search(rf"(?i){lead} (?=[^\0])", draft.text):
        found, at, before = [], opening.end(), draft.text
        pair = re.compile(
            rf"(?i)(?:,? and |, )?[\"“]?([^,;\0\"”]{{1,60}}?)[\"”]?(?:{_TO}| with ){_NEW}"
        )
        while (match := pair.match(before, at)) and _rename(draft, match, opening[0]):
            found.append(match)
            at = match.end()
        if not found:
            return
        draft.text = before[: opening.start()] + "\0" * (at - opening.start()) + before[at:]


def _rename(draft: Draft, match: re.Match[str], verb: str) -> bool:
    old, new = match[1].casefold(), next(filter(None, match.groups()[1:]))
    owners = [
        (column, names[said])
        for column, names in _drawn_names(draft)
        for said in {old, old.removeprefix(f"{column.label.casefold()} ")} & names.keys()
    ]
    if owners[1:]:
        raise unread(match[0], f"Say of which column, as in “rename {owners[0][0].label} {old}”.")
    is_plain = not re.match(r"(?i)change|replace", verb)
    if owners and (is_plain or not match[4]):  # "Change Tern to red" renames nothing.
        [(column, name)] = owners
        draft.changes["data", "rename", column.name, name] = new
        return True
    keys = {"x": "xLabel", "y": "yLabel", "group": "legendTitle", "value": "valueLabel"}
    whole = draft.column(old) if is_plain and not owners else None
    for key in (key for role, key in keys.items() if whole and draft.drawn(role) == [whole]):
        draft.set(key, new)
        return True
    return False


def read_order(draft: Draft) -> None:
    for column, names in _drawn_names(draft):
        spellings = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        one = rf"(?<![\w.])(?:{spellings})(?!\w|\.\d)"
        moving = rf"(?P<moved>{one}(?:,? (?:and |then )?{one})*)"
        given = [str(x).casefold() for x in draft.request.data.order.get(column.name, [])]
        order = list(dict.fromkeys([*(names[x] for x in given if x in names), *names.values()]))
        patterns = (
            rf"{moving}(?: (?:should )?(?:go|come|be)(?:e?s)?)? "
            r"(?:(?P<first>first|(?:at|to|on) the (?:start|left))|last"
            r"|(?:at|to|on) the (?:end|right)"
            rf"|(?P<side>before|after) (?P<other>{one}))\b",
            r"\b(?P<first>(?:in (?:the|this) |re)?order(?: them| it)?(?: as|:)?) "
            rf"{moving}(?=\.?$| ?[,;\0])",
        )
        is_along = column in draft.drawn("x", "y") and not draft.get("sort")
        for match, _ in draft.find(r"\breverse(?: the)? order\b") if is_along else ():
            draft.take(match)
            draft.changes["data", "order", column.name] = order[::-1]
        for match, is_negated in (x for pattern in patterns for x in draft.find(pattern)):
            parts = match.groupdict()
            moved = [names[x.casefold()] for x in re.findall(one, match["moved"], re.IGNORECASE)]
            rest = [name for name in order if name not in moved]
            other = names.get((parts.get("other") or "").casefold())
            if is_negated or (other and other not in rest):
                continue
            at = 0 if parts["first"] else len(rest)
            at = rest.index(other) + (match["side"].lower() == "after") if other else at
            order = [*rest[:at], *dict.fromkeys(moved), *rest[at:]]
            draft.take(match)
            draft.changes["data", "order", column.name] = order
            if column not in draft.drawn("group", "facet"):
                draft.set("sort", None)


def _drawn_names(draft: Draft) -> Iterator[tuple[Column, dict[str, str]]]:
    """For each column that groups the marks, its values by how they may be said."""
    drawn = draft.drawn("x", "y", "group", "facet") or draft.columns
    for column in drawn:
        is_grouping = column in draft.drawn("group", "facet") or not is_continuous(column)
        is_grouping |= draft.kind.has_categories and column in draft.drawn("x")
        values = column.categories().names if is_grouping else []
        if 0 < len(values) <= _MOST_NAMES and (
            column.holds_names or column not in draft.drawn("y")
        ):
            renamed = draft.request.data.rename.get(column.name, {})
            names = {name.casefold(): name for name in values}
            yield column, names | {new.casefold(): old for old, new in renamed.items()}
