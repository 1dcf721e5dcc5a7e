"""A stranger's SVG, parsed with care: its elements, their links, and what reading it may cost."""

import re
import time
from collections import Counter

from lxml import etree

from figures.core.scene.foreign.css import StyleSheets
from proofplate import limits
from proofplate.errors import Refusal
from proofplate.pdf.svg import SVG, XLINK_HREF

Node = etree._Element

MOST = {"elements": 500_000, "points": 5_000_000, "characters": 200_000}
"""Counted as drawn, so each copy that a `<use>` makes counts again."""
MOST_SECONDS = 30
LONGEST_CONSTANT = 1000
_URL = re.compile(r"url\(\s*['\"]?([^'\")]*)")


class Unread(ValueError):
    """Names a feature that keeps an element out of the Scene."""


class Document:
    def __init__(self, content: bytes) -> None:
        self.unread: dict[str, None] = {}
        self._spent: Counter[str] = Counter()
        self._megapixels = 0.0
        self._deadline = time.thread_time() + MOST_SECONDS
        self.root = _parse(content)
        self._by_id = {node.get("id"): node for node in self.root.findall(".//*[@id]")[::-1]}
        self.sheets = StyleSheets(self.root, self.note, lambda: self.spend("elements", 0))

    def note(self, feature: str) -> None:
        self.unread[feature[:100]] = None

    def spend(self, what: str, amount: int = 1) -> None:
        self._spent[what] += amount
        if self._spent[what] > MOST[what]:
            raise _too_much(f"draws more than {MOST[what]:,} {what}")
        if time.thread_time() > self._deadline:
            raise _too_much(f"takes more than {MOST_SECONDS} seconds to read")

    def spend_pixels(self, count: int) -> None:
        self._megapixels += count / 1e6
        limits.IMAGE_MEGAPIXELS.enforce(self._megapixels, "The SVG, with its images,")

    def target(self, reference: str) -> Node | None:
        """What `#name` or `url(#name)` points to within the file."""
        address = match[1].strip() if (match := _URL.match(reference)) else reference
        if not address.startswith("#"):
            raise Unread("a link to another file, which is never opened")
        return self._by_id.get(address[1:])


def name_of(node: Node) -> str:
    """Empty for a comment, and for an editor's own elements."""
    tag = node.tag
    if not isinstance(tag, str) or (tag.startswith("{") and not tag.startswith(SVG)):
        return ""
    return tag.removeprefix(SVG)


def link_of(node: Node) -> str:
    return (node.get("href") or node.get(XLINK_HREF) or "").strip()


def _parse(content: bytes) -> Node:
    if content.count(b"<") > 2 * MOST["elements"]:
        raise _too_much(f"has more than {MOST['elements']:,} elements")
    # An embedded photograph is longer than libxml2 otherwise allows.
    parser = etree.XMLParser(resolve_entities=False, no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(content.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "entity amplification" in error.msg or "entity reference loop" in error.msg:
            raise _entities() from None
        if "Excessive depth" in error.msg:
            limits.NESTING_DEPTH.enforce(float("inf"), "The SVG")
        raise Refusal(f"The SVG is damaged: {error.msg}.", suggestion="Export it again.") from None
    if name_of(root) != "svg":
        raise Refusal("The file is XML, but not SVG.")
    _refuse_entities(root)
    depth, deepest = 0, 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        deepest = max(deepest, depth)
    limits.NESTING_DEPTH.enforce(deepest, "The SVG")
    return root


def _refuse_entities(root: Node) -> None:
    """Illustrator names its namespaces and styles by short constants, which do no harm."""
    declarations = root.getroottree().docinfo.internalDTD
    for entity in declarations.iterentities() if declarations is not None else ():
        text = entity.content or ""
        if entity.system_url or len(text) > LONGEST_CONSTANT or "&" in text or "<" in text:
            raise _entities()


def _entities() -> Refusal:
    return Refusal(
        "The SVG declares XML entities that stand for other files or for more entities; "
        "those are never expanded.",
        suggestion="Save it as plain SVG.",
    )


def _too_much(what: str) -> Refusal:
    return Refusal(
        f"The SVG {what}.",
        code="limit_exceeded",
        suggestion="Export its densest layers as an image.",
    )
