"""A caption is written from what was done, whatever the groups and the axes are called."""

import pytest

from figures.core.captions.agreement.review import review
from tests.figures.core.captions.drawn import GENES, MICE, WINGS, chart, parts_among, rows

NAMES = {"WT": "Graft vs host", "KO": "Boston, MA"}
SITES = [row | {"genotype": NAMES[row["genotype"]]} for row in MICE]
DOSES = rows(
    arm=["Graft vs host"] * 8,
    dose_mg=[1] * 4 + [2] * 4,
    mass_g=[10, 11, 12, 13, 20, 21, 23, 24],
)
RAW = [{"log2FC": row["log2FC"], "pvalue": row["padj"]} for row in GENES]
FIGURES = {
    "sites": chart(SITES, type="bar", x="genotype", y="mass_g", error="sd", compare="welch"),
    "doses": chart(DOSES, type="box", x="dose_mg", y="mass_g", group="arm", compare="welch"),
    "facets": chart(SITES, type="histogram", x="mass_g", facet="genotype"),
    "fit": chart(
        [row | {"site": "Boston, MA"} for row in WINGS],
        type="scatter",
        x="wing_mm",
        y="egg_mass_g",
        fit="linear",
        facet="site",
    ),
    "raw": chart(RAW, type="volcano", x="log2FC", y="pvalue", yLabel="−log10 unadjusted P"),
    "fdr": chart(GENES, type="volcano", x="log2FC", y="padj", yLabel="−log10 FDR"),
}


@pytest.mark.parametrize(
    ("figure", "words"),
    [
        ("doses", "Graft vs host, dose 1 mg vs dose 2 mg (P = "),
        ("facets", "2 panels: Graft vs host and Boston, MA."),
        ("raw", "Dashed lines mark P = 0.05"),
        ("fdr", "Dashed lines mark adjusted P = 0.05"),
    ],
)
def test_a_name_does_not_change_what_is_said(figure, words):
    [part] = parts_among(FIGURES, figure)
    assert words in f"{part.drafted.caption} {part.drafted.alt_text}"


def test_a_name_with_a_comma_or_vs_is_one_group():
    [part] = parts = parts_among(FIGURES, "sites")
    assert set(part.names) == set(NAMES.values())
    assert [test.names for test in part.tests] == [tuple(NAMES.values())]
    assert review("Graft vs host had n = 6.", parts).mismatches
    assert not review("Graft vs host had n = 5.", parts).mismatches


def test_a_facet_with_a_comma_is_one_group():
    [part] = parts_among(FIGURES, "fit")
    assert [slope.names for slope in part.named("slope")] == [("Boston, MA",)]
