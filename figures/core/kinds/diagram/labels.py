"""What a node, an edge or a group says: paragraphs of markup, or a record's cells of them."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from figures.core.graphics.text import markup
from figures.core.graphics.text.typeset import Anchor

BULLET, DASH = "•", "–"
_COUNT = re.compile(r"\b[nN] ?= ?\d")
_LIST_MARK = re.compile(rf"{BULLET}\s*(?=\S)")


@dataclass(frozen=True)
class Paragraph:
    text: str
    align: Anchor = "middle"
    bold: bool = False
    mark: str = ""
    """What it hangs from: a bullet in a list, a dash in a list within that."""

    @property
    def marked(self) -> str:
        return f"{self.mark} {self.text}" if self.mark else self.text


@dataclass(frozen=True)
class Stack:
    parts: tuple["Paragraph | Stack", ...] = ()
    across: bool = False
    ruled: bool = False
    """Its parts are cells, with a rule between each two."""

    def __bool__(self) -> bool:
        return bool(self.parts)

    def paragraphs(self) -> Iterator[Paragraph]:
        for part in self.parts:
            yield from [part] if isinstance(part, Paragraph) else part.paragraphs()

    @property
    def markup(self) -> str:
        return "\n".join(each.marked for each in self.paragraphs())

    @property
    def plain(self) -> str:
        """The words that a reader sees, on one line."""
        texts = (each.marked for each in self.paragraphs())
        return " ".join(word for text in texts for word in markup.plain(text).split())

    def changed(self, change: Callable[[Paragraph], Paragraph]) -> "Stack":
        parts = (change(p) if isinstance(p, Paragraph) else p.changed(change) for p in self.parts)
        return replace(self, parts=tuple(parts))

    def in_bold(self) -> "Stack":
        return self.changed(lambda each: replace(each, bold=True))


def stacked(lines: Iterable[Paragraph]) -> Stack:
    """Lines that look alike become one paragraph. A label with a list is set flush left."""
    kept = [_as_item(line) for line in lines if markup.plain(line.text).strip()]
    if len(kept) > 1 and any(line.mark for line in kept):
        kept = [replace(line, align="start") for line in kept]
    parts: list[Paragraph] = []
    for look, alike in groupby(kept, lambda line: replace(line, text="")):
        run = list(alike)
        # Counts are kept apart, so that it is plain where each ends when they are wrapped.
        if look.mark or sum(bool(_COUNT.search(line.text)) for line in run) > 1:
            parts += run
        else:
            parts.append(replace(look, text="\n".join(line.text for line in run)))
    return Stack(tuple(parts))


def from_markup(text: str) -> Stack:
    return stacked(Paragraph(line.strip()) for line in text.splitlines())


def _as_item(line: Paragraph) -> Paragraph:
    mark = _LIST_MARK.match(line.text)
    return replace(line, text=line.text[mark.end() :], mark=BULLET) if mark else line
