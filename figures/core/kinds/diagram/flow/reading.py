"""Finds the counts in a label, and tells what its words say about them."""

import re
from dataclasses import dataclass

_NUMBER = r"(?>[1-9]\d{0,2}(?:[,.\s']\d{3}){1,4}(?!\d)|\d{1,15})(?![.,]?\d)"
_THINGS = (
    r"(?:patient|participant|subject|volunteer|individual|adult|infant|record|report|article|paper"
    r"|citation|abstract|trial|sample|specimen|cell|image|scan|cluster|site|centre|hospital|school"
    r"|practice|household|eye|lesion|gene|variant|rat|animal|biopsie|studie|replicate|slide)s"
    r"|full[- ]texts?(?! studies)"
    r"|women|men|children|people|mice"
)
_EVENTS = (
    r"assessed|screened|enrolled|randomi[sz]ed|randomly|excluded|allocated|assigned|analy[sz]ed"
)
_LOSS = (
    r"exclu[ds]|ineligible|not eligible|did not|not meet|declin|refus|withdr[ae]w|lost\b|loss to"
    r"|discontinu|drop(?:ped)?[- ]?outs?|removed|duplicate|not retrieved|died|deaths?\b|missing"
    r"|screen(?:ing)? fail|not (?:analy[sz]ed|treated)|never (?:receiv|start)"
)
# "n = 6 per group" is a design and "n = 3-5" a range: neither is a number that flows on.
_QUALIFIED = r"\s?(?:[-–/×x+]\s?\d|/\w|%|to \d|per\b|(?:in |for )?each\b)"
_STATED = re.compile(rf"(?<![\w/])[nN]\s?=\s?({_NUMBER})(?!{_QUALIFIED})")
_HAPPENS = rf"{_EVENTS}|included|identified|received|completed|{_LOSS}"
_LEADING = re.compile(
    rf"(?<![\w.,/–-])(?<!day )(?<!week )(?<!month )(?<!visit )({_NUMBER})(?: \([\d.]+ ?%\))? "
    rf"(?=(?:(?:{_THINGS}) )?(?:were |was )?(?:{_HAPPENS}))",
    re.IGNORECASE,
)
_TRAILING = re.compile(rf"(?:: ?|\()({_NUMBER})(?=\)|[,;]|$| [A-Z•–(])")
_IS_EVENT = re.compile(rf"\b(?:{_HAPPENS})", re.IGNORECASE)
_IS_LOSS = re.compile(rf"\b(?:{_LOSS})", re.IGNORECASE)
_IS_REMAINDER = re.compile(
    r"\b(?:after|remain\w*|without|no missing|non-?duplicate)\b", re.IGNORECASE
)
_THING = re.compile(rf"\b(?:{_THINGS})\b", re.IGNORECASE)
_AROUND = " •–-:;,()[]"
_KINDS = {
    **dict.fromkeys(
        ("records", "reports", "articles", "papers", "citations", "abstracts"), "reports"
    ),
    **dict.fromkeys(("full text", "full texts", "full-text", "full-texts"), "reports"),
    **dict.fromkeys(("studies", "trials"), "studies"),
    **dict.fromkeys(("mice", "rats", "animals"), "animals"),
    **dict.fromkeys(
        ("patients", "participants", "subjects", "volunteers", "individuals"), "people"
    ),
    **dict.fromkeys(("adults", "women", "men", "people"), "people"),
}


def words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})", re.IGNORECASE)


IS_ANALYSIS = words(r"analy[sz]|m?ITT\b|intent(?:ion)?[- ]to")
IS_EXCLUSION = words(r"exclu[ds]|removed|ineligible|not eligible|duplicate")


@dataclass(frozen=True)
class Stated:
    """A count, and the words that name it."""

    name: str
    number: int
    unit: str | None = None
    """What is counted, if the label says."""
    is_marked: bool = True
    """Whether it is written `n = …`. Without that, others in its label may have been missed."""

    @property
    def is_loss(self) -> bool:
        return bool(_IS_LOSS.search(self.name)) and not _IS_REMAINDER.search(self.name)


def counts_in(label: str) -> list[Stated]:
    """Each `n = 120`; or failing that, each as in "120 patients assessed" or "Assessed: 120"."""
    counts, start = [], 0
    for found in _STATED.finditer(label):
        name = label[start : found.start()].strip(_AROUND)
        unit = _THING.match(label, found.end() + 1) or _THING.search(name)
        counts.append(Stated(name, _number(found[1]), _kind(unit)))
        start = found.end()
    if counts and not counts[0].name:
        after = label[start:].strip(_AROUND) if len(counts) == 1 else ""
        counts[0] = Stated(after, counts[0].number, counts[0].unit)
    return counts or _leading(label) or _trailing(label)


def _leading(label: str) -> list[Stated]:
    found = list(_LEADING.finditer(label)) if _LEADING.match(label) else []
    ends = [*(each.start() for each in found[1:]), len(label)]
    names = [label[each.end() : end].strip(_AROUND) for each, end in zip(found, ends, strict=False)]
    return [
        Stated(name, _number(each[1]), _kind(_THING.match(name)), is_marked=False)
        for each, name in zip(found, names, strict=True)
    ]


def _trailing(label: str) -> list[Stated]:
    counts, start = [], 0
    for found in _TRAILING.finditer(label):
        name, start = label[start : found.start()].strip(_AROUND), found.end()
        counts.append(Stated(name, _number(found[1]), _kind(_THING.search(name)), is_marked=False))
    # In "Patients enrolled (2019)" the number is a year.
    is_year = any(1950 <= each.number <= 2050 for each in counts)
    return counts if counts and _IS_EVENT.search(counts[0].name) and not is_year else []


def _number(digits: str) -> int:
    return int(re.sub(r"\D", "", digits))


def _kind(thing: re.Match[str] | None) -> str | None:
    return _KINDS.get(thing[0].lower(), thing[0].lower()) if thing else None
