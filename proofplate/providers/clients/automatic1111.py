"""AUTOMATIC1111's web UI and Forge, started with --api."""

import json
from typing import Any

import httpx

from proofplate.providers.clients import common
from proofplate.providers.clients.plain_http import DEFAULT_SIZE, PlainHttpClient
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.protocols import ImageRequest, ImageResult, Result

STEPS = 25
SETTINGS = {
    "sampler": "sampler_name",
    "steps": "steps",
    "cfgScale": "cfg_scale",
    "modelHash": "sd_model_hash",
}


class Automatic1111Client(PlainHttpClient):
    def check(self) -> Result:
        with self.session() as http:
            return Result(model=self._checkpoint(http))

    def generate(self, request: ImageRequest) -> ImageResult:
        width, height = common.in_blocks(request.size or DEFAULT_SIZE)
        body: dict[str, Any] = {
            "prompt": request.prompt,
            "negative_prompt": request.negative_prompt,
            "seed": -1 if request.seed is None else request.seed,
            "width": width,
            "height": height,
            "steps": STEPS,
        }
        with self.session() as http:
            if self.model:
                body["override_settings"] = {"sd_model_checkpoint": self._checkpoint(http)}
            reply = http.post("sdapi/v1/txt2img", json=body).json()
            info = json.loads(reply.get("info") or "{}")
            usage = common.usage_of(info.get("sd_model_name") or self.model)
            if not reply["images"]:
                raise ProviderError(Problem.UNREADABLE, "It holds no picture.", usage=usage)
            return ImageResult(
                picture=common.picture_from(reply["images"][0], usage),
                model=usage.model,
                seed=int(info["seed"]) if "seed" in info else request.seed,
                negative_prompt=request.negative_prompt,
                settings={ours: info[key] for ours, key in SETTINGS.items() if info.get(key)},
            )

    def explain(self, response: httpx.Response) -> tuple[str, Problem | None]:
        body = response.json()
        detail = body.get("detail") or body.get("errors") or body.get("message") or ""
        # A 500 with a named exception, such as running out of memory, would only happen again.
        crashed = response.status_code == 500 and body.get("error")
        return str(detail), Problem.REJECTED if crashed else None

    def _checkpoint(self, http: httpx.Client) -> str:
        """Looked up first, since the server answers an unknown name with whatever is loaded."""
        known = http.get("sdapi/v1/sd-models").json()
        for entry in known:
            title: str = entry["title"]
            if self.model in ("", title, title.partition(" [")[0], entry["model_name"]):
                return title if self.model else ""
        raise self.missing_model([entry["model_name"] for entry in known])
