"""A journal's rule on generative images, for any figure that holds one."""

from collections.abc import Sequence

from figures.core.graphics.geometry import Box
from figures.core.qa.check import Finding, failed, warned
from figures.core.spec.journals import Journal


def barred_images(journal: Journal, boxes: Sequence[Box]) -> list[Finding]:
    """`boxes` are the places of a figure's AI-generated pictures."""
    title, terms = journal.title, journal.generative_terms
    if boxes and journal.bars_generative_images:
        return [failed(f"{title} does not publish AI-generated images. {terms}".strip(), boxes)]
    if boxes and terms:
        return [warned(f"{title} sets terms for an AI-generated image. {terms}", boxes)]
    return []
