"""Ways to read and to draw a diagram, and small samples."""

from figures.core.kinds.diagram.source import read_source
from figures.core.pipeline import make_figure
from figures.core.spec.request import FigureRequest
from figures.core.tables import TableFile

FLOW = """\
flowchart TD
  subgraph lab [Laboratory]
    A[Collect samples] --> B{Enough DNA?}
  end
  B -- yes --> C[(Sequence archive)]
  B -. no .-> D([Repeat the visit])
"""
STATES = """\
digraph {
  rankdir=LR; node [shape=circle]; Dead [shape=doublecircle]
  Well -> Well [label="0.85"]; Well -> Ill [label="0.15"]; Ill -> Dead [label="0.4", style=dashed]
}
"""
ARM = {"name": "placebo", "allocated": 50, "lostToFollowUp": 2, "analysed": 48}
TRIAL = {
    "assessed": 120,
    "excluded": {"Not eligible": 15, "Declined": 5},
    "randomised": 100,
    "arms": [ARM | {"name": "10 mg daily"}, ARM],
}
REVIEW = {
    "databases": {"MEDLINE": 700, "Embase": 500},
    "registers": 50,
    "duplicates": 250,
    "screened": 1000,
    "excluded": 900,
    "sought": 100,
    "notRetrieved": 4,
    "assessed": 96,
    "reportsExcluded": {"Wrong design": 50, "No outcome": 16},
    "included": 30,
}
SAMPLES = {
    "mermaid": {"source": FLOW},
    "dot": {"source": STATES},
    "consort": {"template": "consort", "counts": TRIAL},
    "prisma": {"template": "prisma2020", "counts": REVIEW},
}


def request_for(diagram, **request):
    diagram = {"source": diagram} if isinstance(diagram, str) else diagram
    return FigureRequest.parse({"journal": "nature", "diagram": diagram} | request)


def draw(diagram, table=None, **request):
    inputs = {"data": TableFile("counts.csv", table.encode())} if table else {}
    return make_figure(request_for(diagram, **request), inputs)


def faults(outcome):
    results = outcome.delivered.report.results
    return {each.id: each.message for each in results if each.status in {"fail", "unchecked"}}


def links(source):
    return [(edge.source, edge.target) for edge in read_source(source).edges]


def labels(source):
    return {name: node.label.plain for name, node in read_source(source).nodes.items()}
