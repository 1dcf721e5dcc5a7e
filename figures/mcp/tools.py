"""The tools that a client sees."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from figures.core.spec.request import FigureRequest
from figures.mcp.arguments import GenerateImage, PreflightFigure, RefineImage
from figures.mcp.backend import Answer, Backend, new_folder
from proofplate.schema import Schema


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: type[Schema]
    run: Callable[[Any], Awaitable[Answer]]


def tools_of(backend: Backend, out: Path) -> list[Tool]:
    async def generate_image(order: GenerateImage) -> Answer:
        answer = await backend.figure(order.as_request())
        if not (order.file_name and answer.png):
            return answer
        copy = (answer.folder or new_folder(out)) / order.file_name
        copy.write_bytes(answer.png)
        resource = {"uri": copy.as_uri(), "name": copy.name, "mimeType": "image/png"}
        return replace(answer, document=answer.document | {"resource": resource})

    return [
        Tool(
            "generate_scientific_figure",
            "Make a chart, diagram or map as a vector figure for a journal, or an illustration, "
            "with a report of the checks that it passed or failed. A chart or map needs `data`: "
            "nothing is made up, units included. A diagram needs `diagram`, or a prompt such as "
            '"A -> B -> C". If `metadata.qaPassed` is false, each failed check says what to '
            "supply. An error with `answers` is a question: merge one answer's `change` into the "
            "request, asking the user if only they can know. Give absolute paths.",
            FigureRequest,
            backend.figure,
        ),
        Tool(
            "generate_image",
            "Make or edit a picture with an image model, labelled as AI-generated. This costs "
            "model calls. For anything that shows data, use generate_scientific_figure.",
            GenerateImage,
            generate_image,
        ),
        Tool(
            "refine_image",
            "Generate, judge and rewrite until an image matches the prompt as well as the model "
            "can, and return every iteration with its scores. This costs several model calls.",
            RefineImage,
            backend.refine,
        ),
        Tool(
            "preflight_figure",
            "Check a figure made elsewhere at the size at which it will print: fonts, lines, "
            "clipped or colliding text, colours, spelling, resolution and a journal's rules.",
            PreflightFigure,
            backend.preflight,
        ),
    ]
