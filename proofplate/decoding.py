"""From the bytes of a user's file to its text, for tables, diagrams and stories alike."""

import re

# What systems in use today save. DOS and ISO code pages would only be mistaken for these.
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *(f"cp{page}" for page in (1250, 1251, 1252, 1253, 1254, 1257, 932, 949)),
    *("gb18030", "big5", "mac-roman"),
]
# They say nothing of the encoding, and drown a table's few words: see docs/measurements.md.
_ASCII_CELLS = re.compile(rb"(?<![^,;|\t\r\n])[\t-\r -~]*(?:[,;|\t\r\n]|\Z)")
_CELL = re.compile(rb"[^,;|\t\r\n]*+[,;|\t\r\n]?")
_MOST_BYTES = 1_000_000
# °, µ, ±, Å, €, £, ² and the like in Windows-1252 belong to no language. Shown them, the detector
# garbles a third of lab headers: "Temp (°C),10 µM" as Korean, and mm² as Czech.
_LAB_SIGNS = re.compile(
    rb"(?<![\0A-Za-z\x80-\xff])(?:[\x80\x96\xb0\xb1\xb5\xd7]|[\xa3\xc5](?![a-z]))(?![\0\x80-\xff])"
    rb"|(?<=m)[\xb2\xb3](?![a-z])"
)


def decode_text(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The text, and the name of its encoding.

    Raises UnicodeDecodeError if the bytes do not fit, and LookupError for an unknown `encoding`.
    """
    encoding = encoding or _detected(content)
    return content.decode(encoding), encoding.replace("utf", "UTF")


def _detected(content: bytes) -> str:
    import chardet

    cells = _ASCII_CELLS.sub(b"", _LAB_SIGNS.sub(b"", _ASCII_CELLS.sub(b"", content)))
    # Each cell once: a name that fills a column would be mistaken for Chinese.
    words = b"".join(dict.fromkeys(_CELL.findall(cells, 0, _MOST_BYTES)))
    usual = "utf-8" if content.isascii() else "Windows-1252"
    found = chardet.detect(words, include_encodings=_ENCODINGS, empty_input_encoding=usual)
    return found["encoding"] or usual
