"""What a sentence can mean by words that name no column, where the table allows one reading."""

import re

from figures.core.graphics.axes.measures import names_a_measure
from figures.core.language.columns import is_subject, words_of
from figures.core.language.draft import Draft
from figures.core.language.summaries import SUMMARY
from figures.core.tables import Column
from figures.core.tables.traits import is_time

TIME = re.compile(r"(?i)(?:the )?(?:time|years|days)\W*")
QUALIFIER = re.compile(rf"(?i)^(?:(?:{SUMMARY}|log|distribution|spread|of) )+")
# Names that could stand for any measure or any grouping, and so contradict none.
_ANY_MEASURE = re.compile(
    r"(?i)(?:\w+ )?(?:growth|response|effect|result|outcome|size|change|value|level|amount"
    r"|measurement|reading|performance|data|trend|y|mean|average|column \d+)s?|"
)
_ANY_GROUPING = re.compile(
    r"(?i)(?:\w+ )?(?:group|treatment|condition|category|arm|name|label|type|sample|class|x"
    r"|variable|column \d+)s?"
)
_SAME_MEASURE = ("mass|weight", "length|height", "speed|velocity", "rain|precipitation")
_A_CONDITION = re.compile(
    r"(?i)(?:control|ctrl|vehicle|wt|wild[ -]?type|saline|placebo|sham|untreated|dmso|pbs|before"
    r"|pre|baseline)\b.*|[\d.]+ ?\D+|(?:day|week) ?\d+"
)


def read_unnamed(draft: Draft, subject: str, along: str) -> bool:
    """A relation that names no column can still mean a table that allows only one reading."""
    if groups := groups_as_columns(draft, None):
        draft.set("y", [column.name for column in groups])
        take_phrase(draft, along)
        return True
    if len(draft.columns) != 2:
        raise draft.no_such_column(subject or along, "prompt")
    first, second = draft.columns
    x, y = (second, first) if second.holds_names else (first, second)
    draft.set("y", the_only(draft, subject, [y]).name)
    draft.set("x", the_only(draft, along, [x]).name)
    take_phrase(draft, along)
    return True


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
    if len(candidates) != 1 or not _could_mean(QUALIFIER.sub("", phrase), candidates[0]):
        raise draft.no_such_column(phrase, "prompt")
    return candidates[0]


def _could_mean(phrase: str, column: Column) -> bool:
    names = phrase.strip(), column.label
    if column.holds_names:
        return any(map(_ANY_GROUPING.fullmatch, names))
    is_same = any(all(re.search(f"(?i){words}", x) for x in names) for words in _SAME_MEASURE)
    is_same |= not set(words_of(phrase)).isdisjoint(words_of(column.label)[:1])
    is_same |= is_time(column) and bool(TIME.fullmatch(phrase))
    is_known = names_a_measure(column.label, column)
    return is_same or not is_known or any(map(_ANY_MEASURE.fullmatch, names))


def take_phrase(draft: Draft, phrase: str) -> None:
    """Its first word was put to use, though it is not in the name of any column."""
    for match, _ in draft.find(rf"(?<= ){re.escape(phrase.split()[0])}\b"):
        draft.take(match)


def read_correlations(draft: Draft) -> None:
    """A "correlation matrix" names a square table with ones down its diagonal."""
    for match, _ in draft.find(r"\bcorrelation matrix\b"):
        columns = [column.numbers("prompt") for column in draft.columns if column.kind == "number"]
        is_matrix = len(columns) > 1 and all(
            len(values) == len(columns) and values[at] == 1 for at, values in enumerate(columns)
        )
        if is_matrix and (draft.is_untyped or draft.kind.is_grid):
            draft.take(match)
            draft.set("type", "heatmap")
            draft.set("valueLabel", draft.get("valueLabel") or "Correlation coefficient")
