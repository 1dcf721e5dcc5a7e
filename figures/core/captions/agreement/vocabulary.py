"""The words that compare, and whether a clause speaks of what the figure measures."""

import re
from typing import NamedTuple

from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.settings import INDIVIDUALS
from figures.core.captions.agreement.text import stems

# The roots of the adjectives for more and for less, and what the axis must then be called.
_ADJECTIVES = [
    ("high|great|larg|bigg", "low|small|few", ""),
    ("heavi", "light", r"mass|weight|\bbw\b"),
    ("long|tall", "short", "length|height|time|surviv|duration|wait|life|latency"),
    ("fast|quick|steep", "slow", "speed|velocity|rate|throughput"),
    ("old", "young", r"\bage\b"),
    ("wid|thick", "narrow|thinn", "width|diameter|thick"),
    ("deep", "shallow", "depth"),
    ("strong|stiff", "weak", "strength|force|intensity|signal|modulus"),
    ("warm|hott", "cool|cold", "temp"),
    ("wett", "dri", "rain|precip|moist"),
    ("dens|rich", "spars", "density|richness|abundance"),
    ("bright", "dimm", "intensity|fluoresc|bright"),
]
_VERBS = (
    r"increas(?:e[ds]?|ing)|elevat\w+|rais\w+|ris(?:e[sn]?|ing)|rose|climb\w+|gr[eo]ws?|gain\w*"
    r"|prolong\w+|extend\w+|enhanc\w+|boost\w+|promot\w+|(?:exceed|surpass)\w+(?! \d)"
    r"|up-?regulated|positive(?:ly)?"
    r"(?= (?:corr|assoc|relat))",
    r"decreas(?:e[ds]?|ing)|reduc\w+|lower(?:ed|s)|f[ae]lls?|fallen|shr[aui]nk|drop(?:ped|s)?"
    r"|declin\w+|cuts?|lost|loss(?= of)"
    r"|shorten\w+|suppress\w+|inhibit(?:ed|s)|attenuat\w+|blunt\w+|diminish\w+|down-?regulated"
    r"|(?:negative|inverse)(?:ly)?(?= (?:corr|assoc|relat|prop))",
)
_WORD = re.compile(
    rf"(?i)\b(?:(?P<rise>{_VERBS[0]})|(?P<fall>{_VERBS[1]})"
    r"|(?P<best>best|optim(?:um|al))|(?P<worst>worst|poorest)"
    r"|(?P<better>better|outperform\w+|improv\w+|beats?|wins|won|superior)"
    r"|(?P<worse>worse\w*|poorer|underperform\w+|inferior|impair\w+|lag(?:ged|s)|trail(?:ed|s))"
    r"|(?P<most>(?<!at )most(?! of)|(?<!half-)maxim(?:um|al)|peak(?:ed|s)?)"
    r"|(?P<least>(?<!at )least(?![- ]squares)|minim(?:um|al)|nadir|trough)"
    r"|(?P<more>more(?! slowly)|above(?! \d))|(?P<less>less|more slowly|below(?! \d))"
    r"|(?P<same>similar|comparable|unchanged|unaffected|indistinguishable|equivalent|no effect)"
    r"|(?P<root>[a-z]{3,}?)(?P<degree>er|est))\b"
    r"(?! than (?:\d|twice|half))(?! or (?:more|less)| is (?:better|worse))(?<!er is better)(?! "
    r"(?:panel|row|limit|bound|quartile|values? ind))"
)
_LESS_IS_BETTER = r"error|loss|\brmse|\bm[as]e\b|time|latency|cost|pain|mortality|perplexity"
_MORE_IS_BETTER = r"accura|\bf1|auc|precision|recall|yield|surviv|strength|efficien|activity|rate"
_PLAIN = stems(
    f"{INDIVIDUALS} there difference differ differed did not significant significantly "
    "statistically "
    "group than compared relative versus controls mean median average fold times about "
    "approximately "
    "had have has showed found observed seen effect non test littermates after before fed those "
    "respectively arm levels overall reached gave stood went range conditions every treatment "
    "performed achieved behind markedly slightly much consistently correlated associated related "
    "rate common frequent since heterogeneity time still only then throughout iqr sem strongly "
    "weakly "
    "rapidly across among under minus"
)


class Direction(NamedTuple):
    start: int
    end: int
    sign: int
    """1 for more and -1 for less. 0 if the word does not say, or says that they are alike."""
    kind: str
    """`verb`, `comparative`, `superlative` or `same`."""
    measure: str = ""
    """A pattern for the name of what it measures. `merit` leaves that to the axis."""

    @property
    def is_superlative(self) -> bool:
        return self.kind == "superlative"


def directions(words: str) -> list[Direction]:
    return [x for found in _WORD.finditer(words) if (x := _direction(found))]


def _direction(found: re.Match[str]) -> Direction | None:
    name, span = found.lastgroup, found.span()
    if name in {"rise", "fall", "same"}:
        return Direction(
            *span, {"rise": 1, "fall": -1}.get(name, 0), "same" if name == "same" else "verb"
        )
    if name != "degree":
        kind = "superlative" if name in {"best", "worst", "most", "least"} else "comparative"
        sign = 1 if name in {"best", "better", "most", "more"} else -1
        return Direction(
            *span, sign, kind, "merit" * (name in {"best", "better", "worst", "worse"})
        )
    kind = "superlative" if found["degree"].lower() == "est" else "comparative"
    for more, less, measure in _ADJECTIVES:
        if root := re.fullmatch(f"(?i)({more})|{less}", found["root"]):
            return Direction(*span, 1 if root[1] else -1, kind, measure)
    before, after = found.string[: span[0]], found.string[span[1] :]
    is_one = (
        re.search(r"\b(?:was|were|is|are)(?: the)? $", before)
        if kind == "superlative"
        else after.startswith(" than")
    )
    return Direction(*span, 0, kind) if is_one and found[0] not in {"rather", "other"} else None


def sign_on_axis(word: Direction, part: Part) -> int:
    """Which way along the measure the word points. 0 if it is a word for something else."""
    name = part.shown.measure.name + " survival" * bool(part.named("step"))
    if word.measure == "merit":
        is_less = re.search(f"(?i){_LESS_IS_BETTER}", name)
        return word.sign * (
            -1 if is_less else 1 if re.search(f"(?i){_MORE_IS_BETTER}", name) else 0
        )
    return word.sign if not name or re.search(f"(?i){word.measure}", name) else 0


def foreign_words(words: str, part: Part) -> set[str]:
    """The stems of those that are neither plain nor about the figure."""
    for each in reversed(directions(words)):
        words = words[: each.start] + words[each.end :]
    bare = re.sub(r"\([^()]*\)|\d[\d.,]* ?[^\s,]*", " ", words)
    known = " ".join([*part.subject_words, *(x.name for x in part.shown.dimensions)])
    return stems(bare) - _PLAIN - (stems(known) - stems(part.other_measures)) - part.measure_stems
