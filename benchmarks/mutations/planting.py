"""Swaps a function of the drawing code for a faulty one, draws, and asks the gate."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any, Literal
from unittest.mock import patch

from benchmarks.mutations.figures import Figure
from figures.core.graphics.page import page_for
from figures.core.pipeline import prepare
from figures.core.qa import gate


@dataclass(frozen=True)
class Fault:
    name: str
    figure: Figure
    target: str
    """A function or a method as `module:name`, under `figures.core` or its `kinds`."""
    faulty: Callable[..., Any]
    """Is called in its place, with the true function before the arguments."""
    check: str = "data_fidelity"
    """The hard check that must fail. It is named so that no chance overlap counts as a catch."""


@dataclass(frozen=True)
class Trial:
    outcome: Literal["caught", "ESCAPED", "INVALID"]
    """Invalid if the fault crashes or changes nothing, or the figure does not pass without it."""
    message: str


def try_fault(fault: Fault) -> Trial:
    try:
        sound_svg, sound = _sound(fault.figure)
        with _planted(fault):
            svg, report = _draw_and_check(fault.figure)
    except Exception as error:
        return Trial("INVALID", repr(error))
    if sound.verdict != "pass":
        amiss = (x.message for x in sound.results if x.status in {"fail", "unchecked"})
        return Trial("INVALID", f"Without the fault: {' '.join(amiss)}")
    if svg == sound_svg:
        return Trial("INVALID", "The fault does not change the SVG.")
    (result,) = (each for each in report.results if each.id == fault.check)
    is_caught = (report.verdict, result.severity, result.status) == ("fail", "hard", "fail")
    return Trial("caught" if is_caught else "ESCAPED", result.message)


def _draw_and_check(figure: Figure) -> tuple[bytes, gate.Report]:
    prepared = prepare(figure.request(), {})[1]
    subject = prepared.draw(prepared.spec, page_for(prepared.spec)).subject
    return subject.files.svg, gate.inspect(subject)


_sound = cache(_draw_and_check)


def _planted(fault: Fault) -> ExitStack:
    """Wherever the function was imported, so that a check which shared it would share the fault."""
    module, path = fault.target.split(":")
    owner, _, name = path.rpartition(".")
    package = "figures.core.kinds" if module.startswith(("chart.", "map.")) else "figures.core"
    home = resolve_name(f"{package}.{module}:{owner}")
    true = getattr(home, name)

    def faulty(*args: Any, **keywords: Any) -> Any:
        return fault.faulty(true, *args, **keywords)

    modules = [each for key, each in sys.modules.items() if key.startswith("figures.")]
    stack = ExitStack()
    for holder in [home] if owner else [x for x in modules if vars(x).get(name) is true]:
        stack.enter_context(patch.object(holder, name, faulty))
    return stack
