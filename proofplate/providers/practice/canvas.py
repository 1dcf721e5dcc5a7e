"""A scene as a PNG, labelled as practice."""

from io import BytesIO

from PIL import Image, ImageDraw, ImageFilter, ImageFont
from PIL.PngImagePlugin import PngInfo

from proofplate.providers.pictures import Picture
from proofplate.providers.practice.outlines import outline
from proofplate.providers.practice.scene import Figure, Scene

Rgb = tuple[int, int, int]

INKS: dict[str, Rgb] = {
    "red": (222, 55, 58),
    "orange": (245, 138, 36),
    "yellow": (250, 208, 44),
    "green": (62, 168, 82),
    "blue": (48, 108, 222),
    "purple": (138, 78, 200),
    "pink": (246, 128, 180),
    "teal": (24, 170, 172),
    "brown": (134, 86, 48),
    "grey": (136, 140, 148),
    "black": (44, 42, 42),
    "white": (255, 255, 255),
}
# No ground, lit or in shadow, comes near an ink: that is how shapes are told from it.
GROUNDS: dict[str, Rgb] = {
    "cream": (250, 242, 222),
    "night": (26, 38, 82),
    "red": (244, 168, 160),
    "orange": (252, 204, 156),
    "yellow": (252, 240, 160),
    "green": (190, 228, 186),
    "blue": (184, 214, 246),
    "purple": (212, 194, 240),
    "pink": (252, 212, 226),
    "teal": (164, 226, 224),
    "brown": (200, 170, 138),
    "grey": (204, 206, 210),
    "black": (10, 10, 14),
    "white": (241, 242, 243),
}
# The label's strip, as a share of the height. The scene lies above it.
LABEL_SHARE = 0.07
LABEL = "PRACTICE"
OVERSAMPLING = 4


def stage_of(size: tuple[int, int]) -> tuple[int, int]:
    return size[0], round(size[1] * (1 - LABEL_SHARE))


def render(scene: Scene, size: tuple[int, int], ignored: list[str]) -> Picture:
    stage = stage_of(size)
    image = Image.new("RGB", size, GROUNDS[scene.background])
    masks = [_mask(figure, stage) for figure in scene.figures]
    drop = max(round(min(stage) / 90), 1)
    shadows = Image.new("L", size)
    for mask, (left, top) in masks:
        shadows.paste(44, (left, top + drop), mask)
    image.paste((20, 16, 30), mask=shadows.filter(ImageFilter.BoxBlur(drop)))
    for figure, (mask, corner) in zip(scene.figures, masks, strict=True):
        image.paste(INKS[figure.colour], corner, mask)
    _label(image, stage[1], ignored)
    content, notes = BytesIO(), PngInfo()
    notes.add_text("Software", "Proofplate practice provider")
    image.save(content, "PNG", pnginfo=notes, compress_level=3)
    return Picture(content.getvalue(), "image/png", *size)


def silhouette(shape: str, side: int) -> Image.Image:
    large = side * OVERSAMPLING
    mask = Image.new("L", (large, large))
    points = [((x + 1) * (large - 1) / 2, (y + 1) * (large - 1) / 2) for x, y in outline(shape)]
    ImageDraw.Draw(mask).polygon(points, fill=255)
    return mask.reduce(OVERSAMPLING)


def _mask(figure: Figure, stage: tuple[int, int]) -> tuple[Image.Image, tuple[int, int]]:
    side = round(2 * figure.radius * min(stage))
    corner = round(figure.x * stage[0] - side / 2), round(figure.y * stage[1] - side / 2)
    return silhouette(figure.shape, side), corner


def _label(image: Image.Image, top: int, ignored: list[str]) -> None:
    pen, height = ImageDraw.Draw(image), image.height - top
    pen.rectangle((0, top, image.width, image.height), fill=(52, 62, 70))
    font = ImageFont.load_default(min(height * 0.48, image.width / 16))
    left, middle = min(height * 0.45, image.width / 16), top + height / 2
    pen.text((left, middle), LABEL, "white", font, "lm", stroke_width=0.3)
    left += pen.textlength(f"{LABEL}     ", font)
    # The bundled face has Latin letters only.
    shown = [word[:24] if word.isascii() else "..." for word in ignored[:12]]
    for count in range(len(shown), 0, -1):
        note = f"not drawn: {', '.join(shown[:count])}{' ...' * (count < len(ignored))}"
        if left + pen.textlength(note, font) < image.width - 8:
            pen.text((left, middle), note, (200, 208, 214), font, "lm")
            return
