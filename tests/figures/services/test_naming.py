import pytest

from figures.core.spec.normalised import Spec
from figures.services.naming import search_text, title_of, type_of

FLOW = "flowchart LR\n a[Collect $5] --> b[Freeze] --> c[Thaw] --> d[Sequence]"
BARS = {"chart": {"type": "bar", "x": "site", "y": "mass_g"}}


@pytest.mark.parametrize(
    ("asked", "kind", "title", "word"),
    [
        (
            {"diagram": {"source": FLOW}},
            "diagram",
            "Diagram: Collect $5, Freeze, Thaw…",
            "sequence",
        ),
        ({"diagram": {"source": f"---\ntitle: Prep\n---\n{FLOW}"}}, "diagram", "Prep", "thaw"),
        ({"diagram": {"edges": [["Egg", "Chick"]]}}, "diagram", "Diagram: Egg, Chick", "chick"),
        ({"diagram": {"template": "consort"}}, "diagram", "CONSORT flow diagram", "consort"),
        ({"map": {"color": "depth_km"}}, "map", "Map: Depth", "depth_km"),
        ({"map": {"title": "Quakes", "region": "land"}}, "map", "Quakes", "land"),
        ({"prompt": "A neuron", "illustration": {}}, "illustration", "A neuron", "illustration"),
        (
            {"panels": [BARS, {"prompt": "Shoot length against rainfall in each of the plots"}]},
            "panels",
            "2 panels: Mass by site…",
            "rainfall",
        ),
        ({"panels": [BARS, {"map": {}}]}, "panels", "2 panels: Mass by site; Map", "mass_g"),
        ({"panels": [BARS], "caption": "Chicks grow. a, Mass."}, "panels", "Chicks grow", "site"),
    ],
)
def test_every_kind_of_figure_is_listed_by_sensible_words(asked, kind, title, word):
    spec = Spec.parse(asked)
    assert (type_of(spec), title_of(spec)) == (kind, title)
    assert word in search_text(spec, title, "")
