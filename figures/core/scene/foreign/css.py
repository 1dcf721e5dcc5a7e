"""The cascade: attributes, then style sheets, then `style`, then whatever is `!important`."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

import cssselect2
import tinycss2
from lxml import etree

Declarations = dict[str, str]

# Matching these can take longer than any file is worth.
_COSTLY = re.compile(r"~(?!=)|:(?:has|nth-|is|where)|-of-type")
_MOST_SELECTOR_PARTS = 5
_FONT = re.compile(
    r"(?P<manner>(?:[\w-]+\s+){0,4}?)(?P<size>[\d.]+(?:[a-z]+|%))(?:\s*/\s*\S+)?\s+(?P<family>.+)"
)
_PLAIN_MEDIA = frozenset({"all", "print", "screen"})


class StyleSheets:
    def __init__(
        self, root: etree._Element, note: Callable[[str], None], keep_time: Callable[[], None]
    ) -> None:
        self.embedded_fonts: set[str] = set()
        self._note = note
        self._matched: dict[etree._Element, list[tuple[Declarations, Declarations]]] = {}
        matcher, is_needed = cssselect2.Matcher(), False
        for sheet in root.iter("{*}style"):
            for selector, declarations in self._rules(sheet.text or ""):
                keep_time()
                matcher.add_selector(selector, declarations)
                is_needed = True
        if is_needed:
            for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
                keep_time()
                matches = matcher.match(wrapper)
                self._matched[wrapper.etree_element] = [m[3] for m in matches if not m[2]]

    def properties(self, node: etree._Element) -> Declarations:
        found = dict(node.items())
        layers = self._matched.get(node, [])
        if inline := found.pop("style", ""):
            layers = [*layers, _declarations(inline)]
        for normal, _ in layers:
            found |= normal
        for _, important in layers:
            found |= important
        return found

    def _rules(self, css: str, *, is_nested: bool = False) -> Iterator[tuple[Any, Any]]:
        for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
            if rule.type == "error":
                continue
            head = tinycss2.serialize(rule.prelude).strip()
            body = tinycss2.serialize(rule.content or [])
            if rule.type == "qualified-rule":
                yield from ((selector, _declarations(body)) for selector in self._selectors(head))
            elif rule.lower_at_keyword == "media" and head in _PLAIN_MEDIA and not is_nested:
                yield from self._rules(body, is_nested=True)
            elif rule.lower_at_keyword == "font-face" and "data:" in body:
                family = _declarations(body)[0].get("font-family", "")
                self.embedded_fonts.add(family.strip("'\"").casefold())
            elif rule.lower_at_keyword == "import" and "font" not in head:
                self._note("a linked style sheet, which is never opened")

    def _selectors(self, text: str) -> list[Any]:
        parts = max(len(each.replace(">", " ").split()) for each in text.split(","))
        if parts > _MOST_SELECTOR_PARTS or _COSTLY.search(text):
            self._note("a complex CSS selector")
            return []
        try:
            return list(cssselect2.compile_selector_list(text))
        except cssselect2.SelectorError:
            return []  # as a browser does


@lru_cache(maxsize=256)
def _declarations(text: str) -> tuple[Declarations, Declarations]:
    """The normal ones, and the important ones."""
    found: tuple[Declarations, Declarations] = ({}, {})
    for each in tinycss2.parse_blocks_contents(text, skip_comments=True, skip_whitespace=True):
        if each.type == "declaration" and (value := tinycss2.serialize(each.value).strip()):
            name = each.name if each.name.startswith("--") else each.lower_name
            found[each.important].update(_longhand(name, value))
    return found


def _longhand(name: str, value: str) -> Declarations:
    if name == "marker":
        return {f"marker-{place}": value for place in ("start", "mid", "end")}
    if name == "font" and (font := _FONT.fullmatch(value[:500])):
        manner = font["manner"].split()
        weights = (word for word in manner if word.startswith("bold") or word.isdecimal())
        return {
            "font-size": font["size"],
            "font-family": font["family"],
            "font-weight": next(weights, "normal"),
            "font-style": "italic" if {"italic", "oblique"} & set(manner) else "normal",
        }
    return {name: value}
