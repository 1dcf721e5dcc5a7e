"""Does the work through a hosted instance's API. Files that a call names are uploaded first."""

import base64
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import anyio
import httpx

from figures.core.inputs import read_file
from figures.core.spec.references import references, repointed
from figures.core.spec.request import FigureRequest
from figures.mcp.arguments import PreflightFigure, RefineImage
from figures.mcp.backend import Answer, path_of, refusal_from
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
                dataset = await self._ask("POST", "datasets/", files=_upload(each.file, each.field))
                uploaded[each.path] = {"dataset": dataset["id"]}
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
        work = await self._ask("POST", route, params=_WAIT, **body)
        while work["status"] in {"queued", "running"}:
            await anyio.sleep(0.2)
            work = await self._ask("GET", _route_of(work["url"]), params=_WAIT)
        return work

    async def _download(self, url: str | None) -> bytes | None:
        return (await self._send("GET", _route_of(url))).content if url else None

    async def _ask(self, method: str, route: str, **options: Any) -> dict[str, Any]:
        return self._document_of(await self._send(method, route, **options))

    async def _send(self, method: str, route: str, **options: Any) -> httpx.Response:
        headers = {"Authorization": f"Bearer {self.key}"}
        try:
            async with httpx.AsyncClient(headers=headers, timeout=120) as client:
                address = self.url.rstrip("/").removesuffix(_API.rstrip("/")) + _API + route
                reply = await client.request(method, address, **options)
        except httpx.HTTPError as error:
            message = f"{self.url} cannot be reached: {str(error) or type(error).__name__}."
            raise Refusal(message, code="unreachable", field="--url") from None
        if not reply.is_success:
            raise refusal_from(self._document_of(reply)["error"])
        return reply

    def _document_of(self, reply: httpx.Response) -> dict[str, Any]:
        """A proxy or a sign-in page may answer in the instance's place, and with any status."""
        with suppress(ValueError):
            match reply.is_success, reply.json():
                case (True, {"id": _} as document) | (False, {"error": {"message": _}} as document):
                    return dict(document)
        message = f"{self.url} answered {reply.status_code}, and not as Proofplate does."
        raise Refusal(message, code="unreachable", field="--url")


def _route_of(url: str) -> str:
    """The key goes only to the address that the user gave, whatever host a reply names."""
    return urlsplit(url).path.partition(_API)[2]


def _upload(name: str, field: str) -> dict[str, tuple[str, bytes]]:
    path = path_of(name, field)
    return {"file": (path.name, read_file(path, field))}
