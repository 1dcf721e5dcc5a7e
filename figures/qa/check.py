"""What a check is, what it is given, and what it finds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from figures.charts.plot import Plot
from figures.export.files import Files
from figures.geometry import Box
from figures.page import Page
from figures.scene.model import Element, Scene
from figures.scene.svg_reader import read_svg
from figures.spec.normalised import Patch, Spec
from figures.spec.response import Severity, Status


@dataclass(frozen=True)
class Subject:
    """A delivered figure, and what it was meant to be."""

    files: Files
    spec: Spec
    plot: Plot
    page: Page

    @cached_property
    def scene(self) -> Scene:
        return read_svg(self.files.svg)

    @cached_property
    def marks(self) -> list[Element]:
        """The elements that show data."""
        roles = {layer.role for layer in self.plot.layers} - {"point-label", "reference"}
        return [element for element in self.scene.elements if element.role in roles]


@dataclass(frozen=True)
class Finding:
    status: Status
    message: str
    boxes: Sequence[Box] = ()
    repair: Patch = field(default_factory=dict)
    """The change of presentation that should mend it; empty if there is none."""


@dataclass(frozen=True)
class Check:
    id: str
    severity: Severity
    title: str
    explanation: str
    repair: str
    """What a repair does, for the manual."""
    find: Callable[[Subject], Finding]


def gettext_noop(text: str) -> str:
    """Marks text for `makemessages` without importing Django; the pages translate it."""
    return text


def passed(message: str) -> Finding:
    return Finding("pass", message)


def not_applicable(message: str) -> Finding:
    return Finding("not_applicable", message)


def failed(message: str, boxes: Sequence[Box] = (), repair: Patch | None = None) -> Finding:
    return Finding("fail", message, boxes, repair or {})


def warned(message: str, boxes: Sequence[Box] = (), repair: Patch | None = None) -> Finding:
    return Finding("warn", message, boxes, repair or {})


def combined(findings: Iterable[Finding], otherwise: Finding) -> Finding:
    """One finding that says them all, with the status of the worst."""
    order: list[Status] = ["fail", "unchecked", "warn"]
    found = sorted(findings, key=lambda finding: order.index(finding.status))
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
    unique = [text if len(text) <= 60 else text[:59] + "…" for text in dict.fromkeys(texts)]
    more = f" and {len(unique) - most} more" if len(unique) > most else ""
    return ", ".join(f"“{text}”" for text in unique[:most]) + more
