"""Ways to make a function faulty. Each is called in its place, with the true one first."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from textwrap import dedent
from typing import Any

from figures.core.kinds.chart.layers import Layer

Faulty = Callable[..., Any]
PLOT = "chart.data.source:Source.plot"
"""Returns what a chart type has made of one frame."""
COMBINE = "stats.aggregates:combine"


def edited(old: str, new: str) -> Faulty:
    """Replaces a piece of the function's source, in memory."""

    def faulty(true: Faulty, *args: Any, **keywords: Any) -> Any:
        source, made = dedent(inspect.getsource(true)), dict[str, Faulty]()
        if old not in source:
            raise LookupError(f"{true.__qualname__} no longer has {old!r}")
        exec(source.replace(old, new), true.__globals__, made)
        return made[true.__name__](*args, **keywords)

    return faulty


def after(change: Callable[[Any], Any]) -> Faulty:
    """Changes what the function returns."""
    return lambda true, *args, **keywords: change(true(*args, **keywords))


def before(place: int, change: Callable[[Any], Any]) -> Faulty:
    """Changes one of its arguments."""

    def faulty(true: Faulty, *args: Any, **keywords: Any) -> Any:
        return true(*args[:place], change(args[place]), *args[place + 1 :], **keywords)

    return faulty


def changed(**changes: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Changes these fields of a dataclass."""
    return lambda old: replace(old, **{key: f(getattr(old, key)) for key, f in changes.items()})


def in_layers(role: str, change: Callable[[Layer], Layer | None]) -> Faulty:
    """Changes or drops the layers of one role, as a chart type returns them."""

    def each(layers: list[Layer]) -> list[Layer]:
        return list(filter(None, (change(x) if x.role == role else x for x in layers)))

    return after(lambda plot: plot.with_frames(changed(layers=each)))


def reverse(things: Any) -> Any:
    return things[::-1]


def times(factor: Any) -> Callable[[Any], Any]:
    return lambda values: values * factor


def first_part(change: Callable[[Any], Any]) -> Faulty:
    return after(lambda parts: (change(parts[0]), *parts[1:]))


def in_frames(**changes: Callable[[Any], Any]) -> Faulty:
    """Changes these fields of each frame of the plot that is returned."""
    return after(lambda plot: plot.with_frames(changed(**changes)))


def left_out(role: str) -> Faulty:
    return in_layers(role, lambda _: None)
