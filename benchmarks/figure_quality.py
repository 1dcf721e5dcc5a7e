"""How many varied requests pass the gate, and in how many attempts: `make bench-figures`."""

import argparse
import json
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.contact_sheet import Tile, write_contact_sheet
from figures.cli.figure import read_request
from figures.core.delivery.bundle import bundle
from figures.core.inputs import read_inputs
from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest
from figures.core.spec.response import FigureResponse
from proofplate.errors import Refusal

REQUESTS = Path(__file__).with_name("requests")
LEAST_PASS_RATE = 0.95
MOST_MEAN_ATTEMPTS = 1.4


@dataclass(frozen=True)
class Case:
    family: str
    name: str
    path: Path
    request: dict[str, Any] | None = None
    """None if the file itself is the request, diagram or table."""
    expect: str = "pass"
    """Or `fail` or `refused`."""
    because: str = ""
    """The check that must fail, or the field that must be refused."""


@dataclass(frozen=True)
class Result:
    case: Case
    verdict: str
    causes: dict[str, str]
    """The message of each failed check, or of the refused field."""
    response: FigureResponse | None = None
    png: bytes | None = None

    @property
    def is_as_expected(self) -> bool:
        has_cause = any(cause.startswith(self.case.because) for cause in self.causes)
        return self.verdict == self.case.expect and (has_cause or not self.case.because)


def cases_in(folder: Path) -> Iterator[Case]:
    for path in sorted(each for each in folder.rglob("*") if each.is_file()):
        if path.suffix == ".jsonl":
            lines = path.read_text(encoding="utf-8").splitlines()
            yield from (Case(path.stem, path=path, **json.loads(line)) for line in lines if line)
        elif folder != REQUESTS and path.suffix != ".md":
            yield Case(folder.name, path.name, path)


def run_case(case: Case) -> Result:
    try:
        request = FigureRequest.parse(case.request or read_request(case.path))
        made = bundle(make_figure(request, read_inputs(request, case.path.parent)))
    except Refusal as refusal:
        return Result(case, "refused", {refusal.field or "": refusal.message})
    except Exception as error:
        return Result(case, "crashed", {"": repr(error)})
    response = made.response(lambda key: made.files[key].name)
    checks = response.metadata.checks
    causes = {check.id: check.message for check in checks if check.status in {"fail", "unchecked"}}
    return Result(case, response.metadata.verdict, causes, response, made.files["png"].content)


def criteria(results: list[Result]) -> dict[str, bool]:
    """Each criterion in words, with its figure, and whether it holds."""
    meant = [result for result in results if result.case.expect == "pass"]
    others = [result for result in results if result.case.expect != "pass"]
    accepted = [(r.case, r.response) for r in results if r.response and r.verdict == "pass"]
    passes = sum(result.verdict == "pass" for result in meant)
    attempts = mean([response.metadata.attempts for _, response in accepted] or [0])
    violations = sum(
        check.severity == "hard" and check.status in {"fail", "unchecked"}
        for _, response in accepted
        for check in response.metadata.checks
    )
    not_svg = sum(
        response.resource.name != f"figure.{(case.request or {}).get('outputFormat', 'svg')}"
        for case, response in accepted
    )
    rightly = sum(result.is_as_expected for result in others)
    return {
        f"Passed: {passes} of {len(meant)}": passes >= LEAST_PASS_RATE * len(meant),
        f"Hard violations in accepted figures: {violations}": violations == 0,
        f"Mean attempts of accepted figures: {attempts:.2f}": attempts <= MOST_MEAN_ATTEMPTS,
        f"Not SVG, though nothing else was asked: {not_svg}": not_svg == 0,
        f"Must fail, and did for the stated cause: {rightly} of {len(others)}": (
            rightly == len(others)
        ),
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("more", nargs="*", type=Path, help="folders of further requests or files")
    parser.add_argument("--out", type=Path, default=Path("build/figure-benchmark"))
    parser.add_argument("--only", default="", help="run the cases with this in their name")
    options = parser.parse_args()

    holds = True
    for folder in [REQUESTS, *options.more]:
        cases = [case for case in cases_in(folder) if options.only in f"{case.family}/{case.name}"]
        with ProcessPoolExecutor(2) as pool:
            results = list(pool.map(run_case, cases))
        print(f"\n{folder.name}: {len(results)} requests")
        for result in (result for result in results if not result.is_as_expected):
            print(f"  {result.case.family}/{result.case.name}: {result.verdict} {result.causes}")
        for line, is_met in criteria(results).items():
            print(f"  {'ok    ' if is_met else 'MISSED'} {line}")
            holds &= is_met or folder != REQUESTS
        tiles = [Tile(r.case.name, r.verdict, r.is_as_expected, r.png, r.causes) for r in results]
        print(f"  {write_contact_sheet(tiles, options.out / f'{folder.name}.pdf')}")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
