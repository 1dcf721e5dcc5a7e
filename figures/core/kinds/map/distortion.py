"""How distance and direction vary over a map, and so whether one bar or arrow can state them."""

from dataclasses import dataclass

import numpy as np

from figures.core.arrays import Floats
from figures.core.graphics.geometry import Box
from figures.core.kinds.map.projections import EARTH, Projection
from figures.core.kinds.map.sphere import lattice

SCALE_TOLERANCE = 0.02
MOST_STRETCH = 1.35
MOST_MERCATOR_STRETCH = 2
"""Its scale is the same in all directions and along a parallel, which the bar then names."""
MOST_TURN = 100
"""Degrees between north at one side of a map and at the other."""


@dataclass(frozen=True)
class Distortion:
    stretch: float
    """The largest scale over the smallest."""
    no_scale_bar: str | None
    """Why a scale bar would be false, if it would."""
    no_north_arrow: str | None


def distortion_of(projection: Projection, window: Box) -> Distortion:
    # The very edge of the world is left out, since a pole there is stretched without limit.
    inner = window.padded(-min(window.width, window.height) / 30)
    points, step = lattice(*inner.edges, 15), max(window.width, window.height) / 1000
    here = projection.inverse(points)
    steps = [projection.inverse(points + way) for way in ((step, 0), (0, -step))]
    (_, across), (bearings, up) = (measured(here, there) for there in steps)
    lengths = np.concatenate([across, up])
    lengths, bearings = lengths[lengths > 0], bearings[np.isfinite(bearings)]
    stretch = float(lengths.max() / lengths.min()) if len(lengths) else 1
    turn = float(np.ptp(bearings)) if len(bearings) else 0

    poles = np.array([(projection.lon, -90), (projection.lon, 90)])
    has_pole = abs(projection.lat) > 0 and bool(
        (window.holds(projection.forward(poles)) & projection.shows(poles)).any()
    )
    most = MOST_MERCATOR_STRETCH if projection.name == "mercator" else MOST_STRETCH
    amount = f"{stretch - 1:.0%}" if stretch < 2 else f"a factor of {stretch:.1f}"
    no_bar = no_arrow = None
    if stretch > (1 + SCALE_TOLERANCE / 2 if has_pole else most):
        no_bar = f"the scale varies by {amount} across the map"
    if has_pole:
        no_arrow = "a pole is on the map, so north lies a different way at every place"
    elif turn > MOST_TURN or (turn > 1 and window.width > 2e7) or (turn > 30 and no_bar):
        no_arrow = f"north turns by {turn:.0f}° across the map"
    return Distortion(stretch, no_bar, no_arrow)


def measured(starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """The bearing in degrees and the metres on the ground, from each start to its end."""
    bearings, _, metres = EARTH.inv(starts[:, 0], starts[:, 1], ends[:, 0], ends[:, 1])
    return np.asarray(bearings), np.asarray(metres)
