"""ComfyUI, with a plain text-to-image graph around one checkpoint."""

from dataclasses import replace
from time import monotonic, sleep
from typing import Any
from uuid import uuid4

import httpx

from proofplate.providers.catalogue import Connection
from proofplate.providers.clients import common
from proofplate.providers.clients.checkpoints import Sampling, sampling_for
from proofplate.providers.clients.plain_http import PlainHttpClient
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.protocols import Abilities, ImageRequest, ImageResult, Result

POLL_SECONDS = 0.5
SAMPLER = "euler"


class ComfyClient(PlainHttpClient):
    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        if (sampling := sampling_for(self.model)) and not sampling.takes_negative_prompt:
            self.abilities = Abilities(seed=True, size=True)

    def check(self) -> Result:
        with self.session() as http:
            return Result(model=self._checkpoint(http)[0])

    def generate(self, request: ImageRequest) -> ImageResult:
        with self.session() as http:
            checkpoint, sampling = self._checkpoint(http)
            if not sampling.takes_negative_prompt:
                request = replace(request, negative_prompt="")
            usage, graph = Result(model=checkpoint), _graph(request, checkpoint, sampling)
            queued = http.post("prompt", json={"prompt": graph}).json()
            entry = self._wait(http, queued["prompt_id"])
            if (status := entry.get("status") or {}).get("status_str") == "error":
                causes = [data.get("exception_message") for _, data in status["messages"]]
                cause = next(filter(None, causes), "The run was interrupted.")
                raise ProviderError(Problem.REJECTED, str(cause), usage=usage)
            if not (images := entry["outputs"].get("save", {}).get("images")):
                raise ProviderError(Problem.UNREADABLE, "It holds no picture.", usage=usage)
            place = {key: images[0][key] for key in ("filename", "subfolder", "type")}
            picture = common.picture_from(http.get("view", params=place).content, usage)
        return ImageResult(
            picture=picture,
            model=usage.model,
            seed=request.seed or 0,
            negative_prompt=request.negative_prompt,
            settings={
                "sampler": SAMPLER,
                "scheduler": sampling.scheduler,
                "steps": sampling.steps,
                "cfgScale": sampling.cfg,
            },
        )

    def explain(self, response: httpx.Response) -> tuple[str, Problem | None]:
        body = response.json()
        nodes = (body.get("node_errors") or {}).values()
        faults = [f"{e['message']}: {e['details']}" for node in nodes for e in node["errors"]]
        return " ".join(faults) or str(body["error"]["message"]), None

    def _checkpoint(self, http: httpx.Client) -> tuple[str, Sampling]:
        loader = http.get("object_info/CheckpointLoaderSimple").json()["CheckpointLoaderSimple"]
        field = loader["input"]["required"]["ckpt_name"]
        known: list[str] = field[1]["options"] if field[0] == "COMBO" else field[0]
        named = [name for name in known if self.model in ("", name, name.rpartition(".")[0])]
        for name in named:
            if sampling := sampling_for(name):
                return name, sampling
        if named or not sampling_for(self.model):
            raise ProviderError(
                Problem.UNSUPPORTED,
                f"{self.model or named[0]} needs a ComfyUI workflow of its own. Name a checkpoint "
                "of Stable Diffusion 1 to 3.5, SDXL or FLUX.1.",
            )
        raise self.missing_model(known)

    def _wait(self, http: httpx.Client, job: str) -> Any:
        deadline = monotonic() + self.connection.timeout
        while monotonic() < deadline:
            # In this order, a job that ends between the two requests is not taken for lost.
            queue = http.get("queue").json()
            if entry := http.get(f"history/{job}").json().get(job):
                return entry
            if all(item[1] != job for item in queue["queue_running"] + queue["queue_pending"]):
                raise ProviderError(Problem.UNAVAILABLE, "It lost the job, as it does in a crash.")
            sleep(POLL_SECONDS)
        http.post("queue", json={"delete": [job]})
        raise ProviderError(Problem.TIMED_OUT)


def _graph(request: ImageRequest, checkpoint: str, sampling: Sampling) -> dict[str, Any]:
    def node(kind: str, **inputs: Any) -> dict[str, Any]:
        return {"class_type": kind, "inputs": inputs}

    width, height = common.in_blocks(request.size or sampling.size, sampling.block)
    return {
        "load": node("CheckpointLoaderSimple", ckpt_name=checkpoint),
        "wanted": node("CLIPTextEncode", text=request.prompt, clip=["load", 1]),
        "unwanted": node("CLIPTextEncode", text=request.negative_prompt, clip=["load", 1]),
        "blank": node(sampling.latent, width=width, height=height, batch_size=1),
        "sample": node(
            "KSampler",
            model=["load", 0],
            positive=["wanted", 0],
            negative=["unwanted", 0],
            latent_image=["blank", 0],
            seed=request.seed or 0,
            steps=sampling.steps,
            cfg=sampling.cfg,
            sampler_name=SAMPLER,
            scheduler=sampling.scheduler,
            denoise=1.0,
        ),
        "decode": node("VAEDecode", samples=["sample", 0], vae=["load", 2]),
        # A graph seen before is served from cache, perhaps with no output. A new name prevents it.
        "save": node(
            "SaveImage", images=["decode", 0], filename_prefix=f"proofplate/{uuid4().hex}"
        ),
    }
