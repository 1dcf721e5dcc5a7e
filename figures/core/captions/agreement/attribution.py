"""Whether a number that is true of only some of the groups is said to be of those.

A caption has endless ways to name a group, so it is the words that name none that are listed.
"""

import re
from collections.abc import Sequence

from figures.core.captions.agreement.names import NAME
from figures.core.captions.agreement.reading import Amount
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.settings import BLANK, INDIVIDUALS
from figures.core.captions.agreement.text import stems
from figures.core.captions.agreement.units import unit_named
from figures.core.captions.agreement.vocabulary import directions
from figures.core.captions.shown import Value

_NAMES_NO_GROUP = re.compile(
    r"(?i:the|an|and|or|of|in|on|at|for|from|to|by|with|per|between|across|among|vs|versus"
    r"|was|were|is|are|ha[sd]|have|went|goes|gave|reach(?:ed|es)|rang(?:e[ds]?|ing)|seen|up|its"
    r"|each|all|both|two|three|about|groups?|arms?|values?|means?|medians?|average[ds]?|total"
    r"|which|given|gap|sample|sizes?|fold|times|than|percentage|points?"
    r"|significant(?:ly)?|differe(?:d|nces?)"
    rf"|(?!(?:wo)?men|children|adults|patients|volunteers|cases|donors)(?:{INDIVIDUALS}))"
    r"|[nNpPsa]|CI|IQR|SD|SEM"
)
_WORD = re.compile(rf"[^\W\d_]+|[^-–−\s\w.,;:()\[\]=<>≤≥≈~±%×/'’*{NAME}{BLANK}]")
"""A sign may name a group too, as ♀ and +/+ do."""
_SET_APART = re.compile(
    r"(?i)(?:\b(?:than|compared (?:with|to)|relative to|unlike|except|excluding|without|not|no"
    r"|apart from|instead of|contrast (?:to|with)|versus|vs\.?|lacking)(?: in| for| the)* "
    r"|\bnon-? ?)$"
)
_NEGATIVE = re.compile(r"[- ](?:free|naive|naïve|negative|deficient)\b")
_COMBINED = re.compile(rf" ?(?:\+|plus\b|(?:combined |together )?with\b|and\b) ?[^\s\d{NAME}]")


def names_no_other_group(amount: Amount, part: Part) -> bool:
    """Whether each word of its clause is a group's name, about the axes, or one of any caption."""
    start, end = amount.clause.span
    words = amount.clause.words
    for aside in re.finditer(r"\((?:\d|[Pp] ?[=<>]|[^()]*\btest\b)[^()]*\)", words):
        if not aside.start() < amount.said.start - start < aside.end():
            words = words[: aside.start()] + " " * len(aside[0]) + words[aside.end() :]
    for each in reversed(directions(words)):
        # "The heavier mice" are a group.
        if each.kind != "comparative" or re.match(" than|[.,]", words[each.end :]):
            words = words[: each.start] + words[each.end :]
    axes = " ".join(x.name for x in [part.shown.measure, *part.shown.dimensions])
    known, spelled = part.measure_stems | stems(axes), set(_WORD.findall(axes.lower()))
    words = re.sub(r"^A |\+/-", " ", words)
    bare = re.sub(r"(?<=\d) ?([^\s\d,;()]+?)\.?(?![^\s,;()])", _without_unit, words)
    return "respectively" not in amount.clause.masked[end:] and all(
        _NAMES_NO_GROUP.fullmatch(word) or stems(word) & known or word.lower() in spelled
        for word in _WORD.findall(bare)
    )


def _without_unit(found: re.Match[str]) -> str:
    return "" if unit_named(found[1]) else found[0]


def is_in_a_plain_list(amount: Amount, part: Part) -> bool:
    """As in "the medians were 6 and 15 days", which does not say which is whose."""
    return any(x.near == amount.near for x in amount.alike) and names_no_other_group(amount, part)


def is_of_another_group(amount: Amount, part: Part) -> bool:
    """As in "unlike WT, mutants weighed 12 g", where the only name is not that of its group."""
    masked = amount.clause.masked
    for each in amount.near:
        named = [x for x in amount.clause.mentions if x.dimension == each.dimension]
        before = masked[amount.clause.span[0] : each.start]
        is_alone = not (amount.alike or named[1:])
        is_in_another = any(each.name in x and each.name != x for x in part.names)
        if (
            (is_alone and _SET_APART.search(before))
            or re.search(r"(?i)\b(?:non-?|not |without |other than )$", before)
            or _NEGATIVE.match(masked, each.end)
            or (is_in_another and _COMBINED.match(masked, each.end) and is_alone)
        ):
            return True
    return False


def is_tied(amount: Amount, held: Sequence[Value], meant: Sequence[Value], part: Part) -> bool:
    """`meant` are the values that the names beside it leave open, and it is true of the `held`."""
    own, kinds = {x.names for x in held if any(x.names)}, {x.quantity for x in held}
    # A number that is true of the whole figure needs no group.
    wholes = [x for x in meant if x.quantity in kinds and not any(x.names)]
    if not own or (wholes and all(x in held for x in wholes)):
        return True
    if is_of_another_group(amount, part):
        return False
    both = re.compile(rf"{NAME} (?:and|or) {NAME}")
    if not amount.alike and any(
        both.search(amount.clause.masked, max(0, x.start - 6), x.end + 6) for x in amount.near
    ):
        return False  # It is said of two groups, and was looked for in the nearer.
    groups = [x for x in meant if x.quantity in kinds and any(x.names)]
    if {x.names for x in groups} <= own:
        return True
    if not names_no_other_group(amount, part):
        return False
    if amount.before.lower().endswith("from "):
        return groups[0] in held
    if re.search(r"\b(?:to|reach(?:ed|es)) $", amount.before):
        pick = min if any(x.sign < 0 for x in directions(amount.before)) else max
        is_along = part.shown.x_range and len({x.names[:-1] for x in groups}) == 1
        has_start = any(x.before.lower().endswith("from ") for x in amount.alike)
        is_last = groups[-1] in held and bool(is_along or (has_start and not groups[2:]))
        return is_last or bool(is_along and pick(groups, key=lambda x: x.value) in held)
    return is_in_a_plain_list(amount, part)


def as_written(amount: Amount, meant: Sequence[Value], earlier: Part | None) -> list[Value]:
    """The one that it was true of when it was written, if that is known."""
    was = earlier.named(*{x.quantity for x in meant}) if earlier else []
    names = {x.names for x in was if amount.holds(x.value)}
    return [x for x in meant if x.names in names] or list(meant)
