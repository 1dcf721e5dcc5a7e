"""Holds a caption's differences, ratios and changes in per cent against the figure's values."""

import re
from collections.abc import Iterator
from itertools import combinations

from figures.core.captions.agreement.attribution import (
    names_no_other_group,
)
from figures.core.captions.agreement.centres import centres, landmarks
from figures.core.captions.agreement.conversion import unit_factor
from figures.core.captions.agreement.names import NAME, matching
from figures.core.captions.agreement.reading import Amount
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.units import ratio
from figures.core.captions.agreement.verdicts import AGREES, UNCHECKED, Verdict, wrong
from figures.core.captions.agreement.vocabulary import directions, foreign_words
from figures.core.captions.shown import SERIES, Value, X
from figures.core.graphics.text.prose import number, with_unit

_MOST_COMPARED = 40
_MOST_GUESSED = 4
"""Among more differences than this, one would match by chance."""
_CHANGE_BEFORE = re.compile(
    r"(?i)(?:\b(?:by|down|extra|added|adds|gained|lost|rose|fell|grew|(?:in|de)creased|dropped) "
    r"(?:an? )?"
    r"|\b(?:gap|difference|gain|loss|increase|decrease|reduction|change)\b(?: of|.* (?:was|is)) )$"
)


def is_change(amount: Amount) -> bool:
    following = directions(re.sub(r"^ (?:percentage )?points?", "", amount.after)[:24])
    is_compared = following and following[0].start <= 1 and not following[0].is_superlative
    is_relative = re.match(
        rf" of (?:that|the control|control|{NAME}+(?: levels?| values?|[.,]|$))", amount.after
    )
    return bool(
        amount.unit == "fold" or is_compared or is_relative or _CHANGE_BEFORE.search(amount.before)
    )


def judge_change(amount: Amount, part: Part) -> Verdict:
    changes = set(_changes(amount, part))
    if any(map(amount.holds, changes)):
        return AGREES if _is_of_that_pair(amount, part) else UNCHECKED
    if len(changes) != 1 or foreign_words(amount.clause.words, part):
        return UNCHECKED
    change = changes.pop()
    truth = f"a change of {with_unit(number(change), amount.unit)}".replace(" fold", "-fold")
    return wrong(truth, *[amount.said.becoming(change)] * amount.said.text[-1].isdigit())


def limits_of_change(head: Amount, side: str, part: Part) -> list[Value]:
    """Those of the difference that `head` states, whichever way round it is taken."""
    if head.quantity not in {"", "mean"} or not is_change(head):
        return []
    other = "upper" if side == "lower" else "lower"
    return [
        limit._replace(value=sign * limit.value, unit=part.shown.measure.unit)
        for each in part.named("difference")
        for sign, end in ((1, side), (-1, other))
        for limit in part.named(f"difference_{end}")
        if limit.names == each.names and head.holds(sign * each.value)
    ]


def _is_of_that_pair(amount: Amount, part: Part) -> bool:
    """Words that are not understood may name another pair, or the same one the other way round."""
    if part.named("pooled") or (part.named("slope") and not part.levels(SERIES)):
        return True
    named = {x.dimension for x in amount.clause.mentions}
    counts = [sum(x.dimension == d for x in amount.clause.mentions) for d in range(3)]
    is_open = any(part.levels(d)[1:] and d not in named for d in range(3)) or any(
        count == 1 and part.levels(d)[2:] for d, count in enumerate(counts) if max(counts) == 1
    )
    return not is_open or names_no_other_group(amount, part)


def _changes(amount: Amount, part: Part) -> Iterator[float]:
    """The slopes, differences, ratios and changes in per cent between the groups of its clause."""
    clause, unit = amount.clause, amount.unit
    is_a_rate = re.search(r"(?i)\b(?:per|each|every)\b", clause.words) or "/" in unit
    if is_a_rate and part.fits_logarithms:
        return  # That slope is not in the axes' units.
    if is_a_rate:
        for each in matching(part.named("slope"), clause.mentions, part):
            own = each.unit if "/" in unit else part.shown.measure.unit
            yield abs(each.value) * (ratio(own, unit) or 1)
    if unit == "%":
        yield from (100 * abs(1 - each.value) for each in part.named("pooled"))
    if unit == "fold" and re.search("(?i)fold|relative", part.shown.measure.name):
        yield from (x.value for x in matching(part.named("mark"), amount.near, part))
    found = landmarks(centres(part, clause.mentions, clause.words, unit), clause.mentions, part)
    # In "fell by 16 with Drug and by 2 with Placebo", each is a change of its own group.
    is_own = amount.near and re.search(r"\b(?:rose|fell|gained|lost)\b.* and by ", clause.words)
    named = {x.name for x in (amount.near if is_own else clause.mentions)}
    found = sorted(found, key=lambda x: -len(named & set(x.names)))[:_MOST_COMPARED]
    pairs = [
        (len(named & {*a.names, *b.names}), a, b)
        for a, b in combinations(found, 2)
        if sum(x != y for x, y in zip(a.names, b.names, strict=False)) == 1
    ]
    # A number among several in a clause is of its own group, against one of the others.
    near = {x.name for x in amount.near}
    best = max((x[0] for x in pairs), default=0)
    pairs = [x for x in pairs if x[0] == best and (not near or near & {*x[1].names, *x[2].names})]
    if any(
        x.dimension == X and x.name not in part.names for x in clause.mentions
    ) and not part.named("step"):
        return
    if not any(x.kind == "verb" for x in directions(clause.words)) and part.shown.x_range:
        pairs = [x for x in pairs if x[1].names[X] == x[2].names[X]] or pairs
    signs = {x.sign for x in directions(clause.words)}
    for *_, a, b in pairs if len(pairs) <= _MOST_GUESSED * max(1, best) else ():
        low, high = sorted([a.value, b.value])
        if factor := unit_factor(a, amount, part) if unit != "fold" else None:
            yield (high - low) * factor
        if low > 0 and unit == "fold":
            yield high / low if amount.said.value >= 1 else low / high
        elif low > 0 and unit == "%" and amount.after.startswith(" of "):
            yield from (100 * low / high, 100 * high / low)
        elif low > 0 and unit == "%" and amount.noun != "percentage":
            bases = [low] if signs == {1} else [high] if signs == {-1} else [low, high]
            yield from (100 * (high - low) / base for base in bases)
