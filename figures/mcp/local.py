"""Runs the commands, each in a process of its own that ends if its call is cancelled."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import anyio
from pydantic.alias_generators import to_snake

from figures.mcp.arguments import PreflightFigure, RefineImage
from figures.mcp.backend import Answer, new_folder, refusal_from
from figures.spec.references import references, repointed
from figures.spec.request import FigureRequest
from proofplate.errors import Refusal


@dataclass(frozen=True)
class Local:
    out: Path

    async def figure(self, request: FigureRequest) -> Answer:
        paths = {
            each.path: {"file": _absolute(each.file)} for each in references(request) if each.file
        }
        with self._folder() as folder, TemporaryDirectory() as scratch:
            path = Path(scratch, "request.json")
            path.write_text(json.dumps(repointed(request.as_given(), paths)), encoding="utf-8")
            response = await _run("figure", str(path), folder, {})
        return Answer(response, _picture_of(response), folder)

    async def refine(self, order: RefineImage) -> Answer:
        path = order.input_image_path
        flags = order.settings | ({"reference": _absolute(path)} if path else {})
        with self._folder() as folder:
            session = await _run("refine", order.prompt, folder, flags)
        winner = session["files"]["winner"]
        return Answer(session, winner and Path(winner).read_bytes(), folder)

    async def preflight(self, order: PreflightFigure) -> Answer:
        with self._folder() as folder:
            response = await _run("preflight", _absolute(order.path), folder, order.settings)
        return Answer(response, _picture_of(response), folder)

    @contextmanager
    def _folder(self) -> Iterator[Path]:
        folder = new_folder(self.out)
        try:
            yield folder
        finally:
            with suppress(OSError):
                folder.rmdir()  # Only a refusal leaves it empty.


async def _run(name: str, subject: str, folder: Path, flags: dict[str, Any]) -> dict[str, Any]:
    options = [f"--{to_snake(key).replace('_', '-')}={value}" for key, value in flags.items()]
    command = [sys.executable, "-P", "-m", "proofplate", name, "--json", f"--out={folder}"]
    if any("\0" in argument for argument in [subject, *options]):
        raise Refusal("The text holds a NUL character.")
    done = await anyio.run_process([*command, *options, "--", subject], stdin=DEVNULL, check=False)
    try:
        document: dict[str, Any] = json.loads(done.stdout)
    except ValueError:
        message = f"`proofplate {name}` ended with status {done.returncode} and no result."
        raise Refusal(message, code="internal_error") from None
    if document.keys() == {"error"}:
        raise refusal_from(document["error"])
    return document


def _absolute(path: str) -> str:
    return str(Path(path).expanduser().absolute())


def _picture_of(response: dict[str, Any]) -> bytes | None:
    uri = response["metadata"]["files"].get("png")
    return Path(url2pathname(urlsplit(uri).path)).read_bytes() if uri else None
