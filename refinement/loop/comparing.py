"""Two pictures as one, since a judge is shown only one."""

from io import BytesIO

from proofplate.providers.pictures import Picture

HALF = (1024, 1024)
GAP = 24


def side_by_side(left: Picture, right: Picture) -> Picture:
    from PIL import Image, ImageOps

    halves = []
    for picture in (left, right):
        with Image.open(BytesIO(picture.content)) as image:
            halves.append(ImageOps.contain(ImageOps.exif_transpose(image).convert("RGBA"), HALF))
    size = (halves[0].width + GAP + halves[1].width, max(half.height for half in halves))
    sheet = Image.new("RGB", size, "white")
    for x, half in zip((0, halves[0].width + GAP), halves, strict=True):
        sheet.paste(half, (x, 0), half)
    content = BytesIO()
    sheet.save(content, "PNG", compress_level=3)
    return Picture(content.getvalue(), "image/png", *size)
