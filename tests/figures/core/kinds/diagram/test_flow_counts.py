import pytest

from figures.core.kinds.diagram.flow.inference import infer_sums
from figures.core.kinds.diagram.source import read_source
from proofplate.errors import Refusal
from tests.figures.core.kinds.diagram.making import ARM, REVIEW, TRIAL, draw, faults
from tests.figures.core.making import Tampered, notes, result, words


def judged(flow):
    """`fail`, `warn`, `pass`, or None if there is nothing to add up."""
    graph = read_source(f"graph TD\n{flow}")
    labels = {name: node.label.plain for name, node in graph.nodes.items()}
    sums = infer_sums(graph, labels, {i: edge.label.plain for i, edge in enumerate(graph.edges)})
    wrong = [each.is_error for each in sums if not each.holds]
    return "fail" if any(wrong) else "warn" if wrong else "pass" if sums else None


def test_120_assessed_15_excluded_and_100_randomised_fails_and_shows_the_sum():
    outcome = draw(
        'graph TD\nA["Assessed (n = 120)"] --> B["Excluded (n = 15)"] & C["Randomised (n = 100)"]'
    )
    assert list(faults(outcome)) == ["flow_counts"]
    assert "15 + 100 = 115: 5 are unaccounted for" in faults(outcome)["flow_counts"]
    assert len(outcome.attempts) == 1


@pytest.mark.parametrize(
    ("flow", "right", "wrong"),
    [
        ("a[Screened n=1,200] --> b[Excluded n=200] & c[Enrolled n=%s]", "1,000", "1,010"),
        ("a[Randomized N = 90] --> b[Drug n = 45] & c[Placebo n = %s]", 45, 44),
        ("a[120 patients screened] --> b[20 excluded] & c[%s randomised]", 100, 90),
        ("a[Screened n=50] -->|Excluded n=8| b[Enrolled n=%s]", 42, 40),
        ("a[Screened n=50] --> x[Excluded n=8] --> b[Enrolled n=%s]", 42, 40),
        ("a[Screened n=50] --> q{Eligible?} --> x[Excluded n=8] & b[Enrolled n=%s]", 42, 40),
        ("a[PubMed n=30] & b[Embase n=20] --> c[Records identified n=%s]", 50, 55),
        ("a[Excluded n=%s<br>Too young n=4<br>Declined n=6]", 10, 12),
        ("a[Allocated n=50] --> b[Lost to follow-up n=5] --> c[Analysed n=%s]", 50, 40),
        ("a[Allocated n=50] --> b[Lost to follow-up n=5] --> c[Analysed n=%s]", 45, 51),
        (
            "a[Records identified n=500] --> b[Records after duplicates removed n=400] --> "
            "c[Records screened n=400] --> x[Records excluded n=350] & d[Full texts n=%s]",
            50,
            60,
        ),
        (
            "a[Screened n=90] --> x[Excluded n=10] & b[Randomised n=80]\nb --> c[Drug n=40] & "
            "d[Placebo n=40]\nc --> l[Lost n=2<br>Discontinued n=3] & e[Completed n=%s]",
            35,
            30,
        ),
    ],
)
def test_a_typed_flow_is_added_up(flow, right, wrong):
    assert (judged(flow % right), judged(flow % wrong)) == ("pass", "fail")


@pytest.mark.parametrize(
    "flow",
    [
        "a[Mice n = 24] --> b[Vehicle n = 6 per group] & c[Drug n = 6 per group]",
        "a[Patients n = 40] --> b[Samples n = 120]",
        "a[Cohort n=100] --> b[MRI n=100] & c[Blood tests n=95]",
        "a[Randomised n=100] --> b[Intention to treat n=100] & c[Per protocol n=88]",
        "a[Excluded n=10*<br>Too young n=7<br>Declined n=6]",
        "a[Reports assessed n=40] --> x[Reports excluded n=20] & b[Studies included n=17]",
        "a[Day 0: 24 mice] --> b[10 mg/kg for 7 days]",
    ],
)
def test_counts_that_need_not_agree_do_not_fail(flow):
    assert judged(flow) != "fail"


@pytest.mark.parametrize(
    ("template", "counts", "shown"),
    [
        ("consort", TRIAL | {"assessed": 125}, "20 + 100 = 120: 5 are unaccounted for"),
        ("consort", TRIAL | {"arms": [ARM, ARM | {"allocated": 49}]}, "50 + 49 = 99"),
        ("consort", TRIAL | {"arms": [ARM, ARM | {"analysed": 51}]}, "is 51: 1 more"),
        ("consort", TRIAL | {"arms": [ARM, ARM | {"analysed": 40}]}, "40 + 2 = 42"),
        ("consort", TRIAL | {"excluded": {"n": 20, "Ill": 3, "Away": 4}}, "3 + 4 = 7"),
        ("prisma2020", REVIEW | {"duplicates": 240}, "240 + 1,000 = 1,240"),
        ("prisma2020", REVIEW | {"included": 31}, "66 + 31 = 97"),
    ],
)
def test_a_template_that_does_not_add_up_fails(template, counts, shown):
    found = faults(draw({"template": template, "counts": counts}))
    assert list(found) == ["flow_counts"]
    assert shown in found["flow_counts"]


def test_the_counts_are_read_from_the_picture():
    svg = Tampered(draw({"template": "consort", "counts": TRIAL}))
    assert svg.check("flow_counts").status == "pass"
    [text] = [each for each in svg.root.iter() if "(n = 120)" in (each.text or "")]
    text.text = text.text.replace("120", "121")
    assert "is 121" in svg.check("flow_counts").message


@pytest.mark.parametrize(
    ("counts", "field", "cause"),
    [
        (None, "diagram.counts", "never makes them up"),
        (TRIAL | {"randomised": None}, "diagram.counts.randomised", "never makes one up"),
        (TRIAL | {"assessed": -1}, "diagram.counts.assessed", "no whole number"),
        (TRIAL | {"assessed": 1.5}, "diagram.counts.assessed", "no whole number"),
        (TRIAL | {"asessed": 1}, "diagram.counts.asessed", "no count 'asessed'"),
        (TRIAL | {"arms": [{"allocated": 100}]}, "diagram.counts.arms.0.name", "needs a `name`"),
    ],
)
def test_counts_that_cannot_be_used_are_refused(counts, field, cause):
    with pytest.raises(Refusal, match=cause) as refusal:
        draw({"template": "consort", "counts": counts})
    assert refusal.value.field == field


TABLE = """\
data,boxtext,n
NA,Previous studies,0
previous_studies,Studies,0
database_results,Databases,{}
database_specific_results,Specific,"Database 1, xxx; Database 2, xxx"
duplicates,Duplicates,{}
records_screened,Screened,{}
records_excluded,Excluded,{}
dbr_assessed,Assessed,{}
dbr_excluded,Reports excluded,"{}"
new_studies,New,{}
identification,Identification,0
"""


def test_prisma_is_filled_from_the_r_package_s_table():
    table = TABLE.format(300, 100, 200, 170, 30, "Wrong dose, 12; Not a trial, 8", 10)
    outcome = draw({"template": "prisma2020"}, table)
    assert not faults(outcome)
    assert "30 = 20 + 10" in result(outcome, "flow_counts").message
    assert "Wrong dose (n = 12)" in words(outcome, "node-label")
    assert "Placeholders were left out of database_specific_results" in notes(outcome)


def test_the_table_as_it_is_published_is_refused():
    with pytest.raises(Refusal, match="has not been filled in"):
        draw({"template": "prisma2020"}, TABLE.format(0, 0, 0, 0, 0, "Reason1, xxx", 0))
