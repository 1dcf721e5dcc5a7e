"""`proofplate figure`: from a request or a table to a checked figure."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any, get_args

from figures.commands.inputs import read_file, read_inputs
from figures.commands.report import report
from figures.diagrams.files import DIAGRAM_SUFFIXES, diagram_text
from figures.export.sidecar import FORMAT as SIDECAR_FORMAT
from figures.router import route
from figures.spec.chart import ChartType, Fit, Test
from figures.spec.request import ColumnWidth, FigureRequest, JournalName, OutputFormat
from proofplate.errors import Refusal
from proofplate.json_input import parse_json

HELP = "Make a checked figure from a table, a diagram or a JSON request."

# Each flag's field in the request, and its help.
_FLAGS = {
    "type": ("chart.type", f"{', '.join(get_args(ChartType))}; chosen from the data if absent"),
    "x": ("chart.x", "the column for x"),
    "group": ("chart.group", "the column that splits rows into series"),
    "value": ("chart.value", "the column that colours a heatmap"),
    "error": ("chart.error", "draw means with sd, sem or ci95"),
    "fit": ("chart.fit", ", ".join(get_args(Fit))),
    "compare": ("chart.compare", ", ".join(get_args(Test))),
    "label": ("chart.label", "the column that names points or a forest plot's rows"),
    "subject": ("chart.subject", "the column that pairs rows"),
    "event": ("chart.event", "the column that tells an event from a censored time"),
    "event-value": ("chart.eventValue", "its value for an event"),
    "se": ("chart.se", "the column of standard errors"),
    "lower": ("chart.lower", "the column of lower bounds"),
    "upper": ("chart.upper", "the column of upper bounds"),
    "pool": ("chart.pool", "add a forest plot's pooled estimate: fixed or random"),
    "prompt": ("prompt", 'what to draw, in words: "mass against length by species"'),
    "title": ("title", "a title above the figure"),
    "x-label": ("chart.xLabel", "the x axis's label"),
    "y-label": ("chart.yLabel", "the y axis's label"),
    "value-label": ("chart.valueLabel", "the colour bar's label"),
    "x-scale": ("chart.xScale", "linear or log"),
    "y-scale": ("chart.yScale", "linear or log"),
    "sheet": ("data.sheet", "a workbook's sheet"),
    "header-row": ("data.headerRow", "the line of the column names; 0 for none"),
    "decimal": ("data.decimal", "the decimal mark, where the file leaves it open: . or ,"),
    "date-order": ("data.dateOrder", "which comes first in 01/02/2024: day or month"),
    "journal": ("journal", ", ".join(get_args(JournalName))),
    "column": ("column", ", ".join(get_args(ColumnWidth))),
    "height-mm": ("heightMm", "the height; by default, what the figure needs"),
    "format": ("outputFormat", f"{', '.join(get_args(OutputFormat))}; tiff adds that file"),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "input", type=Path, help="a table, a .mmd or .dot diagram, or a .json request"
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument("--json", action="store_true", help="print the response as JSON")
    parser.add_argument("--y", action="append", help="the column for y; repeat it for several")
    for flag, (_, text) in _FLAGS.items():
        parser.add_argument(f"--{flag}", help=text)
    parser.add_argument("--stacked", action="store_true", help="stack bars")
    parser.add_argument("--points", action="store_true", help="show each observation")
    parser.add_argument("--columns", metavar="A,B,...", help="names for the table's columns")
    repeatable: dict[str, Any] = {"action": "append", "default": []}
    parser.add_argument("--where", metavar="COLUMN=VALUE", help="keep these rows", **repeatable)
    parser.add_argument("--unit", metavar="COLUMN=UNIT", help="a unit, or unitless", **repeatable)
    parser.add_argument("--missing", metavar="MARKER", help="a missing value", **repeatable)


def run(options: argparse.Namespace) -> int:
    document = read_request(options.input)
    request = FigureRequest.parse(_with_flags(document, options))
    inputs = read_inputs(request, options.input.parent)

    # Imported late, so that --help and a refused request do not wait for matplotlib.
    from figures.commands.local import make_locally

    if route(request).engine == "image":
        _require_writable(options.out)
        made = make_locally(request, inputs, on_stage=lambda stage: print(stage, file=sys.stderr))
    else:
        made = make_locally(request, inputs)
    written = [options.out / file.name for file in made.files.values()]
    return report(made.save(options.out), written, as_json=options.json)


def _require_writable(folder: Path) -> None:
    """Found out before a picture is paid for."""
    existing = next(path for path in [folder, *folder.absolute().parents] if path.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise Refusal(f"Cannot write to {folder}.", field="--out")


def read_request(path: Path) -> dict[str, Any]:
    """A JSON object is a request; JSON rows, like any other file, are a table."""
    content = read_file(path, "INPUT")
    if path.suffix.lower() in DIAGRAM_SUFFIXES:
        return {"diagram": {"source": diagram_text(path.name, content)}}
    opening = content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]
    if path.suffix.lower() == ".json" and opening == b"{":
        document: dict[str, Any] = parse_json(content, f"The request {path.name}")
        if document.get("format") == SIDECAR_FORMAT:
            advice = "`proofplate replay` makes its figure again."
            raise Refusal(
                f"{path.name} is a sidecar, not a request.", field="INPUT", suggestion=advice
            )
        return document
    return {"data": {"file": path.name}}


def _with_flags(document: dict[str, Any], options: argparse.Namespace) -> dict[str, Any]:
    values = {
        field: getattr(options, flag.replace("-", "_")) for flag, (field, _) in _FLAGS.items()
    }
    block = next((key for key in ("diagram", "map") if document.get(key)), "chart")
    values[f"{block}.title"] = values.pop("title")
    values |= {
        "chart.y": options.y[0] if options.y and len(options.y) == 1 else options.y,
        "chart.stacked": options.stacked or None,
        "chart.points": options.points or None,
        "data.columns": options.columns and [name.strip() for name in options.columns.split(",")],
        "data.missing": options.missing or None,
    }
    settings = [(field.split("."), value) for field, value in values.items() if value is not None]
    settings += [(["data", "units", name], unit) for name, unit in _pairs(options.unit, "--unit")]
    kept: dict[str, list[str]] = {}
    for name, value in _pairs(options.where, "--where"):
        kept.setdefault(name, []).append(value)
    settings += [(["data", "where", name], wanted) for name, wanted in kept.items()]

    for (*parents, key), setting in settings:
        target = document
        for parent in parents:
            target = target.setdefault(parent, {})
            if not isinstance(target, dict):
                raise Refusal(f"{parent} should be a JSON object.", field=parent)
        target[key] = setting
    return document


def _pairs(arguments: list[str], flag: str) -> list[tuple[str, str]]:
    pairs = [argument.partition("=") for argument in arguments]
    for name, equals, value in pairs:
        if not (name and equals):
            raise Refusal(f"{flag} takes COLUMN=VALUE, not {name + equals + value!r}.", field=flag)
    return [(name, value) for name, _, value in pairs]
