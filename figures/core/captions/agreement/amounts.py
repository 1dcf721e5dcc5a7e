"""Looks for a caption's P values, estimates and other amounts among the figure's values."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations

from figures.core.captions.agreement.attribution import (
    is_in_a_plain_list,
    is_of_another_group,
    is_tied,
    names_no_other_group,
)
from figures.core.captions.agreement.centres import centres, landmarks
from figures.core.captions.agreement.names import NAME, called, closest, matching
from figures.core.captions.agreement.reading import Amount
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.tests import judge_test_result, overall_tests
from figures.core.captions.agreement.text import Edit
from figures.core.captions.agreement.units import ratio
from figures.core.captions.agreement.verdicts import AGREES, UNCHECKED, Verdict, wrong
from figures.core.captions.agreement.vocabulary import directions, foreign_words
from figures.core.captions.shown import FACET, SERIES, Value, X
from figures.core.graphics.text.prose import number, readable, with_unit, write_p
from proofplate.wording import listed

_MOST_COMPARED = 40
_MOST_GUESSED = 4
"""Among more differences than this, one would match by chance."""
_OF_ANOTHER_TEST = re.compile(r"(?i)shapiro|levene|bartlett|normality|egger|interaction|trend")
_HETEROGENEITY = re.compile(r"(?i:heterogen)|\bI(?:\^?2|²)|\bQ\b")
_CHANGE_BEFORE = re.compile(
    r"(?i)(?:\b(?:by|down|extra|added|adds|gained|lost|rose|fell|grew|(?:in|de)creased|dropped) "
    r"(?:an? )?"
    r"|\b(?:gap|difference|gain|loss|increase|decrease|reduction|change)\b(?: of|.* (?:was|is)) )$"
)
_MOST = re.compile(r"(?i)\b(?:(?P<max>max\w*|peak\w*|up to)|min(?:im\w+)?|nadir)\b[^,;\d]*$")
_ENDS = {
    ("iqr", "lower"): ["q1", "other_q1"],
    ("iqr", "upper"): ["q3", "other_q3"],
    ("limit", "lower"): ["q1", "min"],
    ("limit", "upper"): ["q3", "max"],
}
_ALSO = {
    "agreement": ["lower_limit", "upper_limit"],
    "rho": ["r"],
    "r_squared": ["variance_explained"],
    "pooled": ["hazard_ratio", "odds_ratio"],
}
"""The further statistics that a caption calls by the same words."""
_RATIOS = {"hazard_ratio": r"(?i:hazard)|\bHR\b", "odds_ratio": r"(?i:odds)|\bOR\b"}


def judge_p(amount: Amount, part: Part, earlier: Part | None) -> Verdict:
    words = (
        re.split(r"[Pp]\s?[=<>]\s?[\d.]+", amount.before)[-1]
        + re.split(r"[)]|,\s", amount.after)[0]
    )
    is_raw = re.search(r"(?i)\b(?:unadjusted|uncorrected|raw|nominal)\b", amount.clause.words)
    tests = part.named("p") if is_raw else part.tests
    of_spread = bool(_HETEROGENEITY.search(words))
    tests = [x for x in tests if (x.quantity == "heterogeneity_p") == of_spread] or tests
    overall = overall_tests(amount, part)
    meant = closest(overall or tests, amount.near, amount.clause.mentions)
    # The author rounds what the figure prints, which has been rounded once already.
    holding = [amount.holds(x.value) or amount.holds(float(f"{x.value:.2g}")) for x in meant]
    is_of_all = re.search(
        r"(?i)\b(?:all|each|every|both)\b", amount.before[-16:] + amount.after[:12]
    )
    if meant and (all(holding) if is_of_all else any(holding)):
        held = [x for x, holds in zip(meant, holding, strict=True) if holds]
        return AGREES if _is_of_those_tests(amount, held, meant, part) else UNCHECKED
    is_factorial = any(" × " in name for x in overall for name in x.names)
    if not meant or _OF_ANOTHER_TEST.search(
        words.replace("interaction", "") if is_factorial else words
    ):
        return UNCHECKED
    meant = _as_written(amount, meant, earlier)
    truth = listed(p_text(x.value) + called(x) * bool(tests[1:]) for x in meant)
    if meant[1:] or (amount.relation == "<" and "*" in amount.before[-8:]):
        return wrong(truth)  # A key's stars would be wrong for the new value.
    _, relation, digits = p_text(meant[0].value).split(" ", 2)
    said, at = amount.said, amount.relation_at
    digits = digits.removeprefix("0") if said.text.startswith(".") else digits
    if at is None:
        return wrong(truth, Edit(said.start, said.end, f"{relation} {digits}".removeprefix("= ")))
    space = " " * amount.clause.masked[said.start - 1].isspace()
    return wrong(truth, Edit(at, said.end, relation + space + digits))


def _is_of_those_tests(
    amount: Amount, held: Sequence[Value], meant: Sequence[Value], part: Part
) -> bool:
    tested = {name for x in held for name in x.names}
    dimensions = {part.names.get(name) for name in tested}
    if any(x.dimension in dimensions and x.name not in tested for x in amount.near):
        return False
    is_a_key = re.search(r"[*∗#†‡§][,:\s]*[*_]?[Pp][*_]?\s?$", amount.before)
    is_whole = len(held) == len(meant) or not tested
    return bool(is_whole or is_a_key) or is_in_a_plain_list(amount, part)


def p_text(p: float) -> str:
    return " ".join(readable(write_p(p)).split())


def judge_amount(amount: Amount, part: Part, earlier: Part | None) -> Verdict:
    if verdict := judge_test_result(amount, part):
        return verdict
    is_plain = amount.quantity in {"", "mean", "median"}
    if is_plain and _is_change(amount):
        return _judge_change(amount, part)
    meant = _in_its_unit(_narrowed(_candidates(amount, part), amount, part), amount, part)
    meant = [each for each in meant if not _is_another_ratio(each, amount)]
    if held := [each for each in meant if amount.holds(each.value)]:
        return AGREES if _is_of_those_groups(amount, held, part) else UNCHECKED
    if not meant and amount.unit == "%" and is_plain:
        is_a_share = any(map(amount.holds, _shares(amount, part)))
        return AGREES if is_a_share and not is_of_another_group(amount, part) else UNCHECKED
    meant = _as_written(amount, [x for x in meant if not x.quantity.startswith("other_")], earlier)
    meant = list({f"{x.value:.9g}": x for x in meant}.values())
    is_one = len(meant) == 1
    if not meant or not _is_plainly_of_the_figure(amount, part, is_one=is_one):
        return UNCHECKED
    truth = listed(with_unit(number(x.value), amount.unit) + called(x) for x in meant)
    is_subtracted = amount.said.value < 0 and amount.said.text[0] not in "-−–"
    can_mend = is_one and amount.relation in "=≈" and not is_subtracted
    return wrong(truth, *([amount.said.becoming(meant[0].value)] if can_mend else []))


def _is_another_ratio(value: Value, amount: Amount) -> bool:
    """A hazard ratio is no odds ratio, though a forest plot's estimate may be either."""
    while amount.follows:
        amount = amount.follows
    words = amount.before + amount.clause.masked[slice(*amount.span)]
    return amount.quantity == "pooled" and any(
        value.quantity.startswith(name) and not re.search(called_so, words)
        for name, called_so in _RATIOS.items()
    )


def _in_its_unit(values: Sequence[Value], amount: Amount, part: Part) -> list[Value]:
    factors = ((x, _factor(x, amount, part)) for x in values)
    return [x._replace(value=x.value * factor) for x, factor in factors if factor]


def _is_of_those_groups(amount: Amount, held: Sequence[Value], part: Part) -> bool:
    meant = _in_its_unit(_candidates(amount, part), amount, part)
    if len(meant) == 1 and _is_a_hazard_ratio(meant[0]) and _compared_in(amount)[1:]:
        return True
    if _extreme(amount):
        return len({x.names for x in meant}) < 2 or names_no_other_group(amount, part)
    if is_tied(amount, held, meant, part):
        return True
    # A spread or a limit is of the group of the number that it follows, which is judged too.
    head = amount
    while head.follows:
        head = head.follows
    heads = _in_its_unit(_candidates(head, part), head, part) if head is not amount else []
    theirs = [set(filter(None, x.names)) for x in heads if head.holds(x.value)]
    return any(set(filter(None, x.names)) in theirs for x in held)


def _candidates(amount: Amount, part: Part) -> list[Value]:
    """The values that it could be, in their own units."""
    quantity, head = amount.quantity, amount.follows
    if quantity == "spread":
        found = part.named(part.spread or "") or part.named("sd", "sem")
        if said := re.match(r"(?i),? \(?(?:(s\.?d)|s\.?e\.?m?)\b", amount.after):
            found = part.named("sd" if said[1] else "sem")
    elif ends := _ENDS.get((quantity, amount.side)):
        while head and head.quantity == quantity:
            head = head.follows
        if quantity == "limit" and head and (own := _limits_of_change(head, amount.side, part)):
            return own
        heads = [head.quantity] if head and head.quantity else ["pooled", "mean", "median"]
        limits = [f"{x}_{amount.side}" for each in heads for x in (each, *_ALSO.get(each, []))]
        found = part.named(*ends) if quantity == "iqr" else part.named(*limits) or part.named(*ends)
    elif quantity in {"", "range"} or (quantity == "mean" and not part.named("mean")):
        found = centres(part, amount.near, amount.clause.words, amount.unit)
        found = landmarks(found, amount.near, part)
        found += part.named("pooled", "reference") * (not amount.near)
        found += part.named("mean", "median") * (not found)
        found += part.named("mean") * ("average" in amount.after)
    else:
        found = part.named(quantity, f"x_{quantity}", *_ALSO.get(quantity, [])) + part.named(
            "mark"
        ) * (quantity == "pooled" and bool(amount.near))
    found = matching(found, amount.near, part)
    found = [x for x in found if _may_be_of_that_ratio(x, amount)]
    if quantity == "agreement":
        sides = re.findall(r"(?i)\b(lower|upper)\b", amount.before)[-1:]
        side = amount.side or "".join(sides).lower()
        found = [x for x in found if x.quantity.startswith(side)]
    if quantity == "pooled" and not amount.near:
        found = [x for x in found if not x.names] or found
    return found


def _limits_of_change(head: Amount, side: str, part: Part) -> list[Value]:
    """Those of the difference that `head` states, whichever way round it is taken."""
    if head.quantity not in {"", "mean"} or not _is_change(head):
        return []
    other = "upper" if side == "lower" else "lower"
    return [
        limit._replace(value=sign * limit.value, unit=part.shown.measure.unit)
        for each in part.named("difference")
        for sign, end in ((1, side), (-1, other))
        for limit in part.named(f"difference_{end}")
        if limit.names == each.names and head.holds(sign * each.value)
    ]


def _may_be_of_that_ratio(value: Value, amount: Amount) -> bool:
    """A hazard ratio is that of the groups which are named only if they are named in its order."""
    named = _compared_in(amount)
    return not _is_a_hazard_ratio(value) or named == value.names[-2:][: len(named)]


def _is_a_hazard_ratio(value: Value) -> bool:
    return value.quantity.startswith("hazard_ratio")


def _compared_in(amount: Amount) -> tuple[str, ...]:
    return tuple(dict.fromkeys(x.name for x in amount.clause.mentions if x.dimension != FACET))


def _narrowed(found: list[Value], amount: Amount, part: Part) -> list[Value]:
    """To the least or the greatest, if that is what it is said to be."""
    quantity, extreme = amount.quantity, _extreme(amount)
    if extreme and (found or not quantity):
        pick = max if extreme == "max" else min
        sampled = matching(part.named(extreme), amount.near, part) * (quantity in {"", "range"})
        marks = [x for x in found if x.quantity == "mark"] or found
        found = [pick(x, key=lambda each: each.value) for x in (marks, sampled) if x]
        found += matching(part.named(f"x_{extreme}"), amount.near, part) * bool(amount.unit)
    return found


def _extreme(amount: Amount) -> str:
    """Whether it is said to be the `min` or the `max`."""
    if amount.quantity not in {"", "mean", "median", "range"}:
        return ""
    if amount.side:
        return "min" if amount.side == "lower" else "max"
    piece = re.split(r", | and |\bfrom its\b", amount.before)[-1]
    if (most := _MOST.search(piece)) and not piece.endswith(" to "):
        return "max" if most["max"] else "min"
    ranks = [x for x in directions(piece) if x.is_superlative]
    return "" if not ranks else "max" if ranks[-1].sign > 0 else "min"


def _factor(value: Value, amount: Amount, part: Part) -> float | None:
    """What brings the value to the amount's unit. None if they are not of one kind."""
    if not amount.unit:
        return 1
    if amount.unit == "fold":
        return 1 if re.search("(?i)fold|relative", part.shown.measure.name) else None
    if value.unit:
        return ratio(value.unit, amount.unit) or (
            1 if "%" in value.unit and amount.unit == "%" else None
        )
    if amount.unit == "%":
        is_fraction = all(0 <= x.value <= 1 for x in part.named(value.quantity))
        return 100 if is_fraction and value.quantity != "pooled" else None
    # A sidecar of the first format has no units.
    return 1 if amount.quantity and not part.drafted.shown else None


def _is_change(amount: Amount) -> bool:
    following = directions(re.sub(r"^ (?:percentage )?points?", "", amount.after)[:24])
    is_compared = following and following[0].start <= 1 and not following[0].is_superlative
    is_relative = re.match(
        rf" of (?:that|the control|control|{NAME}+(?: levels?| values?|[.,]|$))", amount.after
    )
    return bool(
        amount.unit == "fold" or is_compared or is_relative or _CHANGE_BEFORE.search(amount.before)
    )


def _judge_change(amount: Amount, part: Part) -> Verdict:
    changes = set(_changes(amount, part))
    if any(map(amount.holds, changes)):
        return AGREES if _is_of_that_pair(amount, part) else UNCHECKED
    if len(changes) != 1 or foreign_words(amount.clause.words, part):
        return UNCHECKED
    change = changes.pop()
    truth = f"a change of {with_unit(number(change), amount.unit)}".replace(" fold", "-fold")
    return wrong(truth, *[amount.said.becoming(change)] * amount.said.text[-1].isdigit())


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
        if factor := _factor(a, amount, part) if unit != "fold" else None:
            yield (high - low) * factor
        if low > 0 and unit == "fold":
            yield high / low if amount.said.value >= 1 else low / high
        elif low > 0 and unit == "%" and amount.after.startswith(" of "):
            yield from (100 * low / high, 100 * high / low)
        elif low > 0 and unit == "%" and amount.noun != "percentage":
            bases = [low] if signs == {1} else [high] if signs == {-1} else [low, high]
            yield from (100 * (high - low) / base for base in bases)


def _shares(amount: Amount, part: Part) -> Iterator[float]:
    """Of the bars that are named, among all or among those "in" a group; or else of n."""
    marks, masked = part.named("mark"), amount.clause.masked
    is_additive = part.chart.get("stacked") or not part.counts_observations or part.named("count")
    is_of_n = re.search(rf"\b(?:were|are) {NAME}", amount.after)
    values = marks if is_additive and marks else [x for x in part.named("n") if x.names and is_of_n]
    within = [
        x
        for x in amount.near
        if re.search(r"(?i)\b(?:in|of|among|for) (?:\w+ )?$", masked[: x.start])
    ]
    own = sum(x.value for x in matching(values, amount.near, part))
    wholes = [within] if 0 < len(within) < len(amount.near) else [[], *([x] for x in amount.near)]
    for names in wholes if amount.near else ():
        if (total := sum(x.value for x in matching(values, names, part))) > own:
            yield 100 * own / total
    if amount.before.endswith("(") and (
        tally := re.search(r"(\d+)(?: of |/)(\d+)\D*$", amount.before)
    ):
        yield 100 * int(tally[1]) / max(1, int(tally[2]))


def _is_plainly_of_the_figure(amount: Amount, part: Part, *, is_one: bool) -> bool:
    """Otherwise it may be of another measure, or of a subset."""
    head = amount
    while head.follows:
        head = head.follows
    if amount.quantity == "range" and not part.named("min"):
        return False
    if head.quantity in {"mean", "median"} and _is_swapped(head, part):
        return True
    if head.quantity in {"", "mean", "median", "range"}:
        return (is_one or bool(head.quantity)) and not foreign_words(amount.clause.words, part)
    is_of_one = re.search(
        r"\b(?:study|trial|subgroup|et al|Spearman|adjusted)\b", amount.clause.words
    )
    return not is_of_one


def _is_swapped(amount: Amount, part: Part) -> bool:
    """Whether it is another group's, to too many digits for chance."""
    is_precise = len(re.sub(r"\D", "", amount.said.text).lstrip("0")) > 2
    every = _in_its_unit(part.named(amount.quantity), amount, part)
    own = matching(every, amount.near, part)
    held = [x for x in every if x.names and amount.said.rounds(x.value)]
    return is_precise and bool(held) and not any(x in own for x in held)


def _as_written(amount: Amount, meant: Sequence[Value], earlier: Part | None) -> list[Value]:
    """The one that it was true of when it was written, if that is known."""
    was = earlier.named(*{x.quantity for x in meant}) if earlier else []
    names = {x.names for x in was if amount.holds(x.value)}
    return [x for x in meant if x.names in names] or list(meant)
