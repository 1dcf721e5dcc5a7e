import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from figures.captions.agreement.courses import courses_of
from figures.captions.agreement.curves import curves_of
from figures.captions.agreement.design import categories_of
from figures.captions.agreement.record import Part
from figures.captions.agreement.review import own_texts, review
from figures.captions.agreement.shown import marks_of
from figures.captions.agreement.summaries import samples_of
from figures.captions.wording import parts_shown
from figures.engine import Evidence
from figures.qa.check import (
    Check,
    Finding,
    combined,
    failed,
    gettext_noop,
    not_applicable,
    passed,
    quoted,
)
from figures.qa.subject import Subject
from figures.spec.response import Statistic


def find(subject: Subject) -> Finding:
    spec = subject.spec
    if not any(each.caption or each.alt_text for each in [spec, *spec.panels]):
        if not subject.evidence.statistics:
            return not_applicable("The caption is drafted, and the figure has no statistics.")
        return passed("The caption is drafted from this figure's own statistics.")
    texts = own_texts(spec.caption, spec.alt_text, parts_with_individuals(subject))
    reviews = [(each.name, review(each.text, each.parts)) for each in texts]
    wrong = [failed(f"{name} {x.message}.") for name, found in reviews for x in found.mismatches]
    if any(found.is_partial for _, found in reviews):
        wrong.append(Finding("unchecked", "The caption states too many numbers to check."))
    vouched = [*spec.qa.allow_words, *(x for each in spec.panels for x in each.qa.allow_words)]
    for name, found in reviews:
        if doubted := [x for x in found.unconfirmed if not _is_among(x, vouched)]:
            message = (
                f"{name} gives {quoted(doubted, 8)} as a result, which the figure does not show. "
                "Correct or reword it or, if it is right, list those words in qa.allowWords."
            )
            wrong.append(Finding("unchecked", message))
    agreeing = [words for _, found in reviews for words in found.agreeing]
    unchecked = [words for _, found in reviews for words in found.unchecked]
    rest = f" Not checked, so compare it yourself: {quoted(unchecked, 8)}." * bool(unchecked)
    if not agreeing:
        nothing = "Your wording states no n, P value, estimate or letter that the figure gives."
        return combined(wrong, not_applicable(nothing + rest))
    return combined(wrong, passed(f"These match the figure: {quoted(agreeing, 8)}.{rest}"))


def _is_among(words: str, phrases: list[str]) -> bool:
    return any(re.search(rf"(?<![\w.]){re.escape(words)}(?!\w|\.\d)", x) for x in phrases)


def parts_with_individuals(subject: Any) -> list[Part]:
    drawn = [x.drawing.subject for x in subject.parts] if subject.kind == "panels" else [subject]
    pairs = zip(parts_shown(subject), drawn, strict=True)
    return [
        replace(
            part,
            individuals=_individuals(x.evidence),
            marks=marks_of(x),
            samples=samples_of(x)
            if part.counts_observations or part.chart.get("type") == "line"
            else {},
            curves=curves_of(x),
            courses=courses_of(x),
            categories=categories_of(x),
            columns=_columns(x.evidence),
            filtered={name: values() for name, values in x.evidence.filtered.items()},
        )
        for part, x in pairs
    ]


def _columns(evidence: Evidence) -> dict[str, Callable[[], int]]:
    if not (plotted := evidence.plotted):
        return {}
    from figures.charts.subjects import count_in

    used = {column.name for column in plotted.columns}
    return {
        column.label.lower(): partial(count_in, column, plotted.rows)
        for column in plotted.table.columns
        if column.name not in used
    }


def _individuals(evidence: Evidence) -> dict[str, list[Statistic]]:
    sampling = evidence.sampling
    if sampling.subject or not (sampling.individuals and sampling.drawn):
        return {}
    import numpy as np  # which the web process must start without

    from figures.charts.subjects import count_in

    samples = {x: rows for x, rows in sampling.drawn.items() if x in sampling.summarised}
    samples = samples or sampling.drawn
    whole = {**samples, None: np.concatenate(list(samples.values()))}
    return {
        column.name: [
            Statistic(name="n", group=group, value=count_in(column, rows), method=column.name)
            for group, rows in whole.items()
        ]
        for column in sampling.individuals
        if any(count_in(column, x) < (~column.missing[x]).sum() for x in whole.values())
    }


CHECK = Check(
    "caption_agrees",
    "hard",
    gettext_noop("Caption matches the figure"),
    gettext_noop(
        "The sample sizes, P values, estimates, error bars, tests and panel letters that the "
        "caption and alt text state are those of the figure. So are directions and significance "
        "between two groups. A result that the figure cannot confirm leaves it unchecked."
    ),
    repair="None: your words are never changed unasked. The figure's page can update them.",
    find=find,
)
