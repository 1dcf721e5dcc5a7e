"""How far preflight's layout findings agree with people's: `python -m` this, with a folder.

The folder holds SVGs and a `ratings.csv` with the columns `visualization_id` and
`has_layout_issues`, as in the readability set of VisEval (Microsoft, MIT licence), whose human
raters gave the verdicts.
"""

import argparse
import csv
import sys
from dataclasses import dataclass
from pathlib import Path

from figures.core.kinds.outside.run import preflight
from figures.core.spec.response import CheckResult

LAYOUT_CHECKS = ("clipping", "text_collision")
LEAST_AGREEMENT, LEAST_FOUND = 0.9, 0.8


@dataclass(frozen=True)
class Chart:
    name: str
    is_faulty: bool
    """In the raters' view."""
    checks: list[CheckResult]

    def findings(self, statuses: set[str]) -> list[str]:
        return [check.message for check in self.checks if check.status in statuses]


def rated_charts(folder: Path) -> list[Chart]:
    with (folder / "ratings.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    charts = []
    for row in rows:
        path = folder / f"{row['visualization_id']}.svg"
        results = preflight(path.name, path.read_bytes()).report.results
        is_faulty = row["has_layout_issues"].strip().lower() in {"true", "1", "yes"}
        charts.append(Chart(path.stem, is_faulty, [r for r in results if r.id in LAYOUT_CHECKS]))
    return charts


def report(charts: list[Chart], statuses: set[str]) -> bool:
    """Print the agreement when these statuses count as a fault, and say whether it is enough."""
    faulty = [chart for chart in charts if chart.is_faulty]
    misses = [chart for chart in faulty if not chart.findings(statuses)]
    alarms = [chart for chart in charts if not chart.is_faulty and chart.findings(statuses)]
    agreed, found = len(charts) - len(misses) - len(alarms), len(faulty) - len(misses)
    print(f"Counting {' and '.join(sorted(statuses))}:")
    print(f"  agrees on {agreed} of {len(charts)}; finds {found} of {len(faulty)} faulty")
    print(f"  misses: {len(misses)}", *(f"    {chart.name}" for chart in misses), sep="\n")
    print(f"  false alarms: {len(alarms)}")
    for chart in alarms:
        print(f"    {chart.name}: {' '.join(chart.findings(statuses))}")
    return agreed >= LEAST_AGREEMENT * len(charts) and found >= LEAST_FOUND * len(faulty)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    charts = rated_charts(parser.parse_args().folder)
    is_enough = report(charts, {"fail"})
    report(charts, {"fail", "warn"})
    return 0 if is_enough else 1


if __name__ == "__main__":
    sys.exit(main())
