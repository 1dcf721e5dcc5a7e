"""The base of the clients that run a model in this process, with the `local` extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from proofplate.providers.catalogue import Connection
from proofplate.providers.errors import Problem, ProviderError
from proofplate.providers.protocols import Result


class LocalClient:
    library: str
    config_file: str

    def __init__(self, connection: Connection) -> None:
        self.model = connection.model

    def check(self) -> Result:
        """Finds the model without loading it, which could mean a download of gigabytes."""
        with self.running():
            if not (Path(self.model) / self.config_file).is_file():
                import_module("huggingface_hub").hf_hub_download(self.model, self.config_file)
        return Result(model=self.model)

    @contextmanager
    def running(self) -> Iterator[None]:
        if not all(map(find_spec, ["torch", self.library])):
            message = 'Local models are not installed: in a clone, run `pip install ".[local]"`.'
            raise ProviderError(Problem.UNSUPPORTED, message)
        try:
            yield
        except OSError as error:
            raise ProviderError(Problem.RETIRED_MODEL, str(error)) from None
        except (ImportError, MemoryError, RuntimeError, ValueError) as error:
            bad_name = type(error).__name__ == "HFValidationError"
            problem = Problem.RETIRED_MODEL if bad_name else Problem.REJECTED
            raise ProviderError(problem, str(error) or "It ran out of memory.") from None


def device_and_type() -> tuple[str, Any]:
    import torch

    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float16
    return ("mps" if torch.backends.mps.is_available() else "cpu"), torch.float32
