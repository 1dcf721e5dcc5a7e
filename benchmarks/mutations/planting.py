"""Swaps a function of the drawing code for a faulty one, draws, and asks `data_fidelity`."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any, Literal
from unittest.mock import patch

from benchmarks.mutations.figures import request_for
from figures.core.graphics.page import page_for
from figures.core.pipeline import prepare
from figures.core.qa.check import Finding
from figures.core.qa.gate import checks_for


@dataclass(frozen=True)
class Fault:
    name: str
    figure: str
    target: str
    """A function or a method under `figures.core`, as `module:name`."""
    faulty: Callable[..., Any]
    """Is called in its place, with the true function before the arguments."""


@dataclass(frozen=True)
class Trial:
    outcome: Literal["caught", "ESCAPED", "INVALID"]
    """A trial is invalid if the fault changes nothing, or the figure fails without it."""
    message: str


def try_fault(fault: Fault) -> Trial:
    sound_svg, sound = _sound(fault.figure)
    if sound.status != "pass":
        return Trial("INVALID", f"Without the fault: {sound.message}")
    with _planted(fault):
        svg, finding = _draw_and_check(fault.figure)
    if svg == sound_svg:
        return Trial("INVALID", "The fault does not change the SVG.")
    return Trial("caught" if finding.status == "fail" else "ESCAPED", finding.message)


def _draw_and_check(figure: str) -> tuple[bytes, Finding]:
    prepared = prepare(request_for(figure), {})[1]
    subject = prepared.draw(prepared.spec, page_for(prepared.spec)).subject
    (check,) = (each for each in checks_for(subject.kind) if each.id == "data_fidelity")
    return subject.files.svg, check.find(subject)


_sound = cache(_draw_and_check)


def _planted(fault: Fault) -> ExitStack:
    """Wherever the function was imported, so that a check which shared it would share the fault."""
    module, path = fault.target.split(":")
    owner, _, name = path.rpartition(".")
    home = resolve_name(f"figures.core.{module}:{owner}")
    true = getattr(home, name)

    def faulty(*args: Any, **keywords: Any) -> Any:
        return fault.faulty(true, *args, **keywords)

    modules = [each for key, each in sys.modules.items() if key.startswith("figures.")]
    stack = ExitStack()
    for holder in [home] if owner else [x for x in modules if vars(x).get(name) is true]:
        stack.enter_context(patch.object(holder, name, faulty))
    return stack
