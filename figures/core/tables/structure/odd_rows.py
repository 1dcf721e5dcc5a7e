"""What a caption says of rows that are no observations, and what is asked of doubtful ones."""

import re
from collections.abc import Sequence

import numpy as np

from figures.core.tables.caveats import Caveat
from figures.core.tables.column import Column
from figures.core.tables.files.sheet import Sheet
from figures.core.tables.structure.layout import Layout
from figures.core.tables.structure.statistics_tables import statistics_column
from figures.core.tables.table import Doubt, Table
from proofplate.errors import Answer
from proofplate.wording import counted, quoted, quoted_list

_MOST_NAMED = 4
_MOST_ANSWERS = 12
_FLAG = re.compile(r"(?i)(?:is[ _])?(?:omit(?:ted)?|excluded?)\??")
_YES = {"true", "yes", "y", "x", "1"}
_NO = {"false", "no", "n", "0"}


def caveats_about(layout: Layout, sheet: Sheet) -> list[Caveat]:
    caveats = []
    if rows := layout.summaries.certain:
        labels = list(dict.fromkeys(row.label.rstrip(":= ") for row in rows if row.label))
        named = f" ({', '.join(labels[:_MOST_NAMED])}{', …' * (len(labels) > _MOST_NAMED)})"
        text = (
            f"The table's {counted(len(rows), 'summary row').removeprefix('1 ')}"
            f"{named if labels else ''} {'is' if len(rows) == 1 else 'are'} left out"
        )
        caveats.append(Caveat("left_out", text, len(rows)))
    if layout.header.numbers and not layout.header.headings:
        text = "A row of numbers under the table's column names is taken as a heading, not as data"
        caveats.append(Caveat("assumed", text, 1))
    if not sheet.is_transposed and (
        hidden := int(np.isin(layout.body.lines, sheet.hidden_lines).sum())
    ):
        caveats.append(
            Caveat("assumed", "Rows that were hidden in the spreadsheet are included", hidden)
        )
    return caveats


def doubts_about(layout: Layout, table: Table, place: str) -> list[Doubt]:
    first, doubts = table.columns[0].name, []
    if row := layout.header.doubtful:
        height = layout.header.end - layout.header.top
        doubts.append(
            Doubt(
                [first],
                f"{place.capitalize()} {row.line} ({quoted(row.text)}) has no value of "
                f"{quoted(first)}. It could be part of the header, or readings.",
                [
                    Answer("Part of the header", {"data": {"headerRows": height + 1}}),
                    Answer("Readings", {"data": {"headerRows": height}}),
                ],
                "data.headerRows",
                f"Set data.headerRows to {height + 1} for a header, or to {height} for readings.",
            )
        )
    for summary in layout.summaries.doubtful[:1]:
        # Its index counts the rows that have since been left out.
        index = summary.index - sum(each.index < summary.index for each in layout.summaries.certain)
        line, text = layout.body.lines[index], " ".join(filter(None, layout.body.row(index)))
        name = layout.header.names[summary.column]
        columns = [name if summary.column and table.has(name) else first]
        doubts.append(
            Doubt(
                columns if summary.label else [],
                f"{place.capitalize()} {line} ({quoted(text)}) could be a summary of other rows, "
                "or an observation.",
                [
                    Answer("A summary: leave it out", {"data": {"summaryRows": "omit"}}),
                    Answer("An observation", {"data": {"summaryRows": "keep"}}),
                ],
                "data.summaryRows",
                'Set data.summaryRows to "omit" or "keep".',
            )
        )
    doubts += filter(None, [_about_statistics(table), *map(_about_flag, table.columns)])
    return doubts + ([_about_sections(table)] if layout.sections else [])


def _about_statistics(table: Table) -> Doubt | None:
    if not (column := statistics_column(table)):
        return None
    names = column.categories().names
    return Doubt(
        [column.name],
        f"The rows are statistics ({quoted_list(names)}), and the figure would mix them.",
        [_keeping(f"Only {name}", column, [name]) for name in names[:_MOST_ANSWERS]],
        f"data.where.{column.name}",
        f"Keep one of them with data.where, or name {column.name!r} in chart.x or chart.group.",
    )


def _about_flag(column: Column) -> Doubt | None:
    """A column such as Omit, in which an instrument or a person has marked rows."""
    if not _FLAG.fullmatch(column.name):
        return None
    names = column.categories().names
    unmarked: list[str | None] = [name for name in names if name.casefold() in _NO]
    marked = [name for name in names if name.casefold() in _YES]
    unmarked_or_empty = unmarked + [None] * bool(column.missing.any())
    if not marked or not unmarked_or_empty or len(marked) + len(unmarked) < len(names):
        return None
    return Doubt(
        [column.name],
        f"Some rows are marked in the column {quoted(column.name)}. They could be meant to be left "
        "out.",
        [
            _keeping("Leave them out", column, unmarked_or_empty),
            _keeping("Keep them", column, [*unmarked_or_empty, *marked]),
        ],
        f"data.where.{column.name}",
        f"Say in data.where which values of {column.name!r} to keep.",
    )


def _keeping(label: str, column: Column, values: Sequence[str | None]) -> Answer:
    return Answer(label, {"data": {"where": {column.name: list(values)}}})


def _about_sections(table: Table) -> Doubt:
    first, section = table.columns[0], table.columns[-1]
    titles = section.categories().names
    has_own_names = first.holds_names and len(first.categories().names) == table.row_count
    return Doubt(
        [section.name, *[first.name] * has_own_names],
        f"The rows stand under the headings {quoted_list(titles)}, and the figure would mix them.",
        [
            Answer("Draw them as groups", {"chart": {"group": section.name}}),
            *(_keeping(f"Only {title[:60]}", section, [title]) for title in titles[:_MOST_ANSWERS]),
            _keeping("Pool them", section, titles),
        ],
        "chart.group",
        f"The headings are the column {section.name!r}: name it in chart.group, or in data.where.",
    )
