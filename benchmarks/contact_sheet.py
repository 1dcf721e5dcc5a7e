"""A PDF of many figures, twelve to a page, each under its name and verdict."""

import io
import textwrap
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from proofplate.pdf import fonts

COLUMNS, ROWS = 4, 3
CELL = 800
MARGIN, HEADING = 16, 40
FONT = Path(fonts.__file__).with_name("faces") / "Arimo-Regular.ttf"


@dataclass(frozen=True)
class Tile:
    name: str
    verdict: str
    is_as_expected: bool
    png: bytes | None
    causes: dict[str, str]


def write_contact_sheet(tiles: list[Tile], path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(tiles), COLUMNS * ROWS):
        page = Image.new("RGB", (COLUMNS * CELL, ROWS * CELL), "#e4e4e4")
        for index, tile in enumerate(tiles[start : start + COLUMNS * ROWS]):
            row, column = divmod(index, COLUMNS)
            _place(tile, page, column * CELL + MARGIN, row * CELL + MARGIN)
        page.save(path, resolution=200, append=start > 0, quality=90)
    return path


def _place(tile: Tile, page: Image.Image, left: int, top: int) -> None:
    pen, font = ImageDraw.Draw(page), ImageFont.truetype(FONT, 24)
    ink = "black" if tile.is_as_expected else "#c00000"
    pen.text((left, top), f"{tile.name}: {tile.verdict}", ink, font)
    if tile.png:
        picture = Image.open(io.BytesIO(tile.png)).convert("RGBA")
        picture.thumbnail((CELL - 2 * MARGIN, CELL - 2 * MARGIN - HEADING))
        page.paste(picture, (left, top + HEADING), picture)
    else:
        words = textwrap.fill(" ".join(tile.causes.values())[:600], 60)
        pen.multiline_text((left, top + 2 * HEADING), words, "#444444", font)
