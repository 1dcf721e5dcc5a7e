"""The notes, statistics, caveats and source data of all panels, each under its letter."""

import csv
import io
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from figures.core.evidence import Evidence
from proofplate.wording import listed


def joined_evidence(by_letter: dict[str, Evidence]) -> Evidence:
    statistics = [
        each.model_copy(update={"group": f"{letter}: {each.group}" if each.group else letter})
        for letter, evidence in by_letter.items()
        for each in evidence.statistics
    ]
    tables = {letter: x.source_data for letter, x in by_letter.items() if x.source_data}
    generated = {
        letter: x.generation for letter, x in by_letter.items() if x.generation is not None
    }
    return Evidence(
        lettered((letter, evidence.notes) for letter, evidence in by_letter.items()),
        statistics,
        partial(_one_table, tables) if tables else None,
        {"panels": generated} if generated else None,
        [
            replace(each, text=f"{panels_named([letter])}: {each.text}")
            for letter, evidence in by_letter.items()
            for each in evidence.caveats
        ],
    )


def lettered(notes: Iterable[tuple[str, Iterable[str]]]) -> list[str]:
    """Each note once, after the letters of the panels that it is about."""
    letters: dict[str, list[str]] = {}
    for letter, own in notes:
        for note in dict.fromkeys(own):
            letters.setdefault(note, []).append(letter)
    return [f"{panels_named(its)}: {note}" for note, its in letters.items()]


def panels_named(letters: list[str]) -> str:
    return f"Panel{'s' * (len(letters) > 1)} {listed(letters, None)}"


def _one_table(tables: dict[str, Callable[[], bytes]]) -> bytes:
    """Every panel's rows, with a first column for its letter. Columns of one name are one."""
    readers = {
        letter: csv.DictReader(io.StringIO(write().decode(), newline=""))
        for letter, write in tables.items()
    }
    columns = list(dict.fromkeys(name for x in readers.values() for name in x.fieldnames or []))
    key = "panel"
    while key in columns:
        key = f"figure_{key}"
    output = io.StringIO()
    writer = csv.DictWriter(output, [key, *columns], lineterminator="\n")
    writer.writeheader()
    for letter, reader in readers.items():
        writer.writerows(row | {key: letter} for row in reader)
    return output.getvalue().encode()
