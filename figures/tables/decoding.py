"""From a file's bytes to its text."""

import codecs
import re

from figures.tables.code_pages import decode_code_page
from proofplate.errors import Refusal

_BY_BOM = (
    (codecs.BOM_UTF32_LE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF32_BE, "utf-32", "UTF-32"),
    (codecs.BOM_UTF16_LE, "utf-16", "UTF-16"),
    (codecs.BOM_UTF16_BE, "utf-16", "UTF-16"),
)
_OTHER_FORMATS = {
    b"%PDF-": "a PDF",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF8": "a GIF image",
    b"II*\0": "a TIFF image",
    b"\x1f\x8b": "a gzip archive",
    b"PAR1\x15": "a Parquet file",
    b"\x89HDF": "an HDF5 file",
    b"SQLite format 3": "an SQLite database",
    b"$FL2": "an SPSS file",
    b"{\\rtf": "a rich-text document",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAVE_AS = "Save the table as CSV (UTF-8) or xlsx."


def decode(content: bytes, subject: str, encoding: str | None = None) -> tuple[str, str]:
    """The text, with every line end made a line feed, and the name of its encoding."""
    for signature, what in _OTHER_FORMATS.items():
        if content.startswith(signature):
            raise Refusal(f"{subject} is {what}, not a table.", field="data", suggestion=_SAVE_AS)
    text, encoding = (content.decode(encoding), encoding) if encoding else _decode(content, subject)
    if _is_binary(text[:8000]):
        raise _binary(subject)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    # DOS ends a file with Ctrl-Z.
    return text.replace("\0", "").lstrip("\ufeff").removesuffix("\x1a"), encoding


def _decode(content: bytes, subject: str) -> tuple[str, str]:
    codec, name = _unicode_codec(content)
    try:
        return content.decode(codec), name
    except UnicodeDecodeError as error:
        is_at_end = error.end == len(content) and "invalid" not in error.reason
        if is_at_end and (codec != "utf-8" or not content[: error.start].isascii()):
            raise Refusal(
                f"{subject} ends in the middle of a character, so it looks cut off.",
                field="data",
                suggestion="Save or upload it again.",
            ) from None
        if codec != "utf-8":
            raise _binary(subject) from None
    if _is_binary(content[:8000].decode("latin-1")):
        raise _binary(subject)
    if decoded := decode_code_page(content.removeprefix(codecs.BOM_UTF8)):
        return decoded
    raise Refusal(
        f"{subject} is in a text encoding that cannot be identified.",
        field="data",
        suggestion=_SAVE_AS,
    )


def _unicode_codec(content: bytes) -> tuple[str, str]:
    for mark, codec, name in _BY_BOM:
        if content.startswith(mark):
            return codec, name
    head = content[:2000]
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 and min(even, odd) < len(head) / 20:
        return ("utf-16-le" if odd > even else "utf-16-be"), "UTF-16"
    return "utf-8", "UTF-8"


def _is_binary(sample: str) -> bool:
    if "\0" in sample:  # Fixed-width exports pad their cells with it.
        sample = re.sub(r"(?<=[^\x00-\x1f])\x00+(?=[,;\t\r\n\"]|$)", "", sample)
    return len(_CONTROL.findall(sample)) > len(sample) / 50


def _binary(subject: str) -> Refusal:
    return Refusal(f"{subject} is binary data, not a table.", field="data", suggestion=_SAVE_AS)
