"""From an uploaded file's bytes to a document record."""

import re
from pathlib import PurePosixPath

from prompthistory.core.records import DocumentRecord, MessageRecord
from prompthistory.core.sillytavern.reading import Reading, read_chat
from prompthistory.core.transfer.chapters import divide
from prompthistory.core.wording import gettext as _
from proofplate.decoding import decode_text, media_type
from proofplate.errors import Refusal
from proofplate.json_input import parse_json

ENCODINGS = ("utf-8", "gb18030", "big5", "shift_jis", "windows-1252", "windows-1251")

_CHAT_LINE = re.compile(r'\s*\{[^\n]*"(?:mes|chat_metadata|user_name)"\s*:')
_OUR_JSON = re.compile(r'"format"\s*:\s*"proofplate\.document"')


def read_file(
    name: str, content: bytes, encoding: str | None, wordings: list[list[str]]
) -> Reading:
    """`wordings` are those of each message of the document that the file is for."""
    path = PurePosixPath(name.replace("\\", "/"))
    suffix = path.suffix.lower()
    # JSON is UTF-8 by definition, so other bytes in it are damage.
    text = _decode(content, encoding or ("utf-8" if suffix in {".json", ".jsonl"} else None))
    if not text.strip():
        raise Refusal(_("The file is empty."), field="file")
    if text.lstrip().startswith("{") and _OUR_JSON.search(text):
        reading = Reading(DocumentRecord.read(parse_json(text, "The file")))
    elif suffix == ".jsonl" or _CHAT_LINE.match(text):
        reading = read_chat(text)
    elif suffix == ".json" or text.startswith(("%PDF-", "{\\rtf")):
        raise unknown_format()
    else:
        messages = [MessageRecord(text=chapter) for chapter in divide(text, wordings)]
        reading = Reading(DocumentRecord(messages=messages))
    reading.document.title = reading.document.title or path.stem
    return reading


def unknown_format() -> Refusal:
    return Refusal(
        _("This kind of file cannot be imported."),
        field="file",
        suggestion=_("Use a SillyTavern chat (.jsonl), Markdown, plain text or an export of ours."),
    )


def _decode(content: bytes, encoding: str | None) -> str:
    try:
        text = decode_text(content, encoding)[0]
    except UnicodeDecodeError as error:
        if not media_type(content).startswith("text/"):
            raise unknown_format() from None
        line = content.count(b"\n", 0, error.start) + 1
        raise Refusal(
            _("Line %(line)d is not %(encoding)s text.")
            % {"line": line, "encoding": (encoding or error.encoding).upper()},
            field="encoding",
            suggestion=_("Choose the file's encoding, or save it as UTF-8."),
        ) from None
    if "\0" in text:
        raise unknown_format()
    return text.lstrip("\ufeff").removesuffix("\x1a")
