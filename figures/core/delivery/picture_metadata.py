"""Pictures and outlines without what is not drawn: cameras' records, paths, other properties."""

import io
from typing import Any

from lxml import etree
from PIL.PngImagePlugin import PngInfo

from figures.core.kinds.panels.photographs import read_photograph
from figures.core.kinds.panels.pictures import MARKUP, SAYS_GENERATED
from figures.core.scene.foreign.document import Document, link_of, name_of
from figures.core.tables import TableFile

_DRAWN_NAMESPACES = ("{http://www.w3.org/1999/xlink}", "{http://www.w3.org/XML/1998/namespace}")


def bare_picture(file: TableFile) -> TableFile:
    """It still says so if it is AI-generated."""
    said = SAYS_GENERATED.search(file.content)
    label = said[0] if said else b""
    if MARKUP.match(file.content):
        return TableFile("picture.svg", _bare_svg(file.content, label.decode()))
    photograph = read_photograph(file.content)
    if jpeg := photograph.jpeg:
        comment = b"\xff\xfe" + (len(label) + 2).to_bytes(2) + label if label else b""
        return TableFile("picture.jpg", jpeg[:2] + comment + jpeg[2:])
    target, about = io.BytesIO(), PngInfo()
    about.add_text("Comment", label)
    photograph.pixels.save(target, "PNG", compress_level=3, pnginfo=about)
    return TableFile("picture.png", target.getvalue())


def _bare_svg(content: bytes, label: str) -> bytes:
    root = Document(content).root
    for node in root.iter(etree.Element):
        if name_of(node) in {"", "metadata", "title", "desc", "script"}:
            node.tag = "unwanted"
        for key in node.keys():  # noqa: SIM118 (a copy, which deleting does not disturb)
            if key.startswith(("{", "data-")) and not key.startswith(_DRAWN_NAMESPACES):
                del node.attrib[key]
            elif key.endswith("href") and not link_of(node).startswith(("#", "data:")):
                node.set(key, "elsewhere")
    for comment in root.iter(etree.Comment):
        # matplotlib's comments spell the outlines that follow them.
        if not comment.getparent().get("id", "").startswith("text_"):  # type: ignore[union-attr]
            comment.text = ""
    etree.strip_elements(root, "unwanted", etree.PI, etree.Entity, with_tail=False)
    root.append(etree.Comment(label))
    return etree.tostring(root)


def bare_geometry(document: dict[str, Any], key: str | None) -> dict[str, Any]:
    """GeoJSON with only the properties that join and name a choropleth's regions."""
    wanted = {key.casefold(), "name", "nom"} if key else set()
    parts = {"type", "crs", "geometry", "geometries", "coordinates", *(wanted & {"id"})}
    bare = {name: part for name, part in document.items() if name in parts}
    if isinstance(properties := document.get("properties"), dict):
        bare["properties"] = {x: properties[x] for x in properties if x.casefold() in wanted}
    if document["type"] == "FeatureCollection":
        bare["features"] = [
            bare_geometry(each | {"type": "Feature"}, key) for each in document["features"]
        ]
    return bare
