"""Columns that belong together: replicates of one measurement, or its mean, SD and N."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Literal

import numpy as np

from figures.core.tables.cells import folded
from figures.core.tables.column import Column
from figures.core.tables.names.roles import statistic_named

_REPLICATE = r"(?:bio|tech)?[ _]?rep(?:l(?:icate)?)?|r|n|y|exp(?:t|eriment)?|run|trial|well"
_SPECIMEN = r"sample|s|mouse|m|rat|animal|subject|donor|patient|cell|plant|fish|dish|[a-z]:y"
_REPLICATE_LABEL = re.compile(rf"(?i)(?:(?:{_REPLICATE}|{_SPECIMEN})[ _.]*)?#? ?\d{{1,4}}")
_NUMBERED = re.compile(
    rf"(?i)(?P<stem>.+?)(?:[ _.\-]+(?P<word>{_REPLICATE})[ _.]?\d{{1,3}}|(?P<copy> ?\(\d+\)|\.+\d+)"
    r"|[ _\-#]*\d{1,3}|[ _\-][a-h])(?P<unit> \([^()]*[^()\d][^()]*\))?"
)
_KEY = re.compile(
    r"(?i)(?:[xt]|id|time|date|day|week|year|dose|conc\w*|wavelength|freq\w*|sample|subject|mouse"
    r"|patient|animal|participant|index|no|cycle|voltage|temp\w*|\w+[ _]id)(?![a-z])"
)
_IDENTIFIER = re.compile(r"(?i)(?:\w+[ _])?id|key")

Kind = Literal["replicates", "numbered", "doubtful", "summary"]


@dataclass(frozen=True)
class Family:
    name: str
    members: list[str]
    kind: Kind
    """`numbered` columns, such as WT_1 and WT_2, are replicates if a request names their stem."""
    roles: dict[str, str] = field(default_factory=dict)
    """For a summary: the columns that hold its `mean`, `sd`, `n` and so on."""


def are_replicate_labels(names: Sequence[str]) -> bool:
    if len(names) < 2 or not all(map(_REPLICATE_LABEL.fullmatch, names)):
        return False
    if not all(map(str.isdecimal, names)):
        return True
    # Bare numbers may be doses or days, unless they count.
    return [*map(int, names)] == list(range(int(names[0]) or 1, int(names[0]) + len(names)))


def find_families(
    columns: list[Column],
    written: list[str],
    headings: list[str],
    places: list[int],
    stated: bool | None,
) -> list[Family]:
    """For each column: its name as written, the heading over it, and its place in the file."""
    found = _under_headings(columns, written, headings) if any(headings) else []
    plain = [index for index in range(len(columns)) if not headings[index]]
    # What stands past an empty column, and has no name, may be a calculation on the side.
    adrift = {
        columns[i].name for i in plain if i and not written[i] and places[i] - places[i - 1] > 1
    }
    found += [
        replace(family, kind="doubtful") if adrift.intersection(family.members) else family
        for family in _of_one_name([columns[i] for i in plain], [written[i] for i in plain], stated)
    ]
    taken = {name for family in found for name in (family.name, *family.members)}
    as_written = [columns[index] for index in plain if columns[index].name == written[index]]
    found += _numbered([column for column in as_written if column.name not in taken], taken)
    if stated is None:
        return found
    if not stated:
        return [family for family in found if family.kind == "summary"]
    return [
        Family(each.name, each.members, "replicates") if each.kind == "doubtful" else each
        for each in found
    ]


def _holds_values(column: Column) -> bool:
    return column.kind == "number" or (column.kind == "text" and not column.holds_names)


def _under_headings(columns: list[Column], written: list[str], headings: list[str]) -> list[Family]:
    groups: defaultdict[str, list[tuple[str, Column]]] = defaultdict(list)
    for column, name, heading in zip(columns, written, headings, strict=True):
        if heading and _holds_values(column):
            groups[heading].append((name, column))
    found = []
    for heading, group in groups.items():
        roles = {role: column.name for name, column in group if (role := statistic_named(name))}
        others = [(name, column) for name, column in group if not statistic_named(name)]
        members = [column.name for _, column in others]
        if are_replicate_labels([name for name, _ in others]):
            found.append(Family(heading, members, "replicates"))
        elif "mean" in roles:
            found.append(Family(heading, list(roles.values()), "summary", roles))
        elif members:
            found.append(Family(heading, members, "doubtful" if members[1:] else "numbered"))
    names = {column.name for column in columns}
    return [family for family in found if family.name not in names]


def _of_one_name(columns: list[Column], written: list[str], stated: bool | None) -> list[Family]:
    """A name that is repeated, or is followed by columns without one."""
    stems, current = [], ""
    for column, name in zip(columns, written, strict=True):
        current = name or current if _holds_values(column) else ""
        stems.append(current)
    places: defaultdict[str, list[int]] = defaultdict(list)
    for index, stem in enumerate(stems):
        if stem:
            places[stem].append(index)
    repeated = {stem: found for stem, found in places.items() if len(found) > 1}
    families = []
    for stem, found in repeated.items():
        members = [columns[index] for index in found]
        kind: Kind | None = "replicates"
        if not stated:
            kind = _kind(stem, found, columns, written, stems, len(repeated))
        if kind and len({member.unit for member in members if member.unit}) < 2:
            families.append(Family(members[0].name, [member.name for member in members], kind))
    return families


def _kind(
    stem: str,
    places: list[int],
    columns: list[Column],
    written: list[str],
    stems: list[str],
    family_count: int,
) -> Kind | None:
    members = [columns[index] for index in places]
    is_named_once = not any(written[index] for index in places[1:])
    if statistic_named(stem) not in {None, "n"} or (family_count == 1 and _are_copies(members)):
        return None
    if places[-1] - places[0] >= len(places):
        return "doubtful" if _are_repeated_blocks(columns, written) else None
    if is_named_once and _KEY.match(stem) and places[0] == 0 and len(columns) > len(places):
        return None
    if family_count > 1:
        return "replicates"
    has_other_measures = any(each and each != stem for each in stems[1:])
    if is_named_once:
        counts = [int((~member.missing).sum()) for member in members]
        is_sparse = max(counts[1:]) * 2 <= counts[0]
        is_long = columns[0].holds_names and len(columns[0].categories().names) < counts[0]
        if is_sparse and (is_long or len(places) == 2):
            return None  # Calculations beside a column of values.
        return "doubtful" if is_sparse or has_other_measures or len(places) == 2 else "replicates"
    # A lone pair among other measures, or beside an identifier, may come from a join.
    is_joined = len(places) == 2 and (has_other_measures or _IDENTIFIER.fullmatch(written[0]))
    return "doubtful" if is_joined else "replicates"


def _are_copies(members: list[Column]) -> bool:
    first = members[0].values
    if first is None or len(first) < 2:
        return False
    return all(
        other.values is not None and np.array_equal(first, other.values, equal_nan=True)
        for other in members[1:]
    )


def _are_repeated_blocks(columns: list[Column], written: list[str]) -> bool:
    """Whether it goes WT, KO, WT, KO; and not X, Y, X, Y, where each Y has an X of its own."""
    runs = [name for name, _ in groupby(written) if name]
    repeated = {name for name in runs if runs.count(name) > 1} if len(runs) < 500 else set()
    blocks = [column for column, name in zip(columns, written, strict=True) if name in repeated]
    has_key = any(_KEY.match(name) or statistic_named(name) for name in repeated)
    return len(repeated) > 1 and not has_key and all(map(_holds_values, blocks))


def _numbered(columns: list[Column], taken: set[str]) -> list[Family]:
    groups: defaultdict[str, list[tuple[re.Match[str], Column]]] = defaultdict(list)
    for column in columns:
        found = len(column.name) < 100 and _NUMBERED.fullmatch(column.name)
        if found and (found["copy"] or not found["stem"].isdecimal()) and _holds_values(column):
            groups[found["stem"] + (found["unit"] or "")].append((found, column))
    by_name = {folded(column.name): column for column in columns}
    families = []
    for stem, group in groups.items():
        members = [column for _, column in group]
        kind: Kind = "numbered"
        if first := by_name.get(folded(stem)):
            # As pandas and R rename a repeated name: WT, WT.1, WT.2.
            if not all(found["copy"] for found, _ in group) or not _holds_values(first):
                continue
            members = [first, *members]
            start = columns.index(first)
            if columns[start : start + len(members)] != members or _are_copies(members):
                continue
            kind = "replicates" if len(members) > 2 or len(groups) > 1 else "doubtful"
        elif all("rep" in (found["word"] or "").lower() for found, _ in group):
            kind = "replicates"
        if len(members) > 1 and stem not in taken and not statistic_named(stem):
            families.append(Family(stem, [member.name for member in members], kind))
    return families
