"""Times a scatter plot through Proofplate beside plain matplotlib, in one run.

Proofplate reads the table, draws, runs every check, and writes SVG, PDF, PNG, source data and
sidecar. matplotlib reads the same table and saves SVG, PDF and PNG at the same size.
"""

import argparse
import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks import plain_matplotlib, samples
from benchmarks.memory import peak_megabytes

COLUMNS = {"x": "flipper_length_mm", "y": "body_mass_g", "group": "species"}
MEMORY_TARGET_MB = 1000


def proofplate_figure(table: Path, out: Path, chart: dict[str, str] | None = None) -> None:
    from figures.core.delivery.bundle import bundle
    from figures.core.pipeline import make_figure
    from figures.core.spec.request import FigureRequest
    from figures.core.tables import TableFile

    chart = chart or {"type": "scatter", **COLUMNS}
    request = FigureRequest.parse({"chart": chart, "journal": "nature"})
    made = bundle(make_figure(request, {"data": TableFile(table.name, table.read_bytes())}))
    if not made.save(out).metadata.qa_passed:
        raise SystemExit("The figure failed its checks, so its time means nothing.")


def requested_figure(name: str, out: Path) -> None:
    from figures.core.delivery.bundle import bundle
    from figures.core.pipeline import make_figure
    from figures.core.spec.request import FigureRequest

    document = json.loads((Path(__file__).with_name("requests") / name).read_bytes())
    if not bundle(make_figure(FigureRequest.parse(document))).save(out).metadata.qa_passed:
        raise SystemExit(f"{name} failed its checks, so its time means nothing.")


def figure_command(table: Path, out: Path) -> list[str]:
    flags = [part for name, column in COLUMNS.items() for part in (f"--{name}", column)]
    program = str(Path(sys.executable).with_name("proofplate"))
    return [program, "figure", str(table), "--out", str(out), "--journal", "nature", *flags]


def compare(name: str, ours: Callable[[], object], theirs: Callable[[], object], runs: int) -> None:
    """Take turns, so that a busy machine slows both alike; the first turn only warms up."""
    seconds: list[list[float]] = [[], []]
    for _ in range(runs + 1):
        for times, work in zip(seconds, (ours, theirs), strict=True):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
    mine, plain = (statistics.median(times[1:]) * 1000 for times in seconds)
    print(f"{name:<28}{mine:>9.0f} ms{plain:>9.0f} ms{mine / plain:>8.2f}   median of {runs}")


def peak_memory(command: list[str]) -> tuple[float, float]:
    """The megabytes and seconds that a command takes, which must make a passing figure."""
    start = time.perf_counter()
    with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE) as process:
        assert process.stdout
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    if not json.loads(output).get("metadata", {}).get("qaPassed"):
        raise SystemExit(f"The figure did not pass: {output.decode()[:2000]}")
    return peak_megabytes(usage), time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--table", type=Path, help="penguins.csv; by default, a made-up one like it"
    )
    parser.add_argument("--runs", type=int, default=21)
    options = parser.parse_args()
    # As pip does when it installs, and has done for matplotlib.
    for package in ("figures", "proofplate", "refinement"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        table = options.table or samples.write_penguins(out / "small.csv", 344)
        dense = samples.write_penguins(out / "dense.csv", 100_000)
        script = [sys.executable, plain_matplotlib.__file__, str(table), str(out)]

        print(f"{'':<28}{'Proofplate':>12}{'matplotlib':>12}{'ratio':>8}")
        compare(
            "Penguin figure, warm",
            lambda: proofplate_figure(table, out),
            lambda: plain_matplotlib.save_figure(table, out),
            options.runs,
        )
        compare(
            "Penguin figure, cold command",
            lambda: subprocess.run(figure_command(table, out), check=True, capture_output=True),
            lambda: subprocess.run(script, check=True),
            5,
        )
        compare(
            "100,000 points, warm",
            lambda: proofplate_figure(dense, out),
            lambda: plain_matplotlib.save_figure(dense, out, rasterized=True),
            5,
        )
        print(f"{'':<28}{'Proofplate':>12}{'penguins':>12}{'ratio':>8}")
        for name, request in (("30-node diagram", "diagram"), ("Regional map", "map")):
            compare(
                f"{name}, warm",
                partial(requested_figure, f"speed-{request}.json", out),
                lambda: proofplate_figure(table, out),
                options.runs,
            )
        million = samples.write_penguins(out / "million.csv", 1_000_000)
        megabytes, seconds = peak_memory(figure_command(million, out))
    print(f"1,000,000 rows, cold command: {megabytes:.0f} MB at peak, {seconds:.1f} s")
    return int(megabytes >= MEMORY_TARGET_MB)


if __name__ == "__main__":
    sys.exit(main())
