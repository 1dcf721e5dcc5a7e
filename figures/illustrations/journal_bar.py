"""The rule of journals that take no generative images, for any figure that holds one."""

from collections.abc import Sequence

from figures.geometry import Box
from figures.journals import Journal
from figures.qa.check import Finding, failed


def barred_images(journal: Journal, boxes: Sequence[Box]) -> list[Finding]:
    """`boxes` are the places of a figure's AI-generated pictures."""
    if not (boxes and journal.bars_generative_images):
        return []
    return [failed(f"{journal.title} does not publish AI-generated images.", boxes)]
