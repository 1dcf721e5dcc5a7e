"""Figures of made-up numbers, each drawn once, for captions to be held against."""

import json
from functools import cache, partial

from figures.core.captions.wording import parts_shown
from figures.core.graphics.page import page_for
from figures.core.pipeline import prepare
from figures.core.spec.request import FigureRequest


def rows(**columns):
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def chart(data, **options):
    return {"data": {"rows": data}, "chart": options}


# Means 12.0 and 15.5, s.d. 1.58 and 1.87, and P = 0.0084 by Welch's test.
MICE = rows(genotype=["WT"] * 5 + ["KO"] * 6, mass_g=[10, 11, 12, 13, 14, 13, 14, 15, 16, 17, 18])
DOSED = rows(
    arm=["Vehicle"] * 4 + ["Drug A"] * 4 + ["10 mg/kg"] * 4 + ["Vehicle"] * 2,
    mass_g=[10, 11, 12, 13, 11, 12, 13, 15, 20, 21, 23, 24, None, None],
)
GROWTH = rows(
    genotype=["WT"] * 6 + ["KO"] * 6,
    time_h=[0, 0, 0, 48, 48, 48] * 2,
    length_mm=[1, 2, 3, 7, 8, 9, 1, 2, 3, 3, 4, 5],
)
WINGS = rows(
    wing_mm=[1, 2, 3, 4, 5, 6, 7, 8], egg_mass_g=[2.1, 4.4, 5.6, 8.5, 9.4, 12.9, 13.2, 16.4]
)
RESPONSE = rows(
    **{"dose (µM)": [0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100]},
    **{"response (%)": [1, 2, 6, 12, 34, 59, 84, 93, 99]},
)
TRIALS = rows(
    Study=["Abe", "Boyd", "Chen"],
    OR=[0.7, 0.8, 0.85],
    lower=[0.45, 0.52, 0.55],
    upper=[1.09, 1.23, 1.31],
)
FOLLOWED = rows(
    arm=["Placebo"] * 5 + ["Treated"] * 5,
    days=[2, 4, 6, 8, 10, 9, 12, 15, 18, 21],
    died=[1, 1, 1, 1, 1, 1, 1, 1, 1, 0],
)
CELLS = rows(
    genotype=["WT"] * 12 + ["KO"] * 12,
    mouse=[f"m{index // 4}" for index in range(24)],
    area_mm=[index // 4 + index % 4 for index in range(24)],
)
GENES = rows(
    gene=list("uvwxyz"), log2FC=[3, 2, -2, 0.1, 0.2, -0.3], padj=[1e-4, 1e-3, 1e-3, 0.5, 0.6, 0.7]
)

VISITS = rows(patient=list("ABCDAB"), week=[0, 0, 0, 0, 4, 4], mass_kg=[70, 72, 75, 80, 69, 70])
SUMMED_UP = rows(arm=["Sham", "Drug"], mass_g=[20, 25], mass_sd=[2, 3])

BARS = chart(MICE, type="bar", x="genotype", y="mass_g", error="sd", compare="welch")
FIT = chart(WINGS, type="scatter", x="wing_mm", y="egg_mass_g", fit="linear")
SURVIVAL = chart(FOLLOWED, type="survival", x="days", event="died", group="arm", compare="logrank")
REQUESTS = {
    "bars": BARS,
    "boxes": chart(MICE, type="box", x="genotype", y="mass_g"),
    "three": chart(
        DOSED, type="bar", x="arm", y="mass_g", error="sem", compare="welch", correction="holm"
    ),
    "lines": chart(GROWTH, type="line", x="time_h", y="length_mm", group="genotype", error="sem"),
    "fit": FIT,
    "curve": chart(
        RESPONSE, type="scatter", x="dose (µM)", y="response (%)", fit="logistic4", xScale="log"
    ),
    "forest": chart(
        TRIALS, type="forest", y="Study", x="OR", lower="lower", upper="upper", pool="fixed"
    ),
    "survival": SURVIVAL,
    "cells": chart(CELLS, type="bar", x="genotype", y="area_mm", subject="mouse", error="sem"),
    "volcano": chart(GENES, type="volcano", x="log2FC", y="padj"),
    "raw": chart(
        [{"log2FC": x["log2FC"], "pvalue": x["padj"]} for x in GENES],
        type="volcano",
        x="log2FC",
        y="pvalue",
    ),
    "visits": chart(VISITS, type="line", x="week", y="mass_kg", subject="patient", error="sem"),
    "given": chart(SUMMED_UP, type="bar", x="arm", y="mass_g", errorColumn="mass_sd"),
    "flow": {"prompt": "Screened (n = 90) -> Enrolled (n = 80) -> Analysed (n = 76)"},
    "panels": {"panels": [BARS, FIT, SURVIVAL], "journal": "nature", "column": "double"},
    "capitals": {"panels": [BARS, FIT], "journal": "cell", "column": "double"},
}


@cache
def _drawn(request):
    prepared = prepare(FigureRequest.parse(json.loads(request)), {})[1]
    return parts_shown(prepared.draw(prepared.spec, page_for(prepared.spec)).subject)


def parts_among(requests, name):
    return _drawn(json.dumps(requests[name]))


parts = partial(parts_among, REQUESTS)
