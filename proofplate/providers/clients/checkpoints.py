"""How to sample each family of checkpoints, as ComfyUI's examples and the makers' cards do.

ComfyUI does not say what a checkpoint holds, so its name and folder have to tell.
"""

import re
from dataclasses import dataclass, replace

from proofplate.providers.clients.common import Size
from proofplate.providers.clients.plain_http import DEFAULT_SIZE


@dataclass(frozen=True)
class Sampling:
    steps: int
    cfg: float
    scheduler: str
    latent: str = "EmptySD3LatentImage"
    block: int = 16
    """Each side is a multiple of this many pixels."""
    size: Size = (1024, 1024)

    @property
    def takes_negative_prompt(self) -> bool:
        return self.cfg > 1


_STABLE_DIFFUSION = Sampling(25, 7, "normal", "EmptyLatentImage", 8, DEFAULT_SIZE)
_FAMILIES = {
    # These come as several files, or need nodes of their own.
    r"qwen|flux[._ -]?2(?!\d)|hidream|(?<![a-z])z[_ -]?image|stable[_ -]?cascade": None,
    r"schnell": Sampling(4, 1, "simple"),
    r"flux": Sampling(20, 1, "simple"),
    r"(?:sd|stable[_ -]?diffusion)[_ -]?3(?!d)": Sampling(20, 4, "sgm_uniform"),
}


def sampling_for(checkpoint: str) -> Sampling | None:
    """None if a graph around one checkpoint cannot run it."""
    name = checkpoint.lower()
    family = next((v for k, v in _FAMILIES.items() if re.search(k, name)), _STABLE_DIFFUSION)
    if family and re.search("turbo|lightning", name):
        steps = re.search(r"(?<!\d)([1-9]\d?)[_ -]?step", name)
        return replace(family, steps=int(steps[1]) if steps else 4, cfg=1, scheduler="sgm_uniform")
    return family
