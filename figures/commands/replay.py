"""`proofplate replay`: make a figure again from its sidecar, and compare the bytes."""

import argparse
import json
from pathlib import Path

from figures.commands.inputs import read_file
from figures.export.sidecar import Sidecar, read_sidecar, sha256
from figures.spec.request import FigureRequest
from figures.tables import TableFile
from proofplate import limits
from proofplate.errors import Refusal

HELP = "Make a figure again from its sidecar, and say whether the bytes match."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sidecar", type=Path, help="a figure.sidecar.json")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")


def run(options: argparse.Namespace) -> int:
    # Indented, the rows of a request take more room than they did when it was sent.
    saved = read_sidecar(read_file(options.sidecar, "SIDECAR", limits.UNPACKED_MB))
    folder = options.sidecar.parent
    if options.out.resolve() == folder.resolve():
        raise Refusal("A replay would overwrite the original; give another folder.", field="--out")
    request = FigureRequest.parse(saved.request)
    table = _saved_table(saved, request, folder)

    from figures.export.bundle import bundle
    from figures.pipeline import make_figure

    made = bundle(make_figure(request, table))
    response = made.save(options.out)
    again = made.sidecar
    matches = {kind: again.files.get(kind) == file for kind, file in saved.files.items()}
    changed = {
        name: {"before": version, "after": again.engine_versions.get(name)}
        for name, version in saved.engine_versions.items()
        if version != again.engine_versions.get(name)
    }
    identical = all(matches.values())
    if options.json:
        comparison = {"identical": identical, "files": matches, "changedEngines": changed}
        print(json.dumps(comparison | {"result": response.as_json()}, indent=2))
    elif identical:
        print(f"The bytes match: {', '.join(matches)}.")
    else:
        print(f"The bytes differ: {', '.join(kind for kind in matches if not matches[kind])}.")
        for name, versions in changed.items():
            print(f"  {name} was {versions['before']} and is now {versions['after']}")
    return 0 if identical else 1


def _saved_table(saved: Sidecar, request: FigureRequest, folder: Path) -> TableFile | None:
    name = request.data.file
    if name is None:
        return None
    # A sidecar may come from anyone, so it can name only a file beside it.
    if Path(name).name != name:
        raise Refusal(f"The sidecar's table, {name!r}, is not beside it.", field="data.file")
    content = read_file(folder / name, "data.file")
    if sha256(content) != saved.data_sha256:
        raise Refusal(f"{name} has changed since the figure was made.", field="data.file")
    return TableFile(name, content)
