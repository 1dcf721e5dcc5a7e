"""Translation for the modules that import no Django. The app plugs Django's in when it starts."""

from collections.abc import Callable

translator: Callable[[str], str] = str


def gettext(message: str) -> str:
    return translator(message)
