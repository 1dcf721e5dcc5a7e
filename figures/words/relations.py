"""The heart of a sentence: what is drawn against what, as in "mass against length by species"."""

import re

from figures.charts.traits import is_time
from figures.tables import Column
from figures.words.columns import is_whole_name, named
from figures.words.draft import GAP, Draft
from figures.words.values import LOOKS, has_coordinates
from proofplate.errors import Refusal

_OPENING = re.compile(
    r"(?i)^\W*(?:(?:please|can you|could you|i (?:want|need|would like)|make|create|draw|plot|show"
    r"|generate|give|me|compare|visuali[sz]e|chart|graph|figure|map|world|an?|the|of|showing"
    r"|comparing|grouped|simple|with)\b\W*)*"
)
_OTHER_WORD_ORDERS = [
    r"(?:effect|influence|impact) of (?P<x>.+?) on (?P<y>.+)",
    r"(?:relation(?:ship)?|correlation|association) between (?P<x>.+?) and (?P<y>.+)",
    r"how (?:does |do )?(?P<y>.+?) (?:var(?:y|ies)|changes?|depends?|differs?) "
    r"(?:with|on|over|by|across|between) (?P<x>.+)",
    r"(?:how |is |are |does |do )*(?P<y>.+?) (?:relate[sd]?|correlate[sd]?|associated) "
    r"(?:to|with) (?P<x>.+)",
    r"(?P<x>.+?) on (?:the )?x(?:[ -]axis)?,? (?:and )?(?P<y>.+?) on (?:the )?y(?:[ -]axis)?\b",
    r"(?P<y>.+?) on (?:the )?y(?:[ -]axis)?,? (?:and )?(?P<x>.+?) on (?:the )?x(?:[ -]axis)?\b",
]
_AGAINST = r" (?:against|versus|vs\.?|as a function of|over|through) "
_BY = (
    r"(?:^| )(?:and )?(?:by|for each|for every|in each|at each|across|between|among|according to) "
)
_ASIDE = r"(?i) (?:with|using|from|on an?|showing)\b.*|(?<!\bvs)[.;:?](?:\s.*)?$"
_COUNT = re.compile(r"(?i)(?:number|counts?|how many|frequency)\b")
_MEAN = re.compile(r"(?i)(?:mean|average)s? ")
_QUALIFIER = re.compile(r"(?i)^(?:(?:means?|average|median|log|distribution|spread|of) )+")
_COURSE = re.compile(r"(?i)\b(?:growth|trends?|changes? in)\b")
_MOST_LINES = 12
_MOST_LISTED = 60
_TIME = re.compile(r"(?i)(?:the )?(?:time|years|days)\W*")


def read_chart_columns(draft: Draft) -> bool:
    """Whether the sentence says what to draw. One that half fits the table is refused."""
    subject, along, splits = _parts(draft)
    if re.match(r"(?i)(distribution|spread) of", subject) and not draft.get("type"):
        draft.set("type", "box" if splits else "histogram")
    kind = draft.get("type")
    if kind in {"survival", "forest", "volcano"}:
        return _read_groups(draft, splits, ["group"])
    if not along and splits and kind != "histogram":
        along, *splits = splits

    if not along and kind in {None, "line"} and _COURSE.search(subject):
        along = "time" if any(map(is_time, draft.columns)) else ""

    x = _one(draft, along) if along else None
    ys = _measures(draft, subject, x)
    if not ys and (x or not along) and (counted := _names_to_count(draft, subject, x)):
        draft.set("x", (x or counted).name)
        return _read_groups(draft, [counted.name, *splits] if x else splits, ["group"])
    is_counted = bool(_COUNT.match(subject)) and not ys
    if not (x or ys):
        return False
    if along and not x:
        x = _the_only(draft, along, [c for c in draft.columns if c not in ys])
    if not ys and not is_counted:
        numbers = [c for c in draft.columns if c.kind == "number" and c is not x]
        ys = [_the_only(draft, subject, numbers)]
    if x is None and len(ys) == 1:
        if kind not in {None, "histogram", "box", "violin"} or draft.get("fit"):
            draft.set("y", ys[0].name)
            return False
        x, ys = (ys[0], []) if kind in {None, "histogram"} else (None, ys)

    names = [column.name for column in ys]
    draft.set("x", x and x.name)
    draft.set("value" if kind == "heatmap" and splits else "y", names[0] if len(ys) == 1 else names)
    for axis, phrase, column in (("x", along or subject, x), ("y", subject, next(iter(ys), None))):
        if column and re.match(r"(?i)log\b", phrase) and "log" not in column.name.lower():
            draft.set(f"{axis}Scale", "log")
    if not names:
        draft.set("y", None)
    elif _MEAN.match(subject) and not _MEAN.match(ys[0].label + " ") and kind in {None, "bar"}:
        draft.set("error", draft.get("error") or "sd")
    if x and is_time(x) and len(ys) == 1 and not splits:
        _keep_named_rows_apart(draft)
    return _read_groups(draft, splits, ["y" if kind == "heatmap" else "group"])


def read_map_columns(draft: Draft) -> bool:
    subject, _, splits = _parts(draft)
    places = re.compile(r"(?i)(lat|lon|long|lng|latitude|longitude)\b")
    columns = [column for column in draft.columns if not places.match(column.label)]
    is_points = has_coordinates(draft) and draft.get("type") != "choropleth"
    key = "color" if is_points else "value"
    if not is_points and splits and (region := draft.column(splits[0])):
        draft.set("region", region.name)
        columns.remove(region)
    for phrase in [subject, *(splits if is_points else [])]:
        found = named(phrase, columns)
        if len(found) == 1 and not draft.get(key) and (phrase in splits or found[0].kind != "text"):
            draft.set(key, found[0].name)
    if not is_points and draft.get("region") and not draft.get(key):
        numbers = [column for column in columns if column.kind == "number"]
        draft.set(key, _the_only(draft, subject, numbers or columns).name)
    return is_points or bool(draft.get(key))


def _parts(draft: Draft) -> tuple[str, str, list[str]]:
    """What is measured, what it is drawn against, and what it is split by."""
    text = " ".join(LOOKS.sub("", draft.text).replace(GAP, " ").split())
    text = _OPENING.sub("", text)
    for pattern in _OTHER_WORD_ORDERS:
        if turned := re.match(pattern, text, re.IGNORECASE):
            y, *by_y = re.split(_BY, turned["y"], flags=re.IGNORECASE)
            x, *by_x = re.split(_BY, re.sub(_ASIDE, "", turned["x"]), flags=re.IGNORECASE)
            return y, x, _listed([*by_y, *by_x])
    text = re.sub(_ASIDE, "", text)
    subject, *rest = re.split(_AGAINST, text, maxsplit=1, flags=re.IGNORECASE)
    subject, *splits = re.split(_BY, subject, flags=re.IGNORECASE)
    along, *more = re.split(_BY, rest[0], flags=re.IGNORECASE) if rest else [""]
    is_a_rate = any(" per" in column.label for column in named(subject, draft.columns))
    if not (along or splits) and " per " in subject and not is_a_rate:
        subject, _, per = subject.rpartition(" per ")
        splits = [per]
    return subject, along, _listed([*splits, *more])


def _listed(phrases: list[str]) -> list[str]:
    parts = [part.strip() for phrase in phrases for part in re.split(r",| and\b", phrase)]
    if len(parts) > _MOST_LISTED:
        message = f"The prompt lists more than {_MOST_LISTED} things."
        raise Refusal(message, field="prompt", suggestion="Name the columns in `chart`.")
    return [part for part in parts if part]


def _one(draft: Draft, phrase: str) -> Column | None:
    times = [column for column in draft.columns if is_time(column)]
    return draft.column(phrase) or (times[0] if times and _TIME.fullmatch(phrase) else None)


def _measures(draft: Draft, subject: str, x: Column | None) -> list[Column]:
    """One column, or several as in "imports and exports"."""
    free = [column for column in draft.columns if column is not x and not column.holds_names]
    parts = _listed([subject])
    found = [_plainly_named(part, free) for part in parts]
    if len(found) > 1 and all(len(each) == 1 for each in found):
        return list(dict.fromkeys(each[0] for each in found))
    if len({each[0] for each in found if len(each) == 1}) > 1:
        lost = next(part for part, each in zip(parts, found, strict=True) if len(each) != 1)
        raise draft.no_such_column(lost, "prompt")
    whole = _plainly_named(subject, free)
    if len(whole) > 1:
        raise draft.no_such_column(subject, "prompt")
    return whole


def _names_to_count(draft: Draft, subject: str, x: Column | None) -> Column | None:
    """In "bars of answer by month" nothing is measured, so the rows are counted."""
    column = draft.column(subject)
    if column and column is not x and column.holds_names and is_whole_name(subject, column):
        return column if draft.get("type") == "bar" or draft.get("stacked") else None
    return None


def _plainly_named(phrase: str, columns: list[Column]) -> list[Column]:
    return named(phrase, columns) or named(_QUALIFIER.sub("", phrase), columns)


def _the_only(draft: Draft, phrase: str, candidates: list[Column]) -> Column:
    if len(candidates) != 1:
        raise draft.no_such_column(phrase, "prompt")
    return candidates[0]


def _keep_named_rows_apart(draft: Draft) -> None:
    """A course over time "for Japan and Peru" is a line for each, and not their mean."""
    for column in draft.columns:
        kept = draft.changes.get(("data", "where", column.name))
        is_several = isinstance(kept, list) and 1 < len(kept) <= _MOST_LINES
        if is_several and column.holds_names and not draft.get("group"):
            draft.set("group", column.name)


def _read_groups(draft: Draft, splits: list[str], keys: list[str]) -> bool:
    groups = [column for phrase in splits if (column := draft.column(phrase))]
    if splits and not groups:
        raise draft.no_such_column(splits[0], "prompt")
    if len(groups) > len(keys):
        raise Refusal(
            f"A chart cannot also be split by {groups[len(keys)].name!r}.",
            field="prompt",
            suggestion="Make a panel for each of its values, with data.where.",
        )
    for key, column in zip(keys, groups, strict=False):
        draft.set(key, column.name)
    return True
