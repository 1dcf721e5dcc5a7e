"""The ids by which the extension finds a prompt."""

import struct

_DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"


def prompt_id(text: str, message_id: int, prompt_index: int) -> str:
    """Different texts can share one: "Aa" and "BB" do."""
    value = 0
    for (unit,) in struct.iter_unpack(
        "<H", f"{text}|{message_id}|{prompt_index}".encode("utf-16le")
    ):
        value = (31 * value + unit) % 2**32
    value, digits = min(value, 2**32 - value), ""
    while value:
        value, digit = divmod(value, 36)
        digits = _DIGITS[digit] + digits
    return f"prompt_{digits or 0}"
