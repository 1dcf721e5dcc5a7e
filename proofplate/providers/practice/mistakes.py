"""The painter's seeded mistakes, and its choices where the prompt leaves one."""

from copy import deepcopy
from dataclasses import replace
from random import Random

from proofplate.providers.practice import words
from proofplate.providers.practice.description import Description, Group
from proofplate.providers.practice.scene import OPPOSITES

COLOUR_RATE, PLACE_RATE, INTRUDER_RATE = 0.15, 0.25, 0.2
# A mistake is this much as likely once the prompt spells the thing out.
SPELLED_OUT = 0.15


def count_rate(count: int) -> float:
    return min(0.08 * count, 0.6)


def misread(asked: Description, seed: int, care: float = 1) -> tuple[Description, list[str]]:
    """What the painter will really paint, and the kinds of mistake in it."""
    plan, mistakes = deepcopy(asked), []

    def slips(kind: str, index: object, rate: float, spelled_out: bool) -> Random | None:
        # Seeded for each chance, so that firmer wording never brings a new mistake at one seed.
        rng = Random(f"{seed} {kind} {index}")
        if rng.random() >= rate * (SPELLED_OUT if spelled_out else 1) / care:
            return None
        mistakes.append(kind)
        return rng

    for index, group in enumerate(plan.groups):
        firm = group.spelled_out
        if group.count and (rng := slips("count", index, count_rate(group.count), "count" in firm)):
            group.count += 1 if group.count == 1 else rng.choice([-1, 1])
        if group.colour and (rng := slips("colour", index, COLOUR_RATE, "colour" in firm)):
            group.colour = rng.choice(_free_colours(asked, group, but=group.colour))
        if group.place and slips("place", index, PLACE_RATE, "place" in firm):
            group.place = OPPOSITES[group.place]
    for index, relation in enumerate(plan.relations):
        if slips("place", f"relation {index}", PLACE_RATE, relation.spelled_out):
            relation.name = OPPOSITES[relation.name]
    for index, group in enumerate(plan.excluded):
        if slips("count", f"excluded {index}", INTRUDER_RATE, "count" in group.spelled_out):
            plan.groups.append(replace(group, count=1))
    return plan, mistakes


def fill_in(plan: Description, seed: int) -> None:
    """Choose each shape, count and colour that is still open."""
    rng = Random(f"{seed} choices")
    for group in plan.groups:
        taken = {other.shape for other in [*plan.groups, *plan.excluded]}
        shapes = [shape for shape in words.SHAPES if shape not in taken]
        group.shape = group.shape or rng.choice(shapes or words.SHAPES)
        group.count = group.count or rng.randint(2, 4)
        group.colour = group.colour or rng.choice(_free_colours(plan, group))


def _free_colours(description: Description, group: Group, but: str = "") -> list[str]:
    """Those that would not be taken for another group, or for something excluded."""
    others = [*description.groups, *description.excluded]
    taken = {other.colour for other in others if other.shape in (None, group.shape)}
    colours = [colour for colour in words.VIVID if colour != but]
    return [colour for colour in colours if colour not in taken] or colours
