"""Measures the export of a 30-figure manuscript: peak memory, the longest step, and file sizes.

A fresh process, warmed up as a worker is, runs every step of one export. Another drew the figures.
"""

import argparse
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks import samples
from benchmarks.instances import in_new_process, run_steps
from benchmarks.memory import peak_megabytes

TARGET_MB = 500
CASES = {"nature": ["pdf"], "plos": ["tiff"], "elsevier": ["pdf", "tiff"]}
_MASS = {"x": "species", "y": "body_mass_g", "group": "sex"}
_SCATTER = {"type": "scatter", "x": "flipper_length_mm", "y": "body_mass_g", "group": "species"}
# The last is 49 megapixels at Elsevier's 1000 dpi, just under the limit for a picture.
KINDS: list[dict[str, Any]] = [
    {"chart": _SCATTER, "column": "double"},
    {"chart": {"type": "box", **_MASS}, "column": "onehalf"},
    {"chart": {"type": "bar", "error": "sd", **_MASS}},
    {"chart": {"type": "histogram", "x": "body_mass_g"}},
    {"chart": _SCATTER | {"x": "bill_length_mm"}, "column": "double", "heightMm": 168},
]


def draw(journal: str, figures: int, table: Path) -> None:
    from django.core.management import call_command

    from figures.core.spec.request import FigureRequest
    from figures.services.datasets import upload_dataset
    from figures.services.figures import create_figure
    from figures.services.manuscripts.editing import create_manuscript
    from figures.services.manuscripts.entries import Addition
    from proofplate.teams.models import Role
    from proofplate.teams.services.users import enrol

    call_command("migrate", verbosity=0)
    member = enrol("bench", "Bench", Role.EDITOR, None)
    user, team = member.user, member.team
    data = {"dataset": str(upload_dataset(user, team, table.name, table.read_bytes()).pk)}
    additions = []
    for number, kind in enumerate(islice(cycle(KINDS), figures), 1):
        # Each has a title of its own, since equal files would be stored once.
        chart = {"title": f"Sample {number}"} | kind["chart"]
        request = FigureRequest.parse({**kind, "chart": chart, "data": data, "journal": journal})
        additions.append(Addition(create_figure(user, team, request).pk))
    run_steps()
    create_manuscript(user, team, "Made-up penguins", journal, additions)


def export(file_format: str) -> tuple[float, str]:
    from figures.models.manuscripts import Manuscript
    from figures.services.manuscripts.exporting import start_export
    from figures.tasks import warm_up

    warm_up()
    manuscript = Manuscript.objects.get()
    made = start_export(manuscript.author, manuscript, file_format=file_format)
    seconds = run_steps()
    made.refresh_from_db()
    if not (made.archive and made.pdf):
        raise SystemExit(f"The export failed: {made.error}")
    peak = peak_megabytes()
    sizes = made.pdf.size / 1e6, made.archive.size / 1e6
    line = f"{peak:>8.0f} MB{sum(seconds):>7.1f} s{max(seconds):>12.1f} s"
    return max(peak, *sizes), line + "".join(f"{size:>7.1f} MB" for size in sizes)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--figures", type=int, default=30)
    parser.add_argument("--rows", type=int, default=2000)
    parser.add_argument("--journal", choices=CASES, action="append")
    options = parser.parse_args()
    print(f"{'':<16}{'peak memory':>11}{'in all':>9}{'longest step':>14}{'PDF':>10}{'ZIP':>10}")
    largest = 0.0
    for journal in options.journal or CASES:
        with tempfile.TemporaryDirectory() as home:
            table = samples.write_penguins(Path(home, "penguins.csv"), options.rows)
            in_new_process(home, draw, journal, options.figures, table)
            for file_format in CASES[journal]:
                megabytes, line = in_new_process(home, export, file_format)
                print(f"{f'{journal}, {file_format}':<16}{line}", flush=True)
                largest = max(largest, megabytes)
    return int(largest > TARGET_MB)


if __name__ == "__main__":
    sys.exit(main())
