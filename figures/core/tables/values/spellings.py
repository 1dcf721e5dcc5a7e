"""When two spellings are one name, and when one number is two names."""

import re

import numpy as np

from figures.core.tables.cells import folded
from figures.core.tables.column import Categories, Column
from proofplate.errors import Answer, Question
from proofplate.wording import quoted_list

DOSE = re.compile(r"(?i)(?<![a-z])(?:dos(?:e|es|age|is)|treatment|drug|group|condition)(?![a-z])")
_QUANTITY = re.compile(
    r"(?i)(?<![a-z])(?:dos(?:e|es|age|is)|conc\w*|time|hours?|days?|weeks?|age|ph|temp\w*|ratio"
    r"|moi|od\d*|dilution|rate|threshold|fraction)(?![a-z])"
)
# Leading zeros, or more digits than a float can hold: an identifier, whose spelling matters.
_IDENTIFIER = re.compile(r"\n(?:0[0-9]+|[0-9]{16,})$", re.MULTILINE)
# 1.10 beside 1.2, or a clone named for its well, as 2E10 is.
_DOTTED = re.compile(r"[1-9][0-9]*\.0*[1-9][0-9]*0")
_WELL = re.compile(r"[1-9][0-9]?E[1-9][0-9]?")
NAMING = re.compile(
    r"(?i)(?:.*[ _.])?(?:id|clone|subject|mouse|animal|sample|line|version)(?:[ _.]?(?:id|no\.?))?"
)
_MOST_NAMES = 5000
_MOST_GROUPS = 100
"""More names than this are a list of things, where near twins are to be expected."""
_ALLELES = re.compile(r"(?i)(?:([a-z])/?\1[ ;]?)+|[a-z]")


def are_spelled_as_names(column: Column, texts: list[str], mark: str) -> bool:
    """Whether numbers keep their spelling as categories. Doses of 0.5 and 0.50 are one dose."""
    if not mark and _IDENTIFIER.search("\n" + "\n".join(texts)):
        return True
    is_naming = bool(NAMING.fullmatch(column.name))
    if column.unit or (
        not is_naming and (len(texts) > _MOST_NAMES or _QUANTITY.search(column.name))
    ):
        return False
    if any(map(_WELL.fullmatch, texts)):
        return True
    return any(map(_DOTTED.fullmatch, texts)) and (
        is_naming or len({len(text.partition(".")[2]) for text in texts if "." in text}) > 1
    )


def in_dotted_order(groups: Categories) -> Categories:
    """As names, 1.10 comes after 1.9."""
    if not all(re.fullmatch(r"[0-9]{1,9}(?:\.[1-9][0-9]{0,8})?", name) for name in groups.names):
        return groups
    keys = [tuple(map(int, name.split("."))) for name in groups.names]
    return groups.arranged(np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.intp))


def twins(names: list[str]) -> list[list[str]]:
    """The sets of names that differ only in letter case, spaces or a last full stop."""
    alike: dict[str, list[str]] = {}
    for name in names[:_MOST_NAMES]:
        key = re.sub(r"(?<!\d) | (?!\d)", "", folded(name)).rstrip(".")
        alike.setdefault(key, []).append(name)
    return [spellings for spellings in alike.values() if len(spellings) > 1]


def ask_about_twins(column: Column) -> None:
    """For a column that groups rows: WT and wt may be one group. AA and Aa are two genotypes."""
    if column.kind != "text" or column.is_ordered:
        return
    names = column.categories().names
    if len(names) > _MOST_GROUPS:
        return
    found = [each for each in twins(names) if not _are_alleles(each, names)]
    if not found:
        return
    merged = {other: first for first, *others in found for other in others}
    raise Question(
        f"Column {column.name!r} holds {quoted_list(found[0])}, which could be one name typed in "
        "several ways, or different names.",
        [
            Answer("They are the same", {"data": {"rename": {column.name: merged}}}),
            Answer("They are different", {"data": {"order": {column.name: names}}}),
        ],
        field=f"data.rename.{column.name}",
        suggestion="Merge them with data.rename, or keep them apart by listing them in data.order.",
    )


def _are_alleles(spellings: list[str], names: list[str]) -> bool:
    """Such as AA, Aa and aa, or A and a; but M, m and F are sexes."""
    is_sex = {name.lower() for name in names} in ({"m", "f"}, {"y", "n"})
    return not is_sex and all(map(_ALLELES.fullmatch, spellings))
