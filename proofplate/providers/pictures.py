"""A picture's bytes, known to be a picture."""

import base64
from dataclasses import dataclass, field
from io import BytesIO
from typing import Self

from proofplate.errors import Refusal
from proofplate.images import as_displayed, opened_image

MEDIA_TYPES = {"PNG": "image/png", "JPEG": "image/jpeg", "WEBP": "image/webp"}


@dataclass(frozen=True)
class Picture:
    content: bytes = field(repr=False)
    media_type: str
    width: int
    height: int

    @classmethod
    def read(cls, content: bytes) -> Self:
        """Refuses anything but a whole PNG, JPEG or WebP file."""
        unreadable = Refusal("That is not a readable PNG, JPEG or WebP picture.")
        with opened_image(content, MEDIA_TYPES, "The picture", unreadable=unreadable) as image:
            image.load()
            # Cameras' multi-picture files are JPEGs under another name.
            media_type = MEDIA_TYPES.get(image.format or "", "image/jpeg")
            return cls(content, media_type, image.width, image.height)

    @property
    def extension(self) -> str:
        return self.media_type.removeprefix("image/")

    def as_base64(self) -> str:
        return base64.b64encode(self.content).decode()

    def as_data_url(self) -> str:
        return f"data:{self.media_type};base64,{self.as_base64()}"

    def within(self, side: int, size: int) -> "Picture":
        """Itself, or a JPEG on white of at most `side` pixels a side and `size` bytes."""
        from PIL import Image

        if max(self.width, self.height) <= side and len(self.content) <= size:
            return self
        with Image.open(BytesIO(self.content)) as image:
            shown = as_displayed(image).convert("RGBA")
        shown.thumbnail((side, side))
        flat, content = Image.new("RGB", shown.size, "white"), BytesIO()
        flat.paste(shown, mask=shown)
        flat.save(content, "JPEG", quality=90)
        smaller = Picture(content.getvalue(), "image/jpeg", flat.width, flat.height)
        return smaller if len(smaller.content) <= size else self.within(side * 3 // 4, size)

    def as_png_or_jpeg(self) -> "Picture":
        """Several local servers cannot read WebP."""
        from PIL import Image

        if self.media_type != "image/webp":
            return self
        content = BytesIO()
        with Image.open(BytesIO(self.content)) as image:
            image.save(content, "PNG")
        return Picture(content.getvalue(), "image/png", self.width, self.height)
