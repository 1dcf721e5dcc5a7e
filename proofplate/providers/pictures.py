"""A picture's bytes, known to be a picture."""

import base64
from dataclasses import dataclass, field
from io import BytesIO
from typing import Self

from proofplate.errors import Refusal
from proofplate.images import opened_image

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

    def as_png_or_jpeg(self) -> "Picture":
        """Several local servers cannot read WebP."""
        from PIL import Image

        if self.media_type != "image/webp":
            return self
        content = BytesIO()
        with Image.open(BytesIO(self.content)) as image:
            image.save(content, "PNG")
        return Picture(content.getvalue(), "image/png", self.width, self.height)
