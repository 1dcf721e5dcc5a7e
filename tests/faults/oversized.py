"""Inputs that pass a limit at its default size: some by one, and some as far as an upload can."""

import io
import json
import struct
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass

from prompthistory.core.tags import write_tag

MB = 1_000_000
LINE = b'{"name":"A","mes":"Hello"}\n'
CHART = {"data": {"rows": [{"a": 1, "b": 2}]}}


@dataclass(frozen=True)
class Oversized:
    setting: str
    kind: str
    """What it is for, which decides the front ends that can meet it."""
    name: str
    make: Callable[[], bytes]


def as_json(value):
    return json.dumps(value, separators=(",", ":")).encode()


def png(width, height):
    """A whole and valid picture, black at one bit a pixel."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(bytes((1 + -(-width // 8)) * height), 1))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def packed(member, megabytes):
    content = io.BytesIO()
    with (
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(member, "w") as file,
    ):
        for _ in range(megabytes):
            file.write(bytes(MB))
    return content.getvalue()


def diagram(source):
    return as_json({"diagram": {"source": source}})


def nodes(count):
    return [f"n{number}" for number in range(count)]


def nested(depth):
    return b'{"data":{"metadata":' + b'{"a":' * (depth - 2) + b"1" + b"}" * depth


def svg_groups(depth):
    opening = b'<svg xmlns="http://www.w3.org/2000/svg" width="90mm" height="60mm">'
    return opening + b"<g>" * depth + b"</g>" * depth + b"</svg>"


_BY_SETTING = {
    "UPLOAD_MB": [
        ("table", "51-mb.csv", lambda: b"a,b\n" + (b"1," + b"x" * 997 + b"\n") * 51_000),
        ("request", "51-mb.json", lambda: as_json({"data": {"metadata": {"a": "x" * 51 * MB}}})),
        ("picture", "51-mb.png", lambda: png(8, 8) + bytes(51 * MB)),
        ("chat", "51-mb.jsonl", lambda: as_json({"mes": "x" * 51 * MB})),
    ],
    "UNPACKED_MB": [
        ("table", "201-mb.xlsx", lambda: packed("xl/worksheets/sheet1.xml", 201)),
        ("chat", "201-mb.zip", lambda: packed("chat.jsonl", 201)),
        ("images", "201-mb-of-images.zip", lambda: packed("1.png", 201)),
        ("request", "small-objects.json", lambda: b'{"a":[' + b'{"id":"a"},' * 2_000_000 + b"1]}"),
        (
            "request",
            "empty-rows.json",
            lambda: b'{"data":{"rows":[' + b"{}," * 16_000_000 + b"{}]}}",
        ),
    ],
    "ROWS": [
        ("table", "one-more.csv", lambda: b"a,b\n" + b"1,2\n" * 1_000_001),
        ("table", "24-million.csv", lambda: b"a\n" + b"1\n" * 24_000_000),
        ("request", "rows.json", lambda: as_json({"data": {"rows": [{"a": 1}] * 1_000_001}})),
        (
            "request",
            "series.json",
            lambda: as_json({"data": {"series": [{"name": "A", "values": [1] * 1_000_001}]}}),
        ),
        ("chat", "messages.jsonl", lambda: LINE * 1_000_001),
    ],
    "DIAGRAM_NODES": [
        ("request", "mermaid.json", lambda: diagram("flowchart TD\n" + "\n".join(nodes(501)))),
        ("request", "dot.json", lambda: diagram("digraph {" + ";".join(nodes(501)) + "}")),
        (
            "request",
            "listed.json",
            lambda: as_json({"diagram": {"nodes": [{"id": id} for id in nodes(501)]}}),
        ),
    ],
    "PANELS": [("request", "27-panels.json", lambda: as_json({"panels": [CHART] * 27}))],
    "IMAGE_MEGAPIXELS": [
        ("picture", "50.01-megapixels.png", lambda: png(10_000, 5_001)),
        ("picture", "900-megapixels.png", lambda: png(30_000, 30_000)),
        ("images", "pictures.zip", lambda: _zip_of(png(10_000, 5_001))),
        (
            "request",
            "page.json",
            lambda: as_json(CHART | {"dimensions": {"width": 10_000, "height": 5_001, "dpi": 600}}),
        ),
    ],
    "PROMPT_CHARACTERS": [
        ("prompt", "prompt.txt", lambda: b"x" * 8_001),
        ("request", "prompt.json", lambda: as_json(CHART | {"prompt": "x" * 8_001})),
        ("chat", "prompt.jsonl", lambda: as_json({"mes": write_tag("x" * 8_001)})),
    ],
    "NESTING_DEPTH": [
        ("request", "101-deep.json", lambda: nested(101)),
        ("request", "a-million-deep.json", lambda: nested(1_000_000)),
        ("request", "subgraphs.json", lambda: diagram("digraph {" + "{" * 101 + "a" + "}" * 102)),
        ("table", "101-deep-rows.json", lambda: b"[" + nested(100) + b"]"),
        ("chat", "101-deep.jsonl", lambda: b'{"mes":"Hello","extra":' + nested(100) + b"}"),
        ("drawing", "101-deep.svg", lambda: svg_groups(101)),
        ("drawing", "5000-deep.svg", lambda: svg_groups(5_000)),
    ],
}
OVERSIZED = [
    Oversized(f"PROOFPLATE_MAX_{setting}", *row)
    for setting, rows in _BY_SETTING.items()
    for row in rows
]


def _zip_of(picture):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("1.png", picture)
    return content.getvalue()
