"""Placing the shapes so that none overlaps and each relation holds."""

from dataclasses import replace
from math import hypot
from random import Random

from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.practice.description import Description, Group
from proofplate.providers.practice.scene import RADII, Figure, lies, stands

Band = tuple[float, float]
Placed = dict[Group, list[Figure]]

WHOLE = (0.0, 1.0)
PLACES: dict[str | None, tuple[Band, Band]] = {
    None: (WHOLE, WHOLE),
    "left": ((0, 0.4), WHOLE),
    "right": ((0.6, 1), WHOLE),
    "top": (WHOLE, (0, 0.4)),
    "bottom": (WHOLE, (0.6, 1)),
    "centre": ((0.3, 0.7), (0.3, 0.7)),
}
GAP, MARGIN, CANDIDATES = 0.03, 0.045, 80


def arrange(
    plan: Description, seed: int, aspect: float, kept: Placed | None = None
) -> list[Figure]:
    """`plan` leaves nothing open. Those in `kept` stay where they are, if the plan allows it."""
    rng = Random(f"{seed} layout")
    placed = _place_all(plan, rng, aspect, 1, kept) if kept else None
    if placed and not _obeys(plan, placed):
        placed = None
    for attempt in range(60):
        placed = placed or _place_all(plan, rng, aspect, 0.9 ** (attempt // 4), {})
    if placed is None:
        message = "The practice provider cannot fit those shapes in those places."
        raise ProviderError(Problem.UNSUPPORTED, message)
    return [figure for figures in placed.values() for figure in figures]


def _place_all(
    plan: Description, rng: Random, aspect: float, scale: float, kept: Placed
) -> Placed | None:
    sides = (max(aspect, 1), max(1 / aspect, 1))
    placed: Placed = {group: list(kept.get(group, [])) for group in plan.groups}
    staying = [figure for figures in placed.values() for figure in figures]
    if any(_touch(a, b, sides, GAP / 3) for a in staying for b in staying if a is not b):
        return None
    for group in sorted(plan.groups, key=lambda group: -RADII[group.size or "medium"]):
        assert group.shape and group.colour and group.count  # noqa: PT018
        figure = Figure(group.shape, group.colour, 0, 0, RADII[group.size or "medium"] * scale)
        bands = _bands(plan, group)
        home = _home(plan, group, bands)
        if placed[group]:
            figure, home = placed[group][0], (placed[group][0].x, placed[group][0].y)
        edges = [(figure.radius + MARGIN) / side for side in sides]
        room = [
            (max(low + 0.02, edge), min(high - 0.02, 1 - edge))
            for (low, high), edge in zip(bands, edges, strict=True)
        ]
        if any(low > high for low, high in room):
            return None
        while len(placed[group]) < group.count:
            others = [other for figures in placed.values() for other in figures]
            spots = [(rng.uniform(*room[0]), rng.uniform(*room[1])) for _ in range(CANDIDATES)]
            spots.sort(key=lambda spot: hypot(spot[0] - home[0], spot[1] - home[1]))
            tries = (replace(figure, x=x, y=y) for x, y in spots)
            free = (one for one in tries if not any(_touch(one, b, sides, GAP) for b in others))
            if (chosen := next(free, None)) is None:
                return None
            placed[group].append(chosen)
    return placed


def _bands(plan: Description, group: Group) -> tuple[Band, Band]:
    across = _band(plan, group, before=("left of", "beside"), after="right of")
    down = _band(plan, group, before=("above",), after="below")
    wanted = PLACES[group.place]
    return (wanted[0] if across == WHOLE else across, wanted[1] if down == WHOLE else down)


def _band(plan: Description, group: Group, *, before: tuple[str, ...], after: str) -> Band:
    """The group's slice of one axis, among the groups that the prompt orders along it."""
    order = [(r.subject, r.other) for r in plan.relations if r.name in before]
    order += [(r.other, r.subject) for r in plan.relations if r.name == after]
    ranks = {member: 0 for pair in order for member in pair}
    if group not in ranks:
        return WHOLE
    # Bounded, since the relations may form a ring.
    for _ in range(len(ranks)):
        for first, second in order:
            ranks[second] = max(ranks[second], ranks[first] + 1)
    levels = sorted(set(ranks.values()))
    level = levels.index(ranks[group])
    return level / len(levels), (level + 1) / len(levels)


def _home(plan: Description, group: Group, bands: tuple[Band, Band]) -> tuple[float, float]:
    """The point that a group gathers round. Groups with the same room share its width."""
    sharing = [other for other in plan.groups if _bands(plan, other) == bands]
    (left, right), (top, bottom) = bands
    return left + (right - left) * (sharing.index(group) + 0.5) / len(sharing), (top + bottom) / 2


def _touch(a: Figure, b: Figure, sides: tuple[float, float], gap: float) -> bool:
    return (
        hypot((a.x - b.x) * sides[0], (a.y - b.y) * sides[1]) < 1.15 * (a.radius + b.radius) + gap
    )


def _obeys(plan: Description, placed: Placed) -> bool:
    related = all(stands(placed[r.subject], r.name, placed[r.other]) for r in plan.relations)
    return related and all(lies(placed[group], group.place) for group in placed if group.place)
