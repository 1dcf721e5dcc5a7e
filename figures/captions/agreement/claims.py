"""Finds the sample sizes, P values and estimates that a sentence states, and whose they are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from figures.captions.agreement.record import Part
from figures.captions.agreement.text import (
    NUMBER,
    SMALL_NUMBERS,
    Numeral,
    Span,
    numeral,
    telling_words,
)

_NAME = "\ue000"
"""Stands for each character of a group's name, so that "Day 7" holds no number."""
_MOST_NAMES = 300
_ESTIMATES = {
    "log_ec50": r"log(?:10|₁₀)?\s?[EI]C_?\{?(?:50|₅₀)\}?",
    "ec50": r"[EI][CD]_?\{?(?:50|₅₀)\}?s?",
    "r_squared": r"[Rr](?:\^?2|²|[- ]squared)",
    "i_squared": r"I(?:\^?2|²|[- ]squared)",
    "tau_squared": r"(?:τ|[Tt]au)(?:\^?2|²|[- ]squared)",
    "logrank_chi2": r"(?:χ|[Cc]hi)(?:\^?2|²|[- ]squared?)(?:\s?\(\d+\))?(?=\s?=)",
    "vmax": r"V_?\{?max\}?",
    "km": r"K_?\{?[mM]\}?",
    "r": r"[rR](?=\s?=)",
    "t": r"t\s?\([\d.]+\)(?=\s?=)",
    "u": r"U(?=\s?=)",
    "q": r"Q(?=\s?=)",
    "pooled": (
        r"(?i:pooled|summary|combined|overall(?= effect| estimate))(?:\s\([^()]*\))?"
        r"|(?:OR|RR|HR|S?MD|(?i:(?:odds|risk|hazard) ratio|relative risk))(?:\s\([^()\d]*\))?"
    ),
    "mean": r"(?i:means?|averages?|averaged)(?! difference)",
    "median": r"(?i:medians?)",
    "slope": r"(?i:slopes?|Hill coefficients?)",
    "intercept": r"(?i:intercepts?)",
}
_RELATION = r"(?P<relation><=|>=|[=<>≤≥⩽⩾≈~＝＜])"
_ADJUSTED = r"(?:\s?[_(.-]?\{?adj(?:usted)?\.?[})]?)?"
_LABEL = re.compile(
    r"(?<![^\W_])(?:"
    rf"(?P<n>[*_]?[nN][*_]?(?=\s*(?:[=<>≤≥≈~＝]|of \d)))"
    rf"|(?P<p>[Pp][*_]?{_ADJUSTED}(?:[- ]values?(?= (?:of|was|is|were))"
    r"|(?:[- ]?values?)?(?=\s*[=<>≤≥⩽⩾≈~＝＜])))|"
    + "|".join(f"(?P<{name}>(?:{pattern})(?![^\\W_]))" for name, pattern in _ESTIMATES.items())
    + ")"
)
_SPELLED = rf"(?:{NUMBER}|(?i:{'|'.join(SMALL_NUMBERS[1:])})\b)"
_WORD = r"[^\W\d_][^\s\d,;:()=<>]*"
_TO = r"(?:\s?[-–—]\s?|\s+to\s+)"
_LEFT_OUT = r"(?:left out|excluded|omitted|dropped|removed|not (?:shown|plotted)|missing|lack)"
# Counts that have no label before them.
_COUNTS = {
    "n": re.compile(
        rf"(?<![\w.,=–-])(?<!= )(?P<count>{_SPELLED})(?:{_TO}(?P<end>{NUMBER}))?"
        rf"(?= (?:{_WORD} )?(?:mice|rats|animals|patients|subjects|participants|replicates|samples"
        r"|plants|birds|fish)(?: per | in each |/)(?:group|arm|condition|genotype|treatment))"
    ),
    "left_out": re.compile(
        rf"(?<![\w.,–-])(?<![Oo]f )(?P<count>{_SPELLED})"
        rf"(?=(?: of (?:the )?{NUMBER})?(?: {_WORD}){{0,7}}? {_LEFT_OUT})"
    ),
    "events": re.compile(rf"(?<![\w.,–-])(?P<count>{NUMBER})(?= (?:events?|deaths?)\b)"),
    "estimates": re.compile(rf"(?<![\w.,–-])(?<!= )(?P<count>{_SPELLED})(?= (?:studies|trials)\b)"),
}
_FIRST = re.compile(rf"(?P<gap>[^\d=<>≤≥⩽⩾≈~＝＜;]{{0,90}}?){_RELATION}?\s*(?P<value>{NUMBER})")
_RANGE = re.compile(rf"{_TO}(?P<value>{NUMBER})")
_SPREAD = re.compile(rf"(?:\s?[^\s\d,;()±]+)?\s?(?:±|\+/?[-−])\s?(?P<value>{NUMBER})")
_INTERVAL = re.compile(
    r"(?:\s?[^\s\d,;()\[]+)?[,;]?\s?(?:[(\[]?(?P<of>95\s?% (?:CI|(?i:confidence interval))|IQR)"
    rf"[,:=\s\[(]*|[(\[])(?P<lower>{NUMBER})(?:{_TO}|[,;]\s?)(?P<upper>{NUMBER}|not reached)"
    r"(?:\s?[^\s\d,;()\]]*[)\]])?"
)
_TAIL = re.compile(
    rf"(?:\s?(?!(?:and|vs|versus|compared)\b)[^\s\d,;:()=<>]+\b(?!\s?[=<>])"
    rf"|\s?[{_NAME}%]+){{0,5}}+"
)
_ASIDE = re.compile(r"\s?\([^()=<>]{1,60}\)")
_NEXT = re.compile(
    rf"(?P<joint>[,;]? and|,? vs\.?|,? versus|,? compared (?:with|to)|[,;])\s?"
    rf"(?P<whose>(?:{_WORD} )?{_NAME}+[,:]? )?(?P<value>{NUMBER})"
)
_LINKS = telling_words(
    "estimate effect size survival overall time event respectively about approximately group "
    "odds risk hazard ratio relative difference mean standardised standardized random fixed "
    "model SMD fitted line"
)
_NOT_A_NOUN = re.compile(r"(?:for|in|per|and|vs|versus|respectively|each|of|at|from|with|by)$")
_PREPOSITION = re.compile(r"\b(?:in|at|on|after|over|for|from|by|with|per|to|its|their|the)\s*$")
_KEY = re.compile(r"(?:[*∗#†‡§$&]+|\b(?:ns|NS|n\.s\.|not significant))[,:=\s(]*(?:\w+s )?[*_]?$")
_THRESHOLD = re.compile(
    r"(?i)consider|threshold|cut-?off|\bset (?:at|to)|defined|deemed|regarded|accepted|criteri"
    r"|asterisks?|stars?\b|level of|significance (?:was|level|at)"
)
_RELATIONS = {"<=": "≤", "⩽": "≤", ">=": "≥", "⩾": "≥", "~": "≈", "＝": "=", "＜": "<", None: "="}


@dataclass(frozen=True)
class Claim:
    kind: str
    """The name of a statistic, or `left_out`, or `spread` for what follows a ±."""
    value: Numeral
    span: Span
    """The words to quote."""
    sentence: str
    before: str
    """The sentence up to its number."""
    after: str
    relation: str = "="
    relation_at: int | None = None
    end: Numeral | None = None
    """The other end of a range."""
    names: frozenset[str] = frozenset()
    """The groups that are named with it."""
    is_named_closely: bool = False
    listed: Span | None = None
    """The whole list of numbers, if it is one of several after a single label."""

    @property
    def noun(self) -> str:
        """The unit, or what is counted."""
        found = re.match(r"\s?(%|[^\W\d_][^\s,;:()]*)", self.after)
        word = found[1].rstrip(".") if found else ""
        return "" if _NOT_A_NOUN.match(word) or word in self.names else word


class Reader:
    """Reads sentences about these parts."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self._names = sorted({x for part in parts for x in part.names}, key=lambda x: (-len(x), x))
        self._words = {word for part in parts for word in part.subject_words}

    def claims(self, text: str, start: int, end: int) -> list[Claim]:
        masked, mentions = self._masked(text, start, end)
        found: list[Claim] = []
        done = start
        for label in _LABEL.finditer(masked, start, end):
            if label.start() >= done and (own := self._after(label, text, (start, end))):
                found += own
                done = max(claim.value.end for claim in own)
        taken = {x.start for claim in found for x in (claim.value, claim.end) if x}
        for kind, pattern in _COUNTS.items():
            for count in pattern.finditer(masked, start, end):
                if count.start() not in taken:
                    last = numeral(count, "end") if count.groupdict().get("end") else None
                    quoted = count.start(), _skip(_TAIL, masked, count.end(), end)
                    found.append(
                        _claim(kind, numeral(count, "count"), quoted, text, (start, end), last)
                    )
        return list(
            _with_names(sorted(found, key=lambda x: x.value.start), mentions, masked, start)
        )

    def _masked(self, text: str, start: int, end: int) -> tuple[str, dict[Span, str]]:
        masked, mentions, lowered = text[:end], {}, text[start:end].casefold()
        for name in [x for x in self._names if x.casefold() in lowered][:_MOST_NAMES]:
            is_number = bool(re.fullmatch(NUMBER, name))
            spelled = f"(?i:{re.escape(name)}s?)" if len(name) > 2 else re.escape(name)
            pattern = re.compile(rf"(?<![\w.]){spelled}(?!\w|[.,]\d|\s?[=<>≤≥])")
            for found in pattern.finditer(masked, start):
                lead = re.search(r"(\w+) $", masked[max(start, found.start() - 30) : found.start()])
                if is_number and not (lead and self._introduces_a_name(lead[1])):
                    continue
                mentions[found.span()] = name
                masked = masked[: found.start()] + _NAME * len(found[0]) + masked[found.end() :]
        return masked, mentions

    def _introduces_a_name(self, word: str) -> bool:
        """As in "dose 0.5" and "at 48 h"."""
        return word in {"at", "for"} or bool(telling_words(word) & self._words)

    def _after(self, label: re.Match[str], text: str, sentence: Span) -> list[Claim]:
        """The numbers that a label introduces."""
        kind, masked, end = label.lastgroup or "", label.string, sentence[1]
        found = _FIRST.match(masked, label.end(), end)
        if not found or not self._only_links(found["gap"]):
            return []
        if kind != "pooled" and _LABEL.search(masked, label.end(), found.start("value")):
            return []
        relation = _RELATIONS.get(found["relation"], found["relation"])
        relation = "≈" if re.search("about|approx", found["gap"]) else relation
        before = text[sentence[0] : label.start()]
        is_key = _KEY.search(before) and not masked.startswith("*", label.start() + 1)
        if kind == "p" and relation != "=" and (is_key or _THRESHOLD.search(text, *sentence)):
            return []
        if kind == "n" and re.search(rf"{_LEFT_OUT}[^,;()]*\($", before):
            kind = "left_out"
        place = found.start("relation") if found["relation"] else None
        values, claims = list(_values(kind, found, end)), []
        whole = (values[0][1].start, values[-1][3]) if len({x[3] for x in values}) > 1 else None
        for name, value, last, stop in values:
            claim = _claim(name, value, (label.start(), stop), text, sentence, last)
            if name == "n" and re.match(rf"(?: \w+){{0,2}} {_LEFT_OUT}", claim.after):
                claim = replace(claim, kind="left_out")
            if name == kind:
                claim = replace(claim, relation=relation, relation_at=None if claims else place)
            claims.append(replace(claim, listed=whole))
        return claims

    def _only_links(self, gap: str) -> bool:
        """ "Mean body mass was 4" is about a figure of body mass, and "mean age was 4" is not."""
        gap = re.sub(r"\([^()]*\)|(?:±|\+/-)\s?[\w.]+", "", gap)
        return (
            "±" not in gap
            and not _PREPOSITION.search(gap)
            and telling_words(gap) <= _LINKS | self._words
        )


def _values(
    kind: str, found: re.Match[str], end: int
) -> Iterator[tuple[str, Numeral, Numeral | None, int]]:
    """Each number of a list with its kind, the other end of its range, and where its words stop."""
    text, nouns = found.string, set[str]()
    while True:
        at, last, extras = found.end("value"), None, []
        if kind != "p" and (ranged := _RANGE.match(text, at, end)):
            last, at = numeral(ranged, "value"), ranged.end()
        elif kind not in {"n", "p"} and (spread := _SPREAD.match(text, at, end)):
            extras, at = [(f"{kind}_spread", numeral(spread, "value"))], spread.end()
        elif kind not in {"n", "p"} and (limits := _INTERVAL.match(text, at, end)):
            names = ("q1", "q3") if limits["of"] == "IQR" else (f"{kind}_lower", f"{kind}_upper")
            sides = zip(names, ("lower", "upper"), strict=True)
            extras = [(x, numeral(limits, side)) for x, side in sides if limits[side][0] != "n"]
            at = limits.end()
        nouns.add(
            _word_at(
                text, (extras[0][1] if len(extras) == 1 else last or numeral(found, "value")).end
            )
        )
        stop = _skip(_ASIDE, text, _skip(_TAIL, text, at, end), end)
        yield kind, numeral(found, "value"), last, stop
        yield from ((name, value, None, stop) for name, value in extras)
        following = _NEXT.match(text, stop, end)
        if not following or not _continues(following, nouns):
            return
        found = following


def _continues(following: re.Match[str], nouns: set[str]) -> bool:
    """ "n = 5 and 6 mice" is a list, and "n = 5 mice, 6 weeks old" is not."""
    noun = _word_at(following.string, following.end())
    if not noun or noun in nouns or _NOT_A_NOUN.match(noun):
        return not following.string.startswith("-", following.end())
    return nouns == {""} and following["joint"] not in {",", ";"}


def _word_at(text: str, at: int) -> str:
    found = re.match(r"\s?(%|[^\W\d_]+)", text[at : at + 40])
    return found[1] if found else ""


def _skip(pattern: re.Pattern[str], text: str, at: int, end: int) -> int:
    found = pattern.match(text, at, end)
    return found.end() if found else at


def _claim(
    kind: str, value: Numeral, span: Span, text: str, sentence: Span, end: Numeral | None
) -> Claim:
    start, stop = sentence
    before, after = text[start : value.start], text[(end or value).end : stop]
    return Claim(kind, value, span, text[start:stop], before, after, end=end)


def _with_names(
    claims: list[Claim], mentions: dict[Span, str], masked: str, start: int
) -> Iterator[Claim]:
    """A number is of the groups straight after it, or else of those since the number before."""

    def between(first: int, last: int) -> list[Span]:
        return sorted(span for span in mentions if first <= span[0] < last)

    def named(claim: Claim, spans: Iterable[Span], *, closely: bool) -> Claim:
        return replace(claim, names=frozenset(mentions[x] for x in spans), is_named_closely=closely)

    previous: Claim | None = None
    for claim in claims:
        if previous and re.search(r"_(lower|upper|spread)$|^q[13]$", claim.kind):
            yield replace(claim, names=previous.names, is_named_closely=previous.is_named_closely)
            continue
        stop = claim.span[1]
        while joined := re.match(
            rf" (?:vs\.?|versus|and) {_NAME}+(?![{_NAME}]|,? ?\(?(?:\d|\w ?[=<]))", masked[stop:]
        ):
            stop += joined.end()
        later, earlier = between(claim.value.end, stop), between(start, claim.value.start)
        peers = [x for x in claims if x.kind == claim.kind]
        in_turn = between(0, len(masked))
        if "respectively" in claim.sentence and len(peers) > 1:
            is_one_each = len(in_turn) == len(peers)
            previous = named(
                claim, [in_turn[peers.index(claim)]] * 1 if is_one_each else [], closely=is_one_each
            )
        elif later and not (earlier and re.match(r"\s?\(?\w+ ?[=<]", masked[stop:])):
            previous, start = (
                named(claim, later + earlier * (claim.kind == "p"), closely=True),
                stop,
            )
        elif earlier:
            gap = masked[earlier[-1][1] : max(claim.span[0], earlier[-1][1])]
            previous = named(claim, earlier, closely=len(gap.split()) <= 2 and ";" not in gap)
            start = claim.value.end
        elif (
            previous
            and previous.kind != claim.kind
            and ";" not in masked[previous.span[1] : claim.value.start]
        ):
            previous = replace(claim, names=previous.names, is_named_closely=False)
        else:
            previous = claim
        yield previous
