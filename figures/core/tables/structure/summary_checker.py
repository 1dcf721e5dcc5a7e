"""Whether a row's numbers sum up other rows."""

import re
from bisect import bisect
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from figures.core.arrays import Floats
from figures.core.tables.files.grid import Strings
from figures.core.tables.structure.row_profile import Profile, Row
from figures.core.tables.structure.summary_names import KINDS, QUALIFIED, Statistic
from figures.core.tables.values.numerals import Numbers, read_numbers

ROWS_READ_IN_FULL = 5000
LABEL_COLUMNS = 4
_MOST_COLUMNS = 50


@dataclass(frozen=True)
class SummaryRow:
    index: int
    """Among the rows of data."""
    column: int
    label: str
    """Empty if only its numbers give it away."""
    kind: str = ""
    is_plain: bool = False
    """Whether the label is the name of a statistic and nothing else."""


class Checker:
    """Whether a row's numbers are what its name says of the rows that it could sum up."""

    def __init__(self, profile: Profile, summaries: list[SummaryRow]) -> None:
        is_observation = np.ones(len(profile.grid), dtype=np.bool_)
        is_observation[[row.index for row in summaries]] = False
        self._profile, self._is_observation = profile, is_observation
        self._columns: dict[int, Floats] = {}
        self._recurring: dict[tuple[int, str], bool] = {}
        self._observations = np.flatnonzero(is_observation)
        breaks = np.flatnonzero(np.diff(self._observations) > 1) + 1
        self._groups = np.split(self._observations, breaks)
        self._group_starts = [group[0] for group in self._groups if len(group)]

    def without(self, summaries: list[SummaryRow]) -> "Checker":
        other = Checker(self._profile, summaries)
        other._columns = self._columns
        return other

    def agrees(self, summary: SummaryRow, run: list[SummaryRow]) -> bool:
        # A count or an extreme is too easily met by chance, so it needs company.
        if summary.kind in {"count", "extreme"} and len(run) == 1:
            return False
        is_lone_spread = summary.kind == "spread" and len(run) == 1  # Replicates 1 to 3 have SD 1.
        needs_all = summary.kind == "overall" or not summary.is_plain or is_lone_spread
        statistics = KINDS[summary.kind][1]
        if not summary.is_plain and summary.kind in {"total", "overall"}:
            statistics = [np.sum]
        for rows in self._scopes(summary):
            votes = self.votes(summary.index, rows, statistics)
            if votes and (all(votes) if needs_all else any(votes)):
                return not self._is_a_level(summary, rows, votes)
        return False

    def equals(self, summary: SummaryRow, statistics: list[Statistic]) -> bool:
        """Whether all of its numbers are such statistics of some block, whatever its name."""
        ballots = (self.votes(summary.index, rows, statistics) for rows in self._scopes(summary))
        return any(votes and all(votes) for votes in ballots)

    def votes(self, index: int, rows: NDArray[np.intp], statistics: list[Statistic]) -> list[bool]:
        """For each of the row's numbers, whether it is one of these statistics, as rounded."""
        row, has_constant = self._profile.row(index), False
        votes: list[bool] = []
        most = _MOST_COLUMNS if len(rows) <= ROWS_READ_IN_FULL else 1
        for column in sorted(row.values):
            if len(votes) >= most and (any(votes) or len(votes) >= _MOST_COLUMNS):
                break
            numbers = self._numbers(column, row)
            values, stated = numbers[rows][np.isfinite(numbers[rows])], numbers[index]
            if len(values) < 2 or not np.isfinite(stated):
                continue
            if values.min() == values.max() == stated:
                has_constant = True  # Such as the year, which says little.
                continue
            decimals = re.search(r"[.,](\d+)", row.cells[column])
            rounding = 0.5 * 10.0 ** -len(decimals[1]) if decimals else 0.5 * (abs(stated) >= 20)
            with np.errstate(all="ignore"):
                expected = np.array([statistic(values) for statistic in statistics], dtype=float)
                votes.append(bool(np.isclose(expected, stated, rtol=0.005, atol=rounding).any()))
        return votes or [np.mean in statistics and len(statistics) == 1] * has_constant

    def _is_a_level(self, summary: SummaryRow, rows: NDArray[np.intp], votes: list[bool]) -> bool:
        """Whether it is one name among others, as SD is among responses, that agrees by chance."""
        names = self._profile.grid.column(summary.column)
        others = {name.casefold() for name in names[rows[:100]].tolist()}
        if summary.kind == "spread" and others & {"cr", "pr", "pd"}:
            return True
        if summary.kind == "spread" and len(votes) == 1:
            before = self._is_observation[max(0, summary.index - 1) : summary.index + 2]
            return bool((~before).sum() == 1)
        key = (summary.column, summary.label)
        if key not in self._recurring:
            same = np.flatnonzero(names == summary.label)[:10].tolist()
            agreeing = sum(self._sums_up(replace(summary, index=index)) for index in same)
            # A name that recurs must sum up most times.
            self._recurring[key] = agreeing * 2 <= len(same)
        return self._recurring[key]

    def _sums_up(self, summary: SummaryRow) -> bool:
        statistics = KINDS[summary.kind][1]
        scopes = self._scopes(summary)
        return any(any(self.votes(summary.index, rows, statistics)) for rows in scopes)

    def _scopes(self, summary: SummaryRow) -> list[NDArray[np.intp]]:
        """The sets of rows that it could sum up: all, those above, those below, or its group's."""
        row, everything = self._profile.row(summary.index), self._observations
        after = bisect(self._group_starts, summary.index)
        scopes = [everything]
        if len(self._groups) > 1:
            scopes += self._groups[max(0, after - 1) : after + 1]
        if summary.kind and not summary.is_plain:
            group = re.sub(r"(?i)^\W*(?:of )?|\W*$", "", QUALIFIED.sub("", summary.label))
            names = self._profile.grid.column(summary.column)
            scopes.append(everything[names[everything] == group])
        for column in sorted(row.filled - {summary.column})[:LABEL_COLUMNS]:
            if column in row.words or column < summary.column:
                is_alike = self._profile.grid.column(column)[everything] == row.cells[column]
                scopes.append(everything[is_alike])
        return scopes

    def _numbers(self, column: int, row: Row) -> Floats:
        if column not in self._columns:
            self._columns[column] = numbers_in(self._profile.grid.column(column), row.markers)
        return self._columns[column]


def numbers_in(cells: Strings, markers: frozenset[str]) -> Floats:
    """NaN for whatever is no number."""
    with suppress(ValueError):
        return cells.astype(np.float64)
    texts: list[str] = cells.tolist()
    distinct = [
        text
        for text in dict.fromkeys(texts)
        if text not in markers and not text[:1].isalpha() and "±" not in text
    ]
    numbers, values = read_numbers(distinct), {}
    if isinstance(numbers, Numbers):
        reading = numbers.readings.get(".", next(iter(numbers.readings.values())))
        values = dict(zip(distinct, reading.tolist(), strict=True))
    return np.array([values.get(text, np.nan) for text in texts])
