"""Knows text that was turned into outlines, by the traces that each program leaves."""

import html
import re
import unicodedata
from collections import Counter
from itertools import groupby

import numpy as np
from lxml import etree

from figures.core.arrays import Floats
from figures.core.graphics.color import BLACK
from figures.core.graphics.geometry import Box
from figures.core.scene import faces, syntax
from figures.core.scene.foreign.css import Declarations
from figures.core.scene.foreign.document import Node, link_of, name_of
from figures.core.scene.foreign.style import Style
from figures.core.scene.model import OutlinedText, Run, Shape

ROLE = "outlined-text"
MATPLOTLIB_EM = 100
CAPITAL_HEIGHT = 0.72
_MATPLOTLIB_GLYPH = re.compile(r"#([A-Za-z][\w .-]+)-[0-9a-f]{1,8}")
_NUMBERED_GLYPH = re.compile(r"#(?:[\w-]*glyph-?\d+-\d+|g\d+-\d+|font_\d+_\d+)")
"""As cairo (R, Poppler), dvisvgm and MuPDF name them."""
_MATHS = re.compile(r"(?<!\\)\$([^$]*)\$")

Glyph = tuple[Shape, Floats]
"""A letter, and the matrix from its own origin to the page."""


def kind_of(node: Node, own: Declarations) -> str | None:
    """`matplotlib`, `numbered` or `labelled`, if the element holds outlined text and no more."""
    if "aria-label" in own and "font-size" in own and node.find(".//{*}text") is None:
        return "labelled"  # Inkscape's "object to path"
    links = [link_of(child) for child in node if name_of(child) == "use"]
    if links and all(map(_NUMBERED_GLYPH.fullmatch, links)):
        return "numbered"
    is_upturned = re.search(r"scale\([\d.e-]+[ ,]+-", own.get("transform", ""))
    if links and is_upturned and all(map(_MATPLOTLIB_GLYPH.fullmatch, links)):
        return "matplotlib"
    return None


def outlined_texts(kind: str, node: Node, style: Style, glyphs: list[Glyph]) -> list[OutlinedText]:
    if not glyphs or not style.scale:
        return []
    if kind == "numbered":
        return [_text(word, [_guessed_run(word)], is_size_stated=False) for word in _words(glyphs)]
    if kind == "labelled":
        font = faces.first_name(style.get("font-family"))
        size = style.font_size * style.scale
        run = _run(glyphs, style.matrix, node.get("aria-label", ""), font, size)
        return [_text(glyphs, [run], is_size_stated=True)]
    return [_text(glyphs, _matplotlib_runs(node, style, glyphs), is_size_stated=True)]


def _matplotlib_runs(node: Node, style: Style, glyphs: list[Glyph]) -> list[Run]:
    """One for each size. The group is scaled to the em, and a script again by its `<use>`."""
    font = next(link_of(use) for use in node if name_of(use) == "use")[1:].rpartition("-")[0]
    em = MATPLOTLIB_EM * style.scale
    # A glyph's own scale differs between releases, so scripts are measured against the largest.
    largest = max(syntax.magnification(origin) for _, origin in glyphs)
    runs: list[Run] = []
    for scale, group in groupby(glyphs, lambda glyph: syntax.magnification(glyph[1])):
        share = scale / largest
        words = "" if runs else _recorded_words(node)
        runs.append(
            _run(list(group), style.matrix, words, font, em * share, is_script=share < 0.99)
        )
    return runs


def _recorded_words(node: Node) -> str:
    """matplotlib writes each string in a comment before its outlines."""
    for before in node.itersiblings(preceding=True):
        if isinstance(before, etree._Comment):
            return _MATHS.sub(_plain, html.unescape(before.text or "")).strip()
        if name_of(before) != "defs":
            break
    return ""


def _plain(maths: re.Match[str]) -> str:
    """Near enough to name the label by: Greek letters as such, and no other commands."""

    def letter(command: re.Match[str]) -> str:
        case = "CAPITAL" if command[1][0].isupper() else "SMALL"
        try:
            return unicodedata.lookup(f"GREEK {case} LETTER {command[1].replace('mbd', 'md')}")
        except KeyError:
            return " "

    words = re.sub(r"\\([A-Za-z]+|.)", letter, maths[1]).replace("}{", " ")
    return " ".join(re.sub("[{}]", "", words).split())


def _words(glyphs: list[Glyph]) -> list[list[Glyph]]:
    """One group may hold many labels: a new one starts where a letter does not follow on."""
    words = [[glyphs[0]]]
    for glyph in glyphs[1:]:
        last, box = words[-1][-1][0].box, glyph[0].box
        reach = max(last.width, last.height, box.width, box.height)
        if last.padded(reach).overlaps(box):
            words[-1].append(glyph)
        else:
            words.append([glyph])
    return words


def _guessed_run(glyphs: list[Glyph]) -> Run:
    """Such glyphs come already turned, so the baseline is the line through their origins."""
    steps = np.diff([origin[:2, 2] for _, origin in glyphs], axis=0)
    # The commonest heading, since a step to or from a script is slanted.
    headings = Counter(np.degrees(np.arctan2(steps[:, 1], steps[:, 0])).round().tolist())
    frame = syntax.transform(f"rotate({max(headings, key=headings.__getitem__, default=0)})")
    inks = np.array([np.ptp(syntax.applied(frame.T, shape.vertices), 0) for shape, _ in glyphs])
    return _run(glyphs, frame, "", "", float((inks / (1, CAPITAL_HEIGHT)).max()) or 1)


def _run(
    glyphs: list[Glyph],
    frame: Floats,
    words: str,
    font: str,
    size: float,
    *,
    is_script: bool = False,
) -> Run:
    back = np.linalg.inv(frame).astype(float)
    inks = [Box.around(syntax.applied(back, shape.vertices)) for shape, _ in glyphs]
    return Run(
        words,
        faces.nearest_face(font, False, False),
        size,
        glyphs[0][0].fill or glyphs[0][0].stroke or BLACK,
        line=0,
        rise=-0.01 if is_script else 0,
        corners=syntax.applied(frame, Box.union(inks).corners),
        font=font,
        embedded=True,
        letters=syntax.applied(frame, [ink.corners for ink in inks]),
    )


def _text(glyphs: list[Glyph], runs: list[Run], *, is_size_stated: bool) -> OutlinedText:
    shapes = [shape for shape, _ in glyphs]
    return OutlinedText(
        role=ROLE,
        series=None,
        clip=shapes[0].clip,
        runs=runs,
        shapes=shapes,
        is_size_stated=is_size_stated,
    )
