"""What a sentence can mean by words that name no column, where the table allows one reading."""

import re
from collections.abc import Iterator

from figures.core.graphics.axes.measures import names_a_measure
from figures.core.kinds.chart.choosing.kinds import time_axes
from figures.core.language.columns import is_subject, singular, words_of
from figures.core.language.draft import Draft
from figures.core.language.spans import Span, Tag
from figures.core.spelling.lexicon import common_words
from figures.core.tables import Column
from figures.core.tables.traits import is_time
from proofplate.errors import Refusal
from proofplate.wording import listed

TIME = re.compile(r"(?i)time|years|months|weeks|days|dates?")
# Names that could stand for any measure or any grouping, and so contradict none.
_ANY_MEASURE = re.compile(
    r"(?i)(?:\w+ )?(?:growth|response|effect|result|outcome|size|change|value|level|amount"
    r"|measurement|reading|performance|data|trend|y|mean|average|column \d+)s?|"
)
_ANY_GROUPING = re.compile(
    r"(?i)(?:\w+ )?(?:group|treatment|condition|category|arm|name|label|type|sample|class|x"
    r"|variable|column \d+)s?"
)
_SYNONYMS = [
    set(map(singular, words.split()))
    for words in (
        "mass weight",
        "length height",
        "speed velocity",
        "rain rainfall precipitation",
        "sex gender",
        "year annual annually",
        "duration length runtime",
        "revenue sales gross earnings takings turnover",
        "cost budget spending expenditure",
        "rating score",
        "mode method",
    )
]
_NOT_INITIALS = {"ph", "id", "no", "sd", "se", "ci"}
_RESULTS = {
    "roc": ("line", r"[tf]pr\b|.*positive rate|sensitivity"),
    "pca|principal components?": ("scatter", r"pc ?\d"),
}
_PLACES = set(map(singular, ["country", "nation", "region", "place", "location"]))
_A_CONDITION = re.compile(
    r"(?i)(?:control|ctrl|vehicle|wt|wild[ -]?type|saline|placebo|sham|untreated|dmso|pbs|before"
    r"|pre|baseline)\b.*|[\d.]+ ?\D+|(?:day|week) ?\d+"
)


def akin(draft: Draft, spans: list[Span], cue: Tag | None) -> list[Column]:
    """The columns that unknown words stand for: as a synonym, as a contraction, or by content."""
    for span in spans:
        word = span.text.casefold()
        if TIME.fullmatch(word) and cue in {Tag.BY, Tag.AGAINST, Tag.X} and len(spans) == 1:
            found = _times(draft, word)
        else:
            found = [column for column in draft.columns if is_akin(word, column)]
        if len(found) == 1:
            draft.aliases[span.start, span.end] = found[0]
        if found:
            return found
    return _by_initials(draft, spans)


def _by_initials(draft: Draft, spans: list[Span]) -> list[Column]:
    """Two letters fit many phrases, so they count only for two words that name nothing else."""
    initials = "".join(span.text[0] for span in spans).casefold()
    if len(spans) != 2 or spans[0].end + 1 != spans[1].start or initials in _NOT_INITIALS:
        return []
    found = [c for c in draft.columns if c.kind == "number" and c.label.casefold() == initials]
    if len(found) == 1:
        draft.aliases[spans[0].start, spans[1].end] = found[0]
    return found


def _times(draft: Draft, word: str) -> list[Column]:
    times = time_axes(draft.columns) or list(filter(is_time, draft.columns))
    for problem in (column.problem for column in draft.columns if column.problem and not times):
        if any("dateOrder" in answer.change.get("data", {}) for answer in problem.answers):
            raise problem.refusal("prompt")
    dates = [column for column in times if column.kind == "date"]
    return dates or times[:1] * (word == "time" or len(times) == 1)


def is_akin(word: str, column: Column) -> bool:
    own = [singular(each) for each in words_of(column.label)]
    if singular(word) in _PLACES and column.holds_names:
        from figures.core.kinds.map.countries import is_country

        # Any two or three letters may be a country's code.
        names = column.categories().names[:20]
        found = list(filter(is_country, names))
        return len(found) > len(names) / 2 and any(len(name) > 3 for name in found)
    if is_time(column) and own[1:] and own[-1] == "time":
        own.append("duration")
    if any(singular(word) in words and not words.isdisjoint(own[-1:]) for words in _SYNONYMS):
        return True
    is_contraction = re.fullmatch(r"[a-z][^\W\daeiou]{1,3}", word) and len(own) == 1
    is_within = is_contraction and re.match(".*".join(word), column.label.casefold())
    return bool(is_within) and word not in common_words()


def groups_as_columns(draft: Draft, x: Column | None) -> list[Column]:
    """All the other columns, if they are groups such as WT and KO, and so name no measure."""
    others = [column for column in draft.columns if column is not x and not is_subject(column)]
    are_groups = all(
        (c.kind == "number" and not is_time(c)) or _A_CONDITION.fullmatch(c.label) for c in others
    ) and not any(names_a_measure(column.label, column) for column in others)
    has_control = any(_A_CONDITION.fullmatch(column.label) for column in others)
    return others if are_groups and has_control and len(others) > 1 else []


def the_only(draft: Draft, phrase: str, candidates: list[Column]) -> Column:
    """The one column that is left, unless its name says that it holds something else."""
    if len(candidates) != 1 and not phrase:
        raise Refusal(
            f"The prompt names nothing to measure, such as {listed([c.name for c in candidates])}.",
            field="prompt",
            suggestion="Name a column of numbers, or write “number of rows”.",
        )
    if len(candidates) != 1 or not any(_could_mean(phrase, candidates[0])):
        raise draft.no_such_column(phrase, "prompt")
    return candidates[0]


def _could_mean(phrase: str, column: Column) -> Iterator[object]:
    vague = _ANY_GROUPING if column.holds_names else _ANY_MEASURE
    yield from map(vague.fullmatch, (phrase, column.label))
    yield not (column.holds_names or names_a_measure(column.label, column))


def read_years_as_columns(draft: Draft, measure: str) -> bool:
    """A line over the years, of a table with a row for each series and a column for each year."""
    first, *years = draft.columns
    are_years = years[1:] and all(re.fullmatch(r"[12]\d{3}", column.name) for column in years)
    names = first.categories().names if are_years else []
    is_line = draft.is_untyped or draft.kind.joins_points
    if not (is_line and are_years and first.holds_names and len(names) == len(first.lines)):
        return False
    if draft.kept(first) or draft.request.data.transpose or not re.search(TIME, draft.text):
        return False
    draft.changes["data", "transpose"] = True
    chart = {"type": "line", "x": first.name, "y": list(names), "xLabel": "Year"}
    chart |= {"yLabel": measure[:1].upper() + measure[1:], "legendTitle": first.label}
    for key, value in chart.items():
        draft.set(key, draft.get(key) or value or None)
    return True


def read_worked_out(draft: Draft) -> None:
    """If the table holds the results of an analysis, its name asks only for a plain chart."""
    for words, (kind, heading) in _RESULTS.items():
        is_held = any(re.match(heading, column.label, re.IGNORECASE) for column in draft.columns)
        for match, _ in draft.find(rf"\b(?:{words})(?: curves?| plot)?\b") if is_held else ():
            draft.take(match)
            draft.set("type", kind)
    # In a table with one column of names, each of those names is a row.
    names = [column for column in draft.columns if column.holds_names]
    scores = r"\b(?:z[- ]?scored?|standardi[sz]ed?) (?:(?:within |for )?each|per|by) (\w+)"
    for match, is_negated in draft.find(scores) if re.search(r"(?i)heat", draft.text) else ():
        sides = {"row": "rows", "column": "columns"}
        sides |= {x.label.casefold(): "rows" for x in names if not names[1:]}
        if (side := sides.get(match[1].casefold())) and not is_negated:
            draft.take(match)
            draft.set("standardize", side)
    for match, _ in draft.find(r"\bcorrelation matrix\b"):
        columns = [c.numbers("prompt") for c in draft.columns if c.kind == "number"]
        if columns[1:] and all(
            len(x) == len(columns) and x[at] == 1 for at, x in enumerate(columns)
        ):
            draft.take(match)
            draft.set("type", "heatmap")
            draft.set("valueLabel", draft.get("valueLabel") or "Correlation coefficient")
