"""Tables as programs and instruments export them."""

import pytest

from proofplate.errors import Question, Refusal
from tests.figures.core.kinds.chart.test_replicate_columns import built, heights, numbers

DESCRIBED = (
    ",a_mm,b_mm\ncount,16,4\nmean,5.2,7.1\nstd,1,2\nmin,3,4\n25%,4,6\n50%,5,7\n75%,6,8\nmax,8,11\n"
)
PRISM = (
    ",a_mm,b_mm\nNumber of values,16,4\n\nMean,5.2,7.1\nStd. Deviation,1,2\n"
    "Std. Error of Mean,0.25,1\n"
)
WEIGHTS = {"type": "bar", "x": "Group", "y": "Weight"}


def asked(chart, table):
    with pytest.raises(Question) as caught:
        built(chart, table)
    return [answer.change for answer in caught.value.answers]


@pytest.mark.parametrize("table", [DESCRIBED, PRISM])
def test_a_table_of_statistics_gives_its_means_and_spread(table):
    plot, _ = built({"type": "bar", "y": ["a_mm", "b_mm"], "error": "sem"}, table)
    assert heights(plot, "error-bar") == pytest.approx([4.95, 5.45, 6.1, 8.1])
    with pytest.raises(Refusal, match="holds means"):
        built({"type": "box", "y": ["a_mm", "b_mm"]}, table)


def test_statistics_of_several_groups_are_not_averaged():
    table = "Group,stat,Weight\nA,mean,3\nA,sd,1\nB,mean,5\nB,sd,2\n"
    means = asked(WEIGHTS, table)[0]["data"]
    assert max(heights(built(WEIGHTS, table, **means)[0], "bar")) == 5


@pytest.mark.parametrize(
    "table",
    [
        "Group,Mouse,Weight\nControl,1,20\n,2,22\n,3,24\nTreated,4,30\n,5,32\n,6,37\n",
        "Mouse,Group,Weight\n1,Control,20\n2,,22\n3,,24\n4,Treated,30\n5,,32\n6,,37\n",
        "id,Group,Weight\n1,Control,20\n1,,24\n2,Treated,30\n2,,36\n3,Control,21\n3,,22\n3,,23\n",
    ],
)
def test_a_group_that_is_written_once_holds_for_the_rows_below(table):
    found = numbers(WEIGHTS, table)
    assert (found["mean", "Control"], found["mean", "Treated"]) == (22, 33)
    assert max(heights(built(WEIGHTS, table, fillDown=[])[0], "bar")) == 30


def test_numbers_that_are_written_once_are_asked_about_only_as_groups():
    table = "Group,Weight\n0,20\n,22\n,24\n7,30\n,32\n,37\n"
    assert numbers(WEIGHTS, table, **asked(WEIGHTS, table)[0]["data"])["mean", "7"] == 33
    assert numbers({"type": "box", "y": "Weight"}, table)["n", "Weight"] == 6


def test_a_label_goes_to_the_column_that_it_names_or_is_asked_about():
    chart = {"type": "line", "x": "Time (h)", "yLabel": "Concentration (pg/mL)"}
    rows = "\n0,1,2,3\n1,4,5,6\n"
    assert len(built(chart, "Time (h),IL-1,IL-2,IL-6" + rows)[0].series) == 3
    assert heights(built(chart, "Time (h),pH,concentration,mass" + rows)[0], "line") == [2, 5]
    assert asked(chart, "Time (h),TNF,IFN,CRP" + rows)[0] == {"chart": {"y": ["TNF", "IFN", "CRP"]}}


@pytest.mark.parametrize(
    ("table", "x", "y"),
    [
        ("Country,2019,2020,2021\nNorway,2010,2150,2230\nPeru,3010,3150,3230\n", "Country", "2019"),
        ('"Plot Title: 1045"\n"#","Day","Temp, °C"\n1,5,2010\n2,6,3010\n', "Day", "Temp, °C"),
        (",w,w,w\n,mean,std,count\ngroup,,,\nA,2010,1.2,6\nB,3010,1.5,6\n", "group", "w"),
        (",w,w,w\n,mean,std,count\ngroup,,,\nA,2010,1.2,6\nB,3010,1.5,6\n", "group", "mean"),
        ("treatment,ctrl,drug\nday,,\n1,2010,2.5\n2,3010,3.5\n", "day", "ctrl"),
    ],
)
def test_headers_that_programs_write_are_found(table, x, y):
    assert heights(built({"type": "line", "x": x, "y": y}, table)[0], "line") == [2010, 3010]


@pytest.mark.parametrize(("yes", "no"), [("true", "false"), ("1", "0"), ("x", "")])
def test_rows_that_are_marked_to_be_omitted_are_asked_about(yes, no):
    table = f"Group,Weight,Omit\nA,1,{no}\nA,3,{no}\nA,50,{yes}\n"
    found = [numbers(WEIGHTS, table, **change["data"]) for change in asked(WEIGHTS, table)]
    assert [each["mean", "A"] for each in found] == [2, 18]


def test_an_sd_and_n_beside_a_mean_give_its_sem():
    chart = {"type": "bar", "x": "treatment", "y": "mean_yield", "error": "sem"}
    plot, _ = built(chart, "treatment,mean_yield,sd,n\nA,10,2,4\nB,20,6,9\n")
    assert heights(plot, "error-bar") == [9, 11, 18, 22]
