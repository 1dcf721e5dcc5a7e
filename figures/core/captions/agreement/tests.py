"""Checks a caption's test statistics, their degrees of freedom, and its effect sizes."""

import re
from collections.abc import Iterator, Sequence

from figures.core.captions.agreement.names import called, closest
from figures.core.captions.agreement.reading import Amount
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import Edit, Span, numeral
from figures.core.captions.agreement.units import ratio
from figures.core.captions.agreement.verdicts import AGREES, UNCHECKED, Verdict, wrong
from figures.core.captions.shown import Value
from figures.core.graphics.text.prose import number
from proofplate.wording import listed

_OVERALL = re.compile(r"\b[FH][*_]?\W*=|(?i:ANOVA|Kruskal|interaction|main effect|effect of)")
_INTERACTION = re.compile(r"(?i)interact|[a-z)] ?× ?[a-z]|[a-z] x [a-z]|-by-")
_QUANTITIES = {"logrank_chi2": "chi2", "pooled": "effect_size"}
_OF_A_TEST = frozenset({"f", "h", "w", "chi2", "difference", "ratio", "effect_size"})
_DEGREES = re.compile(
    r"\b(?P<name>[FHt]|χ[²2])[*_]?(?:\(|_?\{)?(?P<first>\d+(?:\.\d+)?)"
    r"(?:, ?(?P<second>\d+(?:\.\d+)?))?[)}]? ?= ?(?P<value>[-−]?\d+(?:\.\d+)?)"
)
_STATISTICS = {"F": ("f", "df_effect", "df_error"), "H": ("h", "df"), "t": ("t", "df")}


def overall_tests(amount: Amount, part: Part) -> list[Value]:
    """The P values of an ANOVA or the like, if that is what the number is said to be of."""
    words = _own_words(amount)
    found = part.named("anova_p", "kruskal_p")
    is_of_a_pair = amount.near or re.search(r"(?i)post.?hoc|Tukey|Dunn|[ŠS][ií]d[aá]k|Games", words)
    is_named = found[1:] and len(_of_the_effect(found, words)) < len(found)
    is_meant = (_OVERALL.search(words) or is_named) and not is_of_a_pair
    return _of_the_effect(found, words) if is_meant else []


def judge_test_result(amount: Amount, part: Part) -> Verdict | None:
    """None if it is no result of a test of this figure."""
    head, end = amount, ""
    if amount.quantity == "limit" and amount.side:
        head = amount.head
        end = f"_{amount.side}"
    quantity = _QUANTITIES.get(head.quantity, head.quantity)
    is_odds = head.quantity != "pooled" or (
        part.chart.get("compare") in ("fisher", "chi_squared")
        and re.search(r"(?i:odds)|\bOR\b", head.before)
    )
    if not (quantity in _OF_A_TEST and is_odds and (values := part.named(quantity + end))):
        return None
    meant = closest(values, head.near, amount.clause.mentions)
    meant = _of_the_effect(meant, _own_words(head)) if quantity == "f" else meant
    unit = part.shown.measure.unit
    scale = ratio(unit, amount.unit) if quantity == "difference" and unit and amount.unit else 1
    holding = [amount.holds(x.value * (scale or 1)) for x in meant]
    if any(holding):
        return AGREES if all(holding) else UNCHECKED
    # The other way round, it may be right; and so may the odds ratio of the bare counts.
    mirrored = part.named(quantity, f"{quantity}_lower", f"{quantity}_upper") if end else meant
    if any(amount.holds(y) for x in mirrored for y in _mirrors(x.value, quantity)):
        return UNCHECKED
    if meant[1:] and not (head.near or quantity == "f"):
        return UNCHECKED
    truth = listed(number(x.value) + called(x) * bool(values[1:]) for x in meant)
    can_mend = len(meant) == 1 and amount.relation in "=≈"
    return wrong(truth, *[amount.said.becoming(meant[0].value * (scale or 1))] * can_mend)


def judge_degrees(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    """Those of the test whose statistic follows them."""
    for found in _DEGREES.finditer(text, *sentence):
        name, *degrees = _STATISTICS.get(found["name"], ("chi2", "df"))
        said = [numeral(found, x) for x in ("first", "second") if found[x]]
        value = abs(numeral(found, "value").value)
        rounded = numeral(found, "value").step / 2 * 1.00001
        tests = [x.names for x in part.named(name) if abs(abs(x.value) - value) <= rounded]
        own = [[x.value for x in part.named(*degrees) if x.names == names] for names in tests]
        if not (own := [each for each in own if len(each) == len(said)]):
            continue
        span = said[0].start, said[-1].end
        if any(all(x.rounds(y) for x, y in zip(said, each, strict=True)) for each in own):
            yield span, AGREES
        else:
            truth = ", ".join(f"{x:.2f}".removesuffix(".00") for x in own[0])
            yield span, wrong(f"{truth} degrees of freedom", Edit(*span, truth))


def _mirrors(value: float, quantity: str) -> list[float]:
    inverse = [1 / value] if value else []
    found = {"difference": [-value], "ratio": inverse, "effect_size": [-value, 1 - value, *inverse]}
    return found.get(quantity, [])


def _own_words(amount: Amount) -> str:
    """From the last P value before it to the next comma or bracket."""
    before = re.split(r"[Pp][*_]?\s?[=<>]\s?[\d.]+", amount.before)[-1]
    return re.sub(r"[\ue001]+", "", before) + "= " + re.split(r"[)]|,\s", amount.after)[0]


def _of_the_effect(values: Sequence[Value], words: str) -> list[Value]:
    def is_named(factor: str) -> bool:
        return bool(re.search(rf"(?i)(?<!\w){re.escape(factor)}(?!\w)", words))

    both = [x for x in values if x.names and " × " in x.names[-1]]
    if both and _INTERACTION.search(words):
        return both
    return [x for x in values if x not in both and x.names and is_named(x.names[-1])] or [*values]
