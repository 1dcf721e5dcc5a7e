"""Holds a caption's P values against the figure's tests."""

import re
from collections.abc import Sequence

from figures.core.captions.agreement.attribution import (
    as_written,
    is_in_a_plain_list,
)
from figures.core.captions.agreement.names import called, closest
from figures.core.captions.agreement.reading import Amount
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.tests import overall_tests
from figures.core.captions.agreement.text import Edit
from figures.core.captions.agreement.verdicts import AGREES, UNCHECKED, Verdict, wrong
from figures.core.captions.shown import Value
from figures.core.graphics.text.prose import readable, write_p
from proofplate.wording import listed

_OF_ANOTHER_TEST = re.compile(r"(?i)shapiro|levene|bartlett|normality|egger|interaction|trend")
_HETEROGENEITY = re.compile(r"(?i:heterogen)|\bI(?:\^?2|²)|\bQ\b")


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
    meant = as_written(amount, meant, earlier)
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
