"""Reading a scene from a picture's pixels, and from nothing else."""

from dataclasses import dataclass
from functools import cache
from io import BytesIO

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage

from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.pictures import Picture
from proofplate.providers.practice import words
from proofplate.providers.practice.canvas import GROUNDS, INKS, silhouette, stage_of
from proofplate.providers.practice.scene import Figure, Scene

TOLERANCE = 11
LONGEST_SIDE = 768
GRID = 48
# The overlap with the nearest known outline, under which a patch is not a clean shape.
CLEAN = 0.8


@dataclass(frozen=True)
class Sight:
    scene: Scene
    clarity: float
    """How well the worst patch fits its outline, from 0 to 1."""


def see(picture: Picture) -> Sight:
    with Image.open(BytesIO(picture.content)) as opened:
        image = opened.convert("RGB").crop((0, 0, *stage_of(opened.size)))
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    channels = [np.asarray(channel) for channel in image.split()]

    def near(colour: tuple[int, int, int]) -> NDArray[np.bool_]:
        red, green, blue = (
            (channel >= max(level - TOLERANCE, 0)) & (channel <= min(level + TOLERANCE, 255))
            for channel, level in zip(channels, colour, strict=True)
        )
        return red & green & blue

    inks = {name: near(colour) for name, colour in INKS.items()}
    shares = {name: near(colour).mean() for name, colour in GROUNDS.items()}
    background = max(shares, key=lambda name: shares[name])
    inked = sum(mask.mean() for mask in inks.values())
    if shares[background] < 0.3 or shares[background] + inked < 0.75:
        message = "The practice provider can read only its own pictures of coloured shapes."
        raise ProviderError(Problem.UNSUPPORTED, message)
    found = [patch for name, mask in inks.items() if mask.any() for patch in _patches(mask, name)]
    figures = sorted((figure for figure, _ in found), key=lambda figure: (figure.x, figure.y))
    return Sight(Scene(background, tuple(figures)), min((fit for _, fit in found), default=1.0))


def _patches(mask: NDArray[np.bool_], colour: str) -> list[tuple[Figure, float]]:
    height, width = mask.shape
    labels, _ = ndimage.label(mask)
    patches = []
    for label, (rows, columns) in enumerate(ndimage.find_objects(labels), start=1):
        patch = labels[rows, columns] == label
        # The blend along an edge can pass through another ink, in specks and hairlines.
        if patch.sum() < 16 or not ndimage.binary_erosion(patch).any():
            continue
        grid = _on_grid(Image.fromarray(patch))
        fits = {shape: _overlap(grid, _template(shape)) for shape in words.SHAPES}
        shape = max(fits, key=lambda name: fits[name])
        x, y = (columns.start + columns.stop) / 2 / width, (rows.start + rows.stop) / 2 / height
        # The blended rim is not in the patch.
        radius = (max(patch.shape) + 1) / 2 / min(width, height)
        patches.append((Figure(shape, colour, x, y, radius), fits[shape]))
    return patches


def _on_grid(patch: Image.Image) -> NDArray[np.float64]:
    tight = patch.convert("L").crop(patch.getbbox())
    return np.asarray(tight.resize((GRID, GRID), Image.Resampling.BILINEAR), dtype=np.float64)


@cache
def _template(shape: str) -> NDArray[np.float64]:
    return _on_grid(silhouette(shape, 96).point(lambda level: 255 * (level > 240)))


def _overlap(a: NDArray[np.float64], b: NDArray[np.float64]) -> float:
    return float(np.minimum(a, b).sum() / np.maximum(a, b).sum())
