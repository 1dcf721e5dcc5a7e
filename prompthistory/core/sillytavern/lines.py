"""The lines of a chat file: an optional header, then one message each."""

import json
import re
from itertools import islice
from typing import Any

from prompthistory.core.records import MessageRecord
from prompthistory.core.wording import gettext as _
from proofplate import limits
from proofplate.errors import Refusal
from proofplate.json_input import parse_json

HEADER_KEYS = {"user_name", "character_name", "chat_metadata"}
# SillyTavern needs a speaker. This key marks one that we supplied, so that reading drops it again.
UNNAMED = "proofplate_unnamed"
# The extension shortens titles by UTF-16 units, which can cut an emoji in two.
_ESCAPE = re.compile(r"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)", re.IGNORECASE)
# Not str.splitlines(): JSON leaves U+2028 and U+0085 unescaped inside a string.
_LINE_END = re.compile(r"\r*\n|\r")
_FILLED_LINE = re.compile(r"\S[^\r\n]*")


def read_lines(text: str, notes: list[str]) -> tuple[dict[str, Any], list[MessageRecord]]:
    header: dict[str, Any] = {}
    messages: list[MessageRecord] = []
    # Counted first, since reading a million lines only to refuse them is slow. One may be a header.
    filled = sum(1 for _match in islice(_FILLED_LINE.finditer(text), limits.ROWS.value + 2))
    limits.ROWS.enforce(filled - 1, "The chat", field="file")
    for number, line in enumerate(_LINE_END.split(text), 1):
        if not (line := line.strip()):
            continue
        if line.startswith("[") and not (header or messages):
            raise _broken(
                _("Line %d starts a JSON list, but a chat has one object a line.") % number
            )
        value = _parse(line, number, notes)
        if not (header or messages) and "mes" not in value and value.keys() & HEADER_KEYS:
            header = value
        else:
            limits.ROWS.enforce(filled - bool(header), "The chat", field="file")
            messages.append(_message(value, number))
    return header, messages


def write_lines(header: dict[str, Any], messages: list[MessageRecord]) -> str:
    lines = [header, *map(_line, messages)]
    return "\n".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) for line in lines)


def _parse(line: str, number: int, notes: list[str]) -> dict[str, Any]:
    whole = _ESCAPE.sub(lambda match: "\\ufffd" if match[1] else match[0], line)
    if whole != line:
        notes.append(_("Line %d held half of a character, which is now “�”.") % number)
    try:
        value = parse_json(whole, f"Line {number}")
    except Refusal as refusal:
        message = re.sub(r"(?: at)? \(line 1, (column \d+)\)", r" at \1", refusal.message)
        raise _broken(message, refusal.code) from None
    if not isinstance(value, dict):
        raise _broken(_("Line %d is not a JSON object.") % number)
    try:
        json.dumps(value, allow_nan=False)
    except ValueError:
        raise _broken(_("Line %d holds a number that is too large.") % number) from None
    return value


def _message(line: dict[str, Any], number: int) -> MessageRecord:
    fields = dict(line)
    text = _unwrapped(fields.pop("mes", None))
    if not isinstance(text, str):
        raise _broken(_("Line %d is not a message: it has no text under “mes”.") % number)
    if fields.pop(UNNAMED, False):
        fields.pop("name", None)
    if isinstance(fields.get("swipes"), list):
        fields["swipes"] = [_unwrapped(swipe) for swipe in fields["swipes"]]
    return MessageRecord(text=text, fields=fields)


def _unwrapped(text: Any) -> Any:
    """Chats from Chub wrap each text in an object, and SillyTavern accepts those too."""
    return text["message"] if isinstance(text, dict) and "message" in text else text


def _line(message: MessageRecord) -> dict[str, Any]:
    line = {**message.fields, "mes": message.text}
    if "name" not in line:
        line = {"name": "Narrator", "is_user": False, **line, UNNAMED: True}
    swipes, active = line.get("swipes"), line.get("swipe_id", 0)
    if isinstance(swipes, list):
        line["swipes"] = [message.text if n == active else other for n, other in enumerate(swipes)]
    return line


def _broken(message: str, code: str = "invalid_request") -> Refusal:
    suggestion = _("Nothing was imported. Mend or remove that line, or export the chat again.")
    return Refusal(message, code=code, field="file", suggestion=suggestion)
