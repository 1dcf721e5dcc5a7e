"""`proofplate preflight`: check a figure that was made elsewhere."""

import argparse
import tempfile
from pathlib import Path
from typing import get_args

from figures.cli.report import report
from figures.core.inputs import read_file
from figures.core.kinds.outside.options import PreflightOptions
from figures.core.spec.request import ColumnWidth, JournalName
from proofplate.errors import Refusal

HELP = "Check an SVG, PDF, PNG, TIFF or JPEG made elsewhere, at its printed size."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the figure")
    parser.add_argument("--journal", help=", ".join(get_args(JournalName)))
    parser.add_argument("--column", help=", ".join(get_args(ColumnWidth)))
    parser.add_argument("--width-mm", help="the printed width, in place of --column")
    parser.add_argument(
        "--allow-word", action="append", default=[], metavar="WORD", help="accept this spelling"
    )
    parser.add_argument("--json", action="store_true", help="print the response as JSON")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="for the preview; by default a temporary folder"
    )


def run(options: argparse.Namespace) -> int:
    asked = PreflightOptions.parse(
        {
            "journal": options.journal,
            "column": options.column,
            "widthMm": options.width_mm,
            "allowWords": options.allow_word,
        }
    )
    content = read_file(options.file, "FILE")

    # Imported late, so that --help and a refused option do not wait for matplotlib.
    from figures.core.kinds.outside.run import preflight

    # A name that is not valid text in the terminal's encoding could not be put in JSON.
    name = options.file.name.encode(errors="replace").decode()
    result = preflight(name, content, asked)
    folder = options.out or Path(tempfile.mkdtemp(prefix="proofplate-"))
    preview = folder / f"{options.file.stem[:60]}.preflight.png"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        preview.write_bytes(result.preview_png)
    except OSError as error:
        raise Refusal(f"Cannot write to {folder}: {error.strerror}.", field="--out") from None
    response = result.response(lambda key: preview.resolve().as_uri())
    return report(response, [preview], as_json=options.json)
