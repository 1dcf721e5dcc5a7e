"""For charts that count rows: whether a row is one individual, part of one, or several."""

import re

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.kinds.chart.data.source import Source
from figures.core.tables import Column
from figures.core.tables.names.roles import names_a_count, names_an_individual
from figures.core.tables.traits import distinct, is_key, is_row_number, is_tally
from proofplate.errors import Answer, Question, Refusal
from proofplate.wording import quoted

_TALLY = re.compile(
    r"(?i)((n|no|num|number)\W*)?((at )?risk|alive|survivors|remaining|censor(ed)?|dead|deaths)"
    r"(?<!^risk)"
)
_INTERVAL = re.compile(
    r"[(\[]?-?[\d.]+ ?(-|–|to|,) ?<?-?[\d.]+[)\]]?( ?\D{1,8})?|[<>≤≥]=? ?[\d.]+|[\d.]+\+"
)
_EACH_ROW_ONCE = {"chart": {"aggregate": "count"}}


def refuse_repeated_subjects(source: Source, rows: Rows) -> None:
    """For the types whose rows cannot be averaged."""
    if source.subject and (repeat := _most_repeated(source.subject, rows)):
        raise Refusal(
            f"The subject {repeat}, and a {source.chart.type} chart takes one row for each: its "
            "rows cannot be averaged.",
            field="chart.subject",
            suggestion="Keep one row for each subject with data.where, or name a column that "
            "tells the subjects apart.",
        )


def ask_about_repeats(source: Source, samples: list[Rows]) -> None:
    """A patient with a row for each visit or endpoint would be counted again with each."""
    if source.subject or source.chart.aggregate or source.chart.y:
        return
    for column in _unused(source):
        for rows in samples if names_an_individual(column.label) else []:
            if repeat := _most_repeated(column, rows):
                raise Question(
                    f"In {column.name!r}, {repeat}. These may be different subjects, or one that "
                    "would be counted several times.",
                    [Answer("Each row is a different subject", _EACH_ROW_ONCE)],
                    field="chart.aggregate",
                    suggestion="Keep one row for each subject with data.where; or, if each row is "
                    'a different one, set chart.aggregate to "count".',
                )


def refuse_life_table(source: Source, time: Column, event: Column) -> None:
    """With a row for each day, the days would be taken for the subjects."""
    if source.subject or source.chart.aggregate or source.chart.y:
        return
    for column in (event, *_unused(source)):
        values = column.values
        if values is None or not _TALLY.fullmatch(column.label) or not _are_counts(values):
            continue
        # 0, 1 and 2 may be codes.
        if (values > 2).any() and is_key([time, *filter(None, [source.group])], source.table):
            raise Question(
                f"Column {column.name!r} seems to count subjects at each time, and a survival "
                "chart takes a row for each subject.",
                [Answer("Each row is one subject", _EACH_ROW_ONCE)],
                field="chart.aggregate",
                suggestion="Give a row for each time and status, with its count in chart.y; or, "
                'if each row is a subject, set chart.aggregate to "count".',
            )


def counts_of_rows(source: Source, *keys: Column) -> Floats | None:
    """How many individuals each row stands for, if the table has them counted already.

    `keys` are the columns that the chart is drawn from, besides the group.
    """
    chart = source.chart
    if chart.aggregate not in ((None, "mean") if source.subject else (None, "count", "sum")):
        way = "each subject once" if source.subject else 'rows ("count") or adds up counts ("sum")'
        raise Refusal(
            f"A chart of type {chart.type} counts {way}, so it takes no {chart.aggregate}.",
            field="chart.aggregate",
        )
    if not (source.x and source.ys):
        if chart.aggregate == "sum":
            raise Refusal(
                "Adding up needs the values in chart.x and their counts in chart.y.",
                field="chart.y",
            )
        if source.x and not (chart.aggregate or source.subject):
            _ask_about_counts(source, [*keys, *filter(None, [source.group])])
        return None
    column = source.ys[0]
    is_meant = chart.aggregate == "sum" or (
        not chart.aggregate and names_a_count(column.label, of_anything=True)
    )
    if source.subject or len(source.ys) > 1 or not is_meant:
        raise Refusal(
            f"A chart of type {chart.type} counts the rows itself, so it takes x or y, not both."
            if source.kind.is_distribution
            else f"A chart of type {chart.type} works out its own y.",
            field="chart.y",
            suggestion='If y holds the count of each row, set chart.aggregate to "sum", and name '
            "no subject.",
        )
    if not _are_counts(counts := source.numbers(column, "y")):
        raise Refusal(
            f"Column {column.name!r} cannot be counts, which are whole numbers from zero up.",
            field="chart.y",
        )
    text = f"Each row of the table counts as many times as its “{column.name}” says"
    source.disclose("combined", text)
    return counts


def _ask_about_counts(source: Source, keys: list[Column]) -> None:
    """In a table of counts each value has one row, and there is nothing else that was measured."""
    others = _unused(source)
    if _could_be_counts(keys[0]) and (bins := next(filter(_holds_intervals, others), None)):
        raise Refusal(
            f"The table is counted already: {bins.name!r} holds the bins, and {keys[0].name!r} "
            "how many fall in each.",
            field="chart.type",
            suggestion=f"Draw a bar chart with {bins.name!r} in x and {keys[0].name!r} in y.",
        )
    steps = np.diff(np.unique(keys[0].numbers("chart.x")[~keys[0].missing]))
    is_even = len(steps) > 1 and np.allclose(steps, steps[0], atol=0)
    column = next((each for each in others if _could_be_counts(each)), None)
    if is_even and source.kind.is_distribution:
        # Counted once each, these rows would give flat bars, whatever their counts are called.
        column = column or next(filter(_holds_counts, others), None)
    if column is None or any(names_an_individual(each.label) for each in others):
        return
    names = [each for each in others if each.holds_names]
    is_alone = len(others) == len(names) + 1 and not any(is_key([c], source.table) for c in names)
    if (is_alone or is_even) and is_key(keys + names * is_alone, source.table):
        raise _rows_or_counts(source, column)


def ask_about_tallies(source: Source) -> None:
    """For bars that count rows, where a row may stand for as many as a column says."""
    others, keys = _unused(source), [column for column in (source.x, source.group) if column]
    if source.chart.aggregate or source.subject or not keys:
        return
    if any(names_an_individual(each.label) for each in others):
        return
    column = next(filter(_could_be_counts, others), None)
    if is_key(keys, source.table):
        # Every bar would be 1, whatever the counts are called.
        column = column or next(filter(_holds_counts, others), None)
    elif column and not (is_tally(column) and all(map(_is_factor, set(others) - {column}))):
        return
    if column:
        raise _rows_or_counts(source, column)


def _is_factor(column: Column) -> bool:
    """Or the row numbers that R saves. A list of studies, each with its n, has names of its own."""
    return is_row_number(column) or distinct(column) <= len(column.lines) / 2


def _rows_or_counts(source: Source, column: Column) -> Question:
    # Once a request names a column, its sentence no longer chooses the others.
    worded = source.chart.model_dump(include={"type", source.x_key, "group"}, exclude_none=True)
    change = {"chart": (worded if source.spec.prompt else {}) | {source.y_key: column.name}}
    change["chart"]["aggregate"] = "sum"
    return Question(
        f"Each row may be one observation, or as many as its {quoted(column.name)} says.",
        [
            Answer(f"As many as “{column.name}” says", change),
            Answer("Each row is one", _EACH_ROW_ONCE),
        ],
        field="chart.aggregate",
        suggestion=f"Set chart.{source.y_key} to {quoted(column.name)} and chart.aggregate to "
        '"sum"; or chart.aggregate to "count", to count each row once.',
    )


def _could_be_counts(column: Column) -> bool:
    return names_a_count(column.label, of_anything=True) and _holds_counts(column)


def _holds_counts(column: Column) -> bool:
    if column.unit or column.values is None:
        return False
    is_numbering = (np.diff(column.values) == 1).all()
    return _are_counts(column.values) and bool((column.values > 1).any() and not is_numbering)


def _holds_intervals(column: Column) -> bool:
    names = column.categories().names if column.kind == "text" else []
    return len(names) == len(column.lines) and all(map(_INTERVAL.fullmatch, names))


def _are_counts(values: Floats) -> bool:
    known = values[~np.isnan(values)]
    return bool(((known >= 0) & (known == known.round())).all())


def _unused(source: Source) -> list[Column]:
    used = {c.name for c in (source.x, source.group, source.column("event"), *source.ys) if c}
    return [column for column in source.table.columns if column.name not in used]


def _most_repeated(column: Column, rows: Rows) -> str | None:
    if column.values is not None and len(np.unique(column.values[rows])) == len(rows):
        return None  # Naming a million numbers is slow.
    categories = column.categories()
    codes = categories.codes[rows]
    counts = np.bincount(codes[codes >= 0], minlength=1)
    if counts.max() < 2:
        return None
    return f"{quoted(categories.names[counts.argmax()])} has {counts.max():,} rows"
