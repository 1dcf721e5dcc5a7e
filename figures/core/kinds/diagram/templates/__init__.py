"""The flow diagrams of reporting guidelines, filled in from counts.

`consort` and `prisma` each read their `counts`, and write boxes and sums into a `form`.
"""

from figures.core.kinds.diagram.graph import Graph
from figures.core.kinds.diagram.templates.consort import consort
from figures.core.kinds.diagram.templates.counts import counts_in_table
from figures.core.kinds.diagram.templates.prisma import prisma
from figures.core.spec.data import Data
from figures.core.spec.diagram import Diagram
from figures.core.tables import TableFile, load_table
from proofplate.errors import Refusal

_EXAMPLES = {
    "consort": '{"assessed": …, "excluded": …, "randomised": …, "arms": [{"name": …, '
    '"allocated": …, "analysed": …}, …]}',
    "prisma2020": '{"databases": …, "duplicates": …, "screened": …, "excluded": …, "assessed": …, '
    '"reportsExcluded": …, "included": …}, or the PRISMA2020 table as `data`',
}


def fill_template(diagram: Diagram, data: Data, file: TableFile | None) -> Graph:
    has_table = file is not None or data.rows is not None
    if diagram.counts:
        fill = consort if diagram.template == "consort" else prisma
        graph = fill(diagram.counts, "diagram.counts")
        if has_table:
            graph.notes.append("`data` was not used, since `counts` is given.")
        return graph
    if not (has_table and diagram.template == "prisma2020"):
        raise Refusal(
            "The template needs its counts. Proofplate never makes them up.",
            field="diagram.counts",
            suggestion=f"Give {_EXAMPLES[diagram.template or '']}.",
        )
    table = load_table(data, file)
    counts, notes = counts_in_table(table)
    graph = prisma(counts, "data")
    graph.notes += notes
    graph.caveats += table.caveats
    return graph
