"""Rows such as Total, Mean and SD, which sum up other rows and are not observations."""

import re
from bisect import bisect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from figures.tables.grid import Grid, Strings
from figures.tables.numerals import Numbers, read_numbers
from figures.tables.profile import Profile, Row

Floats = NDArray[np.float64]
Statistic = Callable[[Floats], object]

_SD: list[Statistic] = [lambda v: v.std(ddof=1), np.std]
_SEM: list[Statistic] = [lambda v: v.std(ddof=1) / len(v) ** 0.5, lambda v: v.std() / len(v) ** 0.5]
_USUAL: list[Statistic] = [*_SD, *_SEM, len, np.median, np.mean, np.sum]
_SPREAD = r"s\.?d\.?|st(?:d|and(?:ard)?)?\.? ?dev(?:iation|\.[sp]?)?|std\.?|stabw|[ée]cart[- ]type"
_ERROR = r"s\.?e\.?(?:m\.?)?|st(?:d|andard)?\.? ?err(?:or)?\.?(?: of (?:the )?mean)?"
_MEAN = r"means?|averages?|avg\.?|ave\.?|mittelwert|moyenne|promedio|média|平均值?|均值"
_KINDS: dict[str, tuple[str, list[Statistic]]] = {
    "total": (
        r"(?:sub-? ?)?totals?|totale|totaal|sum|summe|suma|gesamt|итого|всего|合计|合計|总计|小计",
        [np.sum, np.mean],
    ),
    "mean": (_MEAN, [np.mean]),
    "median": (r"median", [np.median]),
    "spread": (
        rf"{_SPREAD}|{_ERROR}|%? ?(?:cv|rsd) ?%?|var(?:iance)?",
        [
            *_SD,
            *_SEM,
            lambda v: v.var(ddof=1),
            lambda v: v.std(ddof=1) / v.mean(),
            lambda v: 100 * v.std(ddof=1) / v.mean(),
        ],
    ),
    "extreme": (r"min(?:imum)?\.?|max(?:imum)?\.?|range", [np.min, np.max, np.ptp]),
    "count": (r"n|count|number of values", [len]),
    "test": (r"p(?:[- ]?val(?:ue)?)|t[- ]?test|95 ?% ?ci|iqr|geo(?:metric )?mean", []),
    "both": (rf"(?:{_MEAN}) ?(?:±|\+/?-|\() ?(?:{_SPREAD}|{_ERROR})\)?", []),
    "overall": (r"overall|all|both sexes", [np.sum, np.mean]),
}
_LABEL = re.compile(
    "(?:"
    + "|".join(f"(?P<{kind}>{pattern})" for kind, (pattern, _) in _KINDS.items())
    + r")(?: ?\([^()]*\))? ?[:=]?",
    re.IGNORECASE,
)
# "Grand total", "WT mean" and "Mean of controls" are believed only if their numbers agree.
_QUALIFIED = re.compile(
    r"(?i)\b(?:(?P<total>(?:sub-?)?total)|(?P<mean>mean|average|avg)|(?P<spread>sd|sem|stdev)"
    r"|(?P<overall>all|overall|combined))\b"
)
_QUANTILE = re.compile(
    r"(?i)\d\d?(?:\.\d)? ?%(?: percentile)?|q[123]|(?:1st|3rd) qu(?:\.|artile)|mode|skew(?:ness)?"
    r"|kurtosis|unique|top|freq|(?:lower|upper) 95 ?% ci(?: of mean)?|coefficient of variation"
)
_GRADE = re.compile(r"(?i)(?:very )?(?:low|high|good|poor)|(?:above|below)[- ]average")
_MIDDLE_GRADE = re.compile(r"(?i)med(?:ium)?|mid(?:dle)?|moderate|intermediate|normal")
_ROWS_READ_IN_FULL = 5000
_LAST_ROWS = 20
_MOST_ROWS_BELOW = 4
_LABEL_COLUMNS = 4
_CENTRES = {"total", "mean", "median"}
_MOST_LABELS = 8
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


@dataclass(frozen=True)
class Summaries:
    certain: list[SummaryRow] = field(default_factory=list)
    doubtful: list[SummaryRow] = field(default_factory=list)
    """Like a summary in name, place or numbers, but not beyond doubt."""


def is_summary_label(text: str) -> bool:
    return len(text) < 60 and bool(_LABEL.fullmatch(text))


def is_statistic(text: str) -> bool:
    return is_summary_label(text) or bool(_QUANTILE.fullmatch(text))


def find_summaries(body: Grid, missing: frozenset[str]) -> Summaries:
    if len(body) < 3:
        return Summaries()
    profile = Profile(body, missing)
    if not profile.value_columns:
        return Summaries()
    labelled = _labelled(body)
    if {"mean", "spread"} <= {row.kind for row in labelled} and len(body) <= _ROWS_READ_IN_FULL:
        names = body.column(labelled[0].column).tolist()
        if len(names) - sum(map(is_statistic, names)) < 2:
            return Summaries()  # A table of statistics.
    found = _by_name(profile, labelled)
    if len(body) > _ROWS_READ_IN_FULL:
        return found
    for column in range(min(_LABEL_COLUMNS, max(profile.value_columns))):
        found = _joined(found, _by_place(profile, column, found.certain))
    return found if found.certain or found.doubtful else _by_numbers(profile)


def _joined(one: Summaries, other: Summaries) -> Summaries:
    certain = {row.index: row for row in other.certain + one.certain}
    doubtful = {row.index: row for row in other.doubtful + one.doubtful}
    return Summaries(
        [certain[index] for index in sorted(certain)],
        [doubtful[index] for index in sorted(doubtful) if index not in certain],
    )


def _by_place(profile: Profile, column: int, known: list[SummaryRow]) -> Summaries:
    """Rows whose label, in whatever language, breaks a column of S1, S2, S3 or an empty one."""
    odd = _odd_labels(profile, column)
    if not odd or len(profile.grid) - len({row.index for row in known + odd}) < 3:
        return Summaries()
    checker, runs, found = _Checker(profile, known + odd), _runs(odd), Summaries()
    centred = [run for run in runs if any(checker.equals(row, [np.mean, np.sum]) for row in run)]
    if len(centred) * 2 > len(runs):
        for run in centred:
            agreeing = [row for row in run if checker.equals(row, _USUAL)]
            is_certain = len(agreeing) > 1 or len(centred) > 1
            for row in run:
                is_summary = is_certain and (row in agreeing or is_statistic(row.label))
                (found.certain if is_summary else found.doubtful).append(row)
    elif len(runs) == 1 and odd[-1].index == len(profile.grid) - 1:
        is_alone = not profile.row(0).cells[column]
        for row in odd:
            if is_alone and is_statistic(row.label):
                found.certain.append(row)
            elif (cells := profile.row(row.index)).filled - cells.values == {column}:
                found.doubtful.append(row)
    # A mean may have been typed in, or may pass over an outlier.
    names = ((row, _LABEL.fullmatch(row.label)) for row in odd)
    found.doubtful.extend(row for row, name in names if name and name.lastgroup in _CENTRES)
    return found


def _odd_labels(profile: Profile, column: int) -> list[SummaryRow]:
    cells: list[str] = profile.grid.column(column).tolist()
    forms = [re.sub(r"\d+", "0", cell) for cell in cells]
    if column == 0 and not any(cells[:3]):
        usual = {""}
    else:
        usual = {form for form in forms if "0" in form}
        if not usual.issuperset(forms[:2]):
            return []
        if cells[:2] != ["1", "2"] and not cells[0][0].isalpha():
            usual.add("")  # Among measurements, it is only a missing one.
    places = [index for index, form in enumerate(forms) if form not in usual]
    is_regular = len(usual) * 2 <= len(cells) - len(places) + 1
    if not is_regular or len({cells[index] for index in places}) > _MOST_LABELS:
        return []
    return [
        SummaryRow(index, column, cells[index])
        for index in places
        if (row := profile.row(index)).values and (column in row.words or not cells[index])
    ]


def _by_numbers(profile: Profile) -> Summaries:
    """Last rows, with any name or none, that hold the sums or means, and perhaps their spread."""
    count, checker = len(profile.grid), _Checker(profile, [])
    for top in range(max(3, count - _MOST_ROWS_BELOW), count):
        row, above = profile.row(top), np.arange(top)
        if len(row.words) > 1:
            continue
        means, sums = (checker.votes(top, above, [each]) for each in (np.mean, np.sum))
        rest = [checker.votes(index, above, _USUAL) for index in range(top + 1, count)]
        spreads = []
        if rest and _decimals(profile.row(top + 1)):
            spreads = checker.votes(top + 1, above, [*_SD, *_SEM])
        spreads = spreads if all(spreads) else []
        # A formula's result has more decimals than the readings.
        readings = (profile.row(index) for index in range(max(0, top - _LAST_ROWS), top))
        is_mean = (
            means and all(means) and (spreads or _decimals(row) > max(map(_decimals, readings)))
        )
        if is_mean or (row.words == {0} and len(sums) > 1 and all(sums)):
            column = min(row.words, default=0)
            rows = [
                SummaryRow(
                    each,
                    column,
                    profile.row(each).cells[column] if column in profile.row(each).words else "",
                )
                for each in range(top, count)
            ]
            is_certain = is_mean and len(means + spreads) > 2 and all(v and all(v) for v in rest)
            return Summaries(rows) if is_certain else Summaries(doubtful=rows)
    return Summaries()


def _decimals(row: Row) -> int:
    return max(map(len, re.findall(r"\d[.,](\d+)", row.text)), default=0)


def _by_name(profile: Profile, labelled: list[SummaryRow]) -> Summaries:
    body, checker = profile.grid, _Checker(profile, labelled)
    runs = _runs(labelled)
    believed = [row for run in runs for row in _without_names(run, profile, checker)]
    if len(body) - len(believed) < 2:
        return Summaries()
    if len(believed) < len(labelled):
        checker, runs = checker.without(believed), _runs(believed)
    found = Summaries()
    for run in runs:
        plain = [row for row in run if row.is_plain]
        agreeing = [row for row in run if checker.agrees(row, run)]
        if agreeing or _are_unmistakable(profile, plain):
            found.certain.extend(row for row in run if row.is_plain or row in agreeing)
        else:
            found.doubtful.extend(row for row in plain if _could_mislead(row, run, len(body)))
    if len(runs) == 1 and found.certain:
        _add_rows_below(found, profile)
    return found if found.certain else replace(found, certain=_unlabelled(profile, checker))


def _without_names(
    run: list[SummaryRow], profile: Profile, checker: "_Checker"
) -> list[SummaryRow]:
    """Without a first row such as N for north, Max or "Total protein", which is only a name."""
    first = run[0]
    if first.is_plain and first.kind not in {"count", "extreme", "spread", "overall"}:
        return run
    is_summary = checker.agrees(first, run) or _are_unmistakable(profile, run[:1] * first.is_plain)
    return run if is_summary else run[1:]


def _add_rows_below(found: Summaries, profile: Profile) -> None:
    """A few last rows under a Mean are further results, such as a fold change."""
    last, count = found.certain[-1], len(profile.grid)
    if last.column or last.index < 2 or count - last.index > _MOST_ROWS_BELOW:
        return
    for index in range(last.index + 1, count):
        row = profile.row(index)
        if row.values:
            is_value_of_last = not profile.row(index - 1).values and index == last.index + 1
            is_certain = is_value_of_last or (0 in row.words and 0 in profile.value_columns)
            label = row.first if row.words else ""
            (found.certain if is_certain else found.doubtful).append(
                SummaryRow(index, 0, label or row.text * (not is_certain))
            )


def _labelled(body: Grid) -> list[SummaryRow]:
    first = 0 if len(body) <= _ROWS_READ_IN_FULL else len(body) - _LAST_ROWS
    rows = body.take(slice(first, None))
    found: dict[int, SummaryRow] = {}
    for column in range(min(_LABEL_COLUMNS, int(rows.widths.max()))):
        cells: list[str] = rows.column(column).tolist()
        words = (cell for cell in set(cells) if len(cell) < 60 and not cell[-1:].isdigit())
        matches = {word: _LABEL.fullmatch(word) or _QUALIFIED.search(word) for word in words}
        averages = [word for word in matches if word.casefold() == "average"]
        is_graded = averages and any(map(_GRADE.fullmatch, matches))
        if is_graded and not any(map(_MIDDLE_GRADE.fullmatch, matches)):
            del matches[averages[0]]  # It is the grade between Low and High.
        here = [
            SummaryRow(first + index, column, cell, match.lastgroup or "", match.re is _LABEL)
            for index, cell in enumerate(cells)
            if (match := matches.get(cell))
        ]
        if len(here) < len(cells) - cells.count("") or len(here) < len(cells) / 2:
            found = {row.index: row for row in here if not _names_a_group(row, body)} | found
    return [found[index] for index in sorted(found)]


def _names_a_group(row: SummaryRow, body: Grid) -> bool:
    """Whether it comes twice running, as N for nitrogen does."""
    if row.kind not in {"count", "extreme", "spread"}:
        return False
    near = body.take(slice(max(0, row.index - 1), row.index + 2)).column(row.column)
    return bool((near == row.label).sum() > 1)


def _runs(rows: list[SummaryRow]) -> list[list[SummaryRow]]:
    runs: list[list[SummaryRow]] = []
    for row in rows:
        if runs and (runs[-1][-1].index, runs[-1][-1].column) == (row.index - 1, row.column):
            runs[-1].append(row)
        else:
            runs.append([row])
    # A name that comes twice running, as the rat strain SD does, is a group's.
    return [run for run in runs if len({row.label for row in run}) * 2 > len(run)]


def _are_unmistakable(profile: Profile, run: list[SummaryRow]) -> bool:
    kinds = {row.kind for row in run} - {"overall"}
    if not kinds:
        return False
    first = profile.row(run[0].index)
    is_last = run[-1].index == len(profile.grid) - 1
    is_apart = is_last and first.follows_gap and not profile.row(run[0].index - 1).follows_gap
    is_among_numbers = run[0].column in profile.value_columns and run[0].column == min(first.filled)
    is_named_in_full = run[0].index > 1 and ("both" in kinds or {"mean", "spread"} <= kinds)
    return is_apart or is_among_numbers or is_named_in_full


def _could_mislead(row: SummaryRow, run: list[SummaryRow], count: int) -> bool:
    is_last = run[-1].index == count - 1
    if row.kind == "test":
        return row.column == 0 or row.label[0] in "Pp"  # Further right, "t test" names a method.
    return is_last and row.kind in _CENTRES and row.column == 0


class _Checker:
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

    def without(self, summaries: list[SummaryRow]) -> "_Checker":
        other = _Checker(self._profile, summaries)
        other._columns = self._columns
        return other

    def agrees(self, summary: SummaryRow, run: list[SummaryRow]) -> bool:
        # A count or an extreme is too easily met by chance, so it needs company.
        if summary.kind in {"count", "extreme"} and len(run) == 1:
            return False
        is_lone_spread = summary.kind == "spread" and len(run) == 1  # Replicates 1 to 3 have SD 1.
        needs_all = summary.kind == "overall" or not summary.is_plain or is_lone_spread
        statistics = _KINDS[summary.kind][1]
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
        most = _MOST_COLUMNS if len(rows) <= _ROWS_READ_IN_FULL else 1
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
        statistics = _KINDS[summary.kind][1]
        scopes = self._scopes(summary)
        return any(any(self.votes(summary.index, rows, statistics)) for rows in scopes)

    def _scopes(self, summary: SummaryRow) -> list[NDArray[np.intp]]:
        """All rows; those just above and just below; and those of the group that it names."""
        row, everything = self._profile.row(summary.index), self._observations
        after = bisect(self._group_starts, summary.index)
        scopes = [everything]
        if len(self._groups) > 1:
            scopes += self._groups[max(0, after - 1) : after + 1]
        if summary.kind and not summary.is_plain:
            group = re.sub(r"(?i)^\W*(?:of )?|\W*$", "", _QUALIFIED.sub("", summary.label))
            names = self._profile.grid.column(summary.column)
            scopes.append(everything[names[everything] == group])
        for column in sorted(row.filled - {summary.column})[:_LABEL_COLUMNS]:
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


def _unlabelled(profile: Profile, checker: _Checker) -> list[SummaryRow]:
    """Formulas under the columns, set off by a blank row or by having no name beside them."""
    count = len(profile.grid)
    for top in range(count - 1, max(2, count - 5), -1):
        row, above = profile.row(top), profile.row(top - 1)
        is_nameless = not row.cells[0] and bool(above.cells[0])
        if row.words or not row.values or not above.values:
            continue
        if not ((row.follows_gap and not above.follows_gap) or is_nameless):
            continue
        rows = np.arange(top)
        first = checker.votes(top, rows, [np.mean, np.sum])
        if len(first) < 2 and not (first and row.follows_gap and count > top + 1):
            is_exact = len(row.cells[max(row.filled)]) > len(above.cells[max(above.filled)])
            first = first if is_exact and row.follows_gap else []
        rest = [checker.votes(index, rows, _USUAL) for index in range(top + 1, count)]
        if all(votes and all(votes) for votes in (first, *rest)):
            return [SummaryRow(index, 0, "") for index in range(top, count)]
    return []
