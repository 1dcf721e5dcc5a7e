"""Reading the files that a command is pointed at."""

from pathlib import Path

from figures.core.spec.references import references
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile
from proofplate import limits
from proofplate.errors import Refusal


def read_inputs(request: FigureRequest, folder: Path) -> dict[str, TableFile]:
    """The files that a request names, whose paths start from `folder`."""
    inputs = {}
    for each in references(request):
        if each.file is None:
            advice = f"Use {each.path}.file."
            raise Refusal("A dataset id belongs to a server.", field=each.field, suggestion=advice)
        path = folder / each.file
        inputs[each.path] = TableFile(path.name, read_file(path, each.field))
    return inputs


def read_file(path: Path, field: str, limit: limits.Limit = limits.UPLOAD_MB) -> bytes:
    """The file's bytes. No more of it is read than it takes to see that it is too large."""
    try:
        with path.open("rb") as file:
            content = file.read(limit.value * limits.MEGABYTE + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.", field=field) from None
    limit.enforce(len(content) / limits.MEGABYTE, f"The file {path.name}", field=field)
    return content
