"""Headings such as Males and Females among one table's rows, which say what the rows below are."""

from itertools import groupby

import numpy as np

from figures.tables.grid import Grid
from figures.tables.profile import Profile
from figures.tables.summary_rows import is_summary_label

SECTION = "Section"
_MOST_ROWS = 5000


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
