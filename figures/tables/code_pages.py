"""Text that is not Unicode. Windows-1252 is assumed unless the bytes clearly say otherwise.

General detectors are no help on a table, which has few words: they read "°C, µg" as Big5.
"""

import re
from collections.abc import Callable

_SAMPLE_BYTES = 100_000
# What Windows-1252 makes of another Latin code page: symbols and capitals inside words.
_LATIN_SIGNS = {
    ("mac_roman", "Mac OS Roman"): rb"[a-z][\x87-\x8a\x8d-\x90\x9f]|[A-Z]\x9f[a-z]|[( ]\xa1C",
    ("cp1250", "Windows-1250"): rb"[A-Za-z][\xb3\xb9\xbe\xbf][a-z]",
}


def _led_by(codec: str, first: int, last: int) -> Callable[[str], bool]:
    """National standards put their everyday characters in one block of lead bytes."""
    return lambda character: first <= character.encode(codec, errors="replace")[0] <= last


# For each script, whether a character is among those that most text is made of.
_SCRIPTS: dict[tuple[str, str], Callable[[str], bool]] = {
    ("cp949", "Korean (Windows-949)"): _led_by("cp949", 0xB0, 0xC8),
    ("cp932", "Japanese (Shift JIS)"): _led_by("cp932", 0x81, 0x98),
    ("gb18030", "Chinese (GB 18030)"): _led_by("gb2312", 0xB0, 0xD7),
    ("big5", "Chinese (Big5)"): _led_by("big5", 0xA4, 0xC6),
    ("cp1251", "Cyrillic (Windows-1251)"): lambda letter: letter.lower() in "оеаинтсрвлкмдпуяы",
    ("cp1253", "Greek (Windows-1253)"): lambda letter: letter.lower() in "αοειτσςνηυρπκμλάέίόή",
}


def decode_code_page(content: bytes) -> tuple[str, str] | None:
    """The text and its encoding's name, or None if it is in a script that we cannot place."""
    start = _line_of_first_high_byte(content)
    sample = content[start : start + _SAMPLE_BYTES]
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rstrip(bytes(range(0x40, 0x100)))  # Not in the middle of a character.
    if _is_mostly_utf8(sample):
        text = content.decode("utf-8", errors="surrogateescape")
        return re.sub("[\udc80-\udcff]+", _as_western, text), "UTF-8 mixed with Windows-1252"
    if _is_latin(sample):
        for (codec, name), signs in _LATIN_SIGNS.items():
            if re.search(signs, sample):
                return content.decode(codec, errors="replace"), name
        return content.decode("cp1252", errors="replace"), "Windows-1252"
    codec, name = script = max(_SCRIPTS, key=lambda script: _likeness(sample, script))
    if _likeness(sample, script) < 0.7:
        return None
    return content.decode(codec, errors="replace"), name


def _line_of_first_high_byte(content: bytes) -> int:
    match = re.search(rb"[\x80-\xff]", content)
    return content.rfind(b"\n", 0, match.start()) + 1 if match else 0


def _is_mostly_utf8(sample: bytes) -> bool:
    """A file that was edited on two systems."""
    text = sample.decode("utf-8", errors="surrogateescape")
    broken = len(re.findall("[\udc80-\udcff]", text))
    return len(re.findall("[^\0-\x7f\udc80-\udcff]", text)) >= broken


def _as_western(match: re.Match[str]) -> str:
    return match[0].encode(errors="surrogateescape").decode("cp1252", errors="replace")


def _is_latin(sample: bytes) -> bool:
    """Accents come singly among plain letters; other scripts come in runs."""
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(len(run) for run in runs if len(run) > 2) * 3 > sum(map(len, runs)):
        return False
    # The second byte of a Shift JIS or Big5 character can look like a plain letter.
    words = re.findall(rb"(?<![A-Za-z\x80-\xff])(?:[\x81-\xfe][\x40-\xfe]){2,}(?![a-z])", sample)
    foreign = [word for word in words if re.fullmatch(rb"(?:[\x81-\x9f].)+", word)]
    return sum(map(len, foreign)) <= sum(map(len, runs))


def _likeness(sample: bytes, script: tuple[str, str]) -> float:
    try:
        text = sample.decode(script[0])
    except UnicodeDecodeError:
        return 0
    letters = [character for character in text if character > "\x7f" and character.isalpha()]
    return sum(map(_SCRIPTS[script], letters)) / max(1, len(letters))
