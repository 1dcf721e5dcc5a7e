"""Judges what a caption concludes: which group is higher, by how much, and if significantly."""

import re
from collections.abc import Iterator
from itertools import product

from figures.core.captions.agreement.claim import NAME
from figures.core.captions.agreement.reading import Reader
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import NUMBER, Span, numeral, telling_words
from figures.core.captions.agreement.values import p_text
from figures.core.captions.agreement.verdicts import AGREES, UNRELATED, Verdict, wrong
from figures.core.graphics.text.prose import listed, number
from figures.core.spec.response import Statistic

CLAUSE = re.compile(r"(?:(?!;|\b(?:but|whereas|while|although)\b).)+")
_UP = r"higher|greater|larger|heavier|longer|taller|increase[ds]?|elevated|raised|prolonged"
_DOWN = r"lower(?:ed)?|smaller|lighter|shorter|reduce[ds]|reduction|decrease[ds]?"
_THAN = r"(?=.{0,80}\b(?:than|compared)\b)(?! than (?:\d|twice|half))(?! or less)"
_DIRECTION = re.compile(
    rf"(?i)\b(?:(?P<up>{_UP}|(?:more|bigger|faster|older|wider|thicker|deeper|stronger|warmer"
    rf"|denser|brighter){_THAN})|{_DOWN}|(?:less|fewer|slower|younger|narrower|thinner|shallower"
    rf"|weaker|cooler|colder|dimmer){_THAN})\b"
)
# Words that speak of one kind of measure, and what an axis calls it.
_IMPLIED = {
    r"weigh(?:s|ed|ts?)?|mass": r"mass|weight|\bbw\b|\([mk]?g\)",
    r"lived?|survived?": "surviv|life",
    "faster|slower": r"speed|velocity|\brate",
    "older|younger": r"\bage\b",
    "wider|narrower|thicker|thinner": "width|diameter|thick",
    "deeper|shallower": "depth",
    "stronger|weaker": "strength|force|intensity|signal",
    "warmer|cooler|colder": "temp",
    "denser": "density",
    "brighter|dimmer": "intensity|fluoresc|bright",
}
_AMOUNT = re.compile(rf"(?<![\w.])(?P<value>{NUMBER})(?:(?P<share>\s?%)(?! CI)|[- ](?:fold|times))")
_SIGNIFICANT = re.compile(r"(?i)\b(?:non-?|in)?significant(?:ly)?\b|\bdid not differ\b")
NEGATED = re.compile(r"(?i)\b(?:no|not|neither|without|non-?significant\w*|insignificant\w*)\b")
DEFINES = re.compile(
    r"(?i)consider|deemed|regarded|defined|indicat|denot|\bmark|asterisk|\bn\.?s\b|bracket|letters"
)
ELSEWHERE = re.compile(
    r"(?i)baseline|before|initial|not shown|\bFig|adjust\w* for|varia|\b(?:fe)?males\b|subgroup"
)
_AGAINST = r"(?:than|compared (?:with|to)|relative to|versus|vs\.?)(?: \w+){0,3}? $"
_PLAIN = telling_words(
    "there difference differ differed did not significant significantly statistically group than "
    "compared relative versus mice rats animals patients cells controls mean median fold times "
    "about approximately had have has showed found observed detected two effect non test "
    "littermates participants subjects plants average after week day month fed those"
)


def judge_findings(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    for clause in CLAUSE.finditer(text, *sentence):
        said = clause[0]
        if DEFINES.search(said) or not is_of_the_figure(said, part):
            continue
        if found := _SIGNIFICANT.search(text, *clause.span()):
            yield found.span(), _significance(said, text, part)
        directions = list(_DIRECTION.finditer(text, *clause.span()))
        pairs = _compared(said, part)
        if len(directions) != 1 or not pairs or NEGATED.search(said):
            continue
        word = directions[0]
        # The pair of which it is least true.
        sign = 1 if word["up"] else -1
        one, other = pair = min(pairs, key=lambda x: sign * (x[0].value - x[1].value))
        if _qualifies_something_else(word, part):
            continue
        truth = listed(f"a {x.name} of {number(x.value)} ({x.group})" for x in pair)
        is_right = one.value > other.value if word["up"] else one.value < other.value
        yield word.span(), AGREES if is_right else wrong(truth)
        for amount in _AMOUNT.finditer(text, *clause.span()):
            is_next = 0 <= word.start() - amount.end() <= 1
            is_by = re.search(r"\bby (?:\w+ |~)?$", text[word.end() : amount.start()])
            is_fold = amount[0].endswith("fold")
            is_known = is_right and len(pairs) == 1 and min(one.value, other.value) > 0
            if (is_next or is_by or is_fold) and is_known:
                yield amount.span(), _amount(amount, one.value, other.value, part, truth)


def is_of_the_figure(clause: str, part: Part) -> bool:
    """ "Age did not differ" says nothing of a figure of mass."""
    clause = Reader.of([part]).masked(clause, 0, len(clause))[0]
    if part.drafted.kind != "chart" or ELSEWHERE.search(clause):
        return False
    implied: set[str] = set()
    for said, called in _IMPLIED.items():
        if re.search(f"(?i){called}", " ".join(part.drafted.labels[:2])):
            implied |= telling_words(" ".join(re.findall(rf"(?i)\b(?:{said})\b", clause)))
        elif any(re.fullmatch(f"(?i){said}", x[0]) for x in _DIRECTION.finditer(clause)):
            return False
    bare = _DIRECTION.sub("", re.sub(rf"\([^()]*\)|{NUMBER}", "", clause))
    words = telling_words(bare) - _PLAIN - telling_words(" ".join(part.names))
    measure = telling_words(" ".join(part.drafted.labels[1:2])) - _PLAIN
    if (words - part.subject_words) & {"los", "lost", "gain", "gained", "change", "rate"}:
        return False
    return words <= part.subject_words | implied or bool(words & measure)


def _qualifies_something_else(word: re.Match[str], part: Part) -> bool:
    """As in "a reduced fat diet", "KO (lower)" and "the lower panel"."""
    after = word.string[word.end() : word.end() + 40]
    following = re.match(r"(?:[- ][^\W\d]+){0,2}", after)
    words = re.split(r" (?:in|than|with|by|at|for|after|and)\b", following[0] if following else "")
    known = _PLAIN | part.subject_words | telling_words(" ".join(part.names))
    is_foreign = telling_words(words[0]) and not telling_words(words[0]) & known
    return bool(is_foreign or re.match(r"\)| panel", after))


def _significance(clause: str, text: str, part: Part) -> Verdict:
    tests = [x for x in part.tests if x.name != "heterogeneity_p"]
    has_own_level = re.search(r"(?i)consider|threshold|alpha|α", text) and "0.05" not in text
    if len(tests) != 1 or has_own_level or re.search("(?i)heterogen", clause):
        return UNRELATED
    p = tests[0].value
    return AGREES if (p < 0.05) != bool(NEGATED.search(clause)) else wrong(p_text(p))


def _compared(clause: str, part: Part) -> list[tuple[Statistic, Statistic]]:
    """Each group that it speaks of, with each one against which."""
    centres = part.named("median") or part.named("mean")
    if part.chart.get("type") == "survival" and not re.search(r"(?i)surviv|\blived?\b", clause):
        return []  # A longer time to the event is a lower risk.
    if re.search(r"(?i)\bmean", clause):
        centres = part.named("mean")
    masked, mentions = Reader.of([part]).masked(clause, 0, len(clause))
    by_group = {each.group: each for each in centres}
    own: list[Statistic] = []
    against: list[Statistic] = []
    for (start, _), name in sorted(mentions.items()):
        if name in by_group and by_group[name] not in own + against:
            is_against = re.search(f"(?i){_AGAINST}", masked[:start].replace(NAME, "x"))
            if own and against and not is_against:
                return []
            (against if is_against else own).append(by_group[name])
    if len(centres) == 2 and len(own + against) == 1:
        (against if own else own).extend(x for x in centres if x not in own + against)
    return list(product(own, against))


def _amount(found: re.Match[str], one: float, other: float, part: Part, truth: str) -> Verdict:
    said, before = numeral(found, "value"), found.string[: found.start()][-20:]
    readings = [max(one, other) / min(one, other), one / other]
    if found["share"]:
        # Of a measure in per cent, it may be the difference in points.
        is_share = "%" in "".join(part.drafted.labels)
        readings = [100 * abs(one / other - 1), *[abs(one - other)] * is_share]
    if re.search(r"(?:more than|over|at least|[>≥]) ?$", before):
        is_right = readings[0] >= said.value
    else:
        slack = 0.15 if re.search(r"about|approx|near|almost|rough|around|[~≈]", before) else 0.02
        is_right = any(said.rounds(x) or abs(x - said.value) <= slack * x for x in readings)
    amount = f"{readings[0]:.3g}{'%' if found['share'] else '-fold'}"
    return AGREES if is_right else wrong(f"{truth}, a change of {amount}")
