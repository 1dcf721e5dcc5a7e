"""Runs every check and weighs the findings into a verdict."""

import logging
import pkgutil
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from figures.core.graphics.geometry import POINTS_PER_MM, Box
from figures.core.qa import checks
from figures.core.qa.check import Check, Finding
from figures.core.qa.subject import Subject
from figures.core.spec.normalised import Patch
from figures.core.spec.request import QaOptions
from figures.core.spec.response import BoxMm, CheckResult, Verdict

logger = logging.getLogger(__name__)

WEIGHTS = {"hard": 3, "soft": 1}
MAX_BOXES = 50
KINDS = "figures.core.kinds"


@dataclass(frozen=True)
class Report:
    verdict: Verdict
    score: float | None
    results: list[CheckResult]
    repairs: dict[str, Patch]
    """By check, for the findings that stand between the figure and a pass."""

    @property
    def hard_failures(self) -> int:
        return sum(r.severity == "hard" and r.status == "fail" for r in self.results)


NOT_RUN = Report("not_run", None, [], {})


@cache
def checks_in(kind: str | None) -> list[Check]:
    """Those of one kind of figure alone, or with None those of every figure."""
    package = import_module(f"{KINDS}.{kind}.checks") if kind else checks
    names = (each.name for each in pkgutil.iter_modules(package.__path__) if not each.ispkg)
    found = [import_module(f"{package.__name__}.{name}").CHECK for name in names]
    return sorted(found, key=_hard_ones_first)


def kinds() -> list[str]:
    return [each.name for each in pkgutil.iter_modules(import_module(KINDS).__path__) if each.ispkg]


def checks_for(kind: str) -> list[Check]:
    by_id = {check.id: check for check in [*checks_in(None), *checks_in(kind)]}
    return sorted(by_id.values(), key=_hard_ones_first)


def all_checks() -> list[Check]:
    """One check for each id. Where kinds of figure differ, the common one or else the chart's."""
    found = [check for kind in reversed([None, "chart", *kinds()]) for check in checks_in(kind)]
    return sorted({check.id: check for check in found}.values(), key=_hard_ones_first)


def check_named(check_id: str, kind: str = "chart") -> Check | None:
    """As that kind of figure makes it, or else as another does, which a panel may be."""
    return next((each for each in [*checks_in(kind), *all_checks()] if each.id == check_id), None)


def _hard_ones_first(check: Check) -> tuple[str, str]:
    return check.severity, check.id


def inspect(subject: Subject) -> Report:
    findings = {
        check: _run(check, subject) for check in subject.checks() or checks_for(subject.kind)
    }
    return weigh(findings, subject.spec.qa, subject.scene.page)


def weigh(findings: dict[Check, Finding], options: QaOptions, page: Box) -> Report:
    def weight(*statuses: str) -> int:
        return sum(WEIGHTS[c.severity] for c, f in findings.items() if f.status in statuses)

    applicable = weight("pass", "warn", "fail", "unchecked")
    hard = {finding.status for check, finding in findings.items() if check.severity == "hard"}
    # What could not be checked earns nothing, but it is no ground to call the figure a failure.
    too_low = weight("pass", "unchecked") / applicable < options.min_score
    warnings_block = too_low or (options.fail_on_warnings and weight("warn") > 0)
    score = weight("pass") / applicable

    verdict: Verdict = "pass"
    if "fail" in hard or warnings_block:
        verdict = "fail"
    elif "unchecked" in hard or score < options.min_score:
        verdict = "incomplete"
    repairs_warnings = options.fail_on_warnings or (too_low and "fail" not in hard)
    repairs = {
        check.id: finding.repair
        for check, finding in findings.items()
        if finding.repair and (finding.status == "fail" or repairs_warnings)
    }
    results = [_result(check, finding, page) for check, finding in findings.items()]
    return Report(verdict, round(score, 4), results, repairs)


def _run(check: Check, subject: Subject) -> Finding:
    unread = subject.scene.unread
    try:
        finding = check.find(subject)
    except Exception:
        # One broken check must cost neither the figure nor the other checks' findings.
        logger.exception("The check %s broke", check.id)
        return Finding("unchecked", "This check could not be made, because of a fault of ours.")
    if unread and finding.status == "pass":
        return Finding("unchecked", f"Part of the SVG could not be read: {', '.join(unread)}.")
    return finding


def _result(check: Check, finding: Finding, page: Box) -> CheckResult:
    boxes = []
    for box in dict.fromkeys(finding.boxes[:MAX_BOXES]):
        box = box.clamped(page)
        x, y, width, height = (
            round(side / POINTS_PER_MM, 2) for side in (box.left, box.top, box.width, box.height)
        )
        boxes.append(BoxMm(x=x, y=y, width=width, height=height))
    return CheckResult(
        id=check.id,
        severity=check.severity,
        status=finding.status,
        message=finding.message,
        boxes=boxes,
    )
