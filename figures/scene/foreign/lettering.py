"""Knows text that was turned into outlines, by the traces that each program leaves."""

import re
from itertools import groupby

import numpy as np
from lxml import etree

from figures.color import BLACK
from figures.geometry import Box, Floats
from figures.scene import faces, syntax
from figures.scene.foreign.css import Declarations
from figures.scene.foreign.document import Node, link_of, name_of
from figures.scene.foreign.style import Style
from figures.scene.model import OutlinedText, Run, Shape

ROLE = "outlined-text"
MATPLOTLIB_EM = 100
CAPITAL_HEIGHT = 0.72
_MATPLOTLIB_GLYPH = re.compile(r"#([A-Za-z][\w .-]+)-[0-9a-f]{1,8}")
_NUMBERED_GLYPH = re.compile(r"#(?:[\w-]*glyph-?\d+-\d+|g\d+-\d+|font_\d+_\d+)")
"""As cairo (R, Poppler), dvisvgm and MuPDF name them."""
_TEX = re.compile(r"\\[A-Za-z]+|[{}^_$\\]")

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
    uses = [child for child in node if name_of(child) == "use"]
    font = link_of(uses[0])[1:].rpartition("-")[0]
    scales = {
        link_of(use) + str(place): syntax.magnification(syntax.transform(use.get("transform", "")))
        for place, use in enumerate(uses)
    }
    em = MATPLOTLIB_EM * style.scale
    # With TeX the glyphs are not drawn on an em of 100, but the largest are still the text's size.
    largest = max(scales.values())
    runs: list[Run] = []
    for scale, group in groupby(glyphs, lambda glyph: round(syntax.magnification(glyph[1]), 6)):
        share = min(scale / style.scale / largest, 1)
        words = "" if runs else _recorded_words(node)
        runs.append(
            _run(list(group), style.matrix, words, font, em * share, is_script=share < 0.99)
        )
    return runs


def _recorded_words(node: Node) -> str:
    """matplotlib writes each string in a comment before its outlines."""
    for before in node.itersiblings(preceding=True):
        if isinstance(before, etree._Comment):
            words = re.sub(r"&(lt|gt|amp);", lambda m: _ESCAPES[m[1]], before.text or "").strip()
            return re.sub(r"\$.*?\$", lambda maths: _plain(maths[0]), words)
        if name_of(before) != "defs":
            break
    return ""


_ESCAPES = {"lt": "<", "gt": ">", "amp": "&"}


def _plain(maths: str) -> str:
    return " ".join(_TEX.sub(lambda m: "^" if m[0] == "^" else " ", maths).split()).replace(
        "^ ", "^"
    )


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
    x, y = glyphs[-1][1][:2, 2] - glyphs[0][1][:2, 2]
    angle = np.degrees(np.arctan2(y, x)) if len(glyphs) > 1 else 0
    frame = syntax.transform(f"rotate({angle})")
    tallest = max(np.ptp(syntax.applied(frame.T, shape.vertices)[:, 1]) for shape, _ in glyphs)
    return _run(glyphs, frame, "", "", float(tallest) / CAPITAL_HEIGHT)


def _run(
    glyphs: list[Glyph],
    frame: Floats,
    words: str,
    font: str,
    size: float,
    *,
    is_script: bool = False,
) -> Run:
    back = np.linalg.inv(frame)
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
