"""`proofplate mcp`: the tools of an assistant, over standard input and output."""

import argparse
import os
from pathlib import Path
from urllib.parse import urlsplit

from proofplate.errors import Refusal

HELP = "Serve MCP over stdio, from this machine or through a hosted instance."
KEY_SETTING = "PROOFPLATE_API_KEY"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--url", help=f"a hosted instance, whose API key is in {KEY_SETTING}")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where to write (default: mcp/ in the data folder)"
    )


def run(options: argparse.Namespace) -> int:
    key = _key_for(options.url) if options.url else ""

    import anyio

    from figures.mcp.hosted import Hosted
    from figures.mcp.local import Local
    from figures.mcp.server import serve
    from figures.mcp.tools import tools_of
    from proofplate.home import open_home

    out = options.out or open_home() / "mcp"
    anyio.run(serve, tools_of(Hosted(options.url, key) if options.url else Local(out), out))
    return 0


def _key_for(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in {"http", "https"} or not parts.hostname:
        raise Refusal(f"--url takes an address such as https://host/, not {url!r}.", field="--url")
    key = os.environ.get(KEY_SETTING, "").strip()
    if not (key and key.isascii() and key.isprintable()):
        advice = "Make one on the instance, under Team, API keys."
        raise Refusal(f"Set {KEY_SETTING} to an API key.", field=KEY_SETTING, suggestion=advice)
    return key
