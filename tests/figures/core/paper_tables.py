"""Small tables for the charts that compute something, and a request for each."""

from tests.figures.core.making import make, table_of

MICE = table_of(
    diet=["Chow"] * 4 + ["Fat"] * 4 + ["Sugar"] * 4,
    mouse=list("abcd") * 3,
    sex=list("FFMM") * 3,
    mass_g=[20, 22, 24, 26, 29, 30, 35, 38, 22, 25, 26, 31],
)
TRIAL = table_of(
    arm=["low"] * 4 + ["medium"] * 5 + ["high"] * 6,
    time_days=[10, 25, 40, 40, 5, 10, 20, 30, 35, 2, 4, 6, 10, 12, 21],
    status=[0, 1, 0, 0, 1, 0, 1, 1, 0, 1, 1, 1, 1, 0, 1],
)
STUDIES = table_of(
    study=["Ash", "Birch", "Cedar", "Elm"],
    region=["North", "South", "North", "South"],
    smd=[0.2, 0.9, -0.1, 0.5],
    se=[0.1, 0.2, 0.2, 0.4],
)
GENES = table_of(
    gene=["ACT1", "CDC2", "RAD9", "TUB4", "URA3", "LEU2"],
    log2FoldChange=[0.1, 2.5, -1.8, 3.1, 0.4, 1.6],
    padj=[0.8, 1e-9, 0.001, 0, 0.001, 0.2],
)
_DOSES = [0, 0, 0.1, 0.3, 1, 3, 10, 30, 100]
RESPONSES = table_of(
    dose_mg=_DOSES,
    mass_g=[2 + 8 / (1 + (dose / 3) ** 1.5) + 0.01 * (-1) ** at for at, dose in enumerate(_DOSES)],
)
_BY_DIET = {"x": "diet", "y": "mass_g"}
PAPER = {
    "bar": (MICE, {"type": "bar", **_BY_DIET, "error": "sem", "compare": "welch"}),
    "violin": (MICE, {"type": "violin", **_BY_DIET, "points": True}),
    "paired": (MICE, {"type": "paired", **_BY_DIET, "subject": "mouse", "compare": "paired_t"}),
    "dose": (RESPONSES, {"x": "dose_mg", "y": "mass_g", "fit": "logistic4", "xScale": "log"}),
    "survival": (
        TRIAL,
        {"x": "time_days", "event": "status", "group": "arm", "compare": "logrank"},
    ),
    "forest": (STUDIES, {"x": "smd", "y": "study", "se": "se", "pool": "fixed"}),
    "volcano": (GENES, {"type": "volcano", "x": "log2FoldChange", "y": "padj", "label": "gene"}),
}


def paper(name, changes=None, table=None, **request):
    usual, chart = PAPER[name]
    return make(chart | (changes or {}), table or usual, **request)


def passes(outcome):
    return outcome.delivered.report.verdict == "pass"
