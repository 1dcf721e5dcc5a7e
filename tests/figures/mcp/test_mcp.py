"""The official client, talking to `proofplate mcp` over stdio."""

import base64
import io
import json
import sys
from pathlib import Path
from urllib.parse import urlsplit

import anyio
import pytest
from mcp import Client, StdioServerParameters
from PIL import Image

from figures.mcp.local import Local
from figures.mcp.server import build_server
from figures.mcp.tools import tools_of
from proofplate.cli import main

FIGURE = "generate_scientific_figure"
SCENE = {"prompt": "two red circles", "provider": "practice"}
EVERY_FIELD = {
    "prompt": "Plant height by week",
    "figureStyle": "scientific_chart",
    "preferredEngine": "auto",
    "outputFormat": "svg",
    "dimensions": {"width": 1800, "height": 1200, "dpi": 300},
    "data": {
        "series": [{"name": "Sun", "values": [2, 5, 9]}, {"name": "Shade", "values": [2, 3, 5]}],
        "labels": [1, 2, 3],
        "units": {"y": "cm"},
        "metadata": {},
    },
    "constraints": {
        "mustInclude": ["legend"],
        "mustNotChange": ["Shade"],
        "colorblindSafe": True,
        "fontFamily": "Arial",
        "background": "white",
    },
    "qa": {"enabled": True, "maxRetries": 2, "failOnWarnings": False, "minScore": 0.9},
    "editMode": "strict",
}


def call(server, *calls):
    async def talk():
        async with Client(server) as client:
            return [await client.call_tool(*each) for each in calls]

    return anyio.run(talk)


def over_stdio(instance, *arguments, **environment):
    return StdioServerParameters(
        command=sys.executable,
        args=["-m", "proofplate", "mcp", *map(str, arguments)],
        env=instance.environment | environment,
    )


def preview_of(result):
    return Image.open(io.BytesIO(base64.b64decode(result.content[1].data)))


@pytest.mark.slow
@pytest.mark.parametrize("where", ["local", "hosted"])
def test_every_tool_gives_its_result_and_a_preview(make_instance, tmp_path, where):
    instance, out = make_instance(), tmp_path / "out"
    server = over_stdio(instance, "--out", out)
    if where == "hosted":
        key, url = instance.add_user("ada"), instance.start().url
        server = over_stdio(instance, "--out", out, "--url", url, PROOFPLATE_API_KEY=key)
    table, picture = tmp_path / "t.csv", tmp_path / "small.png"
    table.write_text("length_mm,mass_g\n1,2\n2,5\n3,7\n")
    Image.new("RGB", (300, 200), "white").save(picture)

    figure, from_file, image, refined, checked, refused = results = call(
        server,
        (FIGURE, EVERY_FIELD),
        (FIGURE, {"prompt": "Mass against length", "data": {"file": str(table)}}),
        ("generate_image", SCENE | {"fileName": "circles", "aspectRatio": "16:9"}),
        ("refine_image", SCENE | {"maxIterations": 3, "seed": 1}),
        ("preflight_figure", {"path": str(picture), "journal": "plos", "column": "double"}),
        (FIGURE, {"data": {"file": str(table)}, "chart": {"x": "lenght"}}),
    )

    assert [result.is_error for result in results] == [False] * 5 + [True]
    assert all(max(preview_of(result).size) <= 1024 for result in results[:5])
    response = json.loads(figure.content[0].text)
    assert response == figure.structured_content
    assert (response["type"], response["resource"]["mimeType"]) == ("resource", "image/svg+xml")
    assert response["resource"]["uri"].startswith("file://" if where == "local" else instance.url)
    assert (response["metadata"]["qaPassed"], response["metadata"]["attempts"]) == (True, 1)
    assert from_file.structured_content["metadata"]["qaPassed"]
    assert image.structured_content["metadata"]["aiGenerated"]
    copy = Path(urlsplit(image.structured_content["resource"]["uri"]).path)
    assert (copy.name, copy.parent.parent, Image.open(copy).format) == ("circles.png", out, "PNG")
    assert 1 <= len(refined.structured_content["iterations"]) <= 3
    assert checked.structured_content["metadata"]["verdict"] == "fail"
    assert "length_mm" in refused.structured_content["error"]["message"]


@pytest.fixture
def in_process(tmp_path):
    return build_server(tools_of(Local(tmp_path), tmp_path))


def test_the_tools_are_listed_with_their_arguments(in_process):
    async def listed():
        async with Client(in_process) as client:
            return {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}

    schemas = anyio.run(listed)
    assert schemas[FIGURE]["properties"].keys() >= {*EVERY_FIELD, "inputImagePath"}
    assert schemas["generate_image"]["properties"].keys() == {
        *["prompt", "fileName", "inputImagePath", "aspectRatio", "imageSize", "figureStyle"],
        *["editMode", "validateQa", "provider"],
    }


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        (FIGURE, {"promt": "x"}, "Did you mean 'prompt'?"),
        ("generate_image", SCENE | {"fileName": "../up.png"}, "with no folder"),
        ("generate_image", SCENE | {"aspectRatio": "wide"}, "aspectRatio"),
        ("refine_image", {"prompt": "a\0b"}, "NUL"),
        ("paint", {}, "There is no tool"),
    ],
)
def test_bad_arguments_are_refused_in_the_usual_shape(in_process, tmp_path, tool, arguments, said):
    [result] = call(in_process, (tool, arguments))
    assert result.is_error
    assert said in str(result.structured_content["error"])
    assert not list(tmp_path.iterdir())


def test_a_hosted_instance_needs_an_address_and_a_key(capsys):
    assert main(["mcp", "--url", "http://127.0.0.1"]) == 2
    assert main(["mcp", "--url", "somewhere"]) == 2
    assert capsys.readouterr().err.count("PROOFPLATE_API_KEY") == 1
