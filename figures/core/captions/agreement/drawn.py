"""All that a drawn figure offers to hold a caption against."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from figures.core.captions.agreement.courses import courses_of
from figures.core.captions.agreement.curves import curves_of
from figures.core.captions.agreement.design import categories_of
from figures.core.captions.agreement.record import Part
from figures.core.captions.agreement.shown import marks_of
from figures.core.captions.agreement.summaries import samples_of
from figures.core.captions.wording import parts_shown
from figures.core.evidence import Evidence
from figures.core.kinds.chart.data.subjects import count_in, repeats_in
from figures.core.spec.response import Statistic


def drawn_parts(subject: Any) -> list[Part]:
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
    samples = {x: rows for x, rows in sampling.drawn.items() if x in sampling.summarised}
    samples = samples or sampling.drawn
    whole = {**samples, None: np.concatenate(list(samples.values()))}
    return {
        column.name: [
            Statistic(name="n", group=group, value=count_in(column, rows), method=column.name)
            for group, rows in whole.items()
        ]
        for column in sampling.individuals
        if repeats_in(column, list(whole.values()))
    }
