"""Finds the sample sizes, P values and estimates that a sentence states."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from figures.core.captions.agreement.claim import NAME, NOT_A_NOUN, Claim, with_names
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import (
    NUMBER,
    SMALL_NUMBERS,
    Numeral,
    Span,
    numeral,
    telling_words,
)

_MOST_NAMES = 300
MOST_STATEMENTS = 120
"""Under one letter. Each is weighed against the others, so the time grows as their square."""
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
    "slope": rf"(?i:slopes?|Hill coefficients?)|y(?=\s?=\s?{NUMBER}\s?x\b)",
    "intercept": r"(?i:intercepts?)",
}
_INDIVIDUALS = "(?:mice|rats|animals|patients|subjects|participants|replicates|samples|plants)"
COUNTED = (
    rf"(?:{_INDIVIDUALS}|experiments|repeats|donors|volunteers|individuals|people|women|men"
    r"|children|adults|birds|fish|cultures|batches|litters)\b"
)
_FEATURES = r"(?:genes?|proteins?|transcripts?|metabolites?|peptides?|features?|DEGs?)\b"
_UNIT = re.compile(r" ?(?:newtons?|[kmµ]?N|[mµn]?M|mol|[km]?g)\b(?! ?=)")
_EACH_HAD = re.compile(r"(?i)\b(?:each|every|both|all) (?:\w+ )?(?:groups?|arms?) (?:\w+ ){1,2}$")
_RELATION = r"(?P<relation><=|>=|[=<>≤≥⩽⩾≈~＝＜])"
_ADJUSTED = r"(?:\s?[_(.-]?\{?adj(?:usted)?\.?[})]?)?"
_LABEL = re.compile(
    r"(?<![^\W_])(?:"
    rf"(?P<n>[*_]?[nN][*_]?(?=\s*(?:(?:\({NAME}+\)\s?)?[=<>≤≥≈~＝]|(?:of|:) \d))"
    rf"|(?i:sample sizes?(?= of| was| is| were|:)|(?:a )?total of(?= {NUMBER} {_INDIVIDUALS})))"
    rf"|(?P<p>[Pp][*_]?{_ADJUSTED}(?:[- ]values?(?= (?:of|was|is|were|0?\.\d)|:)"
    r"|(?:[- ]?values?)?(?=\s*[=<>≤≥⩽⩾≈~＝＜])))|"
    + "|".join(f"(?P<{name}>(?:{pattern})(?![^\\W_]))" for name, pattern in _ESTIMATES.items())
    + ")"
)
_SPELLED = rf"(?:{NUMBER}|(?i:{'|'.join(SMALL_NUMBERS[1:])})\b)"
_WORD = r"[^\W\d_][^\s\d,;:()=<>]*"
_TO = r"(?:\s?[-–—]\s?|\s+to\s+)"
_LEFT_OUT = r"(?:left out|excluded|omitted|dropped|removed|not (?:shown|plotted)|missing|lack)"
_NUMBERED = "".join(f"(?<!(?i:{x}) )" for x in ("day", "week", "stage", "type", "grade", "phase"))
_COUNT = rf"(?<![\w.,=/–-])(?<!= ){_NUMBERED}(?P<count>{_SPELLED})"
_THAT_ARE = rf"(?: {_FEATURES}| were| was| are| is| significantly| significant)*"
_SIDES = {
    "up": r"(?:up(?:[- ]?regulated)?\b(?! to)|increased|induced|enriched)",
    "down": r"(?:down(?:[- ]?regulated)?\b|decreased|repressed|depleted)",
}
# Counts that have no label before them.
_COUNTS = {
    "n": re.compile(
        rf"(?<![\w.,=–-])(?<!= )(?P<count>{_SPELLED})(?:{_TO}(?P<end>{NUMBER}))?"
        rf"(?= (?:{_WORD} )?{_INDIVIDUALS}"
        r"(?: per | in each |/)(?:group|arm|condition|genotype|treatment))"
    ),
    "left_out": re.compile(
        rf"(?<![\w.,–-])(?<![Oo]f )(?P<count>{_SPELLED})"
        rf"(?=(?: of (?:the )?{NUMBER})?(?: {_WORD}){{0,7}}? {_LEFT_OUT})"
    ),
    "events": re.compile(rf"(?<![\w.,–-])(?P<count>{NUMBER})(?= (?:events?|deaths?)\b)"),
    "died": re.compile(
        rf"(?<!of )(?<!of the ){_COUNT}(?=(?: of (?:the )?{NUMBER})?(?: {COUNTED})?"
        r"(?: \([\d.]+%\))? (?:died|had (?:died|(?:the|an) event)))"
    ),
    "censored": re.compile(rf"{_COUNT}(?=(?: {COUNTED})?(?: were| was)? censored)"),
    **{side: re.compile(rf"{_COUNT}(?={_THAT_ARE} {words})") for side, words in _SIDES.items()},
    "changed": re.compile(
        rf"{_COUNT}(?={_THAT_ARE} (?:differentially|DEGs|significant\b|changed))"
    ),
    "features": re.compile(rf"{_COUNT}(?= (?:(?:detected|quantified|tested) )?{_FEATURES})"),
    "estimates": re.compile(rf"(?<![\w.,–-])(?<!= )(?P<count>{_SPELLED})(?= (?:studies|trials)\b)"),
    "individuals": re.compile(
        rf"{_COUNT}(?:{_TO}(?P<end>{NUMBER}))?"
        rf"(?= (?:(?!(?:of|in|and|\w+s)\b){_WORD} ){{0,2}}{COUNTED})"
    ),
}
_FIRST = re.compile(rf"(?P<gap>[^\d=<>≤≥⩽⩾≈~＝＜;]{{0,90}}?){_RELATION}?\s*(?P<value>{NUMBER})")
_MEAN_OF_A_GROUP = re.compile(rf"{NAME}+(?:[,:] | \()(?P<value>{NUMBER})(?=\s?±)")
_RANGE = re.compile(rf"{_TO}(?P<value>{NUMBER})")
_SPREAD = re.compile(rf"(?:\s?[^\s\d,;()±]+)?\s?(?:±|\+/?[-−])\s?(?P<value>{NUMBER})")
_INTERVAL = re.compile(
    r"(?:\s?[^\s\d,;()\[]+)?[,;]?\s?(?:[(\[]?(?P<of>95\s?% (?:CI|(?i:confidence interval))|IQR)"
    rf"[,:=\s\[(]*|[(\[])(?P<lower>{NUMBER})(?:{_TO}|[,;]\s?)(?P<upper>{NUMBER}|not reached)"
    r"(?:\s?[^\s\d,;()\]]*[)\]])?"
)
_TAIL = re.compile(
    rf"(?:\s?(?!(?:and|vs|versus|compared)\b)[^\s\d,;:()=<>]+(?<=\w)\b(?!\s?[=<>]|\({NAME})"
    rf"|\s?[{NAME}%]+){{0,5}}+"
)
_ASIDE = re.compile(r"\s?\([^()=<>]{1,60}\)")
_NEXT = re.compile(
    rf"(?P<joint>[,;]? and|,? vs\.?|,? versus|,? compared (?:with|to)|[,;/])\s?"
    rf"(?P<whose>(?:{_WORD} )?{NAME}+[,:]? )?(?P<value>{NUMBER})"
)
_LINKS = telling_words(
    "estimate effect size survival overall time event respectively about approximately group "
    "odds risk hazard ratio relative difference mean standardised standardized random fixed "
    "model SMD fitted line"
)
_PREPOSITION = re.compile(r"\b(?:in|at|on|after|over|for|from|by|with|per|to|its|their|the)\s*$")
_KEY = re.compile(r"(?:[*∗#†‡§$&]+|\b(?:ns|NS|n\.s\.|not significant))[,:=\s()]*(?:\w+s )?[*_]?$")
_LEVELS = re.compile(r"\b[Pp][*_]?\s?[<>≤≥]|\b(?:ns|NS|n\.s)\b")
_THRESHOLD = re.compile(
    r"(?i)consider|threshold|cut-?off|\bset (?:at|to)|defined|deemed|regarded|accepted|criteri"
    r"|asterisks?|stars?\b|marked|level of|significance (?:was|level|at)"
)
_RELATIONS = {"<=": "≤", "⩽": "≤", ">=": "≥", "⩾": "≥", "~": "≈", "＝": "=", "＜": "<", None: "="}


@dataclass(frozen=True)
class Reader:
    """Reads sentences about a figure."""

    _names: tuple[str, ...]
    """Of its groups, the longest first."""
    _words: frozenset[str]
    """For what it measures."""

    @classmethod
    def of(cls, parts: Sequence[Part]) -> Self:
        names = sorted({x for part in parts for x in part.names}, key=lambda x: (-len(x), x))
        return cls(tuple(names), frozenset(x for part in parts for x in part.subject_words))

    def claims(self, text: str, start: int, end: int) -> list[Claim]:
        masked, mentions = self.masked(text, start, end)
        found: list[Claim] = []
        done = start
        for label in _LABEL.finditer(masked, start, end):
            if len(found) > MOST_STATEMENTS:
                return found
            if label.start() >= done and (own := self._after(label, text, (start, end))):
                found += own
                done = max(claim.value.end for claim in own)
        for label in _MEAN_OF_A_GROUP.finditer(masked, start, end):
            if all(claim.value.start != label.start("value") for claim in found):
                found += self._listed("mean", label, label.start(), text, (start, end))
        taken = {x.start for claim in found for x in (claim.value, claim.end) if x}
        for kind, pattern in _COUNTS.items():
            for count in pattern.finditer(masked, start, end):
                if count.start() not in taken:
                    last = numeral(count, "end") if count.groupdict().get("end") else None
                    quoted = count.start(), _skip(_TAIL, masked, count.end(), end)
                    claim = _claim(kind, numeral(count, "count"), quoted, text, (start, end), last)
                    if kind == "individuals" and _EACH_HAD.search(claim.before):
                        noun = text[(last or claim.value).end : quoted[1]]
                        claim = replace(claim, kind="n", after=f"{noun} per group")
                    elif kind == "individuals" and self._is_per_group(claim):
                        claim = replace(claim, kind="n")
                    found.append(replace(claim, kind="events") if kind == "died" else claim)
                    taken.add(count.start())
        return list(with_names(sorted(found, key=lambda x: x.value.start), mentions, masked, start))

    def masked(self, text: str, start: int, end: int) -> tuple[str, dict[Span, str]]:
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
                masked = masked[: found.start()] + NAME * len(found[0]) + masked[found.end() :]
        return masked, mentions

    def _is_per_group(self, claim: Claim) -> bool:
        """As "ten animals per diet" is, if the figure is of diets."""
        per = re.match(
            rf" (?:\w+ )?{_INDIVIDUALS}(?: per | (?:in|on|for) each |/)(\w+)", claim.after
        )
        return bool(per and telling_words(per[1]) & self._words)

    def _introduces_a_name(self, word: str) -> bool:
        """As in "dose 0.5" and "at 48 h"."""
        return word in {"at", "for"} or bool(telling_words(word) & self._words)

    def _after(self, label: re.Match[str], text: str, sentence: Span) -> list[Claim]:
        """The numbers that a label introduces."""
        kind, masked, end = label.lastgroup or "", label.string, sentence[1]
        found = _FIRST.match(masked, label.end(), end)
        if not found or not self._only_links(found["gap"]):
            return []
        if kind in {"mean", "median"} and _COUNTS["individuals"].match(
            masked, found.start("value"), end
        ):
            return []  # "The mean of 8 mice" counts them.
        if kind != "pooled" and _LABEL.search(masked, label.end(), found.start("value")):
            return []
        relation = _RELATIONS.get(found["relation"], found["relation"])
        relation = "≈" if re.search("about|approx", found["gap"]) else relation
        before = text[sentence[0] : label.start()]
        is_key = _KEY.search(before) and not masked.startswith("*", label.start() + 1)
        is_key_first = re.match(r"\s?\((?:\*+|ns)\)", text[found.end() : end])
        # A key of one level says that a P value reaches it. One of several is only a key.
        is_a_key = (is_key or is_key_first) and len(_LEVELS.findall(text)) != 1
        is_a_level = is_a_key or _THRESHOLD.search(text, *sentence)
        if (kind == "p" and relation != "=" and is_a_level) or _is_no_value(kind, relation, found):
            return []
        is_a_rank = masked.startswith("th", found.end())
        if is_a_rank or (kind == "n" and _UNIT.match(masked, found.end(), end)):
            return []
        for side, words in _SIDES.items():
            if kind == "n" and re.search(rf"(?i)\b{words}(?: {_FEATURES})? \([a-z, ;]*$", before):
                kind = side if "regulated" in before else kind
        if kind == "n" and re.search(rf"{_LEFT_OUT}[^,;()]*\($", before):
            kind = "left_out"
        first, *rest = self._listed(kind, found, label.start(), text, sentence)
        place = found.start("relation") if found["relation"] else None
        rest = [replace(each, relation=relation) if each.kind == kind else each for each in rest]
        return [replace(first, relation=relation, relation_at=place), *rest]

    def _listed(
        self, kind: str, first: re.Match[str], start: int, text: str, sentence: Span
    ) -> list[Claim]:
        values, claims = list(_values(kind, first, sentence[1])), []
        whole = (values[0][1].start, values[-1][3]) if len({x[3] for x in values}) > 1 else None
        for name, value, last, stop in values:
            claim = _claim(name, value, (start, stop), text, sentence, last)
            if name == "n" and re.match(rf"(?: \w+){{0,2}} {_LEFT_OUT}", claim.after):
                claim = replace(claim, kind="left_out")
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


def _is_no_value(kind: str, relation: str, found: re.Match[str]) -> bool:
    """As in "OR < 1 favours treatment" and "overall effect Z = 1.9"."""
    return kind == "pooled" and (relation in "<>" or bool(re.search(r"\b[Zz]\s?$", found["gap"])))


def _values(
    kind: str, found: re.Match[str], end: int
) -> Iterator[tuple[str, Numeral, Numeral | None, int]]:
    """Each number of a list with its kind, the other end of its range, and where its words stop."""
    text, nouns = found.string, set[str]()
    for _ in range(MOST_STATEMENTS + 1):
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
    if not noun or noun in nouns or NOT_A_NOUN.match(noun):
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
