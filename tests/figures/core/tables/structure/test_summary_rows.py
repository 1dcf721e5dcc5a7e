"""Total, Mean and SD rows are never observations, and the caption says that they are left out."""

import pytest

from proofplate.errors import Question

LIPIDS = "Fraction,Cholesterol (mg/dL)\nHDL,50\nLDL,120\nVLDL,30\nTotal,200\n"
MICE = "mouse,WT,KO\na,1,4\nb,2,6\nc,4,9\n"


def test_a_total_is_left_out_with_a_caveat_and_a_key_keeps_it(read):
    table = read(LIPIDS)
    assert table.row_count == 3
    assert [c.text for c in table.caveats] == ["The table's summary row (Total) is left out"]
    kept = read(LIPIDS, summaryRows="keep")
    assert (kept.row_count, kept.caveats) == (4, [])


@pytest.mark.parametrize(
    "rows",
    [
        "Mean,2.3,6.3",
        "AVERAGE:,2.333333,6.333333",
        "Mean,2.33,6.33\nStd. Dev.,1.53,2.52\nSEM,0.88,1.45\nn,3,3",
        "Mean,2.5,6\nSD,1,2",
        "Median,2,6\nMin,1,4\nMax,4,9",
        "Mean ± SD,2.3 ± 1.5,6.3 ± 2.5",
        "Group mean,2.33,6.33",
        "Grand Total,7,19",
        "Total (n = 3),7,19",
        "Mean,2.33,6.33\np-value,0.09,",
        "\nMean,2.33,6.33\nSD,1.53,2.52",
        "\n,WT,KO\nMean,2.33,6.33\nSD,1.53,2.52",
        "\nSummary,,\nMean,2.33,6.33\nSD,1.53,2.52",
        ",2.333333,6.333333\n,1.527525,2.516611",
        "Mean,2.33,6.33\nSource: our own,,",
    ],
)
def test_rows_that_sum_up_are_no_observations(rows, read):
    table = read(f"{MICE}{rows}\n")
    column = table.column("WT", "y")
    assert column.values[~column.missing].tolist() == [1, 2, 4]


@pytest.mark.parametrize(
    "text",
    [
        "group,mouse,mass\nA,1,10\nA,2,12\nA,Mean,11\nB,1,20\nB,2,24\nB,Mean,22\n",
        "name,mass\na,10\nb,12\nSubtotal,22\nc,20\nd,24\nSubtotal,44\nTotal,66\n",
        "name,mass\nTotal,66\na,10\nb,12\nc,20\nd,24\n",
        "group,mass\nA,10\nA,12\nB,20\nB,24\nA mean,11\nB mean,22\n",
        "year,mass\n2020,10\n2021,12\n2022,20\n2023,24\nAll years,66\n",
        "site,mass\nE,10\nW,12\nS,20\nN,24\nTotal,66\n",
        "mass,fat\n10,1\n12,2\n20,3\n24,4\nMean,Mean\n16.5,2.5\n",
        "mass\n10\n12\n20\n24\n\n16.5\n6.608\n",
    ],
)
def test_summaries_are_found_between_above_and_without_labels(text, read):
    table = read(text)
    assert table.column("mass", "y").values.tolist() == [10, 12, 20, 24]
    assert table.caveats


@pytest.mark.parametrize(
    "text",
    [
        "rating,n\nGood,10\nAverage,20\nPoor,30\n",
        "state,n\nND,10\nNE,20\nSD,7.07\n",
        "strain,mass\nWistar,10\nWistar,12\nSD,11\nSD,13\n",
        "response,n\nCR,3\nPR,5\nPD,7\nSD,2\n",
        "name,score\nAl,3\nBo,5\nMax,5\n",
        "group,stat,v\nA,mean,3\nA,sd,1\nB,mean,5\nB,sd,2\n",
        "test,v\nHDL,50\nLDL,120\nTotal protein,70\n",
        "site,v\nN,2\nS,2\nE,3\n",
        "x,y\n1,2\n2,4\n3,6\n\n4,4\n",
    ],
)
def test_a_name_that_only_looks_like_a_summary_is_kept(text, read):
    table = read(text)
    assert (table.row_count, table.caveats) == (len(text.split()) - 1 - text.count(" "), [])


def test_a_mean_that_does_not_add_up_is_asked_about_unless_rows_are_named(read):
    text = f"{MICE}Mean,3,5\n"
    read(text).ask_about_rows(["mouse", "WT"])
    with pytest.raises(Question) as asked:
        read(text).ask_about_rows(["WT"])
    tables = [read(text, **answer.change["data"]) for answer in asked.value.answers]
    assert [(table.row_count, table.doubts) for table in tables] == [(3, []), (4, [])]
