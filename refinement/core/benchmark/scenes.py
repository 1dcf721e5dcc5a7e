"""Prompts for the practice painter, made from a seed."""

from random import Random

from proofplate.providers.practice.words import NUMERALS, SHAPES, VIVID

RELATIONS = ("left of", "right of", "above", "below")


def practice_prompts(count: int, seed: int) -> list[str]:
    """One to three groups of shapes. Most have a relation, and a quarter an exclusion."""
    return [_prompt(Random(f"scene {seed} {index}")) for index in range(count)]


def _prompt(rng: Random) -> str:
    unwanted, *shapes = rng.sample(SHAPES, 1 + rng.choice([1, 2, 2, 2, 3, 3]))
    colours = rng.sample(VIVID, len(shapes))
    prompt, *others = map(_group, shapes, colours, [rng.randint(1, 4) for _ in shapes])
    for index, group in enumerate(others):
        related = index == 0 and rng.random() < 0.75
        prompt += f" {rng.choice(RELATIONS) if related else 'and'} {group}"
    return f"{prompt}, no {unwanted}s" if rng.random() < 0.25 else prompt


def _group(shape: str, colour: str, count: int) -> str:
    if count > 1:
        return f"{NUMERALS[count]} {colour} {shape}s"
    return f"{'an' if colour[0] in 'aeiou' else 'a'} {colour} {shape}"
