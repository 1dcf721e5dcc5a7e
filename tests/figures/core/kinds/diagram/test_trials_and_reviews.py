"""Everyone in a trial's arm is accounted for, and a study may have several reports."""

import pytest

from figures.core.kinds.diagram.flow.inference import infer_sums
from figures.core.kinds.diagram.source import read_source
from tests.figures.core.kinds.diagram.making import draw, faults
from tests.figures.core.making import result

TRUNK = "r[Randomised n=160] --> a & o[Allocated to placebo n=80]\n"
ALLOCATED = "a[Allocated to drug n=80]"
ARMS = [
    f"{ALLOCATED} --> l[Lost to follow-up n=4] --> z[Analysed n=%s]",
    f"{ALLOCATED} --> l[Lost to follow-up n=4] & z[Analysed n=%s]",
    f"{ALLOCATED} -->|Lost n=4| z[Analysed n=%s]",
    f"{ALLOCATED} --> z[Analysed n=%s<br>Lost to follow-up n=4]",
    f"{ALLOCATED} --> f[Followed up n=76<br>Lost n=4] --> z[Analysed n=%s]",
    f"{ALLOCATED} --> l[Lost n=4] & f[Completed n=76]\nf --> z[Included in the analysis n=%s]",
    f"{ALLOCATED} --> t[Received drug n=80] --> l[Lost n=4] --> z[Analysed n=%s]",
    f"{ALLOCATED} --> l[Lost n=4<br>Moved n=3<br>Unknown n=1] --> z[Analysed n=%s]",
    f"{ALLOCATED} --> l[Lost n=2<br>Discontinued n=2] --> z[Analysed n=%s]",
    f"{ALLOCATED} --> l[Lost n=2<br>Discontinued n=1<br>Died n=1] --> z[Analysed n=%s]",
    f"{ALLOCATED} --> l[Lost n=3] & m[Pregnant n=1] & z[Analysed n=%s]",
    "a[Allocated to drug n=80<br>Received n=80<br>Did not receive n=0] --> "
    "l[Lost n=4<br>Discontinued n=0] --> z[Analysed n=%s<br>Excluded from analysis n=0]",
    "a[Allocated to drug n=80<br>Received n=77<br>Did not receive n=3] --> l[Lost n=1] --> "
    "z[Analysed n=%s]",
    "a[Allocated to drug n=80<br>Received n=77] --> l[Lost n=1] --> z[Analysed n=%s]",
    "a[Allocated to drug n=80<br>Received n=80<br>Lost n=4<br>Analysed n=%s]",
    f"{ALLOCATED} --> l[Lost n=4] --> z[Analysed n=%s<br>Per protocol n=7]",
    "a[Drug n=80] --> l[Lost n=4] & z[Intention to treat n=%s]",
    "a[80 assigned to drug<br>80 received it] --> l[3 lost<br>1 withdrew] --> z[%s analysed]",
    "a[Allocated to drug: 80] --> l[Lost to follow-up: 4] --> z[Analysed: %s]",
]


def sums_of(source):
    graph = read_source(source)
    labels = {name: node.label.plain for name, node in graph.nodes.items()}
    return infer_sums(graph, labels, {i: edge.label.plain for i, edge in enumerate(graph.edges)})


def complaints(source):
    return [each.complaint for each in sums_of(source) if not each.holds]


def errors(source):
    return [each.complaint for each in sums_of(source) if each.is_error]


@pytest.mark.parametrize("arm", ARMS)
def test_a_typed_arm_accounts_for_everyone(arm):
    assert complaints(TRUNK + arm % 76) == complaints(TRUNK + arm % 80) == []
    [error] = errors(TRUNK + arm % 8)
    assert "are unaccounted for" in error
    assert "68 are" in error or "Died" in arm
    assert "1 more" in errors(TRUNK + arm % 81)[0]


def test_an_arm_in_dot_is_followed_through_invisible_joints():
    source = """digraph { j [shape=point, style=invis]
      r [label="Randomized (n=160)"]; a [label="Drug (n=80)"]; b [label="Placebo (n=80)"]
      l [label="Lost (n=4)"]; z [label="Analyzed (n=%s)"]; r -> {a b}; a -> j; j -> {l z} }"""
    assert complaints(source % 80) == []
    assert "68 are unaccounted for" in errors(source % 8)[0]


@pytest.mark.parametrize(
    "arm",
    [
        f"{ALLOCATED} --> z[Analysed by intention to treat n=80] --> p[Per-protocol analysis n=61]",
        f"{ALLOCATED} --> z[ITT analysis n=80] & p[Per-protocol analysis n=61]",
        f"{ALLOCATED} --> h[Histology analysis n=6]",
        f"{ALLOCATED} --> c[Completed n=76] --> z[Analysed n=76]",
        f"{ALLOCATED} --> l[Some were lost] --> z[Analysed n=76]",
        f"{ALLOCATED} --> z[Analysed n=76] --> x[Excluded from analysis n=4]",
        f"{ALLOCATED} --> b[Low n=50] & c[High n=30]\nb --> l[Lost n=2] & z[Analysed n=48]\n"
        "c --> m[Lost n=9] & y[Analysed n=21]",
        f"{ALLOCATED} --> f[Followed up n=76] --> z[Analysed n=76<br>Excluded n=0]",
        "a[Allocated to drug n=80 patients] --> z[Analysed n=150 eyes]",
        f"{ALLOCATED} --> z[Analysed n=160]\no --> z",
    ],
)
def test_an_ordinary_trial_does_not_fail(arm):
    assert errors(TRUNK + arm) == []


def trial(**arm):
    arms = [{"name": "drug", "allocated": 80} | arm, {"name": "placebo", "allocated": 80}]
    return draw({"template": "consort", "counts": {"randomised": 160, "arms": arms}})


def test_the_template_says_how_many_an_arm_loses():
    found = faults(trial(received=80, lostToFollowUp=4, analysed=8))
    assert "68 are unaccounted for" in found["flow_counts"]


@pytest.mark.parametrize(("received", "analysed"), [(80, 80), (80, 76), (75, 71), (75, 80)])
def test_the_template_takes_any_analysis_that_the_losses_explain(received, analysed):
    outcome = trial(received=received, lostToFollowUp=4, analysed=analysed)
    assert result(outcome, "flow_counts").status == "pass"


def test_only_counts_that_are_equal_are_said_to_agree():
    outcome = draw("graph TD\na[Invited n=80] --> b[Replied n=8]\nc[Pilot n=5]")
    message = result(outcome, "flow_counts").message
    assert "agree" not in message
    assert "80 ≥ 8" in message
    assert "Pilot" in message.partition("Not checked")[2]


@pytest.mark.parametrize(
    ("included", "status"),
    [
        ({"included": 10}, "pass"),
        ({"included": 10, "includedReports": 12}, "pass"),
        ({"included": 10, "includedReports": 11}, "fail"),
        ({"included": 13}, "fail"),
        ({"included": 2}, "warn"),
        ({"included": 0}, "fail"),
    ],
)
def test_a_study_may_have_several_reports(included, status):
    counts = {"databases": 90, "screened": 90, "excluded": 60, "assessed": 30}
    outcome = draw(
        {"template": "prisma2020", "counts": counts | {"reportsExcluded": 18} | included}
    )
    assert result(outcome, "flow_counts").status == status


@pytest.mark.parametrize(
    "review",
    [
        "a[Reports assessed n=30] --> x[Reports excluded n=18] & s[Studies included n=%s]",
        "a[Full texts assessed n=30] --> x[Excluded n=18] --> s[Studies included n=%s]",
        "a[Assessed for eligibility n=30] --> x[Excluded n=18] & s[%s studies included]",
        "a[Reports assessed n=30] --> x[Excluded n=18] & s[Studies n=%s<br>Reports n=12]",
    ],
)
def test_so_it_may_in_a_typed_review(review):
    assert complaints(review % 10) == []
    assert errors(review.replace("n=12", "n=11") % 13)
