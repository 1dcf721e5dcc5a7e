"""A diffusers text-to-image pipeline, from a folder or the model hub."""

from functools import lru_cache
from inspect import signature
from io import BytesIO
from typing import Any

from proofplate.providers.clients import common
from proofplate.providers.clients.local import LocalClient, device_and_type
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.pictures import Picture
from proofplate.providers.protocols import Abilities, ImageRequest, ImageResult

# A model distilled for few steps burns out under its pipeline's defaults, and only its name tells.
DISTILLED = ("turbo", "schnell", "lightning", "sdxs")


class DiffusersClient(LocalClient):
    library, config_file = "diffusers", "model_index.json"

    @property
    def abilities(self) -> Abilities:
        # A negative prompt works through guidance, which those models run without.
        return Abilities(seed=True, negative_prompt=not self._is_distilled, size=True)

    def generate(self, request: ImageRequest) -> ImageResult:
        with self.running():
            import torch

            pipeline = _load(self.model)
            accepted = signature(pipeline.__call__).parameters
            defaults = {name: parameter.default for name, parameter in accepted.items()}
            options: dict[str, Any] = {}
            if self._is_distilled:
                options |= {"num_inference_steps": 4, "guidance_scale": 0.0}
            elif request.negative_prompt and "negative_prompt" in accepted:
                options["negative_prompt"] = request.negative_prompt
            if request.size:
                options["width"], options["height"] = common.in_blocks(request.size)
            # On the CPU, so that a seed gives the same noise on any machine.
            noise = torch.Generator("cpu").manual_seed(request.seed or 0)
            output = pipeline(prompt=request.prompt, generator=noise, **options)
        if any(getattr(output, "nsfw_content_detected", None) or []):
            raise ProviderError(Problem.BLOCKED)
        content, used = BytesIO(), defaults | options
        output.images[0].save(content, "PNG")
        return ImageResult(
            picture=Picture.read(content.getvalue()),
            model=self.model,
            seed=request.seed or 0,
            negative_prompt=options.get("negative_prompt", ""),
            settings={
                "scheduler": type(pipeline.scheduler).__name__,
                "steps": used.get("num_inference_steps"),
                "cfgScale": used.get("guidance_scale"),
            },
        )

    @property
    def _is_distilled(self) -> bool:
        name = self.model.rstrip("/").rpartition("/")[2].lower()
        return any(mark in name for mark in DISTILLED)


@lru_cache(maxsize=1)
def _load(model: str) -> Any:
    from diffusers import DiffusionPipeline

    device, dtype = device_and_type()
    # Other weight formats can run code as they load.
    pipeline = DiffusionPipeline.from_pretrained(model, dtype=dtype, use_safetensors=True)
    pipeline.set_progress_bar_config(disable=True)
    return pipeline.to(device)
