"""Workbooks (xlsx, xlsb, xls and ods), read by calamine."""

import io
import json
import re
import zipfile
from pathlib import Path

import numpy as np

from figures.core.tables.files.grid import BYTES_PER_CELL, MARGIN_ROWS, collect_grid, enforce_size
from figures.core.tables.files.sheet import Sheet
from proofplate import limits
from proofplate.errors import Refusal, did_you_mean
from proofplate.long_work import long_work_if_large
from proofplate.subprocesses import run_isolated
from proofplate.wording import counted, quoted, quoted_list

_TIMEOUT_SECONDS = 120


def read_workbook(content: bytes, subject: str, wanted: str | int | None) -> Sheet:
    if content.startswith(b"PK"):
        _check_archive(content, subject)
    output = io.BytesIO(_run_calamine(content, subject, wanted))
    about = json.loads(output.readline())
    names, name = about["names"], about["name"]
    if name is None and wanted is not None:
        raise Refusal(
            f"{subject} has no sheet {quoted(str(wanted))}. "
            f"Its sheets are {quoted_list(names, 50)}.",
            field="data.sheet",
            suggestion=did_you_mean(str(wanted), names),
        )
    if name is None or not about["rows"]:
        where = f"Sheet {quoted(name)}" if len(names) > 1 and wanted is not None else subject
        raise Refusal(f"{where} is empty.", field="data")
    enforce_size(about["rows"] - 2 * MARGIN_ROWS, about["cells"])
    note = f"Read sheet {quoted(name)} of the workbook."
    if wanted is None and (others := [other for other in names if other != name]):
        note += f" It also has {quoted_list(others)}; choose with data.sheet."
    notes = [note]
    if about["typed"]:
        notes.append(
            f"Read numbers that are stored as text, such as {quoted(about['typed'])}, with the "
            "point as their decimal mark."
        )
    if not about["has_formats"]:
        notes.append(
            "The number formats could not be read, so a cell shown as 95% is 0.95. "
            "Save the workbook as xlsx to keep them."
        )
    grid = collect_grid(map(json.loads, output))
    if hidden := int(np.isin(grid.lines, about["hidden"]).sum()):
        notes.append(
            f"Included {counted(hidden, 'row')} that the sheet hides or filters out. "
            "To leave rows out, use data.where."
        )
    return Sheet(
        grid,
        notes,
        is_workbook=True,
        name=name,
        names=names,
        left=about["left"],
        hidden_lines=about["hidden"],
    )


def _check_archive(content: bytes, subject: str) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise _damaged(subject) from None
    size = sum(member.file_size for member in members)
    limits.UNPACKED_MB.enforce(size / limits.MEGABYTE, subject, field="data")
    long_work_if_large(size)
    if not any(member.filename.startswith(("xl/", "xl\\", "content.xml")) for member in members):
        raise Refusal(
            f"{subject} is a ZIP archive or a document, not a workbook.",
            field="data",
            suggestion="Give the table itself, as CSV or xlsx.",
        )


def _run_calamine(content: bytes, subject: str, wanted: str | int | None) -> bytes:
    max_bytes = limits.UNPACKED_MB.value * limits.MEGABYTE
    arguments = [
        wanted[:200] if isinstance(wanted, str) else wanted,
        max_bytes,
        limits.ROWS.value + 2 * MARGIN_ROWS,
        max_bytes // BYTES_PER_CELL,
    ]
    script = Path(__file__).with_name("workbook_process.py")
    if (process := run_isolated(script, arguments, content, _TIMEOUT_SECONDS)) is None:
        raise Refusal(
            f"{subject} could not be read in {_TIMEOUT_SECONDS} seconds.",
            code="limit_exceeded",
            field="data",
            suggestion="Save the sheet as CSV.",
        )
    if process.returncode == 0:
        long_work_if_large(len(process.stdout))  # A few cells far apart make a large sheet.
        return process.stdout
    if re.search(rb"memory allocation|MemoryError|Cell limit", process.stderr):
        sheet = "The sheet, from its first cell to its last,"
        limits.UNPACKED_MB.enforce(float("inf"), sheet, field="data")
    if b"PasswordError" in process.stderr:
        raise Refusal(
            f"{subject} is protected by a password.",
            field="data",
            suggestion="Save a copy without one.",
        )
    raise _damaged(subject)


def _damaged(subject: str) -> Refusal:
    return Refusal(
        f"{subject} starts like a workbook, but is cut off or damaged.",
        field="data",
        suggestion="Save or upload it again.",
    )
