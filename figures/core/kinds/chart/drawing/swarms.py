"""Moves markers that would overlap sideways, each as little as it can."""

import math

import numpy as np

from figures.core.arrays import Floats


def swarmed(places: Floats, across: int, room: float, diameter: float) -> Floats:
    """Only the dimension `across` changes. A swarm that is wider than `room` is squeezed."""
    places = places.copy()
    slots, heights = places[:, across].copy(), places[:, 1 - across]
    for slot in np.unique(slots):
        rows = np.flatnonzero(slots == slot)
        rows = rows[np.argsort(heights[rows], kind="stable")]
        offsets = np.array(_offsets((heights[rows] / diameter).tolist())) * diameter
        places[rows, across] += offsets * min(1, room / (np.ptp(offsets) or room))
    return places


def _offsets(heights: list[float]) -> list[float]:
    """For rising heights, all in diameters. Each run of markers that touch is centred."""
    done: list[float] = []
    run: list[tuple[float, float]] = []
    for height in heights:
        near = [(x, math.sqrt(1 - (height - y) ** 2)) for x, y in run if height - y < 1]
        if not near:
            done, run = done + _centred(run), []
        spots = sorted([0, *(x + side * gap for x, gap in near for side in (-1, 1))], key=abs)
        free = (spot for spot in spots if all(abs(spot - x) >= gap - 1e-9 for x, gap in near))
        run.append((next(free), height))
    return done + _centred(run)


def _centred(run: list[tuple[float, float]]) -> list[float]:
    offsets = [x for x, _ in run]
    middle = (min(offsets, default=0) + max(offsets, default=0)) / 2
    return [x - middle for x in offsets]
