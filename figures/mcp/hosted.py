"""Does the work through a hosted instance's API. Files that a call names are uploaded first."""

import base64
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import anyio
import httpx

from figures.commands.inputs import read_file
from figures.mcp.arguments import PreflightFigure, RefineImage
from figures.mcp.backend import Answer, refusal_from
from figures.spec.references import references, repointed
from figures.spec.request import FigureRequest
from proofplate.errors import Refusal

_API = "/api/v1/"
_WAIT = {"wait": 25}


@dataclass(frozen=True)
class Hosted:
    url: str
    key: str

    async def figure(self, request: FigureRequest) -> Answer:
        uploaded = {}
        for each in references(request):
            if each.file is not None:
                reply = await self._send("POST", "datasets/", files=_upload(each.file, each.field))
                uploaded[each.path] = {"dataset": reply.json()["id"]}
        figure = await self._finish("figures/", json=repointed(request.as_given(), uploaded))
        return await self._answer(figure)

    async def refine(self, order: RefineImage) -> Answer:
        body = {"prompt": order.prompt} | order.settings
        if order.input_image_path:
            _, picture = _upload(order.input_image_path, "inputImagePath")["file"]
            body["reference"] = base64.b64encode(picture).decode()
        session = await self._finish("sessions/", json=body)
        return Answer(session, await self._download(session["files"]["winner"]))

    async def preflight(self, order: PreflightFigure) -> Answer:
        files = _upload(order.path, "path")
        return await self._answer(
            await self._finish("preflights/", files=files, data=order.settings)
        )

    async def _answer(self, work: dict[str, Any]) -> Answer:
        if not (response := work["result"]):
            raise refusal_from(work["error"] or {"message": f"The work was {work['status']}."})
        return Answer(response, await self._download(response["metadata"]["files"].get("png")))

    async def _finish(self, route: str, **body: Any) -> dict[str, Any]:
        work: dict[str, Any] = (await self._send("POST", route, params=_WAIT, **body)).json()
        while work["status"] in {"queued", "running"}:
            await anyio.sleep(0.2)
            work = (await self._send("GET", _route_of(work["url"]), params=_WAIT)).json()
        return work

    async def _download(self, url: str | None) -> bytes | None:
        return (await self._send("GET", _route_of(url))).content if url else None

    async def _send(self, method: str, route: str, **options: Any) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self.key}"}
        try:
            async with httpx.AsyncClient(headers=headers, timeout=120) as client:
                address = self.url.rstrip("/").removesuffix(_API.rstrip("/")) + _API + route
                reply = await client.request(method, address, **options)
        except httpx.HTTPError as error:
            message = f"{self.url} cannot be reached: {error or type(error).__name__}."
            raise Refusal(message, code="unreachable", field="--url") from None
        if reply.is_success:
            return reply
        try:
            raise refusal_from(reply.json()["error"])
        except (ValueError, KeyError, TypeError, AttributeError):
            message = f"{self.url} answered {reply.status_code}, and not as Proofplate does."
            raise Refusal(message, code="unreachable", field="--url") from None


def _route_of(url: str) -> str:
    """The key goes only to the address that the user gave, whatever host a reply names."""
    return urlsplit(url).path.partition(_API)[2]


def _upload(name: str, field: str) -> dict[str, tuple[str, bytes]]:
    path = Path(name).expanduser()
    return {"file": (path.name, read_file(path, field))}
