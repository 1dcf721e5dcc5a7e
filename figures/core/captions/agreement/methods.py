"""Checks what a caption says that the marks and error bars are, and its tests and models."""

import re
from collections.abc import Iterator

from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.tests import judge_degrees
from figures.core.captions.agreement.text import Edit, Span
from figures.core.captions.agreement.verdicts import AGREES, SETTING, Verdict, wrong
from figures.core.graphics.text.prose import opening

_T = r"[*_]?t[*_]?[- ‐‑]?tests?"
_STUDENT = r"Student['’]?s?"
_SIDED = r"(?:,? (?:two|one)[- ](?:tailed|sided),?)?"
_FIT = r"(?=(?: least[- ]squares)? (?:fit|regression|curve|model|equation|smooth))"
# For each option of a chart, the choices: how a caption may write one, and how we would.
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
    "ways": {
        "one": (r"one(?=[- ]way (?:[\w-]+ ){0,2}(?:ANOVA|analysis))", "one"),
        "two": (r"two(?=[- ]way (?:[\w-]+ ){0,2}(?:ANOVA|analysis))", "two"),
    },
    "design": {
        "repeated": (
            r"(?:repeated[- ]measures|mixed|RM)(?= (?:\w+[- ]way )?ANOVA)",
            "repeated-measures",
        ),
        "ordinary": (r"ordinary(?= (?:\w+[- ]way )?ANOVA)", "ordinary"),
    },
    "compare": {
        "welch_anova": (r"Welch['’]?s? (?:one[- ]way )?ANOVA", "Welch's ANOVA"),
        "welch": (
            rf"(?:(?:unpaired|{_STUDENT}){_SIDED} )*{_T},? with Welch['’]?s? correction"
            rf"|(?:unpaired{_SIDED} )?Welch['’]?s?(?:[- ]corrected)?{_SIDED}"
            rf"(?: unpaired| two-sample)?(?: {_T}| tests?)",
            "Welch's t test",
        ),
        "paired_t": (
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
        "mann_whitney": (
            r"(?:Wilcoxon[-–])?Mann[-–— ]Whitney(?:[-–]Wilcoxon)?(?: U)?(?:[- ]tests?)?"
            r"|(?:Wilcoxon )?rank[- ]sum(?: tests?)?",
            "Mann–Whitney U test",
        ),
        "wilcoxon": (
            r"(?:Wilcoxon )?(?:matched[- ]pairs )?signed[- ]ranks?(?: tests?)?",
            "Wilcoxon signed-rank test",
        ),
        "any_wilcoxon": (r"Wilcoxon['’]?s? tests?", "Wilcoxon test"),
        "logrank": (r"log[- ]?rank(?: tests?)?|Mantel[-–]Cox(?: tests?)?", "log-rank test"),
        "gehan": (r"Gehan(?:[-–]\w+)*(?: tests?)?", "Gehan's test"),
        "anova": (r"(?:(?:one|two)[- ]way )?(?:ANOVA|analysis of variance)", "ANOVA"),
        "chi_squared": (r"(?:Pearson['’]s )?(?:χ[²2]|chi[- ]squared?) tests?", "χ² test"),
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
        "games_howell": ("Games[-–— ]Howell", "Games–Howell"),
        "dunn": (r"Dunn\b", "Dunn"),
        "fdr": ("Benjamini[-– ]Hochberg", "Benjamini–Hochberg"),
    },
    "sides": {
        "two": (r"two(?=[- ](?:tailed|sided))", "two"),
        "one": (r"one(?=[- ](?:tailed|sided))", "one"),
    },
    "fit": {
        "linear": (rf"(?<!-)(?:linear|straight[- ]line){_FIT}", "linear"),
        "logistic4": (
            rf"(?:(?:four|4)[- ]parameter(?: (?:log-)?logistic)?|4PL|sigmoid(?:al)?|Hill){_FIT}",
            "four-parameter log-logistic",
        ),
        "michaelis_menten": (rf"Michaelis[-–— ]Menten{_FIT}", "Michaelis–Menten"),
        "exponential": (rf"exponential{_FIT}", "exponential"),
        "power": (rf"power[- ]law{_FIT}", "power-law"),
        "logistic": (r"logistic(?= regression)", "logistic"),
        "loess": (rf"LOW?ESS{_FIT}", "LOESS"),
        "other": (
            r"(?:(?:three|five|3|5)[- ]parameter(?: (?:log-)?logistic)?|quadratic|cubic|polynomial"
            rf"|spline|Deming){_FIT}",
            "",
        ),
    },
    "correlation": {
        "pearson": (r"Pearson(?!['’]?s? (?:χ|chi))", "Pearson"),
        "spearman": ("Spearman", "Spearman"),
    },
    "pool": {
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
    "t": {"welch", "paired_t", "student"},
    "unpaired": {"welch", "student"},
    "anova": {"welch_anova"},
    "any_wilcoxon": {"mann_whitney", "wilcoxon"},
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


_CENTRE = re.compile(
    r"(?i)(?<!error )\b(?P<mark>box|bar|column|line|point|symbol|data|value|result)(?:e?s"
    r"| ?plots?)?"
    r"(?:[,:]| (?:show|represent|indicate|denote|depict|mark|give|are|is)s?)"
    r"(?: (?:shown|presented|expressed|given|plotted) as)?(?: the| group)* "
    r"(?P<centre>mean|median)(?=s?\b(?! (?:of|fluor|inten|arter))(?![^;.]{0,12}\d(?![\d ]*%"
    r"|\d?th)))"
)
_EXTREMES = re.compile(r"(?i)\bwhiskers\b[^;.]{0,30}?\bmin(?:imum|\.)?\W+(?:to |and )?max(?:imum)?")
_OTHER_BAND = re.compile(
    r"(?i)(?:(?:\d\d\s?% )?(?:prediction|credible|tolerance) (?:interval|band|limit)"
    r"|(?<!\d)(?!95)\d\d\s?% (?:confidence (?:interval|band|limit)|CI))s?\b(?![,:=\s(\[]*[-−]?\d)"
)
_LOG = re.compile(r"(?i)\blog(?:arithmic|10|2)?[- ](?:scale|ax[ie]s)\b|\bax[ie]s \w+ logarithmic")


def judge_methods(
    text: str, sentence: Span, passage: Span, part: Part
) -> Iterator[tuple[Span, Verdict]]:
    """`passage` is all that is said of this part."""
    for topic in _PATTERNS:
        named = {x.lastgroup or "" for x in _mentions(topic, text, passage)}
        for found in _mentions(topic, text, sentence):
            if topic == "error bars":
                yield found.span(), _error_bars(found, sentence, named, part)
            else:
                yield found.span(), _option(topic, found, sentence, named, part)
    yield from _marks(text, sentence, part)
    yield from judge_degrees(text, sentence, part)


def _mentions(topic: str, text: str, span: Span) -> Iterator[re.Match[str]]:
    for found in _PATTERNS[topic].finditer(text, *span):
        before, after = text[span[0] : found.start()][-80:], text[found.end() : span[1]]
        # SEM is also a microscope, and an interval with numbers is that of an estimate.
        is_of_marks = _OF_MARKS.search(before) or re.match(r"\)? (?:\w+ ){0,3}error bars", after)
        if found.lastgroup == "other":
            is_of_marks = _ARE_BARS.search(before)
        if topic != "error bars" or (is_of_marks and not re.match(r"[,:=\s]*[-−]?\d", after)):
            yield found


def _option(
    topic: str, found: re.Match[str], sentence: Span, named: set[str], part: Part
) -> Verdict:
    used, said = part.chart.get(topic), found.lastgroup or ""
    if topic == "sides":
        used = "two" * bool(part.tests)
    elif topic == "correction":
        is_family = part.chart.get("compare") and part.tests[1:]
        # The post hoc test may have been left to the design.
        methods = " ".join(x.method for x in part.statistics if x.name in {"p", "p_adjusted"})
        made = [x.lastgroup for x in _PATTERNS[topic].finditer(methods)]
        made = [*made, "tukey"] if "Tukey" in methods else made
        used = (said if said in made else next(iter(made), used)) if is_family else None
    elif topic in {"ways", "design"}:
        method = next((x.method for x in part.statistics if x.name == "f"), "")
        ways, is_repeated = "two" if "two-way" in method else "one", "repeated" in method
        used = method and (ways if topic == "ways" else "repeated" if is_repeated else "ordinary")
    if used not in _TOPICS[topic]:
        return SETTING
    if used in {said, *_COVERS.get(said, ())}:
        return AGREES
    # Beside the figure's own, another is one that the author made elsewhere.
    if topic != "sides" and any(used in {x, *_COVERS.get(x, ())} for x in named):
        return SETTING
    ours = _TOPICS[topic][used][1]
    truth = {"sides": f"{ours}-sided tests", "fit": f"a {ours} fit"}.get(topic, ours)
    truth = {"ways": f"a {ours}-way ANOVA", "design": f"{ours} ANOVA"}.get(topic, truth)
    edit = Edit(*found.span(), opening(ours) if found.start() == sentence[0] else ours)
    return wrong(truth, *([] if "none" in {used, said} else [edit]))


def _error_bars(found: re.Match[str], sentence: Span, named: set[str], part: Part) -> Verdict:
    drawn, words = part.spread, found[0]
    names_bars = _BARS.search(found.string, *sentence)
    if found.lastgroup == drawn:
        return AGREES
    if drawn is None:
        could_have = names_bars and part.shown.centres.keys() & {"bar", "point"}
        return wrong("no error bars") if could_have and not part.letter else SETTING
    is_of_a_fit = found.lastgroup == "ci95" and part.chart.get("fit") and not names_bars
    is_beside = any(x.lastgroup == drawn for x in _mentions("error bars", found.string, sentence))
    if drawn not in _SPELLED_OUT or is_of_a_fit or is_beside or (drawn in named and not names_bars):
        return SETTING
    ours = _TOPICS["error bars"][drawn][1]
    if len(words) > 12:
        plural = "s" * bool(re.search(r"(?:error|deviation|interval)s", words))
        ours = re.sub(r"error|deviation|interval", rf"\g<0>{plural}", _SPELLED_OUT[drawn])
    elif words.isupper():
        ours = ours.upper() if "." in words else ours.upper().replace(".", "")
    if found.end() == sentence[1] and words.endswith(".") and not ours.endswith("."):
        ours += "."
    end = found.end() + (ours.endswith(".") and found.string[found.end() : sentence[1]] == ".")
    return wrong(f"error bars of the {_SPELLED_OUT[drawn]}", Edit(found.start(), end, ours))


def _marks(text: str, sentence: Span, part: Part) -> Iterator[tuple[Span, Verdict]]:
    shown, said = part.shown, text[slice(*sentence)]
    for found in _CENTRE.finditer(text, *sentence):
        mark = {"column": "bar", "symbol": "point"}.get(
            found["mark"].lower(), found["mark"].lower()
        )
        is_any = mark in {"data", "value", "result"}
        drawn = {centre for x, centre in shown.centres.items() if centre and (is_any or x == mark)}
        if found["centre"].lower() in drawn:
            yield found.span(), AGREES
        elif drawn:
            # "Median ± s.d." would be no truer.
            is_alone = "box" not in shown.centres and re.match(r"s?[.;]", text[found.end() :])
            edits = [Edit(*found.span("centre"), min(drawn))] if is_alone else []
            yield found.span(), wrong(f"{min(drawn)}s there", *edits)
    is_silent = shown.has_outliers and not re.search(r"(?i)outlier|1\.5|within", text)
    if is_silent and (extremes := _EXTREMES.search(text, *sentence)):
        yield extremes.span(), wrong("whiskers within 1.5 times the interquartile range")
    has_band = part.chart.get("fit") or (part.spread == "ci95" and not part.has_given_errors)
    for found in _OTHER_BAND.finditer(text, *sentence) if has_band else ():
        before = text[sentence[0] : found.end()]
        if (
            re.search(r"(?i)band|ribbon|\bbars?\b|±|\b(?:line|fit|curve)s?\b[^;]*$", before)
            or "shad" in said.lower()
        ):
            ours = "95% confidence interval"
            yield found.span(), wrong(f"a {ours}", Edit(*found.span(), ours))
    if shown.has_log_axis is False and not re.search(
        r"(?i)test|analy|fitted|comput|\bnot?\b", said
    ):
        yield from (
            (x.span(), wrong("no logarithmic axis")) for x in _LOG.finditer(text, *sentence)
        )
