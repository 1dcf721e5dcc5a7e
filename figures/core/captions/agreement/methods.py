"""Judges what a caption says its error bars are, and the tests and models that it names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.text import Edit, Span
from figures.core.captions.agreement.verdicts import AGREES, UNRELATED, Verdict, wrong
from figures.core.graphics.text.prose import opening

_T = r"[*_]?t[*_]?[- ‐‑]?tests?"
_STUDENT = r"Student['’]?s?"
_SIDED = r"(?:,? (?:two|one)[- ](?:tailed|sided),?)?"
# For each topic, the choices: how a caption may write one, and how we would.
_TOPICS: dict[str, dict[str, tuple[str, str]]] = {
    "error bars": {
        "sem": (r"s\.e\.m\b\.?|s\.e\b\.?|SEM\b|SE\b|standard errors?(?: of the means?)?", "s.e.m."),
        "sd": (r"s\.d\b\.?|SD\b|st\.?dev\b|standard deviations?", "s.d."),
        "ci95": (r"95\s?% (?:CIs?\b|confidence (?:intervals?|limits))", "95% CI"),
        "other": (
            r"(?:inter-?quartile ranges?|IQRs?|(?:full )?ranges?|min(?:imum)?(?: to | and |[-–])"
            r"max(?:imum)?|MAD|(?:median|mean) absolute deviations?)\b",
            "",
        ),
    },
    "test": {
        "welch": (
            rf"(?:(?:unpaired|{_STUDENT}){_SIDED} )*{_T},? with Welch['’]?s? correction"
            rf"|(?:unpaired{_SIDED} )?Welch['’]?s?(?:[- ]corrected)?{_SIDED}"
            rf"(?: unpaired| two-sample)?(?: {_T}| tests?)",
            "Welch's t test",
        ),
        "paired": (
            rf"(?:{_STUDENT} )?paired(?:[- ]samples?)?{_SIDED} (?:{_STUDENT} )?{_T}",
            "paired t test",
        ),
        "student": (
            rf"(?:unpaired{_SIDED} )?{_STUDENT}{_SIDED}(?: unpaired)? {_T}",
            "Student's t test",
        ),
        "unpaired": (
            rf"(?:unpaired|two-sample|independent(?:[- ]samples?)?){_SIDED} {_T}",
            "unpaired t test",
        ),
        "t": (_T, "t test"),
        "ranks": (
            r"(?:Wilcoxon[-–])?Mann[-–— ]Whitney(?:[-–]Wilcoxon)?(?: U)?(?:[- ]tests?)?"
            r"|(?:Wilcoxon )?rank[- ]sum(?: tests?)?",
            "Mann–Whitney U test",
        ),
        "signed": (
            r"(?:Wilcoxon )?(?:matched[- ]pairs )?signed[- ]ranks?(?: tests?)?",
            "Wilcoxon signed-rank test",
        ),
        "wilcoxon": (r"Wilcoxon['’]?s? tests?", "Wilcoxon test"),
        "logrank": (r"log[- ]?rank(?: tests?)?|Mantel[-–]Cox(?: tests?)?", "log-rank test"),
        "gehan": (r"Gehan(?:[-–]\w+)*(?: tests?)?", "Gehan's test"),
        "anova": (r"(?:(?:one|two)[- ]way )?(?:ANOVA|analysis of variance)", "ANOVA"),
        "kruskal": (r"Kruskal[-–— ]Wallis(?: tests?)?", "Kruskal–Wallis test"),
        "fisher": (r"Fisher['’]?s? exact(?: tests?)?", "Fisher's exact test"),
    },
    "correction": {
        "none": (r"no correction", "no correction"),
        "holm": (r"(?:Bonferroni[-–])?Holm(?:[-–]Bonferroni)?(?![-–][ŠS])", "Holm"),
        "bonferroni": ("Bonferroni", "Bonferroni"),
        "sidak": ("(?:Holm[-–])?[ŠS][ií]d[aá]k", "Šídák"),
        "tukey": ("Tukey(?=['’]s (?!box|whisk)| (?:post|HSD|test|multiple|correct))", "Tukey"),
        "dunnett": ("Dunnett", "Dunnett"),
        "fdr": ("Benjamini[-– ]Hochberg", "Benjamini–Hochberg"),
    },
    "sides": {
        "two": (r"two(?=[- ](?:tailed|sided))", "two"),
        "one": (r"one(?=[- ](?:tailed|sided))", "one"),
    },
    "model": {
        "fixed": (r"(?:fixed|common)[- ]effects?", "fixed-effect"),
        "random": (r"random[- ]effects?", "random-effects"),
    },
}
_PATTERNS = {
    topic: re.compile(
        "(?i)(?<![^\\W_])(?:" + "|".join(f"(?P<{x}>{y[0]})" for x, y in choices.items()) + ")"
    )
    for topic, choices in _TOPICS.items()
}
_COVERS = {
    "t": {"welch", "paired", "student"},
    "unpaired": {"welch", "student"},
    "wilcoxon": {"ranks", "signed"},
}
_BARS = re.compile(r"(?i)error[- ]?bars?")
_ARE_BARS = re.compile(
    r"(?i)(?:error[- ]?bars?[,:]?(?: (?:show|indicate|represent|denote|span|give|are|is)s?)?"
    r"|±|\bmeans? (?:and|with)) (?:the )?$"
)
_OF_MARKS = re.compile(
    r"(?i)(?:error[- ]?bars?|\bbars?|shad(?:ing|ed)|bands?|whiskers|ribbons?)\b[^;]{0,50}$"
    r"|(?:±|\+/?-|\bmeans? (?:and|with|\+|\())\s?(?:1 |one |the |its |their )?$"
)
_SPELLED_OUT = {
    "sd": "standard deviation",
    "sem": "standard error of the mean",
    "ci95": "95% confidence interval",
}


@dataclass(frozen=True)
class Mention:
    topic: str
    choice: str
    span: Span
    words: str
    sentence: str
    ends_sentence: bool


def mentions(text: str, start: int, end: int) -> Iterator[Mention]:
    for topic, pattern in _PATTERNS.items():
        for found in pattern.finditer(text, start, end):
            before, after = (
                text[max(start, found.start() - 80) : found.start()],
                text[found.end() : end],
            )
            # SEM is also a microscope, and an interval with numbers is that of an estimate.
            is_of_marks = _OF_MARKS.search(before) or re.match(
                r"\)? (?:\w+ ){0,3}error bars", after
            )
            if topic == "error bars" and (not is_of_marks or re.match(r"[,:=\s]*[-−]?\d", after)):
                continue
            if found.lastgroup == "other" and not _ARE_BARS.search(before):
                continue
            yield Mention(
                topic, found.lastgroup or "", found.span(), found[0], text[start:end], not after
            )


def judge_mention(mention: Mention, peers: list[Mention], part: Part) -> Verdict:
    """`peers` are all that are said of this part on the same topic."""
    if mention.topic == "error bars":
        return _error_bars(mention, peers, part)
    used = _used(mention.topic, part)
    if not used:
        return UNRELATED
    if _is_among(mention, used):
        return AGREES
    # Beside the figure's own test, another is one that the author made elsewhere.
    if any(_is_among(each, used) for each in peers) and mention.topic != "sides":
        return UNRELATED
    if mention.topic == "test" and used == {"t"}:
        return UNRELATED  # That of a fitted slope, which has many names.
    choice = min(used - {"t"} or used)
    ours = _TOPICS[mention.topic][choice][1]
    truth = f"{ours}-sided tests" if mention.topic == "sides" else ours
    can_mend = len(used - {"t"}) == 1 and "none" not in {choice, mention.choice}
    ours = opening(ours) if mention.sentence.startswith(mention.words) else ours
    return wrong(truth, *([Edit(*mention.span, ours)] if can_mend else []))


def _is_among(mention: Mention, used: set[str]) -> bool:
    return bool(used & {mention.choice, *_COVERS.get(mention.choice, ())})


def _used(topic: str, part: Part) -> set[str]:
    if topic == "model":
        return {part.chart["pool"]} if part.chart.get("pool") else set()
    methods = "; ".join({each.method for each in part.tests})
    used = {found.lastgroup or "" for found in _PATTERNS[topic].finditer(methods)}
    is_uncorrected = topic == "correction" and len(part.tests) > 1 and part.chart.get("compare")
    return used or ({"none"} if is_uncorrected else set())


def _error_bars(mention: Mention, peers: list[Mention], part: Part) -> Verdict:
    drawn, names_bars = part.spread, _BARS.search(mention.sentence)
    if mention.choice == drawn:
        return AGREES
    if drawn is None:
        could_have = (
            part.chart.get("type") in {"bar", "line", "scatter"} and part.drafted.kind == "chart"
        )
        return Verdict("absent", "no error bars") if could_have and names_bars else UNRELATED
    is_of_a_fit = mention.choice == "ci95" and part.chart.get("fit") and not names_bars
    if drawn not in _SPELLED_OUT or is_of_a_fit:
        return UNRELATED
    if any(x.choice == drawn and (x.sentence == mention.sentence or not names_bars) for x in peers):
        return UNRELATED
    ours = _TOPICS["error bars"][drawn][1]
    if len(mention.words) > 12:
        ours = _SPELLED_OUT[drawn]
        if re.search(r"(?:error|deviation|interval)s", mention.words):
            ours = re.sub(r"error|deviation|interval", r"\g<0>s", ours)
    elif mention.words.isupper():
        ours = ours.upper() if "." in mention.words else ours.upper().replace(".", "")
    if mention.ends_sentence and mention.words.endswith(".") and not ours.endswith("."):
        ours += "."
    end = mention.span[1] + (ours.endswith(".") and mention.sentence.endswith(f"{mention.words}."))
    return wrong(f"error bars of the {_SPELLED_OUT[drawn]}", Edit(mention.span[0], end, ours))
