"""Phrases that say how rows become marks: "total", "per mouse", "sorted descending"."""

import re

from figures.core.graphics.axes.unitless import why_no_unit
from figures.core.language.columns import is_subject
from figures.core.language.draft import Draft
from figures.core.language.spans import GAP, SUMMARIES, SUMMARY
from figures.core.language.unmet import unread
from figures.core.spec.chart import Aggregate
from figures.core.tables import Column
from figures.core.tables.names.roles import may_name_a_subject, names_events
from figures.core.tables.traits import is_key, is_time
from proofplate.errors import Answer, Question

# "Total" is part of the name of these, as often as it asks for a sum.
_MEASURED_IN_TOTAL = re.compile(
    r"(?i)cholesterol|protein|bilirubin|nitrogen|phosph|carbon|solids|length|[dr]na|\big[agem]"
    r"|score|distance|sleep|testosterone|fat\b|phenol|chlorophyll|conc"
)
TOGETHER = re.compile(r"(?i)\b(?:weighted|overall|pooled|combined|crude|aggregated?|net)\b")
# The rate of a whole is not the mean of the rates of its parts, unless they are of one size.
_OF_A_PART = re.compile(
    r"(?i)%|\b(?:rates?|ratio|percent\w*|pct|proportion|fraction|share|prevalence|incidence|risk"
    r"|per|mean|average|avg|median)\b"
)
# These add up over years or places, whereas beds or staff would be counted twice.
_DOWN = (
    r"descending|decreasing|(?:from )?(?:high|large|big|tall)(?:g?e?st)? to "
    r"(?:low|small|short)(?:est)?|(?:from )?most to (?:least|fewest)|(?:high|large|bigg)est first"
)
_UP = (
    r"ascending|increasing|(?:from )?(?:low|small|short)(?:est)? to "
    r"(?:high|large|big|tall)(?:g?e?st)?|(?:from )?(?:least|fewest) to most|(?:low|small)est first"
)
_DIRECTION = rf"(?:in )?(?:(?P<down>{_DOWN})|{_UP}|(?P<names>alphabetical(?:ly)?))(?: order)?"
_SORT = (
    r"(?P<verb>sort(?:ed)?|order(?:ed)?|rank(?:ed)?|arranged?)"
    r"(?: (?:it|them|(?:the )?(?:bars|boxes|violins|groups|categories)))?"
)
_KEY = r"(?: by (?P<by>[^,;.\0]{1,60}?))?"
_SORT_END = r"(?= ?(?:$|[,;.\0]|and\b|with\b))"
_SORTINGS = (
    rf"\b{_SORT}{_KEY},? \(?{_DIRECTION}\)?{_SORT_END}",
    rf"\b{_SORT} {_DIRECTION}{_KEY}{_SORT_END}",
    rf"\b{_SORT}{_KEY}{_SORT_END}",
    rf"\b{_DIRECTION}(?: of (?P<by>[^,;.\0]{{1,60}}?))?{_SORT_END}",
)
_A_VALUE = re.compile(rf"(?i)(?:the |their )?(?:{SUMMARY}|values?|height|size|counts?|frequency)")
_RELATION = re.compile(r"(?i)\b(?:by|against|versus|vs|over|across|between|per)\b")
_MOST_NAMES = 2000


def take_sorting(draft: Draft, *, has_columns: bool) -> dict[str, str]:
    """Sets aside the words that ask for an order, which other rules would take for a group."""
    # "Rank sites by mass" names its columns as well.
    if not has_columns and (
        opening := re.match(r"(?i)(?:sort|rank) (?=(?!by|the bars|it|them)\w.* by )", draft.text)
    ):
        has_direction = re.search(_DIRECTION, draft.text, re.IGNORECASE)
        draft.take(opening)
        if not has_direction:
            return {"verb": opening[0].strip(), "said": opening[0]}
    for pattern in _SORTINGS:
        for match, is_negated in draft.find(pattern):
            parts = {name: words for name, words in match.groupdict().items() if words}
            is_noun = parts.keys() <= {"verb"} and match[0].lower() in {"order", "rank"}
            is_a_trend = "verb" not in parts and re.fullmatch(r"(?i)..creasing", match[0])
            if is_noun or is_a_trend or (draft.column(match[0]) and "by" not in parts):
                continue
            # In "mass sorted by species" they are the only words that say what x is.
            names_x = not (has_columns or _RELATION.search(draft.text.replace(match[0], "")))
            draft.take(match, leaving=f"by {parts['by']}" if names_x and "by" in parts else "")
            if is_negated:
                draft.set("sort", None)
                return {}
            return parts | {"said": match[0]}
    return {}


def apply_sorting(draft: Draft, wish: dict[str, str]) -> None:
    """Once the columns are known: by the values, or by the names themselves."""
    if not wish:
        return
    key, drawn = wish.get("by", ""), draft.drawn("x", "y")
    column = draft.column(re.sub(rf"(?i)^(?:{SUMMARY}) ", "", key)) if key else None
    along = next((each for each in drawn if each.holds_names), next(iter(draft.drawn("x")), None))
    is_down = "down" in wish or (wish.get("verb", "").lower().startswith("rank") and not _up(wish))
    if along and ("names" in wish or column is along or key.lower() in {"name", "names"}):
        names = along.categories().names
        names = sorted(names, key=str.casefold) if along.holds_names else list(names)
        if len(names) <= _MOST_NAMES and (along.holds_names or not is_down):
            if along.holds_names:
                draft.changes["data", "order", along.name] = names[::-1] if is_down else names
            draft.set("sort", None)
            return
    elif "names" not in wish and (not key or column in drawn or _A_VALUE.fullmatch(key)):
        draft.set("sort", "descending" if is_down else "ascending")
        if along:
            draft.changes["data", "order", along.name] = None
        return
    advice = "Sort by what is drawn, as in “sorted descending”, or list the names in data.order."
    raise unread(wish["said"], advice)


def read_summary(draft: Draft, *, has_columns: bool) -> None:
    """A sentence's word for how rows are combined. With one row to a mark, it names the values."""
    kind, measures = draft.kind, _measures(draft)
    draft.needs_type |= "aggregate" in draft.given and not has_columns
    splits = [c for c in draft.drawn("x", "y", "group", "region") if c not in measures]
    found = _summaries_in(draft.without_drawn_columns())
    for match in found.values():
        draft.take(match)
    # "Which has the highest mass" asks to see them all, and not for the largest row of each.
    if found.keys() - {"max", "min"} or re.match(
        r"(?i)wh(?:ich|at|o)\b.* (?:ha[sd]|have)\b", draft.text
    ):
        found = {how: x for how, x in found.items() if not x[0].lower().endswith("est")}
    if has_columns:
        # Only where it stands before the measure, and is no caption of given error bars.
        found = {how: match for how, match in found.items() if _precedes(match, measures, draft)}
        if not _combines_rows(draft) or draft.get("fit"):
            return
    _ask_how_to_pool(draft, splits, is_said=bool(found), has_columns=has_columns)
    if draft.asks_how_many and measures and not found:
        _add_up_counts(draft, measures[0], splits)
    if not (found and measures) or "aggregate" in draft.given:
        counts_rows = found.keys() == {"sum"} and not kind.is_distribution
        if found and draft.drawn("x") and not (measures or has_columns or counts_rows):
            raise unread(_said(found), "Say of what, as in “mean mass by species”.")
        return
    if not _shares_marks(draft, measures[0], splits):
        return
    if len(found) > 1:
        raise unread(_said(found), "A chart shows one summary; make a panel for each.")
    [how] = found
    if draft.block == "map":
        draft.set("aggregate", how)
        return
    if how == "sum":
        _ask_if_part_of_name(measures[0])
    if how == "mean" and draft.get("error"):
        return
    if how == "median" and kind.shows_quartiles:
        return
    takes_spread = (draft.is_untyped or kind.has_categories) and not has_columns
    # Nobody asked for a spread, so it is not worth a question about rows that share an ID.
    ids = (c for c in draft.undrawn_names() if may_name_a_subject(c.label) and not is_subject(c))
    takes_spread &= all(map(draft.is_key, ids)) and (draft.is_untyped or kind.takes("error"))
    if how == "mean" and takes_spread and not draft.get("stacked"):
        draft.set("error", "sd")
    else:
        draft.set("aggregate", how)
        draft.needs_type = True


def read_summary_feedback(draft: Draft) -> None:
    """As in "show the median", or "totals instead of means"."""
    for match, _ in draft.find(rf"\b(?:instead of|rather than|not) (?:the )?(?:{SUMMARY})\b"):
        draft.take(match)
    for how, match in list(_summaries_in(draft.without_drawn_columns()).items())[:1]:
        if not draft.is_negated(match):
            draft.take(match)
            draft.set("aggregate", None if how == "mean" and draft.get("error") else how)
            draft.needs_type = True
            for named, _ in draft.find(r"(?<=\0 )[^,;\0]{1,60}"):
                if draft.column(named[0]) in _measures(draft) and len(named[0].split()) < 4:
                    draft.take(named)


def choose_type(draft: Draft) -> None:
    """Left to the table, totals would get boxes, and subjects would be joined in pairs."""
    if not draft.needs_type or draft.get("type") or draft.get("value"):
        return
    drawn, x = draft.drawn("x", "y"), next(iter(draft.drawn("x")), None)
    if draft.get("compare") == "paired_t":
        return
    if not draft.get("fit") and x and is_time(x):
        draft.set("type", "line")
    elif x is None or len(drawn) == 1 or any(column.holds_names for column in drawn):
        shows_summary = draft.get("aggregate") or draft.get("error") or len(drawn) == 1
        draft.set("type", "bar" if shows_summary else "scatter" if x else "box")
    else:
        draft.set("type", "scatter")


def show_dots(draft: Draft) -> None:
    """A dot plot with a mean keeps its dots, if the table holds the single values."""
    is_scatter = draft.kind.plots_rows and draft.given.get("type") in {None, draft.kind.name}
    is_average = draft.get("error") or draft.get("aggregate") in {"mean", "median"}
    if not (draft.asks_for_dots and is_scatter and is_average) or draft.get("points") is not None:
        return
    measures = _measures(draft)
    splits = [column for column in draft.drawn("x", "y", "group") if column not in measures]
    if measures and _shares_marks(draft, measures[0], splits):
        draft.set("points", True)


def _shares_marks(draft: Draft, measure: Column, splits: list[Column]) -> bool:
    """Whether a mark stands for several values, from rows or from columns of replicates."""
    if draft.table is None:
        return True
    if family := draft.table.family(measure.name):
        return family.kind != "summary"
    return not is_key(splits, draft.table) if splits else draft.table.row_count > 1


def _up(wish: dict[str, str]) -> bool:
    return bool(re.search(_UP, wish["said"], re.IGNORECASE))


def _measures(draft: Draft) -> list[Column]:
    if value := draft.drawn("value"):
        return value
    ys = draft.drawn("y")
    return draft.drawn("x") if ys and ys[0].holds_names else ys


def _summaries_in(text: str) -> dict[Aggregate, re.Match[str]]:
    found = {}
    for how, words in SUMMARIES.items():
        if match := re.search(rf"\b(?:{words})\b", text, re.IGNORECASE):
            found[how] = match
            text = text.replace(match[0], GAP * len(match[0]))
    return found


def _said(found: dict[Aggregate, re.Match[str]]) -> str:
    return " and ".join(match[0] for match in found.values())


def _precedes(match: re.Match[str], measures: list[Column], draft: Draft) -> bool:
    following = " ".join(draft.text[match.end() :].split()[:3])
    return draft.column(following, among=measures) is not None


def _ask_how_to_pool(
    draft: Draft, splits: list[Column], *, is_said: bool, has_columns: bool
) -> None:
    """A word such as "overall" asks for one value from several rows, and does not say which."""
    measures, word = _measures(draft), TOGETHER.search(draft.without_drawn_columns())
    combines = _combines_rows(draft)
    if not (word and measures and combines) or draft.get("aggregate") or draft.get("fit"):
        return
    column, key = measures[0], f"{draft.block}.aggregate"
    if has_columns and not _precedes(word, measures, draft):
        return
    if not _shares_marks(draft, column, splits):
        return
    is_of_parts = _OF_A_PART.search(f"{column.label} {column.unit}")
    if word[0].lower() == "weighted" or (is_of_parts and not draft.get("error")):
        raise unread(
            word[0],
            f"Rows of {column.name!r} can be averaged, but not weighted by their sizes. Give a "
            f"table of the pooled values; or, for the plain mean, set {key} to mean.",
        )
    if not (is_said or has_columns or draft.get("error") or draft.get("compare")):
        raise _mean_or_sum(word[0], column, draft)


def _add_up_counts(draft: Draft, column: Column, splits: list[Column]) -> None:
    """The "number of deaths" is their total. Counts in replicates stay single values."""
    is_settled = any(map(draft.get, ("aggregate", "error", "compare", "fit", "subject", "points")))
    if is_settled or not (draft.is_untyped or draft.kind.combines_rows):
        return
    others = [each for each in draft.columns if each not in draft.drawn()]
    has_marks = splits and all(each.holds_names or is_time(each) for each in splits)
    if not has_marks or any(map(is_subject, others)) or not _shares_marks(draft, column, splits):
        return
    if names_events(column.label):
        draft.set("aggregate", "sum")
        draft.needs_type = True
    elif any(is_time(each) and draft.kept(each) is None for each in others):
        raise _mean_or_sum("Number", column, draft)


def _mean_or_sum(word: str, column: Column, draft: Draft) -> Question:
    key = f"{draft.block}.aggregate"
    return Question(
        f"“{word}” could ask for the mean of the rows of {column.name!r}, or their sum.",
        [Answer(f"Their {how}", {draft.block: {"aggregate": how}}) for how in ("mean", "sum")],
        field=key,
        suggestion=f"Set {key} to mean or sum.",
    )


def _ask_if_part_of_name(column: Column) -> None:
    is_concentration = "/" in (column.unit or "") or (column.unit or "").endswith(("M", "%"))
    is_count = why_no_unit(column.label, [column]) == "a count"
    if not is_count and (is_concentration or _MEASURED_IN_TOTAL.search(column.label)):
        raise Question(
            f"“Total” could ask for the sum of the rows of {column.name!r}, or be part of the name "
            "of what was measured, of which the mean is wanted.",
            [
                Answer("Their mean", {"chart": {"aggregate": "mean"}}),
                Answer("Their sum", {"chart": {"aggregate": "sum"}}),
            ],
            field="chart.aggregate",
            suggestion="Set chart.aggregate to mean or sum.",
        )


def _combines_rows(draft: Draft) -> bool:
    return draft.kind.combines_rows or draft.get("type") in {None, "choropleth"}
