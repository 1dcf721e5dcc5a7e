"""Which of a sheet's tables is meant."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from figures.core.spec.data import Reading
from figures.core.tables.assembly import own_markers
from figures.core.tables.cells import folded
from figures.core.tables.files.grid import collect_grid
from figures.core.tables.files.sheet import Sheet
from figures.core.tables.structure.blocks import Block
from figures.core.tables.structure.layout import find_layout
from figures.core.tables.structure.regions import cut_out, whole_of
from figures.core.tables.table import Table
from proofplate.errors import Answer, Question, Refusal
from proofplate.wording import counted, quoted, quoted_list

ALL = "all"
_MOST_LISTED = 40


def choose_block(
    sheet: Sheet,
    blocks: list[Block],
    reading: Reading,
    wanted: Sequence[str],
    read: Callable[[Sheet], Table],
) -> Block | None:
    """The table that the request means, or None for the whole sheet. Asks if that is unclear."""
    if row := reading.header_row:
        blocks = [each for each in blocks if each.region.top <= row <= each.region.bottom]
    if len(blocks) < 2 or reading.header_row == 0:
        return blocks[0] if len(blocks) == 1 else None

    def has_columns(part: Sheet) -> bool:
        with suppress(Refusal):
            return all(map(read(part).has, wanted))
        return False

    fitting = [block for block in blocks if not wanted or has_columns(sheet_of(sheet, block))]
    fitting = [block for block in fitting if not block.is_summary] or fitting
    if len(fitting) == 1:
        return fitting[0]
    is_one_band = len({block.region.top for block in blocks}) == 1
    if not fitting and is_one_band and has_columns(sheet):
        return None
    raise _which(sheet, fitting or blocks, [] if fitting else wanted, is_one_band=is_one_band)


def sheet_of(sheet: Sheet, block: Block) -> Sheet:
    part = cut_out(sheet, block.region)
    is_kept = np.zeros(len(part.grid), dtype=np.bool_)
    for region in block.parts:
        is_kept[slice(*np.searchsorted(part.grid.lines, [region.top, region.bottom + 1]))] = True
    notes = [*sheet.notes, f"Read the table {_described(block)}, and nothing around it."]
    return replace(part, grid=part.grid.take(is_kept), notes=notes)


def joined(sheet: Sheet, blocks: list[Block], reading: Reading, subject: str) -> Sheet:
    """The tables one under another, after a column of their titles."""
    if not _can_be_joined(blocks):
        raise Refusal(
            "The tables cannot be joined, because their columns differ.",
            field="data.range",
            suggestion=f"Give one of {', '.join(str(b.region) for b in blocks[:_MOST_LISTED])}.",
        )
    rows: list[tuple[int, list[str]]] = []
    for block, title in zip(blocks, _titles(blocks), strict=True):
        part = sheet_of(sheet, block)
        layout = find_layout(part, Reading(summary_rows="keep"), own_markers(reading), subject)
        if not rows:
            head = range(layout.header.top, layout.header.end)
            rows += [
                (int(part.grid.lines[i]), ["Table" * (i == head[0]), *part.grid.row(i)])
                for i in head
            ]
        body = layout.body
        rows += [(int(body.lines[i]), [title, *body.row(i)]) for i in range(len(body))]
    note = f"Joined {counted(len(blocks), 'table')}, with their titles in the column 'Table'."
    return replace(
        sheet,
        grid=collect_grid(rows),
        notes=[*sheet.notes, note],
        header_rows=len(head) or None,
        ends_mid_line=False,
    )


def _titles(blocks: list[Block]) -> list[str]:
    """A distinct name for each table, for the column that joining adds."""
    titles = [block.title or block.names[0] for block in blocks]
    if all(titles) and len(set(titles)) == len(titles):
        return titles
    return [block.title or f"Table {number}" for number, block in enumerate(blocks, start=1)]


def are_stacked_alike(blocks: list[Block]) -> bool:
    """Whether reading them as one table would pool their rows without the user's knowing."""
    return _can_be_joined(blocks) and len({block.region.left for block in blocks}) == 1


def _can_be_joined(blocks: list[Block]) -> bool:
    """The corner may differ, since it often holds the title."""
    return len({tuple(map(folded, block.names[1:])) for block in blocks}) == 1


def _described(block: Block) -> str:
    return f"{quoted(block.title)} in {block.region}" if block.title else f"in {block.region}"


def _which(
    sheet: Sheet, blocks: list[Block], lacking: Sequence[str], *, is_one_band: bool
) -> Question:
    labels = [
        f"{block.title[:60] or ', '.join(filter(None, block.names))[:60]} ({block.region})"
        for block in blocks[:_MOST_LISTED]
    ]
    answers = [
        Answer(label, {"data": {"range": str(block.region)}})
        for label, block in zip(labels, blocks, strict=False)
    ]
    suggestion = f'Choose one with data.range, such as "{blocks[0].region}".'
    if _can_be_joined(blocks):
        answers.append(Answer("All, with their titles as a column", {"data": {"range": ALL}}))
        suggestion += f' "{ALL}" joins them, with their titles in a column named Table.'
    elif is_one_band:
        whole = {"data": {"range": str(whole_of(sheet))}}
        answers.append(Answer("They are one table", whole))
    holder = f"Sheet {quoted(sheet.name)}" if sheet.name else "The file"
    more = f"; and {len(blocks) - len(labels):,} more" if len(blocks) > len(labels) else ""
    ending = (
        f"None has all of the columns {quoted_list(lacking)}." if lacking else "Which is meant?"
    )
    message = f"{holder} holds {counted(len(blocks), 'table')}: {'; '.join(labels)}{more}. {ending}"
    return Question(message, answers, field="data.range", suggestion=suggestion)
