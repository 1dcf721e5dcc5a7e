"""What a file is, by its first bytes. Its name may say anything."""

import re
from typing import Literal

from proofplate import limits
from proofplate.errors import Refusal

Kind = Literal["svg", "pdf", "png", "tiff", "jpeg"]

# Not `media_type`: it knows neither BigTIFF, EPS nor SVG, nor a PDF that starts with a blank line.
_SIGNATURES: dict[Kind, tuple[bytes, ...]] = {
    "png": (b"\x89PNG\r\n\x1a\n",),
    "tiff": (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
    "jpeg": (b"\xff\xd8\xff",),
}
_ADVICE = {
    (b"%!PS", b"\xc5\xd0\xd3\xc6"): "It is PostScript (EPS); export it as PDF.",
    (b"PK",): "It is an archive or an Office document; export the figure alone, as PDF.",
    (b"\x1f\x8b",): "It is compressed; if it is an .svgz, save it as plain SVG.",
}


def kind_of(content: bytes) -> Kind:
    limits.UPLOAD_MB.enforce(len(content) / limits.MEGABYTE, "The file", field="file")
    if not content:
        raise Refusal("The file is empty.", field="file")
    for kind, signatures in _SIGNATURES.items():
        if content.startswith(signatures):
            return kind
    opening = content[:1024].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    if opening.startswith(b"<") and re.search(rb"<(\w+:)?svg\b|s\0v\0g", content):
        return "svg"
    advice = next((text for starts, text in _ADVICE.items() if content.startswith(starts)), None)
    if b"%PDF-" in opening and not advice:
        return "pdf"
    raise Refusal(
        "The file is not an SVG, PDF, PNG, TIFF or JPEG.", field="file", suggestion=advice
    )
