"""What the gate is given: a delivered figure, and what it was meant to be."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from figures.core.captions.shown import Shown
from figures.core.evidence import Evidence
from figures.core.graphics.export.files import Files
from figures.core.graphics.geometry import POINTS_PER_MM
from figures.core.graphics.page import Page
from figures.core.graphics.text.prose import Draft
from figures.core.qa.check import Check
from figures.core.scene.model import Element, Scene
from figures.core.scene.svg_reader import read_svg
from figures.core.spec.normalised import Patch, Spec


@dataclass(frozen=True)
class Subject:
    """Each kind of figure extends this with what it drew from, and answers the common checks."""

    kind: ClassVar[str]
    """Its package in `figures.core.kinds`."""

    files: Files
    spec: Spec
    page: Page
    evidence: Evidence = field(default_factory=Evidence, kw_only=True, compare=False)
    """Its statistics and caveats. The pipeline fills it in; a panel has its own."""

    @cached_property
    def scene(self) -> Scene:
        return read_svg(self.files.svg)

    @cached_property
    def marks(self) -> list[Element]:
        """The elements that show data."""
        return []

    @property
    def labels(self) -> dict[str, tuple[str, str]]:
        """The field and markup of each title and label, by role. Other text is the user's data."""
        return {}

    @property
    def meant_texts(self) -> list[str]:
        """The markup of all that the figure should say."""
        return [text for _, text in self.labels.values()]

    @property
    def units(self) -> list[str]:
        return []

    @property
    def choices(self) -> Patch:
        """What was settled only while drawing, for the sidecar's spec."""
        return {}

    @property
    def legend_repair(self) -> Patch | None:
        """The repair that shows its legend, if it can have one."""
        return None

    @property
    def caption_labels(self) -> list[str]:
        """The markup of the words that say what it is of."""
        return [*(text for _, text in self.labels.values()), *self.units]

    @property
    def lettered(self) -> Sequence[tuple[str, "Subject"]]:
        """Its panels with their letters, or else itself with none."""
        return [("", self)]

    def draft(self) -> Draft:
        """Its caption and alt text, as if nobody had worded them."""
        return Draft("")

    def shown(self, most: int | None = None) -> list[Shown]:
        """Its values, if there are no more than `most`, for a caption to be checked against."""
        return []

    def checks(self) -> list[Check] | None:
        """Its own list of checks, if those of its kind will not do."""
        return None

    def respelled(self, corrections: dict[str, str]) -> Patch:
        """The repair that replaces each of these words in the titles and labels."""
        mended = {field: (text, respell(text, corrections)) for field, text in self.labels.values()}
        return {field: after for field, (before, after) in mended.items() if after != before}

    def more_room(self, crowded: Sequence[Element]) -> Patch:
        """The mildest change that gives these elements more room; the width is never changed."""
        page, patch = self.page, Patch()
        if page.font_size > page.journal.text_pt[0]:
            patch["look.fontSize"] = max(page.font_size - 1, page.journal.text_pt[0])
        if page.height is None and self.scene.page.height < page.max_height - POINTS_PER_MM:
            patch["look.stretch"] = math.ceil(self.spec.look.stretch * 14) / 10
        return patch


def whole_word(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])")


def respell(text: str, corrections: dict[str, str]) -> str:
    for wrong, right in corrections.items():
        text = whole_word(wrong).sub(right, text)
    return text
