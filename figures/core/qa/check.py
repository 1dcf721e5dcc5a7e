"""What a check is, and what it finds."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from figures.core.spec.normalised import Patch
from figures.core.spec.response import Severity, Status
from proofplate.wording import quoted_list, truncated

if TYPE_CHECKING:
    from figures.core.graphics.geometry import Box  # which would load matplotlib


@dataclass(frozen=True)
class Finding:
    status: Status
    message: str
    boxes: Sequence["Box"] = ()
    repair: Patch = field(default_factory=dict)
    """The change of presentation that should mend it; empty if there is none."""


@dataclass(frozen=True)
class Check:
    id: str
    severity: Severity
    title: str
    rule: str
    """What must hold. Its numbers are `{names}` from `limits`, so that it can be translated."""
    repair: str
    """What a repair does, for the manual."""
    find: Callable[[Any], Finding]
    """Given the Subject of the kind of figure that the check is for."""
    addition: str = ""
    """What one kind of figure adds to a common check's rule."""
    limits: Mapping[str, object] = field(default_factory=dict, compare=False)

    @property
    def explanation(self) -> str:
        return self.explained(str)

    def explained(self, translate: Callable[[str], str]) -> str:
        parts = filter(None, (self.rule, self.addition))
        return " ".join(map(translate, parts)).format_map(self.limits)


def gettext_noop(text: str) -> str:
    """Marks text for `makemessages` without importing Django; the pages translate it."""
    return text


def passed(message: str) -> Finding:
    return Finding("pass", message)


def not_applicable(message: str) -> Finding:
    return Finding("not_applicable", message)


def failed(message: str, boxes: Sequence["Box"] = (), repair: Patch | None = None) -> Finding:
    return Finding("fail", message, boxes, repair or {})


def warned(message: str, boxes: Sequence["Box"] = (), repair: Patch | None = None) -> Finding:
    return Finding("warn", message, boxes, repair or {})


def combined(findings: Iterable[Finding], otherwise: Finding) -> Finding:
    """One finding that says all that is amiss, with the status of the worst."""
    order: list[Status] = ["fail", "unchecked", "warn"]
    amiss = (finding for finding in findings if finding.status in order)
    found = sorted(amiss, key=lambda finding: order.index(finding.status))
    if not found:
        return otherwise
    messages = list(dict.fromkeys(finding.message for finding in found))
    more = f" And {len(messages) - 4} more." if len(messages) > 4 else ""
    return Finding(
        found[0].status,
        " ".join(messages[:4]) + more,
        [box for finding in found for box in finding.boxes],
        {path: value for finding in reversed(found) for path, value in finding.repair.items()},
    )


def quoted(texts: Iterable[str], most: int = 4) -> str:
    """“a”, “b” and 3 more."""
    return quoted_list(dict.fromkeys(texts), most, lambda text: f"“{truncated(text, 60)}”")


class Unreadable(Exception):
    def __init__(self, message: str, boxes: list["Box"]) -> None:
        super().__init__(message)
        self.boxes = boxes
