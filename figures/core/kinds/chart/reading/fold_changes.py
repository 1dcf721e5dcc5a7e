"""A volcano plot's effects, on a scale where no change is 0 and a halving mirrors a doubling."""

import math
import re

import numpy as np

from figures.core.arrays import Floats, Rows
from figures.core.graphics.axes.title import Title
from figures.core.graphics.text import markup
from figures.core.kinds.chart.data.source import Source
from figures.core.kinds.chart.reading.logarithms import (
    base_in,
    labelled_as_logarithm,
    names_a_difference,
)
from figures.core.spec.chart import LARGEST_VALUE
from figures.core.tables import Column
from proofplate.errors import Answer, Question, Refusal

_LOGGED = re.compile(r"(?i)log(?![a-z]{3})|log2?(fold|ratio)|(?<![a-z])(lg|ln|l2?fc)")
_RATIO = re.compile(r"(?i:fold|ratio(?!n)|(?<![a-z])(fc|or|hr|rr)(?![a-z]))|FC")
_ADDITIVE = re.compile(r"(?i)beta|coef|slope|score|delta|stat|corr|^(nes|[bdmrtz])$")


def read_effects(
    source: Source, column: Column, rows: Rows, title: Title
) -> tuple[Floats, Title, bool]:
    """The effects as drawn, which may be infinite; their title; and whether they were ratios."""
    values = column.numbers("chart.x")[rows]
    values = np.where(np.abs(values) > LARGEST_VALUE, np.copysign(np.inf, values), values)
    title = _spelled_out(source, column, title)
    if not _are_ratios(source, column, values):
        base = base_in(column.name) if _LOGGED.search(column.name) else None
        if base and _RATIO.search(title.text):
            title = labelled_as_logarithm(title, base, "chart.xLabel")
        return values, title, False
    _settle_threshold(source, column)
    if values.min() < 0:
        if not _could_be_signed(values):
            raise Refusal(
                f"Column {column.name!r} cannot hold fold changes: it has negative values, and "
                f"also {values[np.abs(values) < 1][0]:g}, which no signed fold change can be.",
                field="chart.effect",
                suggestion='If they are logarithms already, set chart.effect to "difference"; or '
                "else empty those cells.",
            )
        text = "Fold changes are taken as signed, with −2 for a halving, and drawn as their log₂"
        source.disclose("assumed", text)
    else:
        source.notes.append(
            f"{column.name!r} holds plain ratios, so their log2 is drawn and held against the "
            'threshold. If they are logarithms already, set chart.effect to "difference".'
        )
    with np.errstate(divide="ignore"):
        logarithms = np.where(values < 0, -1, 1) * np.log2(np.abs(values))
    return logarithms, labelled_as_logarithm(title, "log2", "chart.xLabel"), True


def _are_ratios(source: Source, column: Column, values: Floats) -> bool:
    """As they stand, a halving would count as no change, and no change as a rise."""
    if source.chart.effect:
        return source.chart.effect == "ratio"
    label = markup.plain(source.chart.x_label or "")
    if _LOGGED.search(column.name):
        return False
    is_named, is_labelled_log = bool(_RATIO.search(column.name)), bool(_LOGGED.search(label))
    if is_named or (_RATIO.search(label) and not is_labelled_log):
        if values.min() >= 0:
            return True
        # Some programs write 0 for a fold change that they could not work out.
        if not _could_be_signed(values if is_labelled_log else values[values != 0]):
            if not is_labelled_log:
                text = "The fold changes run through zero, and so are taken to be logarithms"
                source.disclose("assumed", text)
            return False
        if not is_labelled_log:
            return True
        # A list of hits alone has no logarithm between −1 and 1 either.
        raise _which(column, "signed fold changes, with −2 for a halving")
    names = (column.name, label)
    is_additive = column.unit or any(names_a_difference(x) or _ADDITIVE.search(x) for x in names)
    if not is_additive and 0 <= values.min() < 1 < values.max() and 0.5 < np.median(values) < 2:
        raise _which(column, "fold changes, with 1 for no change")
    return False


def _could_be_signed(values: Floats) -> bool:
    return bool(np.abs(values).min() >= 1)


def _which(column: Column, ratios: str) -> Question:
    return Question(
        f"Column {column.name!r} could hold {ratios}, or logarithms or differences, with 0 for "
        "no change.",
        [
            Answer("Fold changes", {"chart": {"effect": "ratio"}}),
            Answer("Logarithms or differences", {"chart": {"effect": "difference"}}),
        ],
        field="chart.effect",
        suggestion='Set chart.effect to "ratio" for fold changes, or else to "difference".',
    )


def _settle_threshold(source: Source, column: Column) -> None:
    """Beside a column of plain fold changes, 2 may well mean twofold."""
    least = source.chart.thresholds.effect
    if source.chart.effect or not 1 < least < 1000:
        return
    as_fold = {"effect": "ratio", "thresholds": {"effect": math.log2(least)}}
    raise Question(
        f"Column {column.name!r} holds plain fold changes, which are drawn as their log2. The "
        f"threshold of {least:g} could be {least:g}-fold, or a log2 that is {2**least:.3g}-fold.",
        [
            Answer(f"{least:g}-fold", {"chart": as_fold}),
            Answer(f"{2**least:.3g}-fold", {"chart": {"effect": "ratio"}}),
        ],
        field="chart.thresholds.effect",
        suggestion='Set chart.effect to "ratio", and give the threshold as a log2: '
        f"{math.log2(least):.4g} for {least:g}-fold.",
    )


def _spelled_out(source: Source, column: Column, title: Title) -> Title:
    """The many spellings of log2FoldChange are set as a journal would."""
    spelling = re.sub(r"[\W_]+", "", column.name).casefold()
    found = re.fullmatch(r"(?:avg)?log(2|10)?(?:fc|foldchange)", spelling)
    if not found or column.name in source.spec.constraints.must_not_change:
        return title
    base = f"_{{{found[1]}}}" if found[1] else ""
    return source.titles.computed("x", f"log{base} fold change", "a logarithm")
