"""Score the rules on sentences that people typed: `python -m benchmarks.sentences FOLDER`.

For each table, the folder holds `NAME.csv`, `NAME_charts.json` (Vega-Lite charts by their id) and
`NAME_sentences.csv`, as in the NLV Corpus. A seeded hash splits the sentences in two. Only the
half for development is ever printed, so that the other stays a fair test.
"""

import argparse
import csv
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from figures.core.kinds.chart.types import chart_type
from figures.core.language import apply_feedback
from figures.core.pipeline import check_request
from figures.core.spec.chart import Chart
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile, load_table
from proofplate.errors import Refusal

SEED = "proofplate"
HALVES = ("development", "held out")
MEANT, REFUSED, OTHER = "meant columns", "refused or asked", "other columns"
_TYPES = {"bar": "bar", "line": "line", "point": "scatter", "circle": "scatter"}


@dataclass(frozen=True)
class Gist:
    """What two charts must share to be the same."""

    columns: frozenset[str]
    aggregate: str | None
    kind: str | None


def half_of(sentence: str) -> str:
    """Sentences that differ only in case or spacing fall in the same half."""
    digest = hashlib.sha256(f"{SEED} {' '.join(sentence.casefold().split())}".encode()).digest()
    return HALVES[digest[0] % 2]


def meant_by(vega_lite: dict[str, Any]) -> Gist:
    channels, mark = list(vega_lite["encoding"].values()), vega_lite["mark"]
    kind = _TYPES.get(mark if isinstance(mark, str) else mark["type"])
    return Gist(
        frozenset(each["field"] for each in channels if "field" in each),
        next((each["aggregate"] for each in channels if "aggregate" in each), None),
        "histogram" if any(each.get("bin") for each in channels) else kind,
    )


def drawn_by(chart: Chart) -> Gist:
    names = [chart.x, *chart.y_columns, chart.group, chart.value, chart.size, chart.label]
    kind = chart_type(chart.type)
    is_counted = kind.is_distribution or (kind.shows_amounts and not (chart.x and chart.y))
    usual = "count" if is_counted else "mean" if chart.error or kind.combines_rows else None
    columns = frozenset(filter(None, [*names, chart.subject, *chart.facet_columns]))
    return Gist(columns, chart.aggregate or usual, chart.type)


def read(sentences: list[str], file: TableFile) -> Gist:
    """Any after the first are feedback."""
    request = FigureRequest.parse({"prompt": sentences[0], "data": {"file": file.name}})
    for feedback in sentences[1:]:
        request = apply_feedback(request, feedback, load_table(FigureRequest().data, file))
    return drawn_by(check_request(request, {"data": file}).chart)


def scores(folder: Path, name: str, *, shows: bool) -> Iterator[tuple[str, Counter[str]]]:
    file = TableFile(f"{name}.csv", (folder / f"{name}.csv").read_bytes())
    charts = json.loads((folder / f"{name}_charts.json").read_text(encoding="utf-8"))
    with (folder / f"{name}_sentences.csv").open(encoding="utf-8-sig", newline="") as lines:
        rows = list(csv.DictReader(lines))
    tallies: dict[str, Counter[str]] = {}
    for row in rows:
        text, is_series = row["Utterance Set"], row["sequential"].casefold().startswith("y")
        meant = meant_by(charts.get(row["visId"]) or charts[f"{name}-{row['visId']}"])
        try:
            drawn = read(text.split("|") if is_series else [text], file)
        except Refusal as refusal:
            found, detail = [REFUSED], refusal.message
        else:
            found, detail = [MEANT if drawn.columns == meant.columns else OTHER], str(drawn)
            if MEANT in found:
                found += [x for x in ("aggregate", "kind") if vars(drawn)[x] == vars(meant)[x]]
        part = f"{half_of(text)}, {'with feedback' if is_series else 'one sentence'}"
        tallies.setdefault(part, Counter()).update(["all", *found])
        if shows and half_of(text) == HALVES[0] and len(found) < 3:
            print(f"{found[0]} ({row['visId']}): {text}\n    {detail[:150]}")
    yield from sorted(tallies.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=HALVES, help="report only this half")
    parser.add_argument("--show", action="store_true", help="list the development half's misses")
    options = parser.parse_args()
    for path in sorted(options.folder.glob("*_sentences.csv")):
        name = path.name.removesuffix("_sentences.csv")
        for part, tally in scores(options.folder, name, shows=options.show):
            if not part.startswith(options.half or ""):
                continue
            shares = (
                f"{x} {tally[x]} ({tally[x] / tally['all']:.0%})" for x in (MEANT, REFUSED, OTHER)
            )
            print(f"{name}, {part}, of {tally['all']}: {', '.join(shares)}")
            print(f"  of the meant: same aggregate {tally['aggregate']}, same kind {tally['kind']}")


if __name__ == "__main__":
    main()
