"""Headings such as Males and Females among one table's rows, which say what the rows below are."""

import re
from itertools import groupby

import numpy as np

from figures.core.tables.files.grid import Grid
from figures.core.tables.structure.row_profile import Profile
from figures.core.tables.structure.summary_checker import numbers_in
from figures.core.tables.structure.summary_names import is_summary_label
from proofplate.errors import Refusal

SECTION = "Section"
_MOST_ROWS = 5000
_TOTAL = re.compile(r"(?i)total|gesamt|总计")
_PIVOT_CORNER = re.compile(
    r"(?i)row labels|zeilenbeschriftungen|étiquettes de lignes|etiquetas de fila|行标签"
)


def find_sections(body: Grid, title: str, missing: frozenset[str]) -> tuple[Grid, dict[int, str]]:
    """The rows without their headings, and each line's heading. `title` stands over the header."""
    if not 3 <= len(body) <= _MOST_ROWS:
        return body, {}
    lone = np.flatnonzero((body.filled_counts() == 1) & (body.column(0) != "")).tolist()
    if not lone or len(lone) * 2 > len(body) or not (title or lone[0] == 0):
        return body, {}
    profile = Profile(body, missing)
    places = [
        index
        for index in lone
        if index + 1 < len(body)
        and profile.row(index).words
        and profile.row(index + 1).values - {0}
        and not is_summary_label(profile.row(index).first)
    ]
    titles = {0: title} | {index: profile.row(index).first for index in places}
    if len(set(titles.values())) < max(2, len(titles)) or not titles[0]:
        return body, {}
    rows = np.delete(np.arange(len(body)), places)
    names = body.column(0)[rows].tolist()
    starts = np.array(sorted(titles))
    owners = starts[np.searchsorted(starts, rows, side="right") - 1].tolist()
    blocks = [
        [name for name, _ in block]
        for _, block in groupby(zip(names, owners, strict=True), key=lambda pair: pair[1])
    ]
    # Otherwise they are subjects that were never measured.
    is_unlike = 0 in profile.value_columns or all(block == blocks[0] for block in blocks)
    is_apart = all(profile.row(index).follows_gap for index in places if index)
    if not (is_unlike or is_apart) or any(name in titles.values() for name in names):
        return body, {}
    lines = body.lines[rows].tolist()
    return body.take(rows), {line: titles[at] for line, at in zip(lines, owners, strict=True)}


def find_subtotals(
    body: Grid, header: list[str], missing: frozenset[str]
) -> tuple[Grid, dict[int, str]]:
    """As `find_sections`, for headings that hold the sums of their rows, as in a pivot table."""
    if not 5 <= len(body) <= _MOST_ROWS:
        return body, {}
    names: list[str] = body.column(0).tolist()
    names = names[:-1] if _TOTAL.search(names[-1]) else names
    places = _places_of_sums(Profile(body, missing), len(names))
    titles = [names[place] for place in places]
    rows = np.delete(np.arange(len(body)), places)
    below = [names[row] for row in rows.tolist() if row < len(names)]
    is_outline = len(below) > len(places) + 1 > 2 and len(set(titles) - set(below)) == len(places)
    if is_outline and not any(map(is_summary_label, titles)):
        owners = np.searchsorted(places, rows) - 1
        lines = body.lines[rows].tolist()
        sections = {line: titles[at] for line, at in zip(lines, owners.tolist(), strict=True)}
        # A name that comes twice under one heading belongs to a further level.
        if len(set(zip(sections.values(), below, strict=False))) == len(below):
            return body.take(rows), sections
    if header and _PIVOT_CORNER.fullmatch(header[0]) and len(set(names)) < len(names):
        raise Refusal(
            f"The column {header[0]!r} mixes several levels of a pivot table, so a figure would "
            "count groups together with their parts.",
            field="data",
            suggestion="Give the rows that it was made from, or in Excel choose Report Layout, "
            "Show in Tabular Form, and turn subtotals off.",
        )
    return body, {}


def _places_of_sums(profile: Profile, count: int) -> list[int]:
    """The rows that are the sum of those below them, if that accounts for every row."""
    first, columns = profile.row(0), sorted(profile.value_columns - {0})[:10]
    if not columns or not first.words <= {0}:
        return []
    cells = [numbers_in(profile.grid.column(column), first.markers) for column in columns]
    values = np.nan_to_num(np.column_stack(cells)[:count], posinf=0, neginf=0)
    places, place = [], 0
    while place < count:
        with np.errstate(all="ignore"):
            is_sum = np.isclose(values[place + 1 :].cumsum(axis=0), values[place]).all(axis=1)
        if not is_sum.any():
            return []
        places.append(place)
        place += int(np.flatnonzero(is_sum)[-1]) + 2
    # A few small counts add up by chance.
    return places if np.abs(values).max() >= 10 or len(columns) > 1 else []
