"""Time and peak memory for ten times the rows, nodes or messages, each in a fresh process."""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from statistics import median

from benchmarks import samples
from benchmarks.instances import in_new_process
from benchmarks.memory import peak_megabytes
from benchmarks.speed import proofplate_figure

TARGET_RATIO = 12
TURNS = 5
Work = Callable[[], object]


def chart(folder: Path, rows: int) -> Work:
    table = samples.write_penguins(folder / "table.csv", rows)
    return lambda: proofplate_figure(table, folder)


def diagram(folder: Path, nodes: int) -> Work:
    """A tree with three branches at each node. Too many for a column is a true failure."""
    from figures.core.delivery.bundle import bundle
    from figures.core.pipeline import make_figure
    from figures.core.spec.request import FigureRequest

    edges = (f"n{(node - 1) // 3} --> n{node}[Step {node}]" for node in range(1, nodes))
    source = "\n".join(["flowchart LR", *edges])
    request = FigureRequest.parse({"diagram": {"source": source}, "column": "double"})
    return lambda: bundle(make_figure(request)).save(folder)


def chat(folder: Path, messages: int) -> Work:
    """Every other message has a prompt."""
    import_module("proofplate.asgi")  # Imports run in the web server, with its collector's set-up.
    from django.core.management import call_command

    from prompthistory.services.importing import Upload, import_file
    from proofplate.teams.models import Role
    from proofplate.teams.services.users import enrol

    call_command("migrate", verbosity=0)
    member = enrol("bench", f"Team {messages}", Role.EDITOR)
    lines: list[object] = [{"user_name": "Writer", "character_name": "Fox", "chat_metadata": {}}]
    for number in range(messages):
        tag = f'<img-prompt="a red fox on day {number}">' * (number % 2)
        lines.append({"name": "Fox", "is_user": False, "mes": f"Day {number} passed. {tag}"})
    content = "\n".join(map(json.dumps, lines)).encode()
    return lambda: import_file(member.user, member.team, Upload("chat.jsonl", content))


CASES = {"rows": (chart, 100_000), "nodes": (diagram, 50), "messages": (chat, 1000)}


def measure(unit: str, size: int, folder: Path) -> tuple[float, float]:
    """Seconds once warm, and the process's megabytes at their peak."""
    prepare = CASES[unit][0]
    prepare(folder, 20)()
    work, start = prepare(folder, size), time.perf_counter()
    work()
    return time.perf_counter() - start, peak_megabytes()


def measure_afresh(unit: str, size: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as home:
        seconds, megabytes = in_new_process(home, measure, unit, size, Path(home))
    return seconds, megabytes


def medians(runs: Sequence[tuple[float, float]]) -> tuple[float, float]:
    seconds, megabytes = zip(*runs, strict=True)
    return median(seconds), median(megabytes)


def main() -> int:
    worst = 0.0
    for unit, (_, size) in CASES.items():
        runs = [measure_afresh(unit, amount) for amount in (size, 10 * size) * TURNS]
        seconds, megabytes = medians(runs[::2])
        more_seconds, more_megabytes = medians(runs[1::2])
        slower, larger = more_seconds / seconds, more_megabytes / megabytes
        times = f"{seconds:.2f} to {more_seconds:.2f} s ({slower:.1f})"
        memory = f"{megabytes:.0f} to {more_megabytes:.0f} MB ({larger:.1f})"
        print(f"{size:,} to {10 * size:,} {unit}: {times}, {memory}")
        worst = max(worst, slower, larger)
    return int(worst > TARGET_RATIO)


if __name__ == "__main__":
    sys.exit(main())
