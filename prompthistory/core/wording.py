"""`gettext` for modules that import no Django. It translates only once the app has started."""

from collections.abc import Callable

translator: Callable[[str], str] = str


def gettext(message: str) -> str:
    return translator(message)
