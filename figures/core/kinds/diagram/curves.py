"""An edge's line, as an array of cubic Bézier segments: segment, control point, coordinate."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from matplotlib.path import Path

from figures.core.arrays import Floats, Mask

Curve = Floats
Region = Callable[[Floats], Mask]
"""Says which of some points lie within it."""
Point = tuple[float, float]

_THIRDS = np.linspace(0, 1, 4)[:, None]
_STEPS = np.linspace(0, 1, 33)
_FINE = np.linspace(0, 1, 1025)


def through(corners: list[Point]) -> Curve:
    """Straight from each corner to the next."""
    return np.array([a + (b - a) * _THIRDS for a, b in pairwise(np.array(corners, dtype=float))])


def backwards(curve: Curve) -> Curve:
    return curve[::-1, ::-1]


def along(segment: Floats, shares: Floats) -> Floats:
    t, s = shares, 1 - shares
    points: Floats = np.array([s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t]).T @ segment
    return points


def sampled(curve: Curve, step: float) -> Floats:
    """Points from end to end, about `step` apart."""
    lengths = np.hypot(*np.diff(curve, axis=1).T).sum(axis=0)
    counts = np.minimum(lengths // step + 2, 2000).astype(int).tolist()
    parts = [along(each, np.arange(n) / n) for each, n in zip(curve, counts, strict=True)]
    return np.concatenate([*parts, curve[-1, 3:]])


def leaving(curve: Curve, region: Region) -> Curve:
    """What is left of a curve from where it first leaves the region; all of it if it never does."""
    for place, segment in enumerate(curve):
        low, high = 0.0, 1.0
        for _ in range(2):
            shares = low + (high - low) * _STEPS
            is_inside = region(along(segment, shares))
            if is_inside.all():
                break
            first = int(is_inside.argmin())
            low, high = shares[max(first - 1, 0)], shares[first]
        else:
            return np.concatenate([[_from(segment, high)], curve[place + 1 :]])
    return curve


def avoiding(curve: Curve, region: Region) -> list[Curve]:
    """The pieces before and after the region; the whole, unless it passes through."""
    hits = [place for place, segment in enumerate(curve) if region(along(segment, _FINE)).any()]
    if not hits or region(curve[[0, -1], [0, 3]]).any():
        return [curve]
    first, last = curve[hits[0]], curve[hits[-1]]
    enters = _FINE[region(along(first, _FINE))][0]
    leaves = _FINE[region(along(last, _FINE))][-1]
    return [
        np.concatenate([curve[: hits[0]], [_from(first[::-1], 1 - enters)[::-1]]]),
        np.concatenate([[_from(last, leaves)], curve[hits[-1] + 1 :]]),
    ]


def _from(segment: Floats, share: float) -> Floats:
    """De Casteljau's construction."""
    rest = [segment[-1]]
    for _ in range(3):
        segment = segment[:-1] + (segment[1:] - segment[:-1]) * share
        rest.insert(0, segment[-1])
    return np.array(rest)


def as_path(pieces: list[Curve]) -> Path:
    vertices, codes = [], []
    for piece in pieces:
        vertices.append(piece[0][0].tolist())
        codes.append(Path.MOVETO)
        for segment in piece.tolist():
            is_straight = _is_straight(segment)
            vertices += segment[3:] if is_straight else segment[1:]
            codes += [Path.LINETO] if is_straight else [Path.CURVE4] * 3
    return Path(vertices, codes)


def _is_straight(segment: list[list[float]]) -> bool:
    (ax, ay), *controls, (bx, by) = segment
    slack = 0.02 * (abs(bx - ax) + abs(by - ay))
    return all(abs((bx - ax) * (y - ay) - (by - ay) * (x - ax)) <= slack for x, y in controls)


def flattened(path: Path) -> list[Floats]:
    """Each subpath as the corners of a line that follows it closely."""
    vertices = np.asarray(path.vertices, dtype=float)
    codes = np.asarray(path.codes).tolist()
    pieces: list[list[Floats]] = []
    at = 0
    while at < len(codes):
        if codes[at] == Path.MOVETO:
            pieces.append([])
        if codes[at] == Path.CURVE4:
            pieces[-1].append(along(vertices[at - 1 : at + 3], _STEPS[2::2]))
        else:
            pieces[-1].append(
                pieces[-1][0] if codes[at] == Path.CLOSEPOLY else vertices[at : at + 1]
            )
        at += 3 if codes[at] == Path.CURVE4 else 1
    return [np.concatenate(piece) for piece in pieces]
