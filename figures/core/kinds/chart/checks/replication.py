from collections.abc import Iterator

import numpy as np

from figures.core.arrays import Rows
from figures.core.kinds.chart.subject import ChartSubject
from figures.core.qa.check import (
    Check,
    Finding,
    combined,
    failed,
    gettext_noop,
    not_applicable,
    passed,
)
from figures.core.tables import Column
from figures.core.tables.sampling import Sampling


def find(subject: ChartSubject) -> Finding:
    return subject.in_each_frame(_in_frame)


def _in_frame(subject: ChartSubject) -> Finding:
    evidence = subject.evidence
    sampling = evidence.sampling
    if not sampling.drawn:
        return not_applicable("The chart gives no n for a group of rows.")
    stated = {each.group: each.value for each in evidence.statistics if each.name == "n"}
    findings = [*_counts(sampling, stated), *_tests(sampling)]
    parts = "The n, the marks and the tests" if sampling.tested else "The n and the marks"
    unit = f"each “{sampling.subject.name}”" if sampling.subject else "each row"
    return combined(findings, passed(f"{parts} rest on the same rows, and {unit} counts once."))


def _counts(sampling: Sampling, stated: dict[str | None, float]) -> Iterator[Finding]:
    for group, rows in sampling.drawn.items():
        units = _units(sampling.subject, rows)
        if group in sampling.summarised and units != len(rows):
            yield failed(f"The mark{_of(group)} counts {len(rows):,} rows of {units:,} subjects.")
        if stated.get(group) != units:
            given = f"{stated[group]:,.0f}" if group in stated else "missing"
            yield failed(f"The n{_of(group)} is {given}, but its marks rest on {units:,}.")


def _tests(sampling: Sampling) -> Iterator[Finding]:
    for tested in sampling.tested:
        drawn, whose = sampling.drawn.get(tested.group, tested.rows[:0]), _of(tested.group)
        if not np.array_equal(np.sort(drawn), np.sort(tested.rows)):
            yield failed(
                f"The test or fit{whose} and its marks rest on different rows: "
                f"{len(tested.rows):,} and {len(drawn):,}."
            )
        elif tested.n != (units := _units(sampling.subject, tested.rows)):
            yield failed(
                f"The test or fit{whose} counts {tested.n:,} values of {units:,} subjects."
            )


def _units(subject: Column | None, rows: Rows) -> int:
    if subject is None:
        return len(rows)
    return len(set(subject.categories().codes[rows].tolist()) - {-1})


def _of(group: str | None) -> str:
    return f" of “{group}”" if group else ""


CHECK = Check(
    "replication",
    "hard",
    gettext_noop("Unit of replication"),
    gettext_noop(
        "The n, the marks and the test or fit of each group rest on the same rows of the table. "
        "Where a subject is named, each one counts once. Where none is, rows that share a mouse, "
        "patient or the like are asked about first."
    ),
    repair="None.",
    find=find,
)
