"""The little HTML that Mermaid's and DOT's labels hold. What is no known tag is text."""

import html
import re
from collections import Counter
from dataclasses import dataclass, field

from figures.core.graphics.text.typeset import Anchor
from figures.core.kinds.diagram.labels import BULLET, Paragraph, Stack, stacked
from figures.core.kinds.diagram.scanner import Scanner
from proofplate import limits

_BREAKS = {"br", "p", "div", "li", "ul", "ol", "hr", "center", "h1", "h2", "h3", "h4"}
_BOLD = {"b", "strong", "th", "h1", "h2", "h3", "h4"}
_DECORATION = {"u", "o", "s", "font", "span", "small", "big", "code", "tt", "a", "mark", "vr"}
_TABLE = {"table", "tbody", "thead", "tr", "td", "th"}
_KNOWN = {*_BREAKS, *_BOLD, *_DECORATION, *_TABLE, "i", "em", "sub", "sup", "img", "svg"}
_TAG = re.compile(
    rf"<(/?)({'|'.join(sorted(_KNOWN))})((?:\s+[\w-]++\s*=[^<>]*+)?)\s*/?>", re.IGNORECASE
)
_ALIGN = re.compile(r"\b(?:b?align\s*=\s*[\"']?|text-align:\s*)(left|right)", re.IGNORECASE)
_ALIGNMENTS: dict[str, Anchor] = {"left": "start", "right": "end"}
_MATHS = re.compile(r"\$\$([^$]+)\$\$")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[0-9a-fA-F]{1,6}|\w{1,32});")


def literal(text: str) -> str:
    """Markup that shows text as it is."""
    return re.sub(r"([\\*$^<{}]|_(?=\{)|_$)", r"\\\1", text)


def decoded(text: str) -> str:
    """Only whole entities: `html.unescape` would also make ® of "x&reg"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


@dataclass
class _Cell:
    """A table, a row or a cell that is still open; the label itself is the outermost cell."""

    tag: str = "td"
    align: Anchor = "middle"
    ruled: bool = False
    parts: list[Paragraph | Stack] = field(default_factory=list)
    lines: list[Paragraph] = field(default_factory=list)

    def closed(self) -> Stack:
        parts = (*self.parts, *stacked(self.lines).parts)
        return Stack(parts, across=self.tag == "tr", ruled=self.ruled)


def read_html(text: str, scanner: Scanner, line: int) -> Stack:
    reader, end = _Reader(scanner, line), 0
    for tag in _TAG.finditer(text):
        reader.write(text[end : tag.start()])
        reader.meet_tag(tag[2].lower(), tag[3], is_closing=bool(tag[1]))
        end = tag.end()
    reader.write(text[end:])
    return reader.finish()


class _Reader:
    def __init__(self, scanner: Scanner, line: int) -> None:
        self.scanner, self.line = scanner, line
        self.cells = [_Cell()]
        self.open: Counter[str] = Counter()
        self.text = ""
        self.weights: set[bool] = set()

    def write(self, raw: str) -> None:
        pieces = _MATHS.split(re.sub(r"\s+", " ", raw))
        text = "".join(
            rf"$\mathrm{{}}{piece.strip()}$" if is_maths % 2 else literal(decoded(piece))
            for is_maths, piece in enumerate(pieces)
        )
        if text.strip():
            self.weights.add(any(self.open[name] for name in _BOLD))
            script = "sub" if self.open["sub"] else "sup" if self.open["sup"] else None
            text = f"<{script}>{text}</{script}>" if script else text
            text = f"<i>{text}</i>" if self.open["i"] or self.open["em"] else text
        self.text += text

    def meet_tag(self, tag: str, attributes: str, *, is_closing: bool) -> None:
        if tag in {"img", "svg"}:
            raise self.scanner.refusal(
                "a label holds a picture, and a diagram is drawn from text alone",
                "Take it out, or set the picture beside the diagram as a panel.",
                self.line,
            )
        found = _ALIGN.search(attributes)
        align = _ALIGNMENTS[found[1].lower()] if found else None
        if tag in _BREAKS | _TABLE:
            self._end_line(align if tag == "br" else None)
        if tag in _TABLE - {"tbody", "thead"}:
            if is_closing:
                self._close(tag)
            else:
                self._open(tag, attributes)
        if align and tag != "br":
            self.cells[-1].align = align
        if tag == "li" and not is_closing:
            self.text = f"{BULLET} "
        if tag in _DECORATION | {"hr"} and not is_closing:
            self.scanner.skip(f"<{tag}> in a label", self.line)
        for name in re.findall(r"\b(bgcolor|color|rowspan|class)\s*=", attributes.lower()):
            self.scanner.skip(f"`{name}` in a label", self.line)
        self.open[tag] = max(self.open[tag] + (-1 if is_closing else 1), 0)

    def finish(self) -> Stack:
        self._end_line()
        while len(self.cells) > 1:
            self._close(self.cells[-1].tag)
        label = self.cells[0].closed()
        return (
            label.parts[0] if len(label.parts) == 1 and isinstance(label.parts[0], Stack) else label
        )

    def _end_line(self, align: Anchor | None = None) -> None:
        if len(self.weights) > 1:
            self.scanner.skip("bold for part of a line", self.line)
        cell = self.cells[-1]
        cell.lines.append(Paragraph(self.text.strip(), align or cell.align, self.weights == {True}))
        self.text, self.weights = "", set()

    def _open(self, tag: str, attributes: str) -> None:
        limits.NESTING_DEPTH.enforce(len(self.cells), "A label", field="diagram.source")
        outer = self.cells[-1]
        outer.parts += stacked(outer.lines).parts
        outer.lines = []
        is_ruled = not re.search(r"cellborder\s*=\s*[\"']?0", attributes, re.IGNORECASE)
        self.cells.append(_Cell(tag, ruled={"table": is_ruled, "tr": outer.ruled}.get(tag, False)))

    def _close(self, tag: str) -> None:
        if len(self.cells) > 1 and self.cells[-1].tag == tag:
            cell = self.cells.pop()
            self.cells[-1].parts.append(cell.closed())
