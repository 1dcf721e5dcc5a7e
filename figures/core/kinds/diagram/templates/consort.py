"""The CONSORT 2025 flow of participants through a randomised trial."""

from typing import Any

from figures.core.kinds.diagram.graph import Cell, Graph
from figures.core.kinds.diagram.templates.counts import Counts
from figures.core.kinds.diagram.templates.form import Form, Terms
from proofplate.errors import Refusal

MOST_ARMS = 12
KEYS = {
    "assessed": "assessedForEligibility screened",
    "excluded": "",
    "excludedReasons": "exclusionReasons exclusions reasons",
    "randomised": "",
    "arms": "groups",
}
ARM_KEYS = {
    "name": "label",
    "allocated": "assigned n",
    "received": "receivedIntervention",
    "notReceived": "didNotReceive",
    "lostToFollowUp": "lost",
    "discontinued": "discontinuedIntervention",
    "analysed": "",
    "excludedFromAnalysis": "excluded",
}
ASSESSED, EXCLUDED, RANDOMISED, ALLOCATED, FOLLOWED, ANALYSED = range(6)


def consort(given: dict[str, Any], field: str) -> Graph:
    counts, form = Counts(given, KEYS, field), Form(field)
    arms = arms_of(counts)
    american = is_american(given)
    columns = max(len(arms), 2)
    middle, half = columns / 2, max(columns / 4, 0.5)
    trunk = middle - half, middle + half

    [assessed] = form.box(
        "assessed", Cell(ASSESSED, *trunk), ("Assessed for eligibility", counts.get("assessed"))
    )
    aside = Cell(EXCLUDED, middle + columns / 16, columns)
    [excluded] = form.box("excluded", aside, ("Excluded", counts.get("excluded")))
    if excluded:
        counts.need("assessed")
    word = "Randomized" if american else "Randomised"
    [randomised] = form.box(
        "randomised", Cell(RANDOMISED, *trunk), (word, counts.need("randomised"))
    )
    form.chain("assessed", "randomised")
    form.chain("assessed", "excluded", aside=True)
    form.balance(assessed, excluded + randomised)

    first = (columns - len(arms)) / 2
    allocated = [_arm(form, arm, n + 1, first + n, american) for n, arm in enumerate(arms)]
    form.balance(randomised, sum(allocated, ()))
    form.phase("Enrollment" if american else "Enrolment", ASSESSED, RANDOMISED)
    for name, row in (("Allocation", ALLOCATED), ("Follow-up", FOLLOWED), ("Analysis", ANALYSED)):
        form.phase(name, row, row)
    return form.graph


def is_american(given: dict[str, Any]) -> bool:
    """Whoever writes "randomized" gets the rest in American spelling too."""
    return any("randomiz" in key.lower() for key in given)


def arms_of(counts: Counts) -> list[Counts]:
    arms, field = counts.raw("arms"), f"{counts.field}.arms"
    if isinstance(arms, dict) and all(isinstance(arm, dict) for arm in arms.values()):
        arms = [{"name": name} | arm for name, arm in arms.items()]
    if not (isinstance(arms, list) and 1 <= len(arms) <= MOST_ARMS):
        raise Refusal(
            f"A CONSORT diagram needs a list of 1 to {MOST_ARMS} `arms`.",
            field=field,
            suggestion='Give each as {"name": …, "allocated": …, "analysed": …}.',
        )
    return [Counts(arm, ARM_KEYS, f"{field}.{place}") for place, arm in enumerate(arms)]


def _arm(form: Form, arm: Counts, number: int, left: float, american: bool) -> Terms:
    name = arm.raw("name")
    if not (isinstance(name, str) and name.strip()):
        raise Refusal("Each arm needs a `name`.", field=f"{arm.field}.name")
    boxes = [f"{step}-{number}" for step in ("allocated", "followed", "analysed")]
    allocated, received, not_received = form.box(
        boxes[0],
        Cell(ALLOCATED, left, left + 1),
        (f"Allocated to {name}", arm.need("allocated")),
        ("Received allocated intervention", arm.get("received")),
        ("Did not receive allocated intervention", arm.get("notReceived")),
        nested=1,
    )
    discontinued, lost = form.box(
        boxes[1],
        Cell(FOLLOWED, left, left + 1),
        ("Discontinued intervention", arm.get("discontinued")),
        ("Lost to follow-up for primary outcome", arm.get("lostToFollowUp")),
    )
    analysed, left_out = form.box(
        boxes[2],
        Cell(ANALYSED, left, left + 1),
        (f"{'Analyzed' if american else 'Analysed'} for primary outcome", arm.get("analysed")),
        ("Excluded from analysis", arm.get("excludedFromAnalysis")),
    )
    form.chain("randomised", *boxes)
    is_whole = received and not_received
    form.balance(allocated, received + not_received, "equal" if is_whole else "at_most")
    for fewer in (lost, discontinued, analysed + left_out):
        form.balance(allocated, fewer, "at_most")
    if analysed:
        # By intention to treat the lost are analysed too, so only a drop needs explaining.
        start = received if received and not not_received else allocated
        form.balance(start, analysed + not_received + lost + discontinued + left_out, "at_least")
    return allocated
