"""The heart of a sentence: what is drawn against what, as in "mass against length by species"."""

import re
from itertools import filterfalse

from figures.core.language.columns import is_subject, is_whole_name, named
from figures.core.language.draft import GAP, Draft
from figures.core.language.effects import read_effects
from figures.core.language.outcomes import is_mark, read_outcome
from figures.core.language.summaries import SUMMARY, TOGETHER
from figures.core.language.unnamed import (
    QUALIFIER,
    TIME,
    groups_as_columns,
    read_unnamed,
    take_phrase,
    the_only,
)
from figures.core.language.values import LOOKS, has_coordinates
from figures.core.tables import Column
from figures.core.tables.names.roles import statistic_in
from figures.core.tables.traits import is_key, is_tally, is_time
from proofplate.errors import Refusal

_OPENING = re.compile(
    r"(?i)^\W*(?:(?:please|can you|could you|i (?:want|need|would like)|make|create|draw|plot|show"
    r"|generate|give|me|compare|visuali[sz]e|chart|graph|figure|map|world|an?|the|of|showing"
    r"|comparing|grouped|simple|with|to|what is|is there|vertical)\b\W*)*"
)
_OTHER_WORD_ORDERS = [
    r"(?:effect|influence|impact) of (?P<x>.+?) on (?P<y>.+)",
    r"(?:relation(?:ship)?|correlation|association) between (?P<x>.+?) and (?P<y>.+)",
    r"regress(?:ing|ion of)? (?P<y>.+?) (?:on|against) (?P<x>.+)",
    r"(?:correlate|between) (?P<x>.+?) (?:and|with) (?P<y>.+)",
    r"x[ -]axis:? (?:is )?(?P<x>.+?),? (?:and )?y[ -]axis:? (?:is )?(?P<y>.+)",
    r"y[ -]axis:? (?:is )?(?P<y>.+?),? (?:and )?x[ -]axis:? (?:is )?(?P<x>.+)",
    r"how (?:does |do |has |have )?(?P<y>.+?) (?:var(?:y|ies)|change[sd]?|depends?|differs?) "
    r"(?:with|on|over|by|across|between) (?P<x>.+)",
    r"(?:how |is |are |does |do )*(?P<y>.+?) (?:relate[sd]?|correlate[sd]?|associated) "
    r"(?:to|with) (?P<x>.+)",
    r"(?P<x>.+?) on (?:the )?x(?:[ -]axis)?,? (?:and )?(?P<y>.+?) on (?:the )?y(?:[ -]axis)?\b",
    r"(?P<y>.+?) on (?:the )?y(?:[ -]axis)?,? (?:and )?(?P<x>.+?) on (?:the )?x(?:[ -]axis)?\b",
]
_AGAINST = r" (?:against|versus|vs\.?|v/s|as a function of|over|through) "
_BY = (
    r"(?:^| )(?:and )?(?:by|for each|for every|in each|at each|across|between|among|according to"
    r"|based on|(?:from|of|on) each) "
)
_FRONTED = re.compile(r"(?i)^\W*for (?:each|every) ([^,]{1,60}), ")
_HEADED = re.compile(rf"(?i)([\w -]{{1,40}} (?:curves?|plot)): (?=.*{_AGAINST})")
_ASIDE = r"(?i) (?:with|using|from(?! each| baseline)|on an?|showing)\b.*|(?<!\bvs)[.;:?](?:\s.*)?$"
_COUNT = re.compile(r"(?i)(?:total )?(?:numbers?|counts?|how many|frequency)\b")
_SUMMARISED = re.compile(rf"(?i)(?:the )?(?:{SUMMARY}) ")
_COURSE = re.compile(r"(?i)\b(?:growth|trends?|changes? in)\b")
_MOST_LINES = 12
_MOST_LISTED = 60


def read_chart_columns(draft: Draft) -> bool:
    """Whether the sentence says what to draw. One that half fits the table is refused."""
    subject, along, splits = _parts(draft)
    for match, is_negated in draft.find(r"\bregress(?:ing|ion(?= of))?\b"):
        if not is_negated:
            draft.take(match)
            draft.changes.setdefault(("chart", "fit"), "linear")
    if re.match(r"(?i)(distribution|spread) of", subject) and not (draft.get("type") or along):
        subject = QUALIFIER.sub("", subject)
        if column := draft.column(subject):
            draft.set("type", "bar" if column.holds_names else "box" if splits else "histogram")
        elif not splits:
            draft.set("type", "histogram")
    if not draft.get("type") and re.search(r"(?i)\broc curve", draft.text):
        draft.set("type", "line")
    kind, is_untyped = draft.kind, draft.is_untyped
    if kind.takes("pool"):
        splits = _read_studies(draft, subject, splits)
        read_effects(draft)
    if kind.knows_its_columns:
        return _read_groups(draft, splits, ["group"])
    if not along and splits and not (kind.is_distribution and _measures(draft, subject, None)):
        along, *splits = splits
    if _SUMMARISED.match(along) and not (_SUMMARISED.match(subject) or _COUNT.match(subject)):
        subject, along = along, subject  # Year by average weight

    if not along and (is_untyped or kind.joins_points) and _COURSE.search(subject):
        along = "time" if any(map(is_time, draft.columns)) else ""

    x = _one(draft, along) if along else None
    if x and read_outcome(draft, subject, x):
        return _read_groups(draft, splits, ["group"])
    ys = _measures(draft, subject, x)
    draft.asks_how_many = bool(_COUNT.match(subject))
    if _COUNT.match(subject) and x and _read_count(draft, subject, x, ys):
        return _read_groups(draft, splits, ["group"])
    if kind.is_distribution and x and not ys and not x.holds_names:
        ys, along = [x], ""
        x = None
    if not ys and (x or not along) and (counted := _names_to_count(draft, subject, x)):
        draft.set("x", (x or counted).name)
        return _read_groups(draft, [counted.name, *splits] if x else splits, ["group"])
    if not (x or ys):
        return bool(along) and read_unnamed(draft, subject, along)
    if along and not x:
        x = the_only(draft, along, [c for c in draft.columns if c not in ys])
        take_phrase(draft, along)
    if not ys and (ys := groups_as_columns(draft, x)) and len(splits) == 1:
        take_phrase(draft, splits.pop())
    if not ys:
        numbers = [c for c in draft.columns if c.kind == "number" and c is not x]
        ys = [the_only(draft, subject, numbers)]
    if x is None and len(ys) == 2 and (kind.plots_rows or draft.get("fit")):
        x, ys = ys[0], ys[1:]
    elif x is None and len(ys) == 2 and len(times := list(filter(is_time, ys))) == 1:
        x, ys = times[0], [column for column in ys if column not in times]
    if x is None and len(ys) == 1:
        is_summary = _SUMMARISED.match(subject) and not _SUMMARISED.match(ys[0].label + " ")
        is_across = is_untyped or kind.is_distribution
        if not (is_across or kind.shows_quartiles) or draft.get("fit") or is_summary:
            draft.set("y", ys[0].name)
            return False
        x, ys = (ys[0], []) if is_across else (None, ys)

    names = [column.name for column in ys]
    draft.set("x", x and x.name)
    draft.set("value" if kind.is_grid and splits else "y", names[0] if len(ys) == 1 else names)
    for axis, phrase, column in (("x", along or subject, x), ("y", subject, next(iter(ys), None))):
        if (
            column
            and re.match(r"(?i)log(?:10)?\b(?![ -]transform)", phrase)
            and "log" not in column.name.lower()
        ):
            draft.set(f"{axis}Scale", "log")
    if not names:
        draft.set("y", None)
    if x and is_time(x) and len(ys) == 1 and not splits:
        _keep_named_rows_apart(draft)
    return _read_groups(draft, splits, ["y" if kind.is_grid else "group"])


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
        if _COUNT.match(subject) and not any(map(is_tally, columns)):
            draft.set("aggregate", "count")
            return True
        numbers = [column for column in columns if column.kind == "number"]
        draft.set(key, the_only(draft, subject, numbers or columns).name)
    return is_points or bool(draft.get(key))


def _parts(draft: Draft) -> tuple[str, str, list[str]]:
    """What is measured, what it is drawn against, and what it is split by."""
    text = " ".join(LOOKS.sub("", draft.text).replace(GAP, " ").split())
    if (fronted := _FRONTED.match(text)) and draft.column(fronted[1]):
        text = f"{text[fronted.end() :].rstrip('.?')} by {fronted[1]}"
    if (headed := _HEADED.match(text)) and not named(headed[1], draft.columns):
        text = text[headed.end() :]
    text = _OPENING.sub("", text)
    if re.search(f"{_AGAINST}|{_BY}", text, re.IGNORECASE):
        text = re.sub(r"(?i) per (\w+)", lambda per: _per(draft, per), text, count=_MOST_LISTED)
    for pattern in _OTHER_WORD_ORDERS:
        if turned := re.match(pattern, text, re.IGNORECASE):
            y, *by_y = re.split(_BY, turned["y"], flags=re.IGNORECASE)
            x, *by_x = re.split(_BY, re.sub(_ASIDE, "", turned["x"]), flags=re.IGNORECASE)
            return y, x, _listed([*by_y, *by_x])
    had = re.match(r"(?i)((?:number|count|how|prop|frac|perc)[\w ]+?) with (\w+)", text)
    if had and (column := draft.column(had[2])) and is_mark(column):
        text = f"{had[1]} having {text[had.start(2) :]}"
    text = re.sub(_ASIDE, "", text)
    subject, *rest = re.split(_AGAINST, text, maxsplit=1, flags=re.IGNORECASE)
    subject, *splits = re.split(_BY, subject, flags=re.IGNORECASE)
    along, *more = re.split(_BY, rest[0], flags=re.IGNORECASE) if rest else [""]
    is_a_rate = any(" per" in column.label for column in named(subject, draft.columns))
    if not (along or splits) and " per " in subject and not is_a_rate:
        subject, _, per = subject.rpartition(" per ")
        splits = [per]
    for phrase in [*splits, *more]:
        # "By species and colony" names two splits, whereas what follows a comma may be anything.
        first, *others = phrase.partition(",")[0].split(" and ")
        lost = [other for other in others if len(other.split()) == 1 and not draft.column(other)]
        if lost and (column := draft.column(first)) and " and " not in column.label:
            raise draft.no_such_column(lost[0], "prompt")
    # What follows a comma and names no column is some other wish, and is dealt with later.
    clauses = [phrase.split(",") for phrase in [*splits, *more]]
    clauses = [[first, *filterfalse(TOGETHER.search, rest)] for first, *rest in clauses]
    kept = [part for first, *rest in clauses for part in [first, *filter(draft.column, rest)]]
    return subject, along, _listed(kept)


def _per(draft: Draft, match: re.Match[str]) -> str:
    """It splits by a column, unless it is part of a name or a unit: "cases per year"."""
    is_a_name = any(match[0].casefold() in column.label.casefold() for column in draft.columns)
    column = draft.column(match[1])
    splits = column and not is_a_name and is_whole_name(match[1], column)
    return f" by {match[1]}" if splits and column and column.holds_names else match[0]


def _listed(phrases: list[str]) -> list[str]:
    parts = [part.strip() for phrase in phrases for part in re.split(r",| and\b", phrase)]
    if len(parts) > _MOST_LISTED:
        message = f"The prompt lists more than {_MOST_LISTED} things."
        raise Refusal(message, field="prompt", suggestion="Name the columns in `chart`.")
    return [part for part in parts if part]


def _one(draft: Draft, phrase: str) -> Column | None:
    head, _, rows = phrase.rpartition(" in ")
    of_whom = draft.column(rows)
    if head and of_whom and is_subject(of_whom) and is_whole_name(rows, of_whom):
        phrase = head  # Age in patients
    times = [column for column in draft.columns if is_time(column)]
    if not times and TIME.fullmatch(phrase) and not draft.column(phrase):
        for problem in (column.problem for column in draft.columns if column.problem):
            if any("dateOrder" in answer.change.get("data", {}) for answer in problem.answers):
                raise problem.refusal("prompt")
    return draft.column(phrase) or (times[0] if times and TIME.fullmatch(phrase) else None)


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
    # Of yield_mean and yield_sd, "yield" is the first.
    whole = [c for c in whole if statistic_in(c.label)[0] in {"", "mean"}] or whole
    if len(whole) > 1:
        raise draft.no_such_column(subject, "prompt")
    return whole


def _names_to_count(draft: Draft, subject: str, x: Column | None) -> Column | None:
    """In "bars of answer by month" nothing is measured, so the rows are counted."""
    column = draft.column(subject)
    if column and column is not x and column.holds_names and is_whole_name(subject, column):
        is_alone = x is None and draft.get("type") is None
        return column if is_alone or draft.kind.shows_amounts or draft.get("stacked") else None
    return None


def _read_count(draft: Draft, subject: str, x: Column, ys: list[Column]) -> bool:
    """In "number of birds by island": rows, the tallies in a column, or different birds."""
    counted = draft.column(_COUNT.sub("", subject), among=[c for c in draft.columns if c is not x])
    if ys and not (counted and is_subject(counted)):
        return False
    draft.set("x", x.name)
    tallies = [c for c in draft.columns if is_tally(c)]
    amounts = [c for c in draft.columns if c.kind == "number" and is_whole_name("count", c)]
    if amounts and not (tallies or counted or x in amounts):
        raise draft.no_such_column(subject, "prompt")  # A count per mL is no number of rows.
    if len(tallies) == 1 and tallies[0] is not x:
        draft.set("y", tallies[0].name)
        draft.set("aggregate", "mean" if _SUMMARISED.search(subject[6:]) else "sum")
    elif counted and draft.table and not is_key([counted, x], draft.table):
        draft.set("subject", counted.name)
    is_binned = x.kind == "number" and len(x.categories().names) > _MOST_LISTED
    needs_bars = not x.holds_names or draft.get("y") or draft.get("subject")
    if needs_bars and not (is_binned or draft.get("type")):
        draft.set("type", "bar")
    return True


def _read_studies(draft: Draft, subject: str, splits: list[str]) -> list[str]:
    """In a forest plot "by study", they are its rows. Gives the splits that make subgroups."""
    estimate = draft.column(subject)
    for phrase in splits:
        column = draft.column(phrase)
        if column and column.holds_names and draft.table and is_key([column], draft.table):
            draft.set("y", column.name)
            if estimate and estimate.kind == "number" and is_whole_name(subject, estimate):
                draft.set("x", estimate.name)
            return [other for other in splits if other != phrase]
    return splits


def _plainly_named(phrase: str, columns: list[Column]) -> list[Column]:
    plain = QUALIFIER.sub("", phrase)
    head = re.split(" (?:in|of) ", plain)[0]  # Mass in kg, mass of hens
    return named(phrase, columns) or named(plain, columns) or named(head, columns)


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
    groups = [c for c in dict.fromkeys(groups) if c not in draft.drawn("x")]
    if (
        draft.get("compare") == "paired_t"
        and groups
        and is_subject(groups[-1])
        and not draft.get("subject")
    ):
        draft.set("subject", groups.pop().name)
    if draft.get(keys[0]) and groups and groups[0] not in draft.drawn(keys[0]):
        keys = []
    if len(groups) > len(keys):
        raise Refusal(
            f"A chart cannot also be split by {groups[len(keys)].name!r}.",
            field="prompt",
            suggestion="Make a panel for each of its values, with data.where.",
        )
    for key, column in zip(keys, groups, strict=False):
        draft.set(key, column.name)
    return True
