"""Each shape's outline, centred on its box, whose longer side runs from -1 to 1."""

from functools import cache
from math import cos, pi, radians, sin

Point = tuple[float, float]


@cache
def outline(shape: str) -> list[Point]:
    xs, ys = zip(*_points(shape), strict=True)
    middle_x, middle_y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    reach = max(max(xs) - middle_x, max(ys) - middle_y)
    return [((x - middle_x) / reach, (y - middle_y) / reach) for x, y in zip(xs, ys, strict=True)]


def _points(shape: str) -> list[Point]:
    match shape:
        case "square":
            return _softened([(-1, -1), (1, -1), (1, 1), (-1, 1)])
        case "diamond":
            return _softened([(0, -1), (0.74, 0), (0, 1), (-0.74, 0)])
        case "triangle":
            return _softened(_ring([1] * 3))
        case "hexagon":
            return _softened(_ring([1] * 6))
        case "star":
            return _softened(_ring([1, 0.48] * 5))
        case "heart":
            return [_on_a_heart(2 * pi * step / 120) for step in range(120)]
        case "moon":
            outer = [(cos(radians(a)), sin(radians(a))) for a in range(50, 311, 4)]
            bite = range(270, 89, -4)
            return outer + [(0.643 + 0.82 * cos(radians(a)), 0.766 * sin(radians(a))) for a in bite]
    return _ring([1] * 120)


def _ring(radii: list[float]) -> list[Point]:
    turn = 2 * pi / len(radii)
    return [(r * sin(turn * index), -r * cos(turn * index)) for index, r in enumerate(radii)]


def _on_a_heart(t: float) -> Point:
    return 16 * sin(t) ** 3, -(13 * cos(t) - 5 * cos(2 * t) - 2 * cos(3 * t) - cos(4 * t))


def _softened(corners: list[Point], share: float = 0.1) -> list[Point]:
    """Each corner becomes a short curve."""
    points = []
    for index, (x, y) in enumerate(corners):
        (ax, ay), (bx, by) = corners[index - 1], corners[(index + 1) % len(corners)]
        for t in (step / 6 for step in range(7)):
            back, on = share * (1 - t) ** 2, share * t**2
            points.append(
                (x + back * (ax - x) + on * (bx - x), y + back * (ay - y) + on * (by - y))
            )
    return points
