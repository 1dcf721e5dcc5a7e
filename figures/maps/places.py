"""The bundled countries, by any of their names and codes. Light enough to import anywhere."""

import json
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

DATA = Path(__file__).with_name("data")
COUNTRIES = DATA / "countries-v1.json"
_SHORT_FORMS = {"st": "saint", "the": "", "and": ""}


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """A name or code without its case, accents, punctuation or leading zeros."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    words = re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters))
    if all(map(str.isdecimal, words)):
        return ".".join(word.lstrip("0") or "0" for word in words) or name
    # Alone, each is a code: ST is São Tomé, and AND is Andorra.
    return "".join(_SHORT_FORMS.get(word, word) for word in words) if words[1:] else words[0]


@cache
def countries() -> list[list[str]]:
    """For each outline, its name and then its other names and codes."""
    listed: list[list[str]] = json.loads(COUNTRIES.read_text(encoding="utf-8"))
    return listed


def find_country(name: str) -> int | None:
    """Its place among `countries`."""
    return _index().get(folded(name))


def is_country(name: str) -> bool:
    """Whether it is a country's name or letter code. A bare number could be anything."""
    return not name.strip().isdecimal() and find_country(name) is not None


@cache
def _index() -> dict[str, int]:
    index = {folded(name): place for place, names in enumerate(countries()) for name in names}
    for line in (DATA / "aliases.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            known, *others = map(folded, line.split("|"))
            index |= dict.fromkeys(others, index[known])
    return index
