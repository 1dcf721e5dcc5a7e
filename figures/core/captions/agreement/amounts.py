"""Judges any other number that is given as a result, and tells those from numbers of methods."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from figures.core.captions.agreement.claim import NAME
from figures.core.captions.agreement.conversions import axis_unit, ratio
from figures.core.captions.agreement.findings import CLAUSE
from figures.core.captions.agreement.reading import COUNTED, MOST_STATEMENTS, Reader
from figures.core.captions.agreement.record import Part, names_in
from figures.core.captions.agreement.shown import CENTRES, closest, pairs
from figures.core.captions.agreement.text import (
    NUMBER,
    SMALL_NUMBERS,
    Numeral,
    Span,
    numeral,
    telling_words,
)
from figures.core.captions.agreement.verdicts import AGREES, UNCONFIRMED, Verdict, wrong
from figures.core.graphics.text.prose import number

_SPELLED = rf"(?:{NUMBER}|(?i:{'|'.join(SMALL_NUMBERS[2:])})(?=fold|\b))"
_UNIT = r"%|per ?cent\b|percentage points|fold\b|×|[^\W\d_][^\s,;:()]*(?<!\.)|°C"
_AMOUNT = re.compile(
    rf"(?<![\w.,^/:])(?<![^\W\d][-‐])(?P<value>{_SPELLED})(?!st|nd|rd|th|:\d)"
    rf"(?:(?: of (?:the )?| out of |/)(?P<whole>{_SPELLED})|(?: ?± ?|[–-]){NUMBER})?"
    rf"(?:(?: |-(?=fold))?(?!(?:in|and|for|at|vs|versus|to|with|on)\b)(?P<unit>{_UNIT}))?"
)
# A list may give its unit only at the end.
_LATER_UNIT = re.compile(
    rf"(?:(?:,| and| to| vs\.?| versus) {NUMBER}(?: ?± ?{NUMBER})?)+ ?({_UNIT})"
)
_ABOUT = r"about|approximately|around|nearly|almost|roughly|[~≈]"
_ABOVE, _BELOW = r"more than|over|above|at least|exceeded|[>≥]", r"less than|under|below|[<≤]"
_HEDGE = re.compile(
    rf"(?:(?P<about>{_ABOUT})|(?P<above>{_ABOVE})|(?P<below>{_BELOW})|only|just|up to) ?$"
)
_IS = r"was|were|is|are|averaged|reached|weighed"
_COMPARES = (
    r"higher|lower|greater|larger|smaller|heavier|lighter|longer|shorter|taller|more|less|fewer"
    r"|faster|slower|(?:in|de)creas\w+|reduc\w+|ris(?:e|ing)|rose|fell|fall\w*|drop\w*|declin\w+"
    r"|gain\w*|los[st]|grew|differ\w*|chang\w+|improv\w+|elevat\w+|raised|lowered|inhibit\w+"
    r"|suppress\w+|enhanc\w+|induc(?:ed|tion)|(?:up|down)-?regulat\w+"
)
_COMPARISON = re.compile(rf"(?i)\b(?:{_COMPARES})\b")
_SETTING = re.compile(
    r"(?i)\b(?:(?<!peaked )at|with|in|for|after|on|under|within|every|per|into) $"
)
_METHODS = re.compile(
    r"(?i)\b(?:dos(?:e|ed|es|ing)|dilut\w+|contain\w+|supplement\w+|receiv\w+|given|inject\w+"
    r"|administ\w+|infus\w+|added|(?<!-)fed|weighing|aged?|humidity|temperature|confluen\w+|purity"
    r"|power|alpha|FDR|threshold|cut-?off|limit|criteri\w+|endpoint|defined|considered|set|scale"
    r"|magnifi\w+|thick\w*|bins?|nearest|accura\w+|precision|resolution|adjusted|normali[sz]ed"
    r"|restricted|maintained|kept|clamped|grown|exclu\w+|euthani\w+|culled|randomi\w+|enrol\w+"
    r"|pooled|housed|when|once|until|if|dashed|dotted|shad\w+|whiskers|medium|diet was|stock"
    r"|sections?|offset|jitter\w*|truncated|axis|representative|repeated|measured|assayed)\b"
)
_RULE = re.compile(
    r"(?i)\b(?:if|once|until|limit|threshold|cut-?off|criteri\w+|defined|endpoint|target)\b"
)
_LEADS_TO_A_RESULT = re.compile(
    rf"(?:\b(?:{_IS}|{_COMPARES}|of|to|from|by|and|vs\.?|versus|at|had|survived|lived|between"
    r"|yielded|produced|measured) (?:an? )?|[,:=(] ?)$"
)
# What may follow a result. Any other word is what the number measures out, as in "10% FBS".
_GOES_ON = re.compile(
    rf"(?i)\s*(?:$|[,;.()]|(?:in|for|at|on|with|after|by|and|or|to|vs|versus|than|compared|over"
    rf"|respectively|relative|among|under|across|from|overall|had|did|were|{_COMPARES})\b|\w+ed\b)"
)
_PIECE = re.compile(r", | and | vs\.? | versus | compared (?:with|to) | than |(?<=\S) to (?=\d)")
_IN_TURN = re.compile(rf"respectively|\(\d[^(){NAME}]* (?:vs\.?|versus) \d[^(){NAME}]*\)")
_LIMIT = re.compile(r"\bCI[,:]? (?:\S+ to )?$")
_VARIANCE = re.compile(r"(?i) of (?:the )?(?:\w+ )?varia(?:nce|tion|bility)")
_GENERAL = telling_words(
    "mean median average rate proportion percentage fraction level group arm total number "
    "respectively"
)
_OF_THE_AXIS = re.compile(
    r"(?:mean|median)(?:_lower|_upper)?|q[13]|count|mark|pooled|vmax|top|bottom"
)


def judge_amounts(
    text: str, sentence: Span, part: Part, read: Sequence[Span]
) -> Iterator[tuple[Span, Verdict]]:
    """Of the numbers outside `read`. Those of methods and context get no verdict."""
    if part.drafted.kind != "chart":
        return
    named = replace(part, statistics=[*part.statistics, *part.marks])
    masked, mentions = Reader.of([named]).masked(text, *sentence)
    for clause in CLAUSE.finditer(masked, *sentence):
        found = list(_AMOUNT.finditer(masked, *clause.span()))[:MOST_STATEMENTS]
        own = {x: y for x, y in sorted(mentions.items()) if clause.start() <= x[0] < clause.end()}
        amounts = [_Amount(x, clause.span(), own, part) for x in found]
        results = [x for x in amounts if x.is_a_result()]
        for place, each in enumerate(results):
            if not any(start <= each.found.start() < end for start, end in read):
                is_in_turn = _IN_TURN.search(clause[0]) and len(own) == len(results)
                names = frozenset([[*own.values()][place]]) if is_in_turn else each.near_names
                yield each.found.span(), each.judge(names)


def _stems(text: str) -> set[str]:
    """So that "response" is "responding"."""
    return {word[:5] for word in telling_words(text) - _GENERAL if not word.isdigit()}


@dataclass(frozen=True)
class _Amount:
    found: re.Match[str]
    """In the text without the names of its groups."""
    clause: Span
    mentions: dict[Span, str]
    part: Part

    @property
    def said(self) -> Numeral:
        return numeral(self.found, "value")

    @property
    def before(self) -> str:
        return self.found.string[self.clause[0] : self.found.start()]

    @property
    def after(self) -> str:
        return self.found.string[self.found.end() : self.clause[1]]

    @property
    def words(self) -> str:
        return self.found.string[slice(*self.clause)]

    @property
    def unit(self) -> str:
        later = _LATER_UNIT.match(self.after)
        unit = self.found["unit"] or (later[1] if later else "")
        if unit == "×" or (unit == "times" and _COMPARISON.match(self.after.lstrip())):
            return "fold"
        return "%" if re.match("per ?cent", unit) else unit

    @property
    def axis(self) -> int:
        """Which of its labels says what was measured."""
        return {"heatmap": 2, "histogram": 0, "forest": 0}.get(self.part.chart.get("type", ""), 1)

    @property
    def label(self) -> str:
        return "".join(self.part.drafted.labels[self.axis : self.axis + 1])

    @property
    def measure(self) -> set[str]:
        stems = _stems(self.label.partition("(")[0])
        return stems | {"mass", "mas", "weigh", "body"} if stems & {"mas", "weigh"} else stems

    @property
    def near_names(self) -> frozenset[str]:
        cuts = [x.start() for x in _PIECE.finditer(self.found.string, *self.clause)]
        start = max((x for x in cuts if x < self.found.start()), default=self.clause[0])
        end = min((x for x in cuts if x >= self.found.end()), default=self.clause[1])
        names = {name for (at, _), name in self.mentions.items() if start <= at < end}
        return frozenset(names | set(re.findall(NUMBER, self.found.string[self.found.end() : end])))

    @property
    def is_a_count(self) -> bool:
        return bool(self.found["whole"] or re.match(COUNTED, self.unit))

    @property
    def effects(self) -> list[float]:
        """The slopes or pooled ratios, in its unit, if it is worded as one of those."""
        if not (_COMPARISON.search(self.before) and self.before.endswith("by ")):
            return []
        if self.unit == "%" and re.search(r"(?i)\b(?:odds|risk|hazard)\b", self.before):
            return [100 * abs(1 - x.value) for x in self.part.named("pooled")]
        scale = re.match(" per | for e", self.after) and self.scale()
        return [abs(x.value) * scale for x in self.part.named("slope")] if scale else []

    def scale(self) -> float | None:
        """What brings the figure's values to its unit. None if it is not of the measured axis."""
        is_timed = self.part.chart.get("type") == "survival" and self.unit != "%"
        own = axis_unit(self.part, 0 if is_timed else self.axis)
        if self.unit == "%" and "%" in self.label:
            return 1
        if own:
            return 1 if self.unit == own else ratio(own, self.unit) if self.unit else None
        centres = [x.value for x in (*self.part.statistics, *self.part.marks) if x.name in CENTRES]
        if self.unit == "%":
            return 100 if centres and all(0 <= x <= 1 for x in centres) else None
        return None if self.unit else 1

    def is_a_result(self) -> bool:
        lead, measure = _HEDGE.sub("", self.before), self.measure
        is_compared = bool(_COMPARISON.search(self.words))
        if self.unit == "%" and _VARIANCE.match(self.after):
            return bool(self.part.named("r_squared") or _stems(self.words) & measure)
        if _LIMIT.search(lead):
            return False
        if self.effects:
            return True
        # Since the last verb that gives a result, as in "mice fed Chow weighed 20 g".
        since = re.split(r"\b(?:weighed|reached|averaged|gained|lost|rose|fell)\b", lead)[-1]
        since = re.sub(rf"(?i)^.*\b(?:{_IS}) $", lambda x: " ".join(x[0].split()[-3:]), since)
        methods = [*_METHODS.findall(since), *_RULE.findall(lead)]
        if any(x == "weighing" or not _stems(x) & measure for x in methods):
            return False
        names_measure = bool(_stems(self.words) & measure)
        if self.is_a_count:
            is_tally = self.found["whole"] and re.search(COUNTED, self.unit + self.after)
            is_done = re.match(r" (?:in \S+ (?:\S+ )?)?(\w+ed)\b", self.after)
            is_said = (is_tally and (self.mentions or names_measure)) or (
                is_done and _stems(is_done[1]) & measure - {"weigh"}
            )
            return bool(is_said) and not _METHODS.search(self.after)
        is_share = re.match(
            rf" of (?:the |all )?(?:\S+ )?(?:{COUNTED}|cells|controls?|{NAME})", self.after
        )
        is_of_measure = re.match(r" of\b", self.after) and _stems(self.after[:24]) & measure
        if not (is_share or is_of_measure or _GOES_ON.match(self.after)):
            return bool(
                re.search(r"\b(?:had|showed) (?:an? )?$", lead)
                and _stems(self.after[:16]) & measure
            )
        if _SETTING.search(lead) and not is_share:
            return False
        if lead.endswith("(") and "±" not in self.found[0]:
            # "Metformin (2 mM)" is a dose, unless the clause has just compared it.
            is_of_a_group = re.search(rf"{NAME}(?: {COUNTED})? \($", lead) and _COMPARISON.search(
                lead
            )
            if not (is_of_a_group or re.search(rf"\d(?: {COUNTED})? \($", lead)):
                return False
        if self.unit in {"%", "fold"}:
            is_of_them = re.search(COUNTED, self.words) and (is_share or is_compared)
            return bool(names_measure or self.mentions or is_of_them)
        if not (_LEADS_TO_A_RESULT.search(lead) or "±" in self.found[0]):
            return False
        is_year = re.fullmatch(r"(?:19|20)\d\d", self.said.text)
        is_stated = re.search(rf"\b(?:{_IS}) $", lead) or re.search(
            rf"\b(?:{_IS}) \d.* and $", lead
        )
        if not self.unit and (is_year or not (is_stated and names_measure)):
            return False
        return self.scale() is not None and bool(names_measure or self.mentions)

    def judge(self, near: frozenset[str]) -> Verdict:
        part, scale = self.part, self.scale()
        if _VARIANCE.match(self.after):
            squares = [100 * x.value for x in closest(part.named("r_squared"), near)]
            if any(map(self._holds, squares)):
                return AGREES
            is_plain = len(squares) == 1 and bool(re.search(r"(?i)explain|account", self.before))
            is_plain = is_plain and bool(_stems(self.before) & _stems(part.drafted.labels[0]))
            return wrong(f"R² = {number(squares[0] / 100)}") if is_plain else UNCONFIRMED
        others = re.findall(NUMBER, f"{self.before} {self.after}")
        names = frozenset([*self.mentions.values(), *others])
        if any(map(self._holds, self._readings(near, names))):
            return AGREES
        centres = [x for x in (*part.statistics, *part.marks) if x.name in CENTRES]
        meant = closest(centres, near, names)
        subject = re.match(rf"(.*?)\b(?:{_IS})\b", self.before)
        is_plain = bool(subject and _stems(subject[0]) & self.measure)
        rest = re.sub(rf"{NUMBER}|{COUNTED}|\b(?:{_IS})\b", "", self.words)
        is_plain = is_plain and _stems(rest) <= self.measure | _stems(
            " ".join([*part.drafted.labels, *part.categories])
        )
        is_one = len({f"{x.value:.6g}" for x in meant}) == 1 and names_in(meant[0].group) & near
        if scale and is_plain and is_one and not self.is_a_count:
            return wrong(
                f"{number(meant[0].value * scale)} {self.unit}".strip().replace(" %", "%")
                + " there"
            )
        return UNCONFIRMED

    def _readings(self, near: frozenset[str], names: frozenset[str]) -> Iterator[float]:
        """Each value of the figure that it could be."""
        part, scale = self.part, self.scale()
        everything = [*part.statistics, *part.marks]
        sizes = {x.group: x.value for x in part.named("n")}
        is_ranged = re.search(r"(?i)rang|max|min|peak|up to|est\b|between|[–]\d", self.words)
        own = [
            x
            for x in everything
            if _OF_THE_AXIS.fullmatch(x.name)
            or x.name == "events"
            or (x.name == "point" and names & names_in(x.group) - part.names)
            or (is_ranged and x.name == "extreme")
            or (
                x.name.isalnum()
                and re.search(rf"(?i)\b{x.name}\b", self.words.replace(".", ""))
                and x.name != "n"
            )
        ]
        is_change = re.search(r"\bby $", _HEDGE.sub("", self.before)) or _COMPARISON.match(
            self.after.lstrip()
        )
        counts = part.named("count") or [x for x in part.marks if x.name == "mark"]
        for each in (
            []
            if is_change
            else own
            if is_ranged and not self.mentions
            else closest(own, near, names)
        ):
            size = sizes.get(each.group)
            if self.is_a_count:
                whole = self.found["whole"] and numeral(self.found, "whole").value
                if not (whole and size) or whole == size:
                    yield each.value * (size or 1) if each.name == "mean" else each.value
            elif each.name == "events":
                if size and self.unit == "%":
                    share = 100 * each.value / size
                    yield 100 - share if re.search("(?i)surviv|alive|free", self.words) else share
            elif scale or (self.unit == "fold" and re.search("(?i)fold|relative", self.label)):
                yield each.value * (scale or 1)
            elif self.unit == "%" and each in counts:
                for name in [None, *names_in(each.group)]:
                    total = sum(x.value for x in counts if not name or name in names_in(x.group))
                    yield 100 * each.value / (total or 1)
        # "40% of KO mice died" is no ratio of two groups, nor one group's share of all.
        is_of_some = re.search(rf"{COUNTED} (?:\w+ed|had)\b", self.after)
        if self.unit == "%" and re.match(" of ", self.after) and not is_of_some:
            groups = [x for x in closest(part.named("n"), near) if x.group]
            total = sum(value for group, value in sizes.items() if group)
            yield from (
                100 * x.value / total
                for x in groups
                if total and not _stems(self.words) & self.measure
            )
        is_relative = self.unit == "fold" or bool(
            re.match(rf" of (?:that|the|control|{NAME})", self.after)
        )
        is_end = re.search(r"\b(?:to|from) $", self.before) and scale
        is_relative = is_relative and not is_of_some
        if is_change or is_relative or (_COMPARISON.search(self.words) and not is_end):
            for one, other in pairs(part, names):
                if scale:
                    yield abs(one - other) * scale
                if other and self.unit == "fold":
                    yield one / other
                elif other and self.unit == "%":
                    yield 100 * (
                        abs(one / other - 1)
                        if is_change or not (is_relative or " to " in self.before)
                        else one / other
                    )
        yield from self.effects

    def _holds(self, value: float) -> bool:
        hedge, said = _HEDGE.search(self.before), self.said
        match hedge and hedge.lastgroup:
            case "above":
                return value >= said.value
            case "below":
                return value <= said.value
            case "about":
                return said.rounds(value) or abs(value - said.value) <= 0.1 * abs(value)
        return said.rounds(value)
